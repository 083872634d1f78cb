#include "gpu_bias.h"
#include "judge_card.h"

#define WHICH                                                                                  \
    "Does a thread stand for an element or a column? The grid and the bounds check must both " \
    "follow from that."

enum { MOST = 12000 };
static float x[MOST], b[MOST], before[MOST], expected[MOST], got[MOST];

/* Whole numbers, so that a sum is the same in any order. */
static void make_inputs(int rows, int columns)
{
    for (int i = 0; i < rows * columns; i++) {
        x[i] = (float)(1 + i % 97);
        b[i] = (float)(100 * (i + 1));
        before[i] = (float)(-7 - i % 5);
    }
}

static void check_forward(int rows, int columns)
{
    trying("gpu_add_bias for the shape (%d, %d)", rows, columns);
    int n = rows * columns;
    make_inputs(rows, columns);
    for (int row = 0, i = 0; row < rows; row++)
        for (int j = 0; j < columns; j++, i++)
            expected[i] = x[i] + b[j];
    float *card_x = floats_on_card("x", x, n), *card_b = floats_on_card("b", b, columns);
    float *card_y = floats_on_card("y", before, n);
    start_counting();
    gpu_add_bias(card_y, card_x, card_b, rows, columns);
    Work work = stop_counting();
    expect_launch(work);
    take_back(got, card_y, n);
    int i = first_difference(got, expected, n) % n;
    suspect("by-row", near(got[i], x[i] + b[i / columns]),
            "That is the bias of another column. i / columns is the row of element i, and the "
            "remainder, i % columns, is its column.");
    suspect("adds-to-y", near(got[i], before[i] + expected[i]),
            "y starts as rubbish. The forward step sets it, with =.");
    suspect_short_grid(work, got, before, expected, n);
    expect_floats("y", got, expected, n);
    expect_untouched("x", card_x, x, n);
    expect_untouched("b", card_b, b, columns);
    expect_shared_out(work, 8L * (rows + columns));
}

static void suspect_in_sum(Work work, int count, const float *start)
{
    int i = first_difference(got, expected, count) % count;
    suspect("unset-sum", !(fabsf(got[i]) < 1e30F), "That is rubbish. Does your sum start at 0?");
    suspect("overwrites", near(got[i], expected[i] - start[i]),
            "What the gradient held before is lost. Did you write = where += belongs?");
    suspect_short_grid(work, got, start, expected, count);
}

static void check_backward(int rows, int columns)
{
    trying("gpu_add_bias_backward for the shape (%d, %d)", rows, columns);
    int n = rows * columns;
    make_inputs(rows, columns);
    const float *dy = x;
    float *card_dy = floats_on_card("dy", dy, n), *card_dx = floats_on_card("dx", before, n);
    float *card_db = floats_on_card("db", b, columns);
    start_counting();
    gpu_add_bias_backward(card_dx, card_db, card_dy, rows, columns);
    Work work = stop_counting();
    expect_launch(work);

    copy_from_card(got, card_dx, (size_t)n * sizeof(float));
    int reached = n;
    while (reached > 0 && got[reached - 1] == before[reached - 1])
        reached--;
    suspect(
        "grid-of-columns",
        reached > 0 && reached < n && reached == work.threads && reached >= columns,
        phrase("%d threads were launched for %d elements, and each took one. " WHICH, reached, n));
    take_back(got, card_db, columns);
    for (int i = 0; i < n; i++)
        expected[i % columns] = (i < columns ? b[i] : expected[i % columns]) + dy[i];
    suspect_in_sum(work, columns, b);
    expect_floats("db", got, expected, columns);

    take_back(got, card_dx, n);
    for (int i = 0; i < n; i++)
        expected[i] = before[i] + dy[i];
    suspect("forgets-dx", agree(got, before, n), "dx is as it was. x gets its gradient too.");
    suspect_in_sum(work, n, before);
    expect_floats("dx", got, expected, n);
    expect_untouched("dy", card_dy, dy, n);
    expect_shared_out(work, 8L * (rows + columns));
}

void check(void)
{
    const int shapes[][2] = {{1, 3},    {2, 3},    {3, 2},    {5, 1},
                             {100, 10}, {2, 1100}, {1100, 3}, {100, 120}};
    const char *race =
        "That is a race: the threads of a column all add to its db. Two may read the "
        "same old number, and then one's share is lost. Give each column to one "
        "thread, or use atomicAdd.";
    const char *races[] = {"race", "no-barrier", "race-between-blocks"};
    for (int k = 0; k < 3; k++) {
        suspect_fault(races[k], NULL, "same-element", "Two threads took the same element. " WHICH);
        suspect_fault(races[k], "db", "race", race);
    }
    suspect_fault("no-bounds-check", "b", "not-broadcast",
                  "b has one element for each column, and every row uses the same ones. Which "
                  "column is this thread's? If there is none, it must do nothing.");
    for (int k = 0; k < 8; k++)
        check_forward(shapes[k][0], shapes[k][1]);
    suspect_fault("no-bounds-check", NULL, "no-bounds-check", "That is past the end. " WHICH);
    for (int k = 0; k < 8; k++)
        check_backward(shapes[k][0], shapes[k][1]);
}
