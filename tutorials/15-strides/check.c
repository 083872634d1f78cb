#include "judge_arrays.h"

static float numbers[120];

static void expect_strides(const char *name, Array a, const int *strides)
{
    for (int axis = 0; axis < a.shape.rank; axis++)
        if (a.stride[axis] != strides[axis])
            expect(phrase("%s.stride[%d]", name, axis), a.stride[axis], strides[axis]);
    clear_suspect();
}

static void expect_place(const char *name, const float *got, int place)
{
    intptr_t bytes = (intptr_t)got - (intptr_t)numbers;
    if (bytes < 0 || bytes >= (intptr_t)sizeof numbers)
        insist_on("%s does not point into the numbers that were passed in", name);
    insist(got == numbers + place, "%s points to place %d, and should point to place %d", name,
           (int)(got - numbers), place);
}

static void check_view(Shape shape, const int *strides)
{
    trying("a = view(numbers, the shape %s)", shape_text(shape));
    if (shape.rank == 0)
        suspect_crash("no-last-axis",
                      "One plain number has no axes, so there is no last stride to set: "
                      "stride[rank - 1] is stride[-1]. Set each stride inside the loop.");
    Array a = view(numbers, shape);
    suspect("no-data", true,
            "Is .data set? It must be the very pointer that was passed in, since a view makes no "
            "copy.");

    expect_place("a.data", a.data, 0);
    expect_shape("a", a.shape, shape);
    suspect("column-major", shape.rank > 1 && a.stride[0] == 1 && a.stride[1] == shape.size[0],
            "That stores the numbers column by column. In row-major order the last axis has the "
            "stride 1, so work from the right.");
    suspect(
        "next-size-only", shape.rank > 2 && a.stride[0] == shape.size[1],
        "A step on this axis must jump over all the axes to its right, so multiply their sizes.");
    expect_strides("a", a, strides);
}

static void check_element(void)
{
    trying("element at {1, 2} of the shape (2, 3) with the strides {3, 1}");
    expect_place("the result", element((Array){numbers, SHAPE(2, 3), {3, 1}}, (int[]){1, 2}), 5);
    trying("element at {2, 0} of the shape (3, 2) with the strides {1, 3}");
    float *got = element((Array){numbers, SHAPE(3, 2), {1, 3}}, (int[]){2, 0});
    suspect("ignores-strides", got == numbers + 4,
            "That would be right for a row-major array, but this is a transposed view. Multiply by "
            "the strides, and not by the sizes.");
    expect_place("the result", got, 2);
    trying("element at {3} of the shape (5) with the strides {2}");
    expect_place("the result", element((Array){numbers, SHAPE(5), {2, 7, 7, 7}}, (int[]){3}), 6);
    trying("element at {1, 2, 3} of the shape (2, 3, 4) with the strides {12, 4, 1}");
    expect_place("the result",
                 element((Array){numbers, SHAPE(2, 3, 4), {12, 4, 1}}, (int[]){1, 2, 3}), 23);
    trying("element of an array of rank 0, whose index has no positions");
    expect_place("the result",
                 element((Array){.data = numbers + 9, .stride = {7}}, (int[MOST_AXES]){1}), 9);
}

static void check_transpose(int height, int width, int down, int across)
{
    trying("t = transpose of the shape (%d, %d) with the strides {%d, %d}", height, width, down,
           across);
    Array t = transpose((Array){numbers, SHAPE(height, width), {down, across}});
    expect_place("t.data", t.data, 0);
    const char *lost = "Both are the same now: the first assignment wiped out what the second "
                       "needs. Read from a, and write to a copy of it.";
    suspect("no-temporary", t.shape.size[0] == t.shape.size[1], lost);
    expect_shape("t", t.shape, SHAPE(width, height));
    suspect("no-temporary", t.stride[0] == t.stride[1], lost);
    suspect("swaps-sizes-only", t.stride[0] != across && t.stride[1] != down,
            "A step down in the transpose is a step across in the original. Swap the strides along "
            "with the sizes.");
    expect_strides("t", t, (int[MOST_AXES]){across, down});
}

static void check_rows(Shape shape, const int *strides, int first, int count, int place)
{
    Array a = {numbers, shape, {strides[0], strides[1], strides[2]}};
    trying("r = rows(a, %d, %d), where a has the shape %s and stride[0] is %d", first, count,
           shape_text(shape), strides[0]);
    Array r = rows(a, first, count);
    int by_size = first * shape.size[1];
    suspect("rows-by-size", r.data == numbers + by_size,
            "In a view, the next row need not start where this one ends. stride[0] says how far on "
            "it is.");
    suspect("rows-by-one", r.data == numbers + first,
            "That moves on by one place for each row. One row is stride[0] places further on.");
    expect_place("r.data", r.data, place);
    shape.size[0] = count;
    expect_shape("r", r.shape, shape);
    expect_strides("r", r, a.stride);
}

void check(void)
{
    check_view(SHAPE(5), (int[MOST_AXES]){1});
    check_view(SHAPE(2, 3), (int[MOST_AXES]){3, 1});
    check_view(SHAPE(2, 3, 4), (int[MOST_AXES]){12, 4, 1});
    check_view(SHAPE(5, 4, 3, 2), (int[MOST_AXES]){24, 6, 2, 1});
    check_view((Shape){0}, (int[MOST_AXES]){0});
    check_element();
    check_transpose(2, 3, 3, 1);
    check_transpose(3, 2, 1, 3);
    check_rows(SHAPE(4, 3), (int[]){3, 1, 0}, 1, 2, 3);
    check_rows(SHAPE(3, 2), (int[]){1, 3, 0}, 2, 1, 2);
    check_rows(SHAPE(5, 3, 4), (int[]){12, 4, 1}, 2, 3, 24);
}
