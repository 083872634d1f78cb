/* For checks that try a function again and again, with each argument in turn as a view. */
#ifndef JUDGE_VIEWS_H
#define JUDGE_VIEWS_H

#include <string.h>

#include "judge_arrays.h"

static const char *viewed = ""; /* the name of the argument whose turn it is, or "" */

/* The end of a case's name. */
static inline const char *view_text(void)
{
    return viewed[0] ? phrase(", with %s as a view", viewed) : "";
}

/* An array of these numbers, or of zeros for NULL. As a view, it lies column by column, and has a
 * gap after each element, so that no stride is the usual one. */
static inline Array argument(const char *name, Shape shape, const float *numbers)
{
    Array a = zeros(shape);
    if (strcmp(name, viewed) == 0) {
        a.data = zeros(SHAPE(2 * element_count(shape))).data;
        for (int axis = 0; axis < shape.rank; axis++)
            a.stride[axis] = axis == 0 ? 2 : a.stride[axis - 1] * shape.size[axis - 1];
    }
    int index[MOST_AXES] = {0};
    do
        *element(a, index) = numbers ? *numbers++ : 0;
    while (next_index(shape, index));
    return a;
}

/* The same case must have passed without a view. Then only the strides can be to blame. */
static inline void expect_array(const char *name, Array got, Shape shape, const float *numbers)
{
    suspect("ignores-strides", viewed[0] != 0,
            "The same case passes with row-major arrays. Reach each element with at, or by the "
            "strides of its own array.");
    if (!same_shape(got.shape, shape))
        expect_shape(name, got.shape, shape);
    expect_numbers(name, got, numbers);
}

/* After a second backward step, a gradient that was `once` must have doubled. */
static inline void expect_doubled(const char *name, Array got, const float *once)
{
    Array twice = array(got.shape, once);
    for (int i = 0; i < element_count(got.shape); i++)
        twice.data[i] *= 2;
    suspect("overwrites", holds(got, once),
            "What the gradient held before is lost. Did you write = where += belongs?");
    expect_numbers(name, got, twice.data);
}

/* Whether nothing has arrived in a gradient. */
static inline void suspect_untouched(Array got)
{
    suspect("assigns-the-parameter", holds(got, zeros(got.shape).data),
            "Nothing has arrived in it. An Array is passed by value, so assigning to the parameter "
            "changes nothing for the caller. Add to its elements.");
}

/* For a case with fractions, once those with whole numbers have passed. */
static inline void suspect_whole_numbers(void)
{
    suspect("whole-numbers", true,
            "It works for whole numbers. Does a number pass through an int? That drops its "
            "fraction, so use a float.");
}

#endif
