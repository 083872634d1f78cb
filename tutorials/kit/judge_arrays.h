/* Helpers for the checks of lessons that use the Array of lesson 15. Numbers are in row-major
 * order. */
#ifndef JUDGE_ARRAYS_H
#define JUDGE_ARRAYS_H

#include "array.h"
#include "judge.h"

static inline bool holds(Array a, const float *numbers)
{
    int index[MOST_AXES] = {0};
    do
        if (!near(*element(a, index), *numbers++))
            return false;
    while (next_index(a.shape, index));
    return true;
}

static inline void expect_shape(const char *name, Shape got, Shape expected)
{
    insist(same_shape(got, expected), "%s has the shape %s, and should have %s", name,
           shape_text(got), shape_text(expected));
}

/* An earlier call of suspect applies to the first element that is wrong. */
static inline void expect_numbers(const char *name, Array a, const float *numbers)
{
    int index[MOST_AXES] = {0};
    do {
        const char *place = name;
        for (int axis = 0; axis < a.shape.rank; axis++)
            place = phrase("%s[%d]", place, index[axis]);
        if (!near(*element(a, index), *numbers))
            expect(place, *element(a, index), *numbers);
        numbers++;
    } while (next_index(a.shape, index));
    clear_suspect();
}

/* Checks that the function did not change one of its inputs. */
static inline void expect_unchanged(const char *name, Array a, const float *numbers)
{
    char afterwards[100];
    snprintf(afterwards, sizeof afterwards, "after the call, %s", name);
    suspect("changes-the-input", true,
            "That array is an input, and must not change. An assignment such as Array y = x does "
            "not copy the numbers: y shares them with x. Call zeros to get a new array.");
    expect_numbers(afterwards, a, numbers);
}

#endif
