/* The one depth-first search. It lists every node below a root once, each after all its inputs.
 * Read forwards, that order computes the root. Read backwards, it reaches a node only after all
 * that use it, so the node's gradient is complete before it is passed on.
 *
 * It is this recursion, with a stack of its own so that depth is bounded by memory alone:
 *
 *     visit(node):  mark node;  for each input not yet marked: visit(input);  list node
 */
#include "graph/graph.h"

typedef struct sg_frame {
    sg_node *node;
    int next; /* the input to look at next */
} frame;

/* Neither the order nor the stack can hold more nodes than the graph has. */
static bool make_room(sg_graph *g, sg_call call)
{
    int64_t needed = g->step_nodes + g->lasting_nodes;
    if (needed <= g->order.capacity)
        return true;
    int64_t capacity = needed + g->order.capacity;
    sg_node **nodes = sg_take(call, &g->step, capacity * (sizeof(sg_node *) + sizeof(frame)));
    if (!nodes)
        return false;
    g->order = (sg_list){.nodes = nodes, .capacity = capacity};
    g->stack = (frame *)(nodes + capacity);
    return true;
}

static int64_t search(sg_node *root, frame *stack, sg_node **order)
{
    int64_t depth = 0, count = 0;
    root->visited = true;
    stack[depth++] = (frame){root, 0};
    while (depth > 0) {
        sg_node *node = stack[depth - 1].node;
        int i = stack[depth - 1].next;
        while (i < node->input_count && node->inputs[i]->visited)
            i++;
        if (i < node->input_count) { /* go down into this input, and come back for the next */
            stack[depth - 1].next = i + 1;
            node->inputs[i]->visited = true;
            stack[depth++] = (frame){node->inputs[i], 0};
        } else { /* all its inputs are listed, so the node can be */
            order[count++] = node;
            depth--;
        }
    }
    return count;
}

bool sg_visit(sg_node *root, sg_call call)
{
    sg_graph *g = root->graph;
    if (g->order.count > 0 && g->order.nodes[g->order.count - 1] == root)
        return true; /* a node's inputs never change, so the last order still holds */
    if (!make_room(g, call))
        return false;
    g->order.count = search(root, g->stack, g->order.nodes);
    for (int64_t i = 0; i < g->order.count; i++)
        g->order.nodes[i]->visited = false; /* or the next search would skip it */
    g->fresh_time = g->reset_time;          /* any change since then may concern this new order */
    return true;
}
