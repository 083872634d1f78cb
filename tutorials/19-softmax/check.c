#include "judge_arrays.h"
#include "softmax.h"

/* e^2, e and 1, each over their sum. */
#define P_HIGH 0.66524096F
#define P_MIDDLE 0.24472847F
#define P_LOW 0.09003057F

static const char by_classes[] = "Did you divide by the number of classes? The mean is over the "
                                 "rows, and there are z.shape.size[0] of those.";

static void check_softmax(float first, float second, const char *mistake, const char *diagnosis)
{
    trying("p = softmax of {{%g, %g, %g}, {%g, %g, %g}}", first + 2, first + 1, first, second,
           second + 1, second + 2);
    const float scores[] = {first + 2, first + 1, first, second, second + 1, second + 2};
    Array z = array(SHAPE(2, 3), scores), p = softmax(z);
    expect_shape("p", p.shape, z.shape);
    suspect("shares-the-numbers", true,
            "Array p = z copies the pointer, and not the numbers, so the scores are written over. "
            "Get a new array from zeros(z.shape).");
    insist(p.data != z.data, "p.data is z.data");
    if (mistake)
        suspect(mistake, isnan(*at(p, 1, 2)), diagnosis);
    expect_numbers("p", p, (float[]){P_HIGH, P_MIDDLE, P_LOW, P_LOW, P_MIDDLE, P_HIGH});
    expect_unchanged("z", z, scores);
}

static void check_one_high_score(int column)
{
    float scores[3] = {0}, expected[3] = {0};
    scores[column] = 200, expected[column] = 1;
    trying("p = softmax of {{%g, %g, %g}}", scores[0], scores[1], scores[2]);
    Array p = softmax(array(SHAPE(1, 3), scores));
    suspect("misses-a-column", isnan(*at(p, 0, column)),
            "exp overflowed, so the 200 was not taken off. Does your search for the largest score "
            "look at every column, from the first to the last?");
    expect_numbers("p", p, expected);
}

static void check_far_scores(void)
{
    const char *whole = "These scores do not fit in an int. Is most a float all the way, and does "
                        "its helper give a float?";
    trying("p = softmax of {{1e30, 1e30}}");
    suspect_crash("int-maximum", whole);
    Array p = softmax(array(SHAPE(1, 2), (float[]){1e30F, 1e30F}));
    suspect("int-maximum", isnan(*at(p, 0, 0)), whole);
    expect_numbers("p", p, (float[]){0.5F, 0.5F});

    trying("p = softmax of {{-1e30, -1e30}}");
    p = softmax(array(SHAPE(1, 2), (float[]){-1e30F, -1e30F}));
    suspect("maximum-from-a-guess", isnan(*at(p, 0, 0)),
            "Does your search for the largest score start at some very low number? The scores may "
            "be lower still. Start at the row's first score.");
    expect_numbers("p", p, (float[]){0.5F, 0.5F});
}

static void check_loss(float first, float second, int label, double expected)
{
    trying("cross_entropy of {{%g, %g}} for the label %d", first, second, label);
    float loss = cross_entropy(array(SHAPE(1, 2), (float[]){first, second}), &label);
    suspect("log-of-softmax", isinf(loss),
            "A probability became 0, or an exp became infinite. Use the form log(sum) - (z[label] "
            "- most), with most taken off inside each exp.");
    suspect(
        "swallowed", loss == 0 && first > 1e6,
        "A small number was added to a huge one, and was lost. Work out z[label] - most first.");
    suspect("divides-by-classes", near(2 * loss, expected), by_classes);
    expect("the loss", loss, expected);
}

static void check_batch(const char *how, Array z, Array dz)
{
    const int labels[] = {1, 0};
    const char *is_sum = "The loss is a mean over the rows. Divide by their number, in the loss "
                         "and in its gradient.";
    trying("cross_entropy of {{2, 1, 0}, {0, 1, 2}}%s for the labels {1, 0}", how);
    float loss = cross_entropy(z, labels);
    suspect("forgets-batch-size", near(loss, 2 * 1.90760596), is_sum);
    expect("the loss", loss, 1.90760596);

    trying("cross_entropy_backward of {{2, 1, 0}, {0, 1, 2}}%s for the labels {1, 0}", how);
    const float whole[] = {P_HIGH, P_MIDDLE - 1, P_LOW, P_LOW - 1, P_MIDDLE, P_HIGH};
    float half[6];
    for (int k = 0; k < 6; k++)
        half[k] = whole[k] / 2;
    cross_entropy_backward(z, labels, dz);
    suspect("forgets-batch-size", holds(dz, whole), is_sum);
    suspect("divides-by-classes", near(3 * dz.data[0], whole[0]), by_classes);
    suspect("gradient-strides", holds(view(dz.data, dz.shape), half),
            "The numbers are right, but they went where a row-major dz has them. Here dz is a "
            "transposed view too, so use at.");
    expect_numbers("dz", dz, half);

    trying("the same cross_entropy_backward again, into the same dz");
    cross_entropy_backward(z, labels, dz);
    suspect("overwrites", holds(dz, half),
            "What dz held before is lost. Did you write = where += belongs?");
    expect_numbers("dz", dz, whole);
}

void check(void)
{
    set_tolerance(1e-5);
    check_softmax(0, 0, NULL, NULL);
    check_softmax(1000, 1000, "no-maximum",
                  "exp overflowed, and infinity over infinity is NaN. Subtract the row's largest "
                  "score before exp.");
    check_softmax(-1000, -1000, "maximum-from-zero",
                  "Every exp came out as 0. Does your search for the largest score start at 0? "
                  "Start at the row's first score.");
    check_softmax(
        1000, 0, "one-maximum",
        "Every exp of the second row came out as 0. Each row needs its own largest score.");

    for (int column = 0; column < 3; column++)
        check_one_high_score(column);
    check_far_scores();

    check_loss(0, 0, 1, 0.69314718);
    check_loss(3, 1, 0, 0.12692801);
    check_loss(3, 1, 1, 2.12692801);
    check_loss(0, 200, 0, 200);
    check_loss(-1000, 1000, 0, 2000);
    check_loss(1e8F, 1e8F, 0, 0.69314718);
    check_batch("", array(SHAPE(2, 3), (float[]){2, 1, 0, 0, 1, 2}), zeros(SHAPE(2, 3)));
    check_batch(", as a transposed view,",
                transpose(array(SHAPE(3, 2), (float[]){2, 0, 1, 1, 0, 2})),
                transpose(zeros(SHAPE(3, 2))));
}
