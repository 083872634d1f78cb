#include "judge_arrays.h"
#include "matmul.h"

static const float counting[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12};
static const float product[] = {19, 22, 43, 50};

static Array square(float first, float second, float third, float fourth)
{
    return array(SHAPE(2, 2), (float[]){first, second, third, fourth});
}

static void check_view(const char *which, Array y, Array a, Array b, const float *expected)
{
    trying("add_product of {{1, 2}, {3, 4}} and {{5, 6}, {7, 8}}, with %s as a transposed view",
           which);
    add_product(y, a, b);
    suspect("ignores-strides", holds(view(y.data, y.shape), product),
            "That is the answer for row-major arrays. Find each element by both of its array's "
            "strides.");
    expect_numbers("y", y, expected);
}

static void check_product(void)
{
    Array a = square(1, 2, 3, 4), b = square(5, 6, 7, 8), y = zeros(SHAPE(2, 2));
    trying("add_product to zeros, of {{1, 2}, {3, 4}} and {{5, 6}, {7, 8}}");
    add_product(y, a, b);
    suspect("keeps-the-last-term", holds(y, (float[]){14, 16, 28, 32}),
            "That is only the last term of each sum. Did you write = where += belongs?");
    expect_numbers("y", y, product);

    trying("the same add_product, to y = {{100, 100}, {100, 100}}");
    y = square(100, 100, 100, 100);
    add_product(y, a, b);
    suspect("overwrites", holds(y, product),
            "What y held before is lost. Add to it, as a gradient needs.");
    expect_numbers("y", y, (float[]){119, 122, 143, 150});

    check_view("the first", zeros(y.shape), transpose(a), b, (float[]){26, 30, 38, 44});
    check_view("the second", zeros(y.shape), a, transpose(b), (float[]){17, 23, 39, 53});
    check_view("y", transpose(zeros(y.shape)), a, b, product);

    trying("y = matmul of the shapes (2, 3) and (3, 4), each holding 1, 2, 3, ...");
    y = matmul(array(SHAPE(2, 3), counting), array(SHAPE(3, 4), counting));
    expect_shape("y", y.shape, SHAPE(2, 4));
    expect_numbers("y", y, (float[]){38, 44, 50, 56, 83, 98, 113, 128});
}

static void suspect_rule(Array got, const float *untransposed, const float *wrong_side)
{
    suspect("assigns-the-parameter", holds(got, (float[]){0, 0, 0, 0}),
            "Nothing has changed. To assign to da or db changes only your own copy of the Array. "
            "Add to the caller's numbers, with add_product, whose first argument is the one that "
            "it writes to.");
    suspect("missing-transpose", holds(got, untransposed),
            "The other factor must be transposed. These matrices are square, so the shapes could "
            "not warn you.");
    suspect("wrong-side", holds(got, wrong_side),
            "The two factors are the wrong way round. dy takes the place of the factor whose "
            "gradient you want.");
}

static void expect_gradient_view(const char *name, Array got, const float *expected)
{
    suspect("gradient-strides", holds(view(got.data, got.shape), expected),
            "The numbers are right, but they went where a row-major gradient has them. A gradient "
            "may be a view too, so use its strides.");
    expect_numbers(name, got, expected);
}

static void check_backward_views(void)
{
    Array dy = transpose(square(1, 3, 2, 4)), other = transpose(square(5, 7, 6, 8));
    trying("matmul_backward_a for b = {{5, 6}, {7, 8}} and dy = {{1, 2}, {3, 4}}, where these and "
           "da are transposed views");
    Array da = transpose(zeros(SHAPE(2, 2)));
    matmul_backward_a(da, dy, other);
    expect_gradient_view("da", da, (float[]){17, 23, 39, 53});

    trying("matmul_backward_b for a = {{5, 6}, {7, 8}} and dy = {{1, 2}, {3, 4}}, where these and "
           "db are transposed views");
    Array db = transpose(zeros(SHAPE(2, 2)));
    matmul_backward_b(db, dy, other);
    expect_gradient_view("db", db, (float[]){26, 38, 30, 44});
}

enum { SIDE = 16, PRODUCTS = SIDE * SIDE * SIDE };

/* Calls in the two outer loops come to a small multiple of SIDE * SIDE, and are welcome. */
static void expect_few_lookups(void)
{
    suspect("calls-in-the-loop", true,
            "A call of at or element in the innermost loop costs far more than the multiplication, "
            "and lesson 21 would take minutes. Use the strides there, as in b.data[k * b.stride[0] "
            "+ j * b.stride[1]].");
    insist(lookup_count < PRODUCTS, "it calls at or element %lld times, for %d multiplications",
           lookup_count, PRODUCTS);
    lookup_count = 0;
}

static void check_lookups(void)
{
    Array a = zeros(SHAPE(SIDE, SIDE)), b = zeros(a.shape), y = zeros(a.shape);
    lookup_count = 0;
    trying("the cost of add_product, for the shape %s", shape_text(a.shape));
    add_product(y, a, b);
    expect_few_lookups();
    trying("the cost of matmul, for the shape %s", shape_text(a.shape));
    matmul(a, b);
    expect_few_lookups();
    trying("the cost of matmul_backward_a, for the shape %s", shape_text(a.shape));
    matmul_backward_a(a, y, b);
    expect_few_lookups();
    trying("the cost of matmul_backward_b, for the shape %s", shape_text(a.shape));
    matmul_backward_b(b, y, a);
    expect_few_lookups();
}

void check(void)
{
    check_product();
    Array dy = square(1, 0, 0, 2), da = zeros(SHAPE(2, 2)), db = zeros(SHAPE(2, 2));
    trying("matmul_backward_a for b = {{5, 6}, {7, 8}} and dy = {{1, 0}, {0, 2}}");
    matmul_backward_a(da, dy, square(5, 6, 7, 8));
    suspect_rule(da, (float[]){5, 6, 14, 16}, (float[]){5, 14, 6, 16});
    expect_numbers("da", da, (float[]){5, 7, 12, 16});

    trying("matmul_backward_b for a = {{1, 2}, {3, 4}} and dy = {{1, 0}, {0, 2}}");
    matmul_backward_b(db, dy, square(1, 2, 3, 4));
    suspect_rule(db, (float[]){1, 4, 3, 8}, (float[]){1, 3, 4, 8});
    expect_numbers("db", db, (float[]){1, 6, 2, 8});

    trying(
        "both backward steps of (2, 3) @ (3, 4), where each array and gradient holds 1, 2, 3, ...");
    dy = array(SHAPE(2, 4), counting);
    da = array(SHAPE(2, 3), counting), db = array(SHAPE(3, 4), counting);
    matmul_backward_a(da, dy, array(SHAPE(3, 4), counting));
    matmul_backward_b(db, dy, array(SHAPE(2, 3), counting));
    expect_numbers("da", da, (float[]){31, 72, 113, 74, 179, 284});
    expect_numbers("db", db, (float[]){22, 28, 34, 40, 32, 40, 48, 56, 42, 52, 62, 72});
    check_backward_views();
    check_lookups();
}
