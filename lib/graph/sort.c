/* A topological order lists the root and every node that it is computed from. Each node appears
 * once, after all of its inputs, so the root comes last. A depth-first search finds such an order:
 *
 *     visit(node):
 *         mark the node as visited
 *         for each input that is not visited yet: visit(input)
 *         append the node to the order
 *
 * A graph can be millions of nodes deep, and so many recursive calls would overflow C's stack.
 * So we keep a stack of our own. Pushing a frame is the call, and popping it is the return. */
#include "base/shared.h"
#include "graph/graph.h"

void sg_topological_sort(sg_node *root, sg_list *order, sg_frame *stack)
{
    while (order->count > 0) /* empty the list, and remove the marks of the previous sort */
        order->nodes[--order->count]->visited = false;

    /* `here` is the call of visit that is running, and the stack holds the `depth` calls that are
     * waiting for it. (sg_frame){node, i} makes a frame with those two fields. */
    sg_frame here = {root, 0};
    root->visited = true;
    for (int64_t depth = 0;;) { /* repeat until the return below */
        while (here.next < here.node->input_count && here.node->inputs[here.next]->visited)
            here.next++; /* skip an input that has been visited */

        if (here.next < here.node->input_count) { /* this input is new, so visit it first */
            stack[depth++] = (sg_frame){here.node, here.next + 1}; /* push: we continue later */
            here = (sg_frame){here.node->inputs[here.next], 0};
            here.node->visited = true;
        } else { /* all its inputs are in the order, so the node can follow them */
            order->nodes[order->count++] = here.node;
            SG_PREFETCH_AFTER(here.node); /* only for speed: it changes no result */
            if (depth == 0)
                return;            /* that was the root */
            here = stack[--depth]; /* pop: go back to the node that uses this one */
        }
    }
}
