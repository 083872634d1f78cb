/* Backward: the chain rule, applied along the order from its end to its start. */
#include "runtime/runtime.h"

/* From the root down, each node passes its gradient on to its inputs. A gradient of 0 is passed
 * on like any other, since 0 times infinity is NaN. Only a node that got none is left out. */
bool sg_backward_walk(sg_call call)
{
    sg_graph *g = call.graph;
    if (g->observer)
        return sg_notify(call, SG_DO_WALK, NULL);
    sg_list order = g->order;
    for (int64_t i = order.count - 1; i >= 0; i--) {
        sg_node *node = order.nodes[i];
        if (node->has_grad && node->op->backward && !node->op->backward(node))
            return false;
    }
    return true;
}

/* Leaves add up the gradients of one backward after another. Inner nodes start from zero.
 * Those near the root come first, since a replay has just left them in the cache. */
static void clear_inner_grads(sg_list order)
{
    for (int64_t i = order.count - 1; i >= 0; i--) {
        sg_node *node = order.nodes[i];
        if (node->has_grad && node->op->role == SG_COMPUTED)
            node->op->kind->clear_grad(node);
    }
}

bool sg_backward_prepare(sg_node *root, sg_call call)
{
    if (!sg_sort_fresh(root, call))
        return false;
    if (!root->wants_grad)
        return SG_FAIL(call,
                       "no gradient can flow from this %s: it comes from no sg_var or "
                       "sg_param, or only through sg_detach or an op with no derivative, or was "
                       "built while sg_grad_enabled was off",
                       root->op->name);
    sg_graph *g = root->graph;
    if (g->walked) /* otherwise they are still as they were made */
        clear_inner_grads(g->order);
    g->walked = true;
    g->walks++;
    return sg_notify(call, SG_ON_BACKWARD, root);
}

/* It all starts from d root / d root = 1. */
int sg_node_backward(sg_node *root, sg_site site)
{
    sg_call call = sg_call_on(root, "backward", site);
    bool done = sg_backward_prepare(root, call) && root->op->kind->add_grad(root, 1, call) &&
                sg_backward_walk(call);
    return done ? 0 : -1;
}
