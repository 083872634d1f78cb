/* The one depth-first search. It lists every node below a root once, each after all its inputs.
 * Read forwards, that order computes the root. Read backwards, it reaches a node only after all
 * that use it, so the node's gradient is complete before it is passed on.
 *
 * It is this recursion, with a stack of its own so that depth is bounded by memory alone:
 *
 *     visit(node):  mark node;  for each input not yet marked: visit(input);  list node
 */
#include "runtime/runtime.h"

/* An edge is a place in some node's list of inputs. *edge is the input, and edge + 1 the next. */
typedef sg_node **edge;

/* The search spends its time waiting for memory. It lists nodes roughly in the order they were
 * made, so the CPU is told early to fetch those that lie a little further on. */
SG_INLINE void look_ahead(const sg_node *node)
{
    enum { DISTANCE = 4096, CACHE_LINE = 64 };
    __builtin_prefetch((const char *)node + DISTANCE);
    __builtin_prefetch((const char *)node + DISTANCE + CACHE_LINE);
}

/* `here` is the edge that led to the node at hand, and the stack holds those that led to the nodes
 * above it. For the root, &root stands in. No node is both on that path and in the order, so the
 * two share one array of pointers: the order grows from its start, and the stack from its end. */
static void search(sg_node *root, sg_list *order)
{
    sg_node **listed = order->nodes;
    edge *stack = (edge *)(order->nodes + order->capacity);
    edge here = &root, next = root->inputs;
    root->visited = true;
    for (;;) {
        sg_node *node = *here;
        edge end = node->inputs + node->input_count;
        while (next < end && (*next)->visited)
            next++;
        if (next < end) { /* go down into this input */
            *--stack = here;
            here = next;
            (*here)->visited = true;
            next = (*here)->inputs;
        } else { /* all its inputs are listed, so the node can be; then go back up */
            *listed++ = node;
            look_ahead(node);
            if (node == root)
                break;
            next = here + 1;
            here = *stack++;
        }
    }
    order->count = listed - order->nodes;
}

/* The order cannot hold more nodes than the graph has. */
static bool make_room(sg_graph *g, sg_call call)
{
    int64_t needed = g->step_nodes + g->persistent_nodes;
    if (needed <= g->order.capacity)
        return true;
    int64_t capacity = needed + g->order.capacity;
    sg_node **nodes = sg_alloc(call, &g->step, capacity * sizeof(sg_node *));
    if (nodes)
        g->order = (sg_list){.nodes = nodes, .capacity = capacity};
    return nodes != NULL;
}

void sg_unmark(const sg_list *list)
{
    for (int64_t i = 0; i < list->count; i++)
        list->nodes[i]->visited = false;
}

bool sg_sort(sg_node *root, sg_call call)
{
    sg_graph *g = root->graph;
    if (g->order.count > 0 && g->order.nodes[g->order.count - 1] == root)
        return true;      /* a node's inputs never change, so the last order still holds */
    sg_unmark(&g->order); /* or this search would skip what the last one found */
    g->order.count = 0;
    if (!make_room(g, call))
        return false;
    search(root, &g->order);
    g->fresh_time = g->reset_time; /* any change since then may concern this new order */
    return true;
}
