/* Checking, comparing and broadcasting shapes. */
#include "array/shape.h"

#include "array/text.h"

/* The limit is low enough that a count of bytes, or a sum of two sizes, cannot overflow. The other
 * sizes are checked even if one is 0, because the strides are their products. */
bool sg_shape_fits(const sg_shape *shape)
{
    int64_t count = 1;
    for (int i = 0; i < shape->rank; i++)
        if (shape->dim[i] > 0 && __builtin_mul_overflow(count, shape->dim[i], &count))
            return false;
    return count <= PTRDIFF_MAX / 32;
}

bool sg_check_shape(sg_call call, const sg_shape *shape)
{
    if (shape->rank < 0 || shape->rank > SG_MAX_RANK)
        return SG_FAIL(call, "rank %d is outside 0 to %d", shape->rank, SG_MAX_RANK);
    for (int i = 0; i < shape->rank; i++)
        if (shape->dim[i] < 0)
            return SG_FAIL(call, "shape %s has a negative size", sg_shape_text(shape).text);
    return sg_shape_fits(shape) || SG_FAIL(call, "shape %s is too large: its size would overflow",
                                           sg_shape_text(shape).text);
}

bool sg_check_axis(sg_call call, const sg_shape *shape, int axis)
{
    return (axis >= -shape->rank && axis < shape->rank) ||
           SG_FAIL(call, "axis %s is out of range for shape %s", sg_axis_text(axis).text,
                   sg_shape_text(shape).text);
}

bool sg_check_new_axis(sg_call call, const sg_shape *shape, int axis)
{
    if (shape->rank == SG_MAX_RANK)
        return SG_FAIL(call, "shape %s has the highest rank already", sg_shape_text(shape).text);
    return (axis >= -shape->rank - 1 && axis <= shape->rank) ||
           SG_FAIL(call, "axis %s is out of range for a new axis of shape %s",
                   sg_axis_text(axis).text, sg_shape_text(shape).text);
}

bool sg_same_shape(const sg_shape *a, const sg_shape *b)
{
    if (a->rank != b->rank)
        return false;
    for (int i = 0; i < a->rank; i++)
        if (a->dim[i] != b->dim[i])
            return false;
    return true;
}

sg_shape sg_without_axis(sg_shape shape, int axis)
{
    shape.rank--;
    for (int i = axis; i < shape.rank; i++)
        shape.dim[i] = shape.dim[i + 1];
    shape.dim[shape.rank] = 0;
    return shape;
}

/* The shapes are aligned at their last axis. A size of 1 is broadcast to match the other size. */
bool sg_broadcast_shape(sg_shape *shape, const sg_shape *other)
{
    int rank = shape->rank > other->rank ? shape->rank : other->rank;
    for (int place = 1; place <= rank; place++) {
        int64_t a = sg_size_from_end(shape, place), b = sg_size_from_end(other, place);
        if (a != b && a != 1 && b != 1)
            return false;
        shape->dim[rank - place] = a == 1 ? b : a;
    }
    shape->rank = rank;
    return true;
}

unsigned sg_repeated_axes(const sg_shape *x, const sg_shape *whole)
{
    unsigned axes = 0;
    for (int place = 1; place <= whole->rank; place++)
        if (place > x->rank || sg_size_from_end(x, place) != sg_size_from_end(whole, place))
            axes |= 1U << (whole->rank - place);
    return axes;
}

sg_split sg_split_at(const sg_shape *shape, int first, int end)
{
    sg_split split = {1, 1, 1};
    for (int i = 0; i < shape->rank; i++)
        *(i < first ? &split.outer : i < end ? &split.length : &split.inner) *= shape->dim[i];
    return split;
}
