/* Wrong on purpose: each element of grad takes one element of dy. */
#include "sum_back.h"

void add_back(Array grad, Array dy)
{
    for (int i = 0; i < element_count(grad.shape); i++)
        grad.data[i] += dy.data[i];
}

void add_backward(Array dy, Array da, Array db)
{
    add_back(da, dy);
    add_back(db, dy);
}

void mul_backward(Array a, Array b, Array dy, Array da, Array db)
{
    add_back(da, zip(times, dy, b));
    add_back(db, zip(times, dy, a));
}
