#include "gpu_loss.h"
#include "judge_card.h"

enum { MOST = 4200 };
static float before[MOST], slopes[MOST], expected[MOST], got[MOST];

/* The plain formula, in doubles. They hold every exp that is needed, once the label's own score is
 * taken off. Only the first `summed` classes go into the sum. Sets `slopes`, and gives the loss. */
static double plain_loss(const float *z, const int *labels, int rows, int classes, int summed)
{
    double loss = 0;
    for (int row = 0; row < rows; row++, z += classes) {
        double sum = 0, own = z[labels[row]];
        for (int j = 0; j < summed; j++)
            sum += exp(z[j] - own);
        for (int j = 0; j < classes; j++)
            slopes[row * classes + j] =
                (float)((exp(z[j] - own) / sum - (j == labels[row])) / rows);
        loss += log(sum) / rows;
    }
    return loss;
}

static const char is_sum[] = "The loss is a mean over the rows. Divide by their number, in the "
                             "loss and in its gradient.";
static const char by_classes[] = "That was divided by the number of classes. The loss is a mean "
                                 "over the rows, so divide by rows.";

static void suspect_in_loss(float loss, double right, const float *z, int rows, int classes)
{
    suspect("maximum-from-zero", !isfinite(loss) && z[0] < -500,
            "Every exp came out as 0. Does a thread with no score offer 0 as its largest? Let it "
            "offer -INFINITY.");
    suspect("overflows", !isfinite(loss),
            "An exp became infinite, or a probability became 0. Take the row's largest score off "
            "inside each exp, and use the form log(sum) - (z[label] - most).");
    suspect("own-maximum", rows == 1 && (near(loss, log(classes)) || near(loss, log(classes) + 1)),
            "Every exp came out as 1, so each thread took off its own score. They must all take "
            "off the same number, the one that block_max gives.");
    suspect("every-thread-adds", near(loss, THREADS * right) || near(loss, classes * right),
            "The row's loss was added by many threads. Let thread 0 alone add it.");
    suspect(
        "swallowed", z[0] > 1e6,
        "A small number was added to a huge one, and was lost. Work out z[label] - most first.");
    suspect("forgets-batch-size", near(loss, rows * right), is_sum);
    suspect("divides-by-classes", near(loss, right * rows / classes), by_classes);
}

/* The loss and dz hold `start` before. */
static void check_loss(const float *z, const int *labels, int rows, int classes, float start)
{
    int n = rows * classes;
    double partly = plain_loss(z, labels, rows, classes, classes < THREADS ? classes : THREADS);
    double right = plain_loss(z, labels, rows, classes, classes);
    for (int i = 0; i < n; i++)
        before[i] = start, expected[i] = start + slopes[i];
    float *card_z = floats_on_card("z", z, n), *card_dz = floats_on_card("dz", before, n);
    float *card_loss = floats_on_card("loss", &start, 1), loss;
    int *card_labels = ints_on_card("labels", labels, rows);
    start_counting();
    gpu_cross_entropy(card_loss, card_dz, card_z, card_labels, rows, classes);
    Work work = stop_counting();
    expect_launch(work);
    take_back(&loss, card_loss, 1);
    take_back(got, card_dz, n);
    free_on_card(card_labels);

    const char *lost = "What it held before is lost. Did you write = where += belongs?";
    const char *beyond = "The classes from 256 on are left out. A thread takes every 256th class, "
                         "in each of the three passes.";
    suspect("too-few-blocks", is_emulated() && work.blocks < rows,
            "There are fewer blocks than rows. Each row needs a whole block, so launch rows of "
            "them. blocks_for is for when each needs only a thread.");
    suspect("overwrites", near(loss, right), lost);
    suspect("one-class-each", classes > THREADS && near(loss, start + partly), beyond);
    suspect_in_loss(loss - start, right, z, rows, classes);
    suspect("own-sum", rows == 1 && near(loss - start, z[0] - z[labels[0]]),
            "The sum has only thread 0's own exp in it. block_sum returns the sum of the whole "
            "block, so keep its result: sum = block_sum(sum).");
    expect("the loss", loss, start + right);
    int i = first_difference(got, expected, n) % n;
    suspect("overwrites", agree(got, slopes, n), lost);
    suspect("forgets-batch-size", near(got[i], start + (float)rows * slopes[i]), is_sum);
    suspect("divides-by-classes", near(got[i], start + slopes[i] * (float)rows / (float)classes),
            by_classes);
    suspect("one-class-each", i % classes >= THREADS && got[i] == start, beyond);
    suspect("forgets-label", near(got[i], expected[i] + 1.0 / rows),
            "That is the label's class, whose slope is p - 1.");
    expect_floats("dz", got, expected, n);
    expect_untouched("z", card_z, z, n);
    expect_shared_out(work, 400);
}

static void check_row(float first, float second, float third, int label)
{
    trying("gpu_cross_entropy of {{%g, %g, %g}} for the label %d", first, second, third, label);
    check_loss((float[]){first, second, third}, &label, 1, 3, 0);
}

/* A peak makes exp overflow, unless the search for the largest score has looked at that class. */
static void check_batch(int rows, int classes, int peak)
{
    trying("gpu_cross_entropy of %d row%s of %d classes%s", rows, rows == 1 ? "" : "s", classes,
           peak ? phrase(", where class %d has the score 150", peak) : "");
    static float z[MOST];
    int labels[32];
    for (int row = 0; row < rows; row++) {
        labels[row] = random_below(classes);
        for (int j = 0; j < classes; j++)
            z[row * classes + j] = peak && j == peak ? 150 : (float)random_between(-3, 3);
    }
    check_loss(z, labels, rows, classes, 0);
}

void check(void)
{
    set_tolerance(2e-5);
    suspect_fault("race-between-blocks", "loss", "race-on-loss",
                  "That is a race: every row's block adds to the one loss, and no barrier can put "
                  "blocks in order. Use atomicAdd.");
    suspect_fault("race-between-blocks", "dz", "no-row-offset",
                  "Two blocks took the same element of dz. Each has a row of its own, and row r "
                  "starts at r * classes, in dz as in z.");
    suspect_fault("unset-shared", NULL, "small-block",
                  "A reduction reads a number from each of THREADS threads. So the block must have "
                  "THREADS threads, however few the classes are, and each must write its number.");
    check_row(2, 1, 0, 1);
    check_row(0, 1, 2, 0);
    check_row(1002, 1001, 1000, 1);
    check_row(-998, -999, -1000, 1);
    check_row(0, 200, 0, 0);
    check_row(1e8F, 1e8F, 1e8F, 2);
    const float two_rows[] = {2, 1, 0, 1000, 1001, 1002};
    trying("gpu_cross_entropy of {{2, 1, 0}, {1000, 1001, 1002}} for the labels {1, 0}");
    check_loss(two_rows, (int[]){1, 0}, 2, 3, 0);
    trying("the same, into a loss and a dz that hold 1");
    check_loss(two_rows, (int[]){1, 0}, 2, 3, 1);
    check_batch(20, 10, 0);
    check_batch(2, 256, 255);
    check_batch(2, 300, 0);
    check_batch(1, 600, 300);
    check_batch(3, 1400, 1399);
}
