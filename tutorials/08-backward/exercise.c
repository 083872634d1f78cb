#include "backward.h"

/* Fills `order` with the root and every node below it: each once, and each after its inputs. Gives
 * their number. No node is marked as visited before the call, and none is after it. */
int list_nodes(Value *root, Value **order)
{
    TODO();
}

/* Gives the root, and every node below it, its gradient. */
void backward(Value *root)
{
    TODO();
}
