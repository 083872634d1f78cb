/* Wrong on purpose: grad is not stretched. */
#include "sum_back.h"

void add_back(Array grad, Array dy)
{
    Array wide = grad;
    int index[MOST_AXES] = {0};
    do {
        *element(wide, index) += *element(dy, index);
    } while (next_index(dy.shape, index));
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
