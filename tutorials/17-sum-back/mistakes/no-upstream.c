/* Wrong on purpose: the local derivative is passed on alone. */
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
    add_back(da, dy);
    add_back(db, dy);
}

void mul_backward(Array a, Array b, Array dy, Array da, Array db)
{
    add_back(da, stretch(b, dy.shape));
    add_back(db, stretch(a, dy.shape));
}
