/* Wrong on purpose: add_back gets dy first. */
#include "sum_back.h"

void add_back(Array grad, Array dy)
{
    Array wide = stretch(grad, dy.shape);
    int index[MOST_AXES] = {0};
    do {
        *element(wide, index) += *element(dy, index);
    } while (next_index(dy.shape, index));
}

void add_backward(Array dy, Array da, Array db)
{
    add_back(dy, da);
    add_back(dy, db);
}

void mul_backward(Array a, Array b, Array dy, Array da, Array db)
{
    add_back(da, zip(times, dy, b));
    add_back(db, zip(times, dy, a));
}
