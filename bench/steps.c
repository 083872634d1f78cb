/* Times one training step of each workload, and prints "NAME MICROSECONDS".
 * OMP_NUM_THREADS and STEPGRAD_DEVICE say where. A step is: build the graph (or replay it), clear
 * the gradients, backward, update.
 *
 *     steps DATA_FOLDER WORKLOAD...
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "clock.h"
#include "support/moons.h"
#include "support/networks.h"

enum { ROUNDS = 7, MOST_LAYERS = 3 };
static const double seconds_per_round = 0.2;

typedef struct {
    const char *name;
    moons_style style; /* if there are no layers */
    int layers;
    int64_t batch, widths[MOST_LAYERS + 1];
    bool images; /* Adam, and inputs in [0, 1). Otherwise SGD, and normal ones. */
    network net; /* instead of layers, if it has a batch */
} workload;

static const workload workloads[] = {
    {.name = "moons-ops", .style = MOONS_OP_BY_OP},
    {.name = "moons-dot", .style = MOONS_DOT},
    {.name = "moons-replay", .style = MOONS_REPLAY},
    {.name = "tiny", .layers = 3, .batch = 100, .widths = {2, 16, 16, 2}},
    {.name = "mlp", .layers = 2, .batch = 128, .widths = {784, 256, 10}, .images = true},
    {.name = "cnn", .images = true, .net = {.batch = 64, .size = 28, .width = 16, .classes = 10}},
    {.name = "gpt",
     .images = true,
     .net = {true, .batch = 32, .size = 16, .width = 64, .classes = 27, .heads = 4, .depth = 4}},
};

static void fail(const char *subject, const char *problem)
{
    fprintf(stderr, "steps: %s: %s\n", subject, problem);
    exit(EXIT_FAILURE);
}

/* A round is a whole training run, which must end on micrograd's loss. */
static double time_moons(const workload *work, const char *folder)
{
    moons_data data;
    if (!moons_load(&data, folder))
        fail(folder, "cannot read the moons files");
    double best = INFINITY, losses[MOONS_STEPS];
    for (int round = 0; round < ROUNDS; round++) {
        double start = now();
        moons_train(&data, work->style, losses);
        best = fmin(best, (now() - start) / MOONS_STEPS);
        if (!(fabs(losses[MOONS_STEPS - 1] - data.expected[MOONS_STEPS - 1][1]) < 1e-9))
            fail(work->name, "the loss is not micrograd's");
    }
    return best;
}

typedef struct {
    sg_graph *graph;
    sg_layer *layers[MOST_LAYERS + 1]; /* and then NULL */
    network net;
    sg_tensor *x, *labels;
    sg_optimizer *opt;
} trainer;

/* The batch is kept in buffers, so that it is on the device before the step, as PyTorch's is. */
static trainer set_up(const workload *work)
{
    sg_graph *g = sg_graph_new();
    trainer t = {.graph = g, .opt = work->images ? sg_adam(g, 1e-3) : sg_sgd(g, 0.1)};
    if (work->net.batch) {
        t.net = work->net;
        network_start(&t.net, g, SG_F32);
        network_batch(&t.net, g, &t.x, &t.labels);
        t.x = sg_buffer(g, t.x->data, NULL);
        t.labels = sg_buffer(g, t.labels->data, NULL);
        return t;
    }
    for (int i = 0; i < work->layers; i++)
        t.layers[i] = sg_linear_layer(g, NULL, work->widths[i], work->widths[i + 1]);
    sg_shape shape = SG_SHAPE(work->batch, work->widths[0]);
    sg_tensor *x = work->images ? sg_rand(g, shape, SG_F32) : sg_randn(g, shape, SG_F32);
    sg_tensor *classes =
        sg_mul(sg_rand(g, SG_SHAPE(work->batch), SG_F64), work->widths[work->layers]);
    t.x = sg_buffer(g, x->data, NULL);
    t.labels = sg_buffer(g, sg_cast(classes, SG_I64)->data, NULL);
    return t;
}

static sg_tensor *step(const trainer *t)
{
    sg_graph_reset(t->graph);
    sg_tensor *x = t->net.batch ? network_logits(&t->net, t->x) : sg_apply(t->layers[0], t->x);
    for (int i = 1; t->layers[i]; i++)
        x = sg_apply(t->layers[i], sg_relu(x));
    sg_tensor *loss = sg_cross_entropy(x, t->labels);
    sg_zero_grad(t->graph);
    sg_backward(loss);
    sg_update(t->opt);
    return loss;
}

static double time_steps(const trainer *t, int count)
{
    sg_graph_wait(t->graph);
    double start = now();
    for (int i = 0; i < count; i++)
        step(t);
    sg_graph_wait(t->graph);
    return (now() - start) / count;
}

static double time_network(const workload *work)
{
    trainer t = set_up(work);
    double first_loss = sg_item(step(&t)), best = INFINITY;
    int count = (int)fmax(3, seconds_per_round / time_steps(&t, 5));
    for (int round = 0; round < ROUNDS; round++)
        best = fmin(best, time_steps(&t, count));
    if (!(sg_item(step(&t)) < first_loss))
        fail(work->name, "the loss did not fall");
    sg_graph_free(t.graph);
    return best;
}

int main(int argc, char **argv)
{
    if (argc < 3)
        fail("usage", "steps DATA_FOLDER moons-ops|moons-dot|moons-replay|tiny|mlp|cnn|gpt...");
    for (int i = 2; i < argc; i++) {
        const workload *work = NULL;
        for (size_t w = 0; w < sizeof workloads / sizeof workloads[0]; w++)
            if (strcmp(argv[i], workloads[w].name) == 0)
                work = &workloads[w];
        if (!work)
            fail(argv[i], "there is no such workload");
        double seconds =
            work->layers || work->net.batch ? time_network(work) : time_moons(work, argv[1]);
        printf("%s %.2f\n", work->name, 1e6 * seconds);
    }
    return 0;
}
