/* The two walks along the order: backward applies the chain rule, forward recomputes the data. */
#include "graph/graph.h"

/* From the root down, each node passes its gradient on to its inputs. A gradient of 0 is passed
 * on like any other, since 0 times infinity is NaN. Only a node that got none is left out. */
bool sg_backward_walk(sg_call call)
{
    sg_graph *g = call.graph;
    if (g->observer)
        return sg_notify(call, SG_DO_WALK, NULL);
    for (int64_t i = g->order.count - 1; i >= 0; i--) {
        sg_node *node = g->order.nodes[i];
        if (node->has_grad && node->op->role == SG_COMPUTED && !node->op->backward(node))
            return false;
    }
    return true;
}

/* Leaves add up the gradients of one backward after another. Inner nodes start from zero. */
bool sg_backward_prepare(sg_node *root, sg_call call)
{
    if (!sg_visit_fresh(root, call))
        return false;
    if (!root->wants_grad)
        return SG_FAIL(call,
                       "no gradient can flow from this %s: it comes from no sg_var or "
                       "sg_param, or only through sg_detach or an op with no derivative, or was "
                       "built while sg_grad_enabled was off",
                       root->op->name);
    sg_graph *g = root->graph;
    g->walks++;
    for (int64_t i = 0; i < g->order.count; i++) {
        sg_node *node = g->order.nodes[i];
        if (node->has_grad && node->op->role == SG_COMPUTED)
            node->op->kind->clear_grad(node);
    }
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

/* The rest of this file is about leaves that change after the graph is built. The graph's clock
 * ticks at each change, and a node notes the time. It is stale if an input's time is later than
 * its own, or if its gradient would flow into a stale node: its derivatives would be taken at the
 * wrong place. It takes over the later time, so that the nodes above it notice in turn. */
static void notice_changes(sg_node *node)
{
    for (int i = 0; i < node->input_count; i++) {
        const sg_node *input = node->inputs[i];
        if (input->time > node->time) {
            node->time = input->time;
            node->stale = true;
        } else if (input->stale && input->wants_grad) {
            node->stale = true;
        }
    }
}

bool sg_visit_fresh(sg_node *root, sg_call call)
{
    if (!sg_usable(call, root) || !sg_visit(root, call))
        return false;
    sg_graph *g = root->graph;
    if (g->fresh_time != g->clock)
        for (int64_t i = 0; i < g->order.count; i++)
            notice_changes(g->order.nodes[i]);
    return !root->stale ||
           SG_FAIL(call, "a leaf has changed, or a random node was drawn anew, since the "
                         "nodes above it were computed: call sg_forward first");
}

int sg_node_forward(sg_node *root, sg_site site)
{
    sg_call call = sg_call_on(root, "forward", site);
    if (!sg_usable(call, root) || !sg_visit(root, call))
        return -1;
    sg_graph *g = root->graph;
    g->clock++;
    for (int64_t i = 0; i < g->order.count; i++) {
        sg_node *node = g->order.nodes[i];
        if (node->op->role != SG_COMPUTED || (g->hold_draws && node->input_count == 0))
            continue;
        notice_changes(node);
        if (!sg_compute(node->op, node))
            return -1;
        if (node->stale || (node->op->random && !g->hold_draws))
            node->time = g->clock; /* so that other roots that use this node will notice */
        node->stale = false;
    }
    g->fresh_time = g->clock;
    return 0;
}
