/* Wrong on purpose: what y held is lost. */
#include "matmul.h"

void add_product(Array y, Array a, Array b)
{
    must_fit(y, a, b);
    for (int i = 0; i < a.shape.size[0]; i++)
        for (int j = 0; j < b.shape.size[1]; j++) {
            float sum = 0;
            for (int k = 0; k < a.shape.size[1]; k++)
                sum += *at(a, i, k) * *at(b, k, j);
            *at(y, i, j) = sum;
        }
}

Array matmul(Array a, Array b)
{
    Array y = zeros(SHAPE(a.shape.size[0], b.shape.size[1]));
    add_product(y, a, b);
    return y;
}

void matmul_backward_a(Array da, Array dy, Array b)
{
    add_product(da, dy, transpose(b));
}

void matmul_backward_b(Array db, Array dy, Array a)
{
    add_product(db, transpose(a), dy);
}
