#include "twice.h"

/* Adds y's contribution to the grad of each of its inputs, and does nothing else. */
void pass_back(Value *y)
{
    TODO();
}

/* dy/dx, as the sum over all paths from x to y of the product of the local derivatives. */
double sum_over_paths(const Value *y, const Value *x)
{
    TODO();
}
