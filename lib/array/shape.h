/* Shapes: checking them, counting them, and NumPy's rule for broadcasting. */
#ifndef SG_ARRAY_SHAPE_H
#define SG_ARRAY_SHAPE_H

#include <inttypes.h>

#include "base/error.h"
#include "base/shared.h"
#include "stepgrad/array.h"

bool sg_shape_fits(const sg_shape *shape);
bool sg_check_shape(sg_call call, const sg_shape *shape);
bool sg_check_axis(sg_call call, const sg_shape *shape, int axis);
bool sg_check_new_axis(sg_call call, const sg_shape *shape, int axis); /* one to be inserted */
bool sg_same_shape(const sg_shape *a, const sg_shape *b);
sg_shape sg_without_axis(sg_shape shape, int axis);

/* Enlarges *shape so that `other` also broadcasts to it. Returns false if two sizes conflict. */
bool sg_broadcast_shape(sg_shape *shape, const sg_shape *other);

/* Bit k is set if broadcasting x to `whole` adds axis k of `whole`, or repeats x along it. */
unsigned sg_repeated_axes(const sg_shape *x, const sg_shape *whole);

/* A shape seen as three axes. `length` covers the axes from `first` up to `end`, `outer` covers
 * those before them, and `inner` covers those after them. */
typedef struct sg_split {
    int64_t outer, length, inner;
} sg_split;

sg_split sg_split_at(const sg_shape *shape, int first, int end);

static inline int64_t sg_shape_count(const sg_shape *shape)
{
    int64_t count = 1;
    for (int i = 0; i < shape->rank; i++)
        count *= shape->dim[i];
    return count;
}

/* A negative axis counts from the end, as in NumPy: -1 becomes rank - 1. */
static inline int sg_resolve_axis(const sg_shape *shape, int axis)
{
    return axis < 0 ? axis + shape->rank : axis;
}

/* The size of an axis, counted from the end as in broadcasting. Place 1 is the last axis, and a
 * missing axis has size 1. */
static inline int64_t sg_size_from_end(const sg_shape *shape, int place)
{
    return place <= shape->rank ? shape->dim[shape->rank - place] : 1;
}

SG_SHARED int64_t sg_smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

#endif
