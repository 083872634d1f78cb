#include "gpu_map.h"
#include "judge_card.h"

enum { MOST = 20001 };
static float x[MOST], dy[MOST], before[MOST], expected[MOST], got[MOST];

static void check_blocks(int n, int blocks)
{
    trying("blocks_for(%d), with %d threads in a block", n, THREADS);
    int given = blocks_for(n);
    suspect("rounds-down", given == n / THREADS,
            "The last few elements get no thread, so the grid drops the tail. Dividing ints rounds "
            "down, and this must round up.");
    suspect("spare-block", given == n / THREADS + 1,
            "The elements fill their blocks exactly, so no further block is needed.");
    expect("the result", given, blocks);
}

/* Every third x is negative. The last is not, so that a lost tail shows in dx too. */
static void make_inputs(int n)
{
    for (int i = 0; i < n; i++) {
        x[i] = (float)(i + 1) / 4 * ((n - i) % 3 == 0 ? -1.0F : 1.0F);
        dy[i] = (float)(i % 2 ? -10 - i : 10 + i);
        before[i] = (float)(-7 - i % 5);
    }
    if (n > 4)
        x[1] = 0;
}

static void suspect_index(Work work, int n)
{
    int i = first_difference(got, expected, n) % n;
    suspect("wrong-index", i >= THREADS && work.threads >= n && got[i] == before[i],
            "There are threads enough, but none took this element. Before a thread's block come "
            "blockIdx.x whole blocks, of blockDim.x threads each.");
}

static void expect_good_grid(Work work, int n)
{
    suspect("swapped", true,
            "The number of blocks comes first in a launch, and then the threads in each. The other "
            "way round, a large array would need more threads than a block may have.");
    insist(work.blocks != THREADS || work.threads != THREADS, "it launches %d blocks of 1 thread",
           THREADS);
    expect_shared_out(work, 500);
    if (!is_emulated() || n < 1000) /* so that a grid of a fixed size is first found too small */
        return;
    long size = work.threads / work.blocks, needed = (n + size - 1) / size;
    suspect("too-many-blocks", true,
            "The numbers are right, but whole blocks have nothing to do. The first number in a "
            "launch counts blocks, not elements. Use blocks_for.");
    insist(work.blocks <= needed, "it launches %ld blocks, and needs only %ld", work.blocks,
           needed);
}

static void check_forward(int n)
{
    trying("gpu_relu of %d element%s", n, n == 1 ? "" : "s");
    make_inputs(n);
    for (int i = 0; i < n; i++)
        expected[i] = fmaxf(x[i], 0);
    float *card_x = floats_on_card("x", x, n), *card_y = floats_on_card("y", before, n);
    start_counting();
    gpu_relu(card_y, card_x, n);
    Work work = stop_counting();
    expect_launch(work);
    take_back(got, card_y, n);
    suspect(
        "ignores-block",
        n > THREADS && work.busiest < 8 && work.threads > THREADS &&
            agree(got + THREADS, before + THREADS, n - THREADS),
        "There are threads enough, but only the first block's elements were written. threadIdx.x "
        "starts again from 0 in every block, so add blockIdx.x * blockDim.x.");
    suspect_index(work, n);
    suspect_short_grid(work, got, before, expected, n);
    suspect("skips-negatives", got[first_difference(got, expected, n) % n] < 0,
            "y starts as rubbish, so every element must be written, the zeros too.");
    expect_floats("y", got, expected, n);
    expect_untouched("x", card_x, x, n);
    expect_good_grid(work, n);
}

static void check_backward(int n)
{
    trying("gpu_relu_backward of %d element%s", n, n == 1 ? "" : "s");
    make_inputs(n);
    for (int i = 0; i < n; i++)
        expected[i] = before[i] + (x[i] > 0 ? dy[i] : 0);
    float *card_x = floats_on_card("x", x, n), *card_dy = floats_on_card("dy", dy, n);
    float *card_dx = floats_on_card("dx", before, n);
    start_counting();
    gpu_relu_backward(card_dx, card_dy, card_x, n);
    Work work = stop_counting();
    expect_launch(work);
    take_back(got, card_dx, n);
    int i = first_difference(got, expected, n) % n;
    suspect("overwrites", got[i] == dy[i] || got[i] == 0,
            "What dx held before is lost. Did you write = where += belongs?");
    suspect("wrong-gate", x[i] <= 0, "x is not above 0 there, so no gradient gets through.");
    suspect_index(work, n);
    suspect_short_grid(work, got, before, expected, n);
    expect_floats("dx", got, expected, n);
    expect_untouched("x", card_x, x, n);
    expect_untouched("dy", card_dy, dy, n);
    expect_good_grid(work, n);
}

void check(void)
{
    const int sizes[] = {1, 5, 255, 256, 257, 1000, MOST}, blocks[] = {1, 1, 1, 1, 2, 4, 79};
    suspect_fault("race-between-blocks", NULL, "same-element",
                  "Two blocks took the same element. A thread's number in the whole grid is "
                  "blockIdx.x * blockDim.x + threadIdx.x.");
    suspect_fault("race", NULL, "whole-loop",
                  "Two threads took the same element. The kernel is the body of the loop, and "
                  "needs no loop of its own: each thread does the element that has its number.");
    for (int k = 0; k < 7; k++)
        check_blocks(sizes[k], blocks[k]);
    check_blocks(16777217, 65537);
    for (int k = 0; k < 7; k++)
        check_forward(sizes[k]);
    for (int k = 0; k < 7; k++)
        check_backward(sizes[k]);
}
