#include "judge_arrays.h"
#include "sum_back.h"

static const float counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};

static void check_sum(Shape shape, Shape from, const float *sums)
{
    trying("add_back to zeros of the shape %s, from the shape %s holding 1, 2, 3, ...",
           shape_text(shape), shape_text(from));
    Array grad = zeros(shape);
    add_back(grad, array(from, counting));
    float repeats = (float)element_count(from) / (float)element_count(shape);
    suspect("no-stretch", same_shape(shape, SHAPE(3)) && holds(grad, (float[]){6, 15, 0}),
            "An index of dy does not fit grad, which has fewer axes. Stretch grad to dy's shape "
            "first, and write through that view.");
    suspect("not-summed-back", holds(grad, counting),
            "Only one of the contributions arrived. An element that was repeated must get the sum "
            "of all of them, so go through every index of dy.");
    suspect(
        "averaged", near(grad.data[0] * repeats, sums[0]),
        "That is the mean of the contributions. A node that is used several times gets their sum.");
    expect_numbers("grad", grad, sums);
}

static void check_add_back(void)
{
    trying("add_back to {10, 20} from {1, 2}");
    Array grad = array(SHAPE(2), (float[]){10, 20});
    add_back(grad, array(SHAPE(2), counting));
    suspect("assigns-the-parameter", holds(grad, (float[]){10, 20}),
            "Nothing has changed. grad = ... changes only your own copy of the Array. Write to the "
            "caller's numbers, through element.");
    suspect("overwrites", holds(grad, counting),
            "What grad held before is lost. Did you write = where += belongs?");
    expect_numbers("grad", grad, (float[]){11, 22});

    check_sum(SHAPE(3), SHAPE(2, 3), (float[]){5, 7, 9});
    check_sum(SHAPE(2, 1), SHAPE(2, 3), (float[]){6, 15});
    check_sum((Shape){0}, SHAPE(2, 3), (float[]){21});
    check_sum(SHAPE(3, 1), SHAPE(2, 3, 2), (float[]){18, 26, 34});

    trying("add_back to {0, 0} from the transposed view of {{1, 2, 3}, {4, 5, 6}}");
    grad = zeros(SHAPE(2));
    add_back(grad, transpose(array(SHAPE(2, 3), counting)));
    expect_numbers("grad", grad, (float[]){6, 15});
}

static void suspect_swapped(Array da)
{
    suspect("swapped-arguments", da.data[0] == 0,
            "Nothing arrived in da. add_back writes to its first argument, so da goes first.");
}

static void check_mul(void)
{
    trying("mul_backward for a = {2}, b = {5} and dy = {3}");
    Array da = zeros(SHAPE(1)), db = zeros(SHAPE(1));
    mul_backward(array(SHAPE(1), (float[]){2}), array(SHAPE(1), (float[]){5}),
                 array(SHAPE(1), (float[]){3}), da, db);
    suspect("own-operand", da.data[0] == 6,
            "The local derivative of a * b for a is the other factor, b.");
    suspect("no-upstream", da.data[0] == 5,
            "That is the local derivative alone. The chain rule multiplies it by dy.");
    suspect_swapped(da);
    expect_numbers("da", da, (float[]){15});
    expect_numbers("db", db, (float[]){6});

    trying("mul_backward for a = {{2}, {-1}}, b = {10, 20, 30} and dy = {{1, 2, 3}, {4, 5, 6}}");
    Array dy = array(SHAPE(2, 3), counting);
    da = zeros(SHAPE(2, 1)), db = zeros(SHAPE(3));
    mul_backward(array(SHAPE(2, 1), (float[]){2, -1}), array(SHAPE(3), (float[]){10, 20, 30}), dy,
                 da, db);
    expect_numbers("da", da, (float[]){140, 320});
    expect_numbers("db", db, (float[]){-2, -1, 0});
    expect_unchanged("dy", dy, counting);

    trying("mul_backward for a * a, where a = {1, 2, 3} and dy = {1, 2, 3}");
    Array a = array(SHAPE(3), counting);
    da = zeros(SHAPE(3));
    mul_backward(a, a, a, da, da);
    expect_numbers("da", da, (float[]){2, 8, 18});
}

void check(void)
{
    check_add_back();
    trying("add_backward for the shapes (2, 1) + (3), and dy = {{1, 2, 3}, {4, 5, 6}}");
    Array da = zeros(SHAPE(2, 1)), db = zeros(SHAPE(3));
    suspect_crash("swapped-arguments",
                  "add_back writes to its first argument, so da goes first, and dy second.");
    add_backward(array(SHAPE(2, 3), counting), da, db);
    suspect_swapped(da);
    expect_numbers("da", da, (float[]){6, 15});
    expect_numbers("db", db, (float[]){5, 7, 9});
    check_mul();
}
