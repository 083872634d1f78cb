/* Wrong on purpose: the sum goes to the function's own copy of grad. */
#include "sum_back.h"

void add_back(Array grad, Array dy)
{
    grad = zip(plus, grad, dy);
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
