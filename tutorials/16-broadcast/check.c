#include "broadcast.h"
#include "judge_arrays.h"

static const float counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
static const Shape incompatible = {.rank = -1};

static void suspect_answer(Shape a, Shape b, bool compatible)
{
    suspect("from-the-left", a.rank != b.rank,
            "Your code aligns the shapes at the left. Align them at the right, so that their last "
            "axes are compared.");
    suspect("equal-ranks", !compatible && a.rank != b.rank,
            "Your code rejects shapes of different ranks. Treat a missing size as 1.");
    suspect("equal-sizes", !compatible && a.rank == b.rank,
            "Your code accepts only equal sizes. A size of 1 is also compatible with any size.");
    suspect("one-side", !compatible && a.rank == b.rank,
            "Your code accepts a size of 1 in only one of the two shapes. Either may have it.");
    suspect("repeats-a-multiple", compatible && a.rank == 1,
            "One size is a multiple of the other, but that is not enough. Only a size of 1 is "
            "repeated.");
    suspect("anything-fits", compatible,
            "Your code never rejects two sizes. They must be equal, unless one of them is 1.");
    suspect("last-axis-only", compatible && a.rank == 2,
            "The answer depends on only one axis. One pair of incompatible sizes is enough, so "
            "return false as soon as you find it.");
}

static void suspect_result(Shape a, Shape b, Shape got, Shape expected)
{
    bool is_untouched = got.rank < 0 && got.size[0] == 0;
    diagnose("result-not-written", is_untouched,
             "Nothing was written to *result. Assigning to the pointer, or to a local Shape, does "
             "not change the caller's shape. Write result->rank and result->size, or *result = s.");
    diagnose("no-rank", got.rank < 0,
             "result->rank is never set. It is the larger of the two ranks.");
    suspect("smaller-rank", got.rank >= 0 && got.rank < expected.rank,
            "The result has the smaller of the two ranks. It needs the larger one.");
    suspect(
        "reversed", got.rank == 2 && got.size[0] == expected.size[1],
        "The sizes are in reverse order. You count the axes from the right, so the size belongs "
        "in result->size[rank - back].");
    suspect("takes-one-size", a.rank == b.rank && (same_shape(got, a) || same_shape(got, b)),
            "Each size is taken from the same shape, even where it is 1. On each axis, the result "
            "has the larger of the two sizes.");
    suspect(
        "takes-one-shape", same_shape(got, a) || same_shape(got, b),
        "The result is a copy of one of the two shapes. Both arrays may be broadcast, so choose "
        "the larger size on each axis.");
    suspect("common-axes-only", got.rank == expected.rank && got.size[0] <= 0,
            "Only the axes that both shapes have get a size. Loop over all the axes of the result, "
            "and treat a missing size as 1.");
}

static void check_shapes(Shape one, Shape other, Shape expected)
{
    for (int turn = 0; turn < (same_shape(one, other) ? 1 : 2); turn++) {
        Shape a = turn ? other : one, b = turn ? one : other, got = incompatible;
        trying("broadcast_shape of %s and %s", shape_text(a), shape_text(b));
        bool compatible = broadcast_shape(a, b, &got), should = expected.rank >= 0;
        suspect_answer(a, b, compatible);
        insist(compatible == should, "it returns %s, but the shapes are %s",
               compatible ? "true" : "false", should ? "compatible" : "not compatible");
        if (!compatible || !should)
            continue;
        suspect_result(a, b, got, expected);
        if (got.rank != expected.rank)
            fail_with("result->rank is %s, and should be %d",
                      got.rank < 0 ? "not set" : phrase("%d", got.rank), expected.rank);
        else
            expect_shape("the result", got, expected);
    }
}

static void check_stretch(const char *name, Array a, Shape shape, const int *strides)
{
    trying("s = stretch of %s to %s", name, shape_text(shape));
    Array s = stretch(a, shape);
    diagnose("no-data", true,
             "The .data of the result is not set, or points to a copy. A view shares the memory of "
             "its array, and repeats elements by a stride of 0.");
    insist(s.data == a.data, "s.data is not a.data");
    diagnose("keeps-the-shape", same_shape(s.shape, a.shape) || s.shape.rank == 0,
             "The view never gets the new shape. Set its .shape to the argument `shape`.");
    expect_shape("s", s.shape, shape);
    int added = shape.rank - a.shape.rank;
    for (int axis = 0; axis < shape.rank; axis++) {
        int own = axis - added, got = s.stride[axis];
        suspect("row-major-strides", got == view(a.data, shape).stride[axis],
                "This is a row-major stride of the new shape, but no numbers were copied. An "
                "axis that repeats needs the stride 0, and the others keep the strides of a.");
        suspect("keeps-the-stride", own >= 0 && a.shape.size[own] == 1 && got == a.stride[own],
                "An axis of size 1 keeps its old stride. It has no next element, so it needs the "
                "stride 0, like a new axis.");
        suspect("stride-not-shifted", own >= 0 && added > 0 && got == a.stride[axis],
                "Your code reads a.stride with the axis number of the new shape. The new axes come "
                "first, so subtract the difference in rank.");
        suspect("stretches-from-the-left", own < 0 && got == a.stride[0] && s.stride[1] == 0,
                "The strides of a stay on the first axes of the view. Shapes are aligned at the "
                "right, so they must move to the last axes. Use the rank and the sizes that a had "
                "before the call.");
        suspect("new-axes-not-set",
                own < 0 && got != 0 && axis + 1 < shape.rank &&
                    s.stride[axis + 1] == strides[axis + 1],
                "The strides of the new axes are never set. Each of them must be 0.");
        suspect("strides-from-sizes", own >= 0 && a.stride[0] < a.stride[1],
                "The strides are computed from the sizes, which works only if a is row-major. Copy "
                "them from a.stride.");
        expect(phrase("s.stride[%d]", axis), got, strides[axis]);
    }
}

static float minus(float a, float b)
{
    return a - b;
}

static void check_zip_of_equal_shapes(void)
{
    const float tens[] = {10, 20, 30, 40};
    trying("y = zip(plus, {{1, 2}, {3, 4}}, {{10, 20}, {30, 40}})");
    Array a = array(SHAPE(2, 2), counting), b = array(a.shape, tens), y = zip(plus, a, b);
    expect_unchanged("a", a, counting);
    expect_unchanged("b", b, tens);
    bool has_shape = same_shape(y.shape, a.shape);
    suspect("skips-the-first", has_shape && holds(y, (float[]){0, 22, 33, 44}),
            "Only the first element is missing. while (next_index(...)) advances the index before "
            "the first iteration, so use do ... while.");
    suspect(
        "first-only", has_shape && holds(y, (float[]){11, 0, 0, 0}),
        "Only the first element is computed. Repeat the work for every index, with do ... while "
        "(next_index(shape, index)).");
    expect_result("y", y, a.shape, (float[]){11, 22, 33, 44});

    trying("y = zip(minus, {{0.5, 1.5, 2.5}}, {{2, 1, 0.25}}), where minus(a, b) is a - b");
    y = zip(minus, array(SHAPE(1, 3), (float[]){0.5F, 1.5F, 2.5F}),
            array(SHAPE(1, 3), (float[]){2, 1, 0.25F}));
    suspect("ignores-f", y.data[0] == 2.5F,
            "Your code always adds. Call the function that was passed in: f(x, y).");
    expect_result("y", y, SHAPE(1, 3), (float[]){-1.5F, 0.5F, 2.25F});

    trying("y = zip(times, a, transpose(a)), where a = {{1, 2}, {3, 4}}");
    y = zip(times, a, transpose(a));
    diagnose("flat-loop", holds(y, (float[]){1, 4, 9, 16}),
             "Your code reads the numbers in the order of memory. data[i] is element number i only "
             "in a row-major array. Visit the indices with next_index, and use element.");
    expect_result("y", y, a.shape, (float[]){1, 6, 6, 16});
}

static void check_zip_with_broadcasting(void)
{
    Array x = array(SHAPE(2, 3), counting), b = array(SHAPE(3), (float[]){10, 20, 30});
    trying("y = zip(plus, {{1, 2, 3}, {4, 5, 6}}, {10, 20, 30})");
    Array y = zip(plus, x, b);
    diagnose("stretch-dropped", y.shape.rank == 2 && holds(y, (float[]){11, 12, 13, 24, 25, 26}),
             "The second array is used without broadcasting. stretch returns a new view and does "
             "not change its argument, so call it and use its result: b = stretch(b, shape);");
    const char *own_shape = "The result has the shape of one operand. Use the shape that "
                            "broadcast_shape found.";
    diagnose("shape-of-an-operand", same_shape(y.shape, b.shape), own_shape);
    expect_result("y", y, x.shape, (float[]){11, 22, 33, 14, 25, 36});

    trying("y = zip(minus, {10, 20, 30}, {{1, 2, 3}, {4, 5, 6}})");
    y = zip(minus, b, x);
    diagnose("stretches-one", y.shape.rank == 2 && holds(y, (float[]){9, 8, 7, 16, 15, 14}),
             "The first array is used without broadcasting. Either operand may be the smaller one, "
             "so stretch both.");
    diagnose("shape-of-an-operand", same_shape(y.shape, b.shape), own_shape);
    expect_result("y", y, x.shape, (float[]){9, 18, 27, 6, 15, 24});

    trying("y = zip(minus, {{1}, {2}}, {10, 20, 30})");
    y = zip(minus, rows(array(SHAPE(12, 1), counting), 0, 2), b);
    expect_result("y", y, x.shape, (float[]){-9, -19, -29, -8, -18, -28});
}

/* These run last, when every case whose result is a matrix has passed. */
static void check_zip_of_rank(Shape a, Shape b, Shape shape, const float *expected)
{
    trying("y = zip(times, the shape %s, the shape %s), each holding 1, 2, ...", shape_text(a),
           shape_text(b));
    Array y = zip(times, array(a, counting), array(b, counting));
    diagnose("only-matrices", shape.rank == 1,
             "Your zip works only if the result is a matrix. Use next_index and element, which "
             "work for any rank.");
    expect_result("y", y, shape, expected);
}

void check(void)
{
    check_shapes(SHAPE(2, 3), SHAPE(2, 3), SHAPE(2, 3));
    check_shapes(SHAPE(2), SHAPE(4), incompatible);
    check_shapes(SHAPE(2, 3), SHAPE(3, 3), incompatible);
    check_shapes(SHAPE(2, 3), SHAPE(2, 5), incompatible);
    check_shapes(SHAPE(2, 3), SHAPE(2, 1), SHAPE(2, 3));
    check_shapes(SHAPE(2, 3), SHAPE(3), SHAPE(2, 3));
    check_shapes(SHAPE(2, 3), SHAPE(2), incompatible);
    check_shapes(SHAPE(2, 1), SHAPE(3), SHAPE(2, 3));
    check_shapes(SHAPE(4, 1, 3), SHAPE(2, 1), SHAPE(4, 2, 3));
    check_shapes(SHAPE(5, 1, 1, 2), SHAPE(1, 3, 2), SHAPE(5, 1, 3, 2));
    check_shapes(SHAPE(2, 3), (Shape){0}, SHAPE(2, 3));

    check_stretch("the shape (3)", zeros(SHAPE(3)), SHAPE(2, 3), (int[]){0, 1});
    check_stretch("the shape (2, 1)", zeros(SHAPE(2, 1)), SHAPE(2, 3), (int[]){1, 0});
    check_stretch("the shape (1, 3)", zeros(SHAPE(1, 3)), SHAPE(2, 3), (int[]){0, 1});
    check_stretch("the shape (2, 1, 3)", zeros(SHAPE(2, 1, 3)), SHAPE(5, 2, 4, 3),
                  (int[]){0, 3, 0, 1});
    check_stretch("the shape (3, 2) with the strides {1, 3}", transpose(zeros(SHAPE(2, 3))),
                  SHAPE(4, 3, 2), (int[]){0, 1, 3});
    check_stretch("a scalar", zeros((Shape){0}), SHAPE(2, 3), (int[]){0, 0});

    check_zip_of_equal_shapes();
    check_zip_with_broadcasting();
    check_zip_of_rank(SHAPE(3), SHAPE(3), SHAPE(3), (float[]){1, 4, 9});
    check_zip_of_rank(SHAPE(2, 1, 2), SHAPE(2, 1), SHAPE(2, 2, 2),
                      (float[]){1, 2, 2, 4, 3, 4, 6, 8});
    check_zip_of_rank(SHAPE(2, 1, 1, 1), SHAPE(3), SHAPE(2, 1, 1, 3), (float[]){1, 2, 3, 2, 4, 6});
    check_zip_of_rank((Shape){0}, (Shape){0}, (Shape){0}, (float[]){1});
}
