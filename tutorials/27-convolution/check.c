#include "convolution.h"
#include "judge_views.h"

static void check_places(int size, int filter_size, int step, int expected)
{
    trying("place_count(%d, %d, %d)", size, filter_size, step);
    int got = place_count(size, filter_size, step);
    suspect("one-short", step == 1 && got == expected - 1,
            "Count the first place too. It takes no step to get there.");
    suspect("hangs-over", step > 1 && got == expected + 1,
            "In the last of those places the filter hangs over the edge. Count only whole steps.");
    suspect("counts-pixels", step > 1 && got == size - filter_size + 1,
            "That is the count for the step 1. Divide the pixels that are left by the step.");
    suspect("first-place-divided", step > 1 && got == (size - filter_size + 1) / step,
            "The first place takes no step. Add its 1 after you divide.");
    suspect("wrong-count", true,
            "The first place leaves size - filter_size pixels. Count the whole steps that fit into "
            "those, and add 1 for the first place.");
    expect("the result", got, expected);
}

/* Small enough to follow by hand. */
static void check_one_row(void)
{
    Array x = array(SHAPE(1, 4), (float[]){1, 2, 3, 4}), w = array(SHAPE(1, 2), (float[]){10, 1});
    trying("y = convolve of x = {{1, 2, 3, 4}} and w = {{10, 1}}, with the step 1");
    Array y = convolve(x, w, 1);
    expect_shape("y", y.shape, SHAPE(1, 3));
    suspect("flipped", holds(y, (float[]){21, 32, 43}),
            "Your filter is back to front, as in a book on signals. In a network, w[0][0] meets "
            "the top left of the window.");
    suspect("keeps-the-last-term", holds(y, (float[]){2, 3, 4}),
            "That is only the last term of each sum. Did you write = where += belongs?");
    expect_numbers("y", y, (float[]){12, 23, 34});

    trying("the same convolve, with the step 2");
    y = convolve(x, w, 2);
    expect_shape("y", y.shape, SHAPE(1, 2));
    suspect("ignores-step", holds(y, (float[]){12, 23}),
            "The window moved by only one pixel. That of y[i][j] starts at x[i * step][j * step].");
    expect_numbers("y", y, (float[]){12, 34});

    trying(
        "convolve_backward for x = {{1, 2, 3, 4}}, w = {{10, 1}}, the step 1 and dy = {{1, 2, 3}}");
    Array dx = zeros(x.shape), dw = zeros(w.shape);
    convolve_backward(x, w, 1, array(SHAPE(1, 3), (float[]){1, 2, 3}), dx, dw);
    suspect_untouched(dx);
    suspect("overlap-lost",
            holds(dx, (float[]){10, 20, 30, 3}) || holds(dx, (float[]){10, 1, 2, 3}),
            "Windows overlap, so this pixel was used twice, and only one contribution arrived.");
    suspect("forgets-dy", holds(dx, (float[]){10, 11, 11, 1}),
            "That is the sum of the local derivatives. Multiply each by its window's dy[i][j].");
    expect_numbers("dx", dx, (float[]){10, 21, 32, 3});
    suspect_untouched(dw);
    suspect("last-window-only", holds(dw, (float[]){9, 12}),
            "That is the share of the last window alone. Every window uses the same weights, so "
            "their contributions add up.");
    expect_numbers("dw", dw, (float[]){14, 20});
}

/* Each array takes as many of these numbers as it needs. */
static const float pixels[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7, 9, 3, 2, 3, 8, 4,
                               6, 2, 6, 4, 3, 3, 8, 3, 2, 7, 9, 5, 0, 2, 8, 8, 4, 1, 9, 7};
static const float weights[] = {1, -2, 3, 5, 0, -1}, upstream[] = {2, -1, 3, 1, 4, -2, 5, 1, -3};

typedef struct {
    Shape x_shape, w_shape, y_shape;
    int step;
    float y[9], dx[40], dw[6];
} Case;

/* The expected numbers are those of PyTorch's conv2d. */
static const Case cases[] = {
    {{2, {3, 4}},
     {2, {2, 2}},
     {2, {2, 3}},
     1,
     {61, 30, 38, 17, 39, 45},
     {2, -5, 5, -6, 7, 9, -6, 19, 3, 17, 14, -10},
     {54, 6, 14, 41}},
    {{2, {4, 5}},
     {2, {2, 3}},
     {2, {3, 3}},
     1,
     {52, 1, 44, 39, 38, 41, 28, 13, 33},
     {2, -5, 11, -9, 9, 11, -3, 6, 17, -9, 10, 11, -1, 5, -7, 25, 5, -20, -1, 3},
     {28, 45, 67, 61, 32, 46}},
    {{2, {5, 8}},
     {2, {3, 2}},
     {2, {2, 4}},
     2,
     {28, 53, 47, 28, 18, 31, 42, 43},
     {2, -4,  -1, 2,  3,  -6, 1,  -2,  6,  10, -3, -5, 9, 15, 3, 5, 4, -10, -2, 5,
      5, -13, 1,  -3, 12, 20, -6, -10, 15, 25, 3,  5,  0, -4, 0, 2, 0, -5,  0,  -1},
     {47, 52, 56, 68, 33, 16}},
    {{2, {4, 8}},
     {2, {1, 2}},
     {2, {2, 3}},
     3,
     {1, -9, -10, -3, -1, -1},
     {2, -4, 0, -1, 2, 0, 3, -6, 0, 0,  0, 0, 0,  0, 0,  0,
      0, 0,  0, 0,  0, 0, 0, 0,  1, -2, 0, 4, -8, 0, -2, 4},
     {8, 16}},
};

static void check_case(const Case *c)
{
    Array x = argument("x", c->x_shape, pixels), w = argument("w", c->w_shape, weights);
    Array dx = argument("dx", x.shape, NULL), dw = argument("dw", w.shape, NULL);
    Array dy = argument("dy", c->y_shape, upstream);
    char given[200];
    snprintf(given, sizeof given,
             "x of the shape %s holding 3, 1, 4, 1, 5, 9, ..., w of the shape %s holding 1, -2, "
             "..., and the step %d%s",
             shape_text(x.shape), shape_text(w.shape), c->step, view_text());
    trying("y = convolve for %s", given);
    expect_array("y", convolve(x, w, c->step), c->y_shape, c->y);

    trying("convolve_backward of dy = 2, -1, 3, ... for %s", given);
    convolve_backward(x, w, c->step, dy, dx, dw);
    suspect("step-lost-backward", c->step > 1 && !viewed[0],
            "It works with the step 1. Backward must visit the same pixels as forward did.");
    expect_array("dx", dx, x.shape, c->dx);
    expect_array("dw", dw, w.shape, c->dw);
    expect_unchanged("x", x, pixels);
    expect_unchanged("w", w, weights);
    expect_unchanged("dy", dy, upstream);

    trying("convolve_backward twice, into the same dx and dw, for %s", given);
    convolve_backward(x, w, c->step, dy, dx, dw);
    expect_doubled("dx", dx, c->dx);
    expect_doubled("dw", dw, c->dw);
}

/* By hand. */
static void check_fractions(void)
{
    const char *given = "x = {{0.5, 1.25, -0.75}}, w = {{0.5, -1.5}}";
    Array x = array(SHAPE(1, 3), (float[]){0.5F, 1.25F, -0.75F}), dx = zeros(x.shape);
    Array w = array(SHAPE(1, 2), (float[]){0.5F, -1.5F}), dw = zeros(w.shape);
    trying("y = convolve for %s and the step 1", given);
    Array y = convolve(x, w, 1);
    expect_shape("y", y.shape, SHAPE(1, 2));
    suspect_whole_numbers();
    expect_numbers("y", y, (float[]){-1.625F, 1.75F});

    trying("convolve_backward for %s, the step 1 and dy = {{0.5, -1.25}}", given);
    convolve_backward(x, w, 1, array(y.shape, (float[]){0.5F, -1.25F}), dx, dw);
    suspect_whole_numbers();
    expect_numbers("dx", dx, (float[]){0.25F, -1.375F, 1.875F});
    suspect_whole_numbers();
    expect_numbers("dw", dw, (float[]){-1.3125F, 1.5625F});
}

void check(void)
{
    set_tolerance(1e-5);
    check_places(5, 2, 1, 4);
    check_places(3, 3, 1, 1);
    check_places(7, 3, 2, 3);
    check_places(8, 3, 2, 3);
    check_places(28, 5, 3, 8);
    check_one_row();
    check_fractions();
    const char *names[] = {"", "x", "w", "dy", "dx", "dw"};
    for (size_t n = 0; n < sizeof names / sizeof *names; n++)
        for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
            viewed = names[n];
            check_case(&cases[k]);
        }
}
