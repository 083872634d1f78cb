/* Wrong on purpose: the view does not point at its numbers. */
#include "array.h"

Array view(float *data, Shape shape)
{
    Array a = {.shape = shape};
    int stride = 1;
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        a.stride[axis] = stride;
        stride *= shape.size[axis];
    }
    return a;
}

float *element(Array a, const int *index)
{
    int place = 0;
    for (int axis = 0; axis < a.shape.rank; axis++)
        place += index[axis] * a.stride[axis];
    return a.data + place;
}

Array transpose(Array a)
{
    Array t = a;
    t.shape.size[0] = a.shape.size[1];
    t.shape.size[1] = a.shape.size[0];
    t.stride[0] = a.stride[1];
    t.stride[1] = a.stride[0];
    return t;
}

Array rows(Array a, int first, int count)
{
    int place = first * a.stride[0];
    a.data += place;
    a.shape.size[0] = count;
    return a;
}
