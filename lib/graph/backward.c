/* The backward pass. The caller has sorted the graph, and has given the root its gradient.
 *
 * If several nodes use x, the gradient of x is the sum of one contribution from each of them. x
 * must not pass its gradient on until that sum is complete. In a topological order, every node that
 * uses x comes after x. So when we go through the order in reverse, they have all had their turn
 * before we reach x. */
#include "graph/graph.h"

bool sg_backpropagate(const sg_list *order)
{
    for (int64_t i = order->count - 1; i >= 0; i--) {
        sg_node *node = order->nodes[i];
        if (!node->has_grad || !node->op->backward)
            continue; /* no gradient has reached this node, or it is a leaf and has no inputs */
        if (!node->op->backward(node)) /* the chain rule: pass the gradient on to the inputs */
            return false;
    }
    return true;
}
