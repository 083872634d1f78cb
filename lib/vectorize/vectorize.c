/* sg_vectorize: builds the new graph, and keeps it if it is cheaper than the original. */
#include "vectorize/vectorize.h"

#include "stepgrad/vectorize.h"

/* An estimate for a replay and a backward pass of the graph that was sorted last. */
static int64_t cost_of_order(const sg_list *order)
{
    int64_t cost = 0;
    for (int64_t i = 0; i < order->count; i++) {
        sg_node *node = order->nodes[i];
        const sg_tensor *t = sg_as_tensor(node);
        cost += (int64_t)node->input_count * SG_COST_OF_EDGE;
        if (node->input_count > 0)
            cost +=
                t ? SG_COST_OF_TENSOR + sg_count(t->data) * SG_COST_OF_ELEMENT : SG_COST_OF_VALUE;
    }
    return cost;
}

static sg_value *build_all_groups(sg_vectorizer *v)
{
    if (!sg_find_groups(v))
        return NULL;
    for (int64_t i = 0; i < v->group_count; i++)
        if (!sg_build_group(v, &v->groups[i]))
            return NULL;
    return sg_new_value_of(v, v->index.count - 1);
}

sg_value *sg_value_vectorize(sg_value *root, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)root, "vectorize", site);
    sg_vectorizer v = {.group_keys.keys = &sg_number_list_keys,
                       .number_keys.keys = &sg_number_list_keys,
                       .operand_keys.keys = &sg_number_list_keys};
    if (!sg_not_null(call, root, "the node") || !sg_sort_fresh((sg_node *)root, call) ||
        !sg_index_build(&v.index, call))
        return NULL;
    sg_graph *g = root->node.graph;
    int64_t cost = cost_of_order(&g->order);
    bool grad_enabled = g->grad_enabled;
    sg_value *result = build_all_groups(&v);
    g->grad_enabled = grad_enabled;
    sg_index_free(&v.index);
    if (!result || !sg_sort(&result->node, call))
        return NULL;
    return cost_of_order(&g->order) < cost - cost / 5 ? result : root; /* the estimates are rough */
}
