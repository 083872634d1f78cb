/* Times the ops that are limited by memory bandwidth, on the device that STEPGRAD_DEVICE names, and
 * prints "NAME MICROSECONDS". Each result is checked against a value known from its formula.
 *
 *     streams ELEMENTS ROWS CLASSES
 */
#include <math.h>
#include <stdlib.h>

#include <stepgrad.h>

#include "clock.h"

static sg_graph *g;

/* The best of seven rounds of ten replays. */
static void time_replay(const char *name, sg_tensor *y, bool with_backward)
{
    double best = INFINITY;
    for (int round = 0; round < 7; round++) {
        sg_graph_wait(g);
        double start = now();
        for (int i = 0; i < 10; i++) {
            sg_forward(y);
            if (with_backward) {
                sg_zero_grad(g);
                sg_backward(y);
            }
        }
        sg_graph_wait(g);
        best = fmin(best, (now() - start) / 10);
    }
    printf("%s %.2f\n", name, 1e6 * best);
}

static void expect_last(sg_tensor *y, double expected, double tolerance)
{
    double got = sg_array_element(y->data, sg_count(y->data) - 1, SG_HERE);
    if (!(fabs(got - expected) <= tolerance * fabs(expected))) {
        fprintf(stderr, "streams: %s gives %g, and should give %g\n", sg_op_name(y), got, expected);
        exit(EXIT_FAILURE);
    }
}

static double last_of(const sg_tensor *x)
{
    return sg_array_element(x->data, sg_count(x->data) - 1, SG_HERE);
}

static sg_tensor *leaf_like(const sg_tensor *random)
{
    return sg_const(g, random->data); /* a replay would give `random` new numbers */
}

/* Detaching a contiguous tensor is a plain memory copy, so it shows the device's bandwidth. */
static void time_elementwise(int64_t count)
{
    sg_tensor *a = leaf_like(sg_rand(g, SG_SHAPE(count), SG_F32)),
              *b = leaf_like(sg_rand(g, SG_SHAPE(count), SG_F32));
    sg_tensor *results[] = {sg_detach(a), sg_add(a, b), sg_tanh(a), sg_sum(a, SG_ALL)};
    const char *names[] = {"copy", "add", "tanh", "sum"};
    const double expected[] = {last_of(a), last_of(a) + last_of(b), tanh(last_of(a)),
                               (double)count / 2};
    for (int i = 0; i < 4; i++) {
        time_replay(names[i], results[i], false);
        expect_last(results[i], expected[i], i < 3 ? 1e-6 : 3 / sqrt((double)count));
    }
}

/* For standard normal logits, the mean of exp(logit) is sqrt(e), and the mean logit is 0.
 * So the loss is close to log(classes) + 1/2. */
static void time_loss(int64_t rows, int64_t classes)
{
    sg_tensor *logits = sg_var(g, sg_randn(g, SG_SHAPE(rows, classes), SG_F32)->data, NULL);
    sg_tensor *labels =
        leaf_like(sg_cast(sg_mul(sg_rand(g, SG_SHAPE(rows), SG_F64), classes), SG_I64));
    sg_tensor *loss = sg_cross_entropy(logits, labels);
    time_replay("loss", loss, true);
    expect_last(loss, log((double)classes) + 0.5, 1 / sqrt((double)rows));
}

int main(int argc, char **argv)
{
    if (argc != 4) {
        fputs("Usage: streams ELEMENTS ROWS CLASSES\n", stderr);
        return EXIT_FAILURE;
    }
    g = sg_graph_new();
    time_elementwise(strtoll(argv[1], NULL, 10));
    sg_graph_free(g);
    g = sg_graph_new();
    time_loss(strtoll(argv[2], NULL, 10), strtoll(argv[3], NULL, 10));
    sg_graph_free(g);
    return 0;
}
