/* Leaves may change after the graph is built, and sg_forward then recomputes the nodes above them.
 *
 * The graph's clock ticks at each change, and a node notes the time. It is stale if an input's time
 * is later than its own, or if its gradient would flow into a stale node: its derivatives would be
 * taken at the wrong place. */
#include "runtime/runtime.h"

/* A node takes over the later time, so that the nodes above it notice in turn. */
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

bool sg_sort_fresh(sg_node *root, sg_call call)
{
    if (!sg_check_node(call, root) || !sg_sort(root, call))
        return false;
    sg_graph *g = root->graph;
    if (g->fresh_time != g->clock)
        for (int64_t i = 0; i < g->order.count; i++)
            notice_changes(g->order.nodes[i]);
    return !root->stale ||
           SG_FAIL(call, "a leaf has changed, or a random node was drawn anew, since the "
                         "nodes above it were computed: call sg_forward first");
}

static bool has_later_input(const sg_node *node)
{
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i]->time > node->time)
            return true;
    return false;
}

int sg_node_forward(sg_node *root, sg_site site)
{
    sg_call call = sg_call_on(root, "forward", site);
    if (!sg_check_node(call, root) || !sg_sort(root, call))
        return -1;
    sg_graph *g = root->graph;
    sg_list order = g->order;
    g->clock++; /* and an op that changes a buffer, as batch norm does, makes it tick again */
    for (int64_t i = 0; i < order.count; i++) {
        sg_node *node = order.nodes[i];
        const sg_op *op = node->op;
        if (!op->forward || (node->input_count == 0 && g->random_frozen))
            continue;
        bool changes = has_later_input(node) || node->stale || (op->random && !g->random_frozen);
        node->stale = !sg_compute(op, node);
        if (node->stale)
            return -1;
        if (changes)
            node->time = g->clock; /* so that other roots that use this node will notice */
    }
    g->fresh_time = g->clock;
    return 0;
}
