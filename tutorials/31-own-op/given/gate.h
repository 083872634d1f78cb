/* Lesson 31: an op of your own, in the real library. */
#ifndef GATE_H
#define GATE_H

#include <stepgrad.h>

#include "lesson.h"

/* You write this, and the three functions that the library calls back. */
sg_tensor *gate(sg_tensor *a, sg_tensor *b);

/* This is given. */
static inline bool shapes_equal(sg_shape a, sg_shape b)
{
    bool equal = a.rank == b.rank;
    for (int axis = 0; equal && axis < a.rank; axis++)
        equal = a.dim[axis] == b.dim[axis];
    return equal;
}

#endif
