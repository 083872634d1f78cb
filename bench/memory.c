/* Measures memory, and how time and memory grow with the work. Each measurement runs in a
 * separate process, so that the system can report its peak resident memory.
 *
 *     memory FASHION_PROGRAM BURGERS_PROGRAM
 */
#include "config.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"
#include "trainer.h"

#ifdef __APPLE__
enum { RSS_UNIT = 1 };
#else
enum { RSS_UNIT = 1024 };
#endif

typedef struct {
    double seconds, bytes;
} cost;

/* Does work of the given size, and returns the time of its fastest step in seconds. */
typedef double sized_work(int64_t size);

enum { STEPS = 6, TURNS = 5 };
static const char *fashion_program, *burgers_program;

/* Repeats y = y + x. A chain is the deepest possible graph for the topological sort. */
static double chain(int64_t nodes)
{
    sg_graph *g = sg_graph_new();
    sg_value *x = sg_param(g, 1.0, "x");
    double best = INFINITY;
    for (int step = 0; step < STEPS; step++) {
        double start = now();
        sg_graph_reset(g);
        sg_value *y = x;
        for (int64_t i = 0; i < nodes; i++)
            y = sg_add(y, x);
        sg_zero_grad(g);
        sg_backward(y);
        best = fmin(best, now() - start);
    }
    return x->grad == (double)nodes + 1 ? best : NAN;
}

static double elementwise(int64_t elements)
{
    sg_graph *g = sg_graph_new();
    sg_tensor *x = sg_param(g, sg_randn(g, SG_SHAPE(elements), SG_F32)->data, "x");
    double best = INFINITY;
    for (int step = 0; step < STEPS; step++) {
        double start = now();
        sg_graph_reset(g);
        sg_zero_grad(g);
        sg_backward(sg_mean(sg_tanh(sg_mul(x, x)), SG_ALL));
        best = fmin(best, now() - start);
    }
    return best;
}

static double tiny(int64_t steps)
{
    trainer t;
    trainer_start(&t, "tiny");
    for (int64_t i = 0; i < steps; i++)
        trainer_step(&t);
    return 0;
}

/* Each layer has 4 MB of weights. */
static double parameters(int64_t layers)
{
    sg_graph *g = sg_graph_new();
    sg_grad_enabled(g, false);
    sg_tensor *x = sg_randn(g, SG_SHAPE(1, 1000), SG_F32);
    for (int64_t i = 0; i < layers; i++)
        x = sg_apply(sg_linear_layer(g, NULL, 1000, 1000), x);
    return 0;
}

static double attention(int64_t length)
{
    sg_graph *g = sg_graph_new();
    sg_shape shape = SG_SHAPE(12, length, 64);
    sg_attention(sg_rand(g, shape, SG_F32), sg_rand(g, shape, SG_F32), sg_rand(g, shape, SG_F32),
                 true);
    return 0;
}

static double fashion(int64_t unused)
{
    (void)unused;
    if (freopen("/dev/null", "w", stdout))
        execl(fashion_program, fashion_program, "--plot", "/dev/null", (char *)NULL);
    return NAN;
}

static double burgers(int64_t unused)
{
    (void)unused;
    if (freopen("/dev/null", "w", stdout))
        execl(burgers_program, burgers_program, (char *)NULL);
    return NAN;
}

static cost cost_of(sized_work *work, int64_t size)
{
    int ends[2], status = -1;
    cost c = {0};
    struct rusage usage;
    fflush(stdout);
    pid_t child = pipe(ends) == 0 ? fork() : -1;
    if (child == 0) {
        c.seconds = work(size);
        _exit(isnan(c.seconds) || write(ends[1], &c, sizeof c) != sizeof c);
    }
    if (child < 0 || close(ends[1]) != 0 || read(ends[0], &c, sizeof c) < 0 ||
        wait4(child, &status, 0, &usage) != child || status != 0) {
        fputs("memory: a measurement failed\n", stderr);
        exit(EXIT_FAILURE);
    }
    close(ends[0]);
    c.bytes = (double)usage.ru_maxrss * RSS_UNIT;
    return c;
}

/* Subtracts the memory of an empty process, which would make the ratio too small. A process's speed
 * depends on which memory pages it gets, so the two sizes alternate, and the best times count. */
static void show_scaling(const char *things, sized_work *work, int64_t size)
{
    cost empty = cost_of(work, 1), small = cost_of(work, size), large = cost_of(work, 10 * size);
    for (int turn = 1; turn < TURNS; turn++) {
        small.seconds = fmin(small.seconds, cost_of(work, size).seconds);
        large.seconds = fmin(large.seconds, cost_of(work, 10 * size).seconds);
    }
    printf("%.0e %s take %.1f times the time and %.1f times the memory of %.0e, and %.1f bytes "
           "each\n",
           10 * (double)size, things, large.seconds / small.seconds,
           (large.bytes - empty.bytes) / (small.bytes - empty.bytes), (double)size,
           (large.bytes - empty.bytes) / (10 * (double)size));
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: memory FASHION_PROGRAM BURGERS_PROGRAM\n", stderr);
        return EXIT_FAILURE;
    }
    fashion_program = argv[1];
    burgers_program = argv[2];
    show_scaling("nodes", chain, 1000000);
    show_scaling("elements", elementwise, 10000000);
    printf("tiny peaks at %.2f MB after 100 steps, and at %.2f MB after 100,000\n",
           cost_of(tiny, 100).bytes / 1e6, cost_of(tiny, 100000).bytes / 1e6);
    printf("100 MB of parameters peak at %.0f MB\n", cost_of(parameters, 25).bytes / 1e6);
    printf("causal attention peaks at %.0f MB\n", cost_of(attention, 4096).bytes / 1e6);
    printf("burgers peaks at %.0f MB\n", cost_of(burgers, 0).bytes / 1e6);
    printf("fashion peaks at %.0f MB\n", cost_of(fashion, 0).bytes / 1e6);
    return 0;
}
