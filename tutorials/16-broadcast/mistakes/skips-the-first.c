/* Wrong on purpose: the index moves on before the first round. */
#include "broadcast.h"

static int size_from_right(Shape shape, int back)
{
    return back <= shape.rank ? shape.size[shape.rank - back] : 1;
}

bool broadcast_shape(Shape a, Shape b, Shape *result)
{
    result->rank = a.rank > b.rank ? a.rank : b.rank;
    for (int back = 1; back <= result->rank; back++) {
        int m = size_from_right(a, back), n = size_from_right(b, back);
        if (m != n && m != 1 && n != 1)
            return false;
        result->size[result->rank - back] = m > n ? m : n;
    }
    return true;
}

Array stretch(Array a, Shape shape)
{
    Array wide = {.data = a.data, .shape = shape};
    for (int back = 1; back <= shape.rank; back++) {
        bool repeats = size_from_right(a.shape, back) == 1;
        wide.stride[shape.rank - back] = repeats ? 0 : a.stride[a.shape.rank - back];
    }
    return wide;
}

Array zip(float (*f)(float, float), Array a, Array b)
{
    Shape shape;
    if (!broadcast_shape(a.shape, b.shape, &shape))
        give_up("the shapes %s and %s do not fit", shape_text(a.shape), shape_text(b.shape));
    a = stretch(a, shape);
    b = stretch(b, shape);
    Array y = zeros(shape);
    int index[MOST_AXES] = {0};
    while (next_index(shape, index)) {
        *element(y, index) = f(*element(a, index), *element(b, index));
    }
    return y;
}
