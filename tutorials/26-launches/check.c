#include "gpu_adam.h"
#include "judge_card.h"

enum { MOST = 5001, W = 0, GRAD, M, V, ARRAYS };
static float before[ARRAYS][MOST], expected[ARRAYS][MOST], got[ARRAYS][MOST];

static void check_model(Card card, long launches, long bytes, double time)
{
    trying("model_microseconds for %ld launch%s of %g us, and %ld bytes at %g a second", launches,
           launches == 1 ? "" : "es", card.launch_microseconds, bytes, card.bytes_per_second);
    double given = model_microseconds(card, launches, bytes);
    double starting = (double)launches * card.launch_microseconds;
    suspect("mixed-units", near(given, starting + (double)bytes / card.bytes_per_second),
            "Bytes over bytes a second gives seconds. A second is 1e6 microseconds.");
    suspect("bytes-for-each", near(given, starting + (double)launches * (time - starting)),
            "The bytes are those of all the launches together, so count them once.");
    expect("the time", given, time);
}

/* Lesson 21's formulas, in doubles. One gradient has always been 0. */
static void make_case(int n, int t, double rate)
{
    for (int i = 0; i < n; i++) {
        double w = before[W][i] = (float)random_between(-1, 1);
        double g = before[GRAD][i] =
            i == 2 ? 0 : (float)random_between(1, 9) * (i % 2 ? -1.0F : 1.0F);
        double m = before[M][i] = t == 1 || i == 2 ? 0 : (float)random_between(-1, 1);
        double v = before[V][i] = t == 1 || i == 2 ? 0 : (float)random_between(0.5, 2);
        m += 0.1 * (g - m), v += 0.001 * (g * g - v);
        w -= rate * m / (1 - pow(0.9, t)) / (sqrt(v / (1 - pow(0.999, t))) + 1e-8);
        expected[W][i] = (float)w, expected[GRAD][i] = 0;
        expected[M][i] = (float)m, expected[V][i] = (float)v;
    }
}

static void expect_cheap(Work work, int n)
{
    if (!is_emulated())
        return;
    expect_shared_out(work, 500);
    suspect("not-fused", true,
            "The numbers are right, but each launch has its price. Let one kernel do it all.");
    insist(work.launches == 1, "it makes %ld launches, and should make 1", work.launches);
    suspect(
        "waits", true,
        "While the host waits, it cannot get the next launch ready. Kernels run in order anyway, "
        "so leave out cudaDeviceSynchronize, and any copy or cudaFree.");
    insist(work.waits == 0, "the host waits for the card");
    suspect("separate-zeroing", work.bytes < 32L * n,
            "cudaMemset is a launch by another name. Let the kernel zero the gradient.");
    insist(work.bytes >= 32L * n - 16, "the kernel moves %ld bytes, and has %ld to move",
           work.bytes, 32L * n);
}

static void check_adam(int n, int t, float rate)
{
    trying("gpu_adam of %d element%s, at step %d and rate %g", n, n == 1 ? "" : "s", t, rate);
    make_case(n, t, rate);
    const char *names[] = {"w", "grad", "m", "v"};
    float *card[ARRAYS];
    for (int k = 0; k < ARRAYS; k++)
        card[k] = floats_on_card(names[k], before[k], n);
    start_counting();
    gpu_adam(card[W], card[GRAD], card[M], card[V], n, t, rate);
    Work work = stop_counting();
    expect_launch(work);
    for (int k = 0; k < ARRAYS; k++)
        take_back(got[k], card[k], n);

    for (int k = M; k <= V; k++) {
        suspect("not-stored", agree(got[k], before[k], n) && !agree(got[W], before[W], n),
                "A thread's variables end with it. The next step needs the new m and v, so write "
                "them back.");
        suspect("zeroed-early", t == 1 && got[k][0] == 0 && got[GRAD][0] == 0,
                "The gradient was 0 by the time that it was used. Zero it last.");
        suspect_short_grid(work, got[k], before[k], expected[k], n);
        expect_floats(names[k], got[k], expected[k], n);
    }
    suspect("old-averages", agree(got[W], before[W], n),
            "w has not moved. It needs the new m and v.");
    suspect("no-epsilon", n > 2 && isnan(got[W][2]), "That is 0 / 0. Add 1e-8 after the root.");
    expect_floats("w", got[W], expected[W], n);
    suspect(
        "not-zeroed", agree(got[GRAD], before[GRAD], n),
        "The next backward step will add to this. The fourth kernel zeroed it, and so must yours.");
    expect_floats("grad", got[GRAD], expected[GRAD], n);
    expect_cheap(work, n);
}

void check(void)
{
    check_model((Card){5, 1e12}, 1, 0, 5);
    check_model((Card){5, 1e12}, 1, 2000000, 7);
    check_model((Card){2.5, 4e11}, 3, 100000, 7.75);
    check_model((Card){4, 3e12}, 10, 1500000000, 540);
    set_tolerance(1e-4);
    check_adam(1, 1, 0.1F);
    check_adam(5, 2, 0.1F);
    check_adam(257, 10, 0.5F);
    check_adam(MOST, 1000, 0.25F);
}
