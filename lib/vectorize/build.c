/* Building the new nodes of one group, as a tensor or as values. */
#include "runtime/values.h"
#include "tensor/vjp.h"
#include "vectorize/vectorize.h"

/* The terms of a run, with the axis of the terms in the middle unless there is only one row. */
static sg_tensor *terms_in(sg_vectorizer *v, const sg_box *box, int64_t rows, sg_site site)
{
    const int64_t *size = box->size;
    return sg_operand(
        v, box, rows > 1 ? SG_SHAPE(size[0], size[1], size[2]) : SG_SHAPE(size[1], size[2]), site);
}

static sg_tensor *matrix_in(sg_vectorizer *v, const sg_box *box, sg_site site)
{
    return sg_operand(v, box, SG_SHAPE(box->size[0], box->size[2]), site);
}

/* The sum of each member's terms in this run. It broadcasts to the group's shape. */
static sg_tensor *sum_of_run(sg_vectorizer *v, const sg_group *group, sg_run run, sg_site site)
{
    sg_box boxes[2];
    if (!sg_fill_boxes(v, group, run, boxes))
        return NULL;
    bool is_product = boxes[1].nodes != NULL;
    if (run.length == 1) {
        sg_tensor *a = matrix_in(v, &boxes[0], site);
        return a && is_product ? OP(mul, a, matrix_in(v, &boxes[1], site)) : a;
    }
    for (int side = 0; is_product && side < 2; side++) {
        const sg_box *left = &boxes[side], *right = &boxes[!side];
        if (left->size[2] == 1 && right->size[0] == 1 && right->size[2] > 1) {
            sg_tensor *a = sg_operand(v, left, SG_SHAPE(left->size[0], run.length), site);
            return a ? OP(matmul, a, terms_in(v, right, 1, site)) : NULL;
        }
    }
    sg_tensor *terms = terms_in(v, &boxes[0], group->rows, site);
    if (terms && is_product)
        terms = OP(mul, terms, terms_in(v, &boxes[1], group->rows, site));
    return OP(sum, terms, -2);
}

static sg_tensor *sums_as_tensor(sg_vectorizer *v, const sg_group *group, sg_site site)
{
    const sg_plan *first = &v->plans[group->members[0]];
    sg_tensor *total = NULL;
    for (sg_run run = sg_run_at(first, 0); run.length;
         run = sg_run_at(first, run.start + run.length)) {
        sg_tensor *part = sum_of_run(v, group, run, site);
        bool is_subtracted = first->terms[run.start].is_subtracted; /* never in the first run */
        if (!part || !(total = !total          ? part
                               : is_subtracted ? OP(sub, total, part)
                                               : OP(add, total, part)))
            return NULL;
    }
    return total;
}

static sg_tensor *elementwise_as_tensor(sg_vectorizer *v, const sg_group *group,
                                        const sg_node *node)
{
    sg_box boxes[2];
    sg_tensor *inputs[2] = {0};
    if (!sg_fill_boxes(v, group, (sg_run){0, 1}, boxes))
        return NULL;
    for (int i = 0; i < node->input_count; i++)
        if (!(inputs[i] = matrix_in(v, &boxes[i], node->site)))
            return NULL;
    if (sg_is_built_in(node, "detach"))
        return sg_tensor_detach(inputs[0], node->site);
    return sg_tensor_apply(sg_tensor_op_like(node->op), inputs, node->input_count, NULL,
                           node->site);
}

/* The terms of one sign, with one node for all the products and one for the sum. A sum that is
 * alone in its group may still add up whole tensors, as a loss does. */
static sg_value *terms_as_value(sg_vectorizer *v, sg_group *group, int64_t at, bool subtracted)
{
    const sg_plan *plan = &v->plans[at];
    sg_site site = v->index.nodes[at]->site;
    int64_t n = plan->term_count, added = 0, products = 0;
    sg_value **terms = sg_index_zeros(&v->index, 3 * n, sizeof(sg_value *));
    if (!terms)
        return NULL;
    sg_value **a = terms + n, **b = a + n;
    for (sg_run run = sg_run_at(plan, 0); run.length;
         run = sg_run_at(plan, run.start + run.length)) {
        const sg_term *term = plan->terms + run.start;
        if (term->is_subtracted != subtracted)
            continue;
        if (group->count == 1 && run.length > 1 &&
            (sg_is_in_tensor(v, term->node[0]) || sg_is_in_tensor(v, term->node[1]))) {
            group->rows = group->columns = 1;
            terms[added++] = OP(to_value, sum_of_run(v, group, run, site));
            continue;
        }
        for (; term < plan->terms + run.start + run.length; term++) {
            bool is_product = term->node[1] != SG_NO_FACTOR;
            *(is_product ? &a[products] : &terms[added++]) = sg_new_value_of(v, term->node[0]);
            if (is_product)
                b[products++] = sg_new_value_of(v, term->node[1]);
        }
    }
    if (products > 0)
        terms[added++] =
            products == 1 ? sg_value_mul(*a, *b, site) : sg_value_dot_of(a, b, products, site);
    return added == 1   ? terms[0]
           : added == 2 ? sg_value_add(terms[0], terms[1], site)
                        : sg_value_sum_of(terms, added, site);
}

static sg_value *sum_as_value(sg_vectorizer *v, sg_group *group, int64_t at)
{
    const sg_plan *plan = &v->plans[at];
    sg_value *sum = terms_as_value(v, group, at, false);
    if (!sum || !plan->terms[plan->term_count - 1].is_subtracted)
        return sum;
    return sg_value_sub(sum, terms_as_value(v, group, at, true), v->index.nodes[at]->site);
}

/* The original node serves if none of its inputs has been replaced. */
static sg_value *op_as_value(sg_vectorizer *v, int64_t at)
{
    sg_node *node = v->index.nodes[at];
    sg_value **inputs = sg_index_zeros(&v->index, node->input_count, sizeof(sg_value *));
    bool is_same = true;
    for (int i = 0; inputs && i < node->input_count; i++) {
        inputs[i] = sg_new_value_of(v, sg_position_of(&v->index, node->inputs[i]));
        is_same &= (sg_node *)inputs[i] == node->inputs[i];
    }
    return !inputs   ? NULL
           : is_same ? (sg_value *)node
                     : sg_value_apply(node->op, inputs, node->input_count, node->site);
}

/* Each run needs about two tensor nodes. Taking one value out of a tensor needs two as well. */
static bool is_faster_as_tensor(const sg_vectorizer *v, const sg_group *group)
{
    const sg_plan *first = &v->plans[group->members[0]];
    int64_t as_tensor = 0, as_value = SG_COST_OF_VALUE;
    for (sg_run run = sg_run_at(first, 0); run.length;
         run = sg_run_at(first, run.start + run.length)) {
        const int64_t *nodes = first->terms[run.start].node;
        bool reads_tensor = sg_is_in_tensor(v, nodes[0]) || sg_is_in_tensor(v, nodes[1]);
        as_tensor += (int64_t)2 * SG_COST_OF_TENSOR;
        as_value += run.length * 2 * (reads_tensor ? SG_COST_OF_TENSOR : SG_COST_OF_EDGE);
    }
    return group->kind != SG_GROUP_OF_OTHERS && group->count > 1 &&
           as_tensor < group->count * as_value;
}

bool sg_build_group(sg_vectorizer *v, sg_group *group)
{
    sg_graph *g = v->index.call.graph;
    const sg_node *first = v->index.nodes[group->members[0]];
    sg_site site = first->site;
    bool is_leaf = group->kind == SG_GROUP_OF_NUMBERS || group->kind == SG_GROUP_OF_LEAVES;
    g->grad_enabled = v->plans[group->members[0]].is_reached;
    if (!is_leaf && is_faster_as_tensor(v, group)) {
        if (!sg_arrange_group(v, group))
            return false;
        sg_tensor *y = group->kind == SG_GROUP_OF_SUMS ? sums_as_tensor(v, group, site)
                                                       : elementwise_as_tensor(v, group, first);
        sg_shape shape = SG_SHAPE(group->rows, group->columns);
        group->tensor = y && sg_count(y->data) == group->count ? OP(reshape_to, y, &shape)
                                                               : OP(expand_to, y, &shape);
        return group->tensor && !sg_error(g);
    }
    for (int64_t i = 0; i < group->count; i++) {
        int64_t at = group->members[i];
        v->plans[at].value = is_leaf                           ? (sg_value *)v->index.nodes[at]
                             : group->kind == SG_GROUP_OF_SUMS ? sum_as_value(v, group, at)
                                                               : op_as_value(v, at);
        if (!v->plans[at].value || sg_error(g))
            return false;
    }
    return true;
}
