#include "trainer.h"

#include <string.h>

typedef struct {
    const char *name;
    int64_t batch, widths[MOST_LAYERS + 1];
    int layers;
    bool adam; /* true: Adam and uniform inputs in [0, 1); false: SGD and normal inputs */
    network net;
} workload;

static const workload workloads[] = {
    {.name = "tiny", .layers = 3, .batch = 100, .widths = {2, 16, 16, 2}},
    {.name = "mlp", .layers = 2, .batch = 128, .widths = {784, 256, 10}, .adam = true},
    {.name = "cnn", .adam = true, .net = {.batch = 64, .size = 28, .width = 16, .classes = 10}},
    {.name = "gpt",
     .adam = true,
     .net = {true, .batch = 32, .size = 16, .width = 64, .classes = 27, .heads = 4, .depth = 4}},
};

static void make_layers(trainer *t, const workload *work)
{
    sg_graph *g = t->graph;
    for (int i = 0; i < work->layers; i++)
        t->layers[i] = sg_linear_layer(g, NULL, work->widths[i], work->widths[i + 1]);
    sg_shape shape = SG_SHAPE(work->batch, work->widths[0]);
    t->x = work->adam ? sg_rand(g, shape, SG_F32) : sg_randn(g, shape, SG_F32);
    sg_tensor *fractions = sg_rand(g, SG_SHAPE(work->batch), SG_F64);
    t->labels = sg_cast(sg_mul(fractions, work->widths[work->layers]), SG_I64);
}

/* The batch is kept in buffers, so that it is on the device before the step, as in PyTorch. */
static trainer set_up(const workload *work, bool replays)
{
    sg_graph *g = sg_graph_new();
    trainer t = {.graph = g, .net = work->net, .replays = replays};
    t.opt = work->adam ? sg_adam(g, 1e-3) : sg_sgd(g, 0.1);
    if (t.net.batch) {
        network_start(&t.net, g, SG_F32);
        network_batch(&t.net, g, &t.x, &t.labels);
    } else {
        make_layers(&t, work);
    }
    t.x = sg_buffer(g, t.x->data, "x");
    t.labels = sg_buffer(g, t.labels->data, "labels");
    return t;
}

bool trainer_start(trainer *t, const char *name)
{
    size_t length = strcspn(name, "-");
    bool replays = strcmp(name + length, "-replay") == 0;
    for (size_t i = 0; i < sizeof workloads / sizeof workloads[0]; i++) {
        const workload *work = &workloads[i];
        if (strlen(work->name) == length && strncmp(name, work->name, length) == 0 &&
            (replays || !name[length])) {
            *t = set_up(work, replays);
            return true;
        }
    }
    return false;
}

sg_tensor *trainer_logits(const trainer *t, sg_tensor *x)
{
    x = t->net.batch ? network_logits(&t->net, x) : sg_apply(t->layers[0], x);
    for (int i = 1; t->layers[i]; i++)
        x = sg_apply(t->layers[i], sg_relu(x));
    return x;
}

static sg_tensor *build_loss(const trainer *t)
{
    sg_graph_reset(t->graph);
    return sg_cross_entropy(trainer_logits(t, t->x), t->labels);
}

sg_tensor *trainer_step(trainer *t)
{
    if (t->replays && t->loss)
        sg_forward(t->loss);
    else
        t->loss = build_loss(t);
    sg_zero_grad(t->graph);
    sg_backward(t->loss);
    sg_update(t->opt);
    return t->loss;
}
