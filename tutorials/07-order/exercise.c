#include "order.h"

/* Whether every node that has v as an input is done. done[k] belongs to nodes[k]. Whether v itself
 * is done makes no difference. */
bool is_ready(const Value *v, Value **nodes, const bool *done, int n)
{
    TODO();
}

/* Gives each of the n nodes its gradient. They come in any order, and the root is one of them. All
 * their gradients are 0 at the start. */
void backward_when_ready(Value *root, Value **nodes, int n)
{
    TODO();
}
