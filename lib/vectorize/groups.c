/* Finding the sums, and the groups of like nodes. */
#include <stdlib.h>
#include <string.h>

#include "runtime/values.h"
#include "vectorize/vectorize.h"

static uint64_t hash_number_list(const void *key)
{
    const int64_t *list = key;
    uint64_t hash = 0;
    for (int64_t i = 0; i <= list[0]; i++) {
        hash = (hash ^ (uint64_t)list[i]) * 0x9e3779b97f4a7c15U;
        hash ^= hash >> 32;
    }
    return hash;
}

static size_t bytes_of_key(const int64_t *list)
{
    return (list[0] + 1) * sizeof *list;
}

static bool are_equal_lists(const void *a, const void *b)
{
    return bytes_of_key(a) == bytes_of_key(b) && memcmp(a, b, bytes_of_key(a)) == 0;
}

const sg_key_type sg_number_list_keys = {hash_number_list, are_equal_lists};

int64_t sg_look_up_key(sg_vectorizer *v, sg_hash_table *table, int64_t fresh)
{
    int64_t found = sg_hash_get(table, v->key);
    size_t size = bytes_of_key(v->key);
    void *copy = found < 0 ? sg_alloc(v->index.call, &v->index.memory, size) : NULL;
    if (!copy)
        return found;
    if (sg_hash_put(table, &v->index.memory, memcpy(copy, v->key, size), fresh))
        return fresh;
    sg_report_no_memory(v->index.call, size);
    return -1;
}

static int compare_terms(const void *first, const void *second)
{
    const int64_t *a = ((const sg_term *)first)->key, *b = ((const sg_term *)second)->key;
    int i = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[i] > b[i]) - (a[i] < b[i]);
}

void sg_sort_terms(sg_term *terms, int64_t count)
{
    qsort(terms, count, sizeof *terms, compare_terms);
}

sg_run sg_run_at(const sg_plan *plan, int64_t start)
{
    int64_t end = start;
    while (end < plan->term_count && plan->terms[end].key[0] == plan->terms[start].key[0] &&
           plan->terms[end].key[1] == plan->terms[start].key[1])
        end++;
    return (sg_run){start, end - start};
}

static bool is_subtraction(const sg_node *node)
{
    return sg_is_built_in(node, "sub");
}

static bool is_addition(const sg_node *node)
{
    return node->op == &sg_add_op || is_subtraction(node) ||
           (node->op == &sg_sum_of_op && node->input_count > 1);
}

static bool is_product(const sg_node *node)
{
    return node->op == &sg_mul_op || node->op == &sg_dot_of_op;
}

static sg_group_kind kind_of_group(const sg_node *node)
{
    if (node->input_count == 0 || sg_as_tensor(node->inputs[0]))
        return sg_is_fixed_number(node) ? SG_GROUP_OF_NUMBERS : SG_GROUP_OF_LEAVES;
    if (is_addition(node) || node->op == &sg_dot_of_op)
        return SG_GROUP_OF_SUMS;
    return sg_tensor_op_like(node->op) || sg_is_built_in(node, "detach") ? SG_GROUP_OF_ELEMENTWISE
                                                                         : SG_GROUP_OF_OTHERS;
}

static int64_t input_position(const sg_vectorizer *v, const sg_node *node, int i)
{
    return sg_position_of(&v->index, node->inputs[i]);
}

/* Goes from the root to the leaves, so it meets a node after all its users. A node that only one
 * addition uses can be joined to it. It returns the number of edges. */
static int64_t count_uses(sg_vectorizer *v)
{
    int64_t edges = 0, root = v->index.count - 1;
    v->plans[root] = (sg_plan){.uses = 1, .is_reached = v->index.call.graph->grad_enabled};
    for (int64_t at = root; at >= 0; at--) {
        const sg_node *node = v->index.nodes[at];
        sg_plan *plan = &v->plans[at];
        plan->is_reached &= node->wants_grad;
        plan->is_joined = plan->uses == 1 && plan->is_added &&
                          plan->is_reached == plan->is_user_reached &&
                          (is_addition(node) || is_product(node));
        if (plan->uses == 0 || kind_of_group(node) == SG_GROUP_OF_LEAVES)
            continue;
        bool adds = is_addition(node);
        for (int i = 0; i < node->input_count; i++, edges++) {
            sg_plan *input = &v->plans[input_position(v, node, i)];
            input->uses++;
            input->is_added = adds;
            input->is_user_reached = plan->is_reached;
            input->is_reached |= plan->is_reached;
        }
    }
    return edges;
}

/* The key puts the subtracted terms last. */
static void add_term(const sg_vectorizer *v, sg_plan *plan, int64_t a, int64_t b,
                     bool is_subtracted)
{
    bool has_two = b != SG_NO_FACTOR;
    plan->terms[plan->term_count] = (sg_term){{v->plans[a].same, has_two ? v->plans[b].same : b},
                                              {v->plans[a].group + is_subtracted * v->index.count,
                                               has_two ? v->plans[b].group : b, plan->term_count},
                                              is_subtracted};
    plan->term_count++;
}

/* A chain of additions can be very deep, so this keeps its own stack of the nodes to look at. An
 * entry is twice the position, plus 1 if the node is subtracted. */
static void collect_terms(const sg_vectorizer *v, int64_t sum)
{
    sg_plan *plan = &v->plans[sum];
    int64_t *stack = v->key, depth = 1;
    stack[0] = 2 * sum;
    while (depth > 0) {
        int64_t at = stack[--depth] / 2;
        bool is_subtracted = stack[depth] % 2;
        const sg_node *node = v->index.nodes[at];
        if (at != sum && !v->plans[at].is_joined)
            add_term(v, plan, at, SG_NO_FACTOR, is_subtracted);
        else if (is_product(node))
            for (int i = 0, n = node->input_count / 2; i < n; i++)
                add_term(v, plan, input_position(v, node, i), input_position(v, node, n + i),
                         is_subtracted);
        else
            for (int i = node->input_count - 1; i >= 0; i--)
                stack[depth++] = 2 * input_position(v, node, i) +
                                 (is_subtracted != (i == 1 && is_subtraction(node)));
    }
    sg_sort_terms(plan->terms, plan->term_count);
}

static void list_inputs(const sg_vectorizer *v, int64_t at, sg_group_kind kind)
{
    const sg_node *node = v->index.nodes[at];
    if (kind == SG_GROUP_OF_SUMS)
        collect_terms(v, at);
    else if (kind == SG_GROUP_OF_ELEMENTWISE && node->input_count == 2)
        add_term(v, &v->plans[at], input_position(v, node, 0), input_position(v, node, 1), false);
    else if (kind != SG_GROUP_OF_LEAVES)
        for (int i = 0; i < node->input_count; i++)
            add_term(v, &v->plans[at], input_position(v, node, i), SG_NO_FACTOR, false);
}

/* A node that backward does not reach is never like one that it reaches. In one tensor, its
 * gradient would be 0 and not absent, and 0 times an infinite derivative is NaN. */
static bool choose_group(sg_vectorizer *v, int64_t at, sg_group_kind kind)
{
    const sg_node *node = v->index.nodes[at];
    sg_plan *plan = &v->plans[at];
    int64_t *key = v->key, length = 0;
    plan->same = at;
    if (kind == SG_GROUP_OF_NUMBERS) {
        key[0] = 1;
        memcpy(key + 1, &((const sg_value *)node)->data, sizeof(double));
        plan->same = sg_look_up_key(v, &v->number_keys, at);
    }
    key[++length] = kind;
    key[++length] = kind == SG_GROUP_OF_ELEMENTWISE ? (intptr_t)node->op : 0;
    key[++length] = plan->is_reached;
    for (int64_t i = 0; i < 2 * plan->term_count; i++)
        key[++length] = plan->terms[i / 2].key[i % 2];
    key[0] = length;
    if (plan->same < 0 || (plan->group = sg_look_up_key(v, &v->group_keys, v->group_count)) < 0)
        return false;
    v->group_count += plan->group == v->group_count;
    v->groups[plan->group].kind = kind;
    plan->place = v->groups[plan->group].count++;
    return true;
}

bool sg_find_groups(sg_vectorizer *v)
{
    sg_index *index = &v->index;
    if (!(v->plans = sg_index_zeros(index, index->count, sizeof *v->plans)))
        return false;
    int64_t edges = count_uses(v), *members;
    sg_term *terms = sg_alloc(index->call, &index->memory, (edges + 1) * sizeof *terms);
    if (!terms || !(v->key = sg_index_zeros(index, 2 * edges + 16, sizeof *v->key)) ||
        !(v->groups = sg_index_zeros(index, index->count, sizeof *v->groups)) ||
        !(members = sg_index_zeros(index, index->count, sizeof *members)))
        return false;
    for (int64_t at = 0; at < index->count; at++) {
        sg_plan *plan = &v->plans[at];
        if (plan->uses == 0 || plan->is_joined)
            continue;
        sg_group_kind kind = kind_of_group(index->nodes[at]);
        plan->terms = terms;
        list_inputs(v, at, kind);
        terms += plan->term_count;
        if (!choose_group(v, at, kind))
            return false;
    }
    for (int64_t i = 0; i < v->group_count; members += v->groups[i++].count)
        v->groups[i].members = members;
    for (int64_t at = 0; at < index->count; at++)
        if (v->plans[at].terms)
            sg_group_of(v, at)->members[v->plans[at].place] = at;
    return true;
}
