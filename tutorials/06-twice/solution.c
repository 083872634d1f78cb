#include "twice.h"

/* Adds y's contribution to the grad of each of its inputs, and does nothing else. */
void pass_back(Value *y)
{
    for (int i = 0; i < y->input_count; i++)
        y->inputs[i]->grad += y->grad * local(y, i);
}

/* dy/dx, as the sum over all paths from x to y of the product of the local derivatives. */
double sum_over_paths(const Value *y, const Value *x)
{
    if (y == x)
        return 1;
    double total = 0;
    for (int i = 0; i < y->input_count; i++)
        total += local(y, i) * sum_over_paths(y->inputs[i], x);
    return total;
}
