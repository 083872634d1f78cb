#include "adam.h"
#include "judge_arrays.h"

static void check_nothing_lost(int n)
{
    trying("shuffle of the %d numbers 100, 101, ...", n);
    int *order = malloc((size_t)n * sizeof *order);
    for (int i = 0; i < n; i++)
        order[i] = 100 + i;
    shuffle(order, n);
    for (int number = 100; number < 100 + n; number++) {
        int found = 0;
        for (int i = 0; i < n; i++)
            found += order[i] == number;
        insist(found == 1, "%d is there %d times afterwards, and should be there once", number,
               found);
    }
    free(order);
}

/* A fair count is 4500, give or take 61. Picking from all places gives 4000 or 5000. */
static void check_fairness(void)
{
    trying("27000 shuffles of {0, 1, 2}");
    int counts[3][3] = {{0}};
    for (int k = 0; k < 27000; k++) {
        int order[] = {0, 1, 2};
        shuffle(order, 3);
        counts[order[0] % 3][order[1] % 3]++;
    }
    for (int first = 0; first < 3; first++)
        for (int second = 0; second < 3; second++) {
            int count = counts[first][second];
            if (first == second)
                continue;
            suspect(
                "never-stays", counts[0][1] == 0,
                "A number must be able to stay where it is. random_below(k) never gives k itself.");
            suspect("picks-from-all", count > 2500 && count < 6500,
                    "Some orders are likelier than others. Pick only among the numbers that have "
                    "no place yet.");
            insist(abs(count - 4500) < 300,
                   "{%d, %d, %d} came %d times, and should come about 4500 times", first, second,
                   3 - first - second, count);
        }
}

static void check_batch(void)
{
    trying("x = take_batch of the pictures {3, 0, 2}, out of four with two pixels each");
    Pictures set = {4, 2, (uint8_t[]){0, 51, 1, 2, 102, 153, 204, 255}, (uint8_t[]){7, 8, 9, 5}};
    int labels[3] = {-1, -1, -1};
    Array x = take_batch(&set, (int[]){3, 0, 2}, 3, labels);
    expect_shape("x", x.shape, SHAPE(3, 2));
    expect_numbers("x", x, (float[]){0.8F, 1, 0, 0.2F, 0.4F, 0.6F});
    const int expected[] = {5, 7, 9};
    for (int i = 0; i < 3; i++) {
        suspect("labels-in-order", labels[i] == set.labels[i],
                "That is the label of picture i, and row i holds picture chosen[i]. With such "
                "labels, a network can learn nothing.");
        expect(phrase("labels[%d]", i), labels[i], expected[i]);
    }
}

static Adam fresh(Shape shape)
{
    return (Adam){0, zeros(shape), zeros(shape)};
}

static void check_first_step(void)
{
    trying("the first adam_step, for w = {1}, grad = {100} and the rate 0.1");
    Adam state = fresh(SHAPE(1));
    Array w = array(SHAPE(1), (float[]){1});
    adam_step(&state, w, array(SHAPE(1), (float[]){100}), 0.1F);
    suspect("no-correction", near(w.data[0], 1 - 0.1 * sqrt(10)),
            "m and v are still mostly the 0 that they started from. Divide each by its share, 1 - "
            "0.9^t and 1 - 0.999^t.");
    suspect("counts-late", !isfinite(w.data[0]),
            "With t = 0, the share 1 - 0.9^t is 0. Count the step before you use t.");
    expect_numbers("w", w, (float[]){0.9F});
    expect("state->t", state.t, 1);
    suspect("stores-corrected", near(state.m.data[0], 100),
            "The correction is for this step alone. The state keeps the plain averages.");
    expect_numbers("state->m", state.m, (float[]){10});
    expect_numbers("state->v", state.v, (float[]){10});

    trying("the first adam_step, for w = {1} and grad = {0}");
    state = fresh(SHAPE(1));
    w.data[0] = 1;
    adam_step(&state, w, zeros(SHAPE(1)), 0.1F);
    suspect("no-epsilon", isnan(w.data[0]), "That is 0 / 0. Add 1e-8 to the root.");
    expect_numbers("w", w, (float[]){1});
}

/* The expected numbers are those of PyTorch's Adam. */
static void check_later_steps(void)
{
    const float grads[3][4] = {{1, -2, 1e-6F, 4}, {1, 2, 1e-6F, 0}, {1, -2, 1e-6F, 0}};
    const float after[3][4] = {{0.500000F, 2.500000F, 2.504950F, 3.500000F},
                               {0.000000F, 2.473684F, 2.009901F, 3.164971F},
                               {-0.500000F, 2.641581F, 1.514851F, 2.905992F}};
    Adam state = fresh(SHAPE(2, 2));
    Array w = array(SHAPE(2, 2), (float[]){1, 2, 3, 4});
    for (int t = 0; t < 3; t++) {
        trying("adam_step %d from w = {{1, 2}, {3, 4}} at the rate 0.5, now with grad = {{%g, %g}, "
               "{%g, %g}}",
               t + 1, grads[t][0], grads[t][1], grads[t][2], grads[t][3]);
        Array grad = array(w.shape, grads[t]);
        adam_step(&state, w, grad, 0.5F);
        suspect(
            "counts-each-element", state.t == t + 4,
            "t went up once for each element. It counts steps, so raise it once, before the loop.");
        expect("state->t", state.t, t + 1);
        suspect("epsilon-in-the-root", t == 0 && near(w.data[2], 2.995),
                "The tiny gradient got far too short a step. Is the 1e-8 inside the root? Add it "
                "after sqrtf.");

        expect_numbers("w", w, after[t]);
        expect_unchanged("grad", grad, grads[t]);
    }
}

void check(void)
{
    set_tolerance(1e-4); /* 1 - 0.999 has only about five right digits in a float */
    check_nothing_lost(1);
    check_nothing_lost(3);
    check_nothing_lost(50);
    check_fairness();
    check_batch();
    check_first_step();
    check_later_steps();
}
