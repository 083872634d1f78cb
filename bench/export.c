/* Exports the networks that export.sh measures, into a folder. Without workloads, it exports the
 * small ones, and prints the nanoseconds that a replay of each takes in the library.
 *
 *     export FOLDER [tiny|cnn|gpt...]
 */
#include <string.h>

#include "clock.h"
#include "trainer.h"

static const char *folder;

static const char *path_of(const char *name, int64_t width)
{
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s%.0d", folder, name, (int)width);
    return path;
}

static double time_replays(void *root, int count)
{
    double start = now();
    for (int i = 0; i < count; i++)
        sg_forward((sg_tensor *)root);
    return (now() - start) / count;
}

/* One input, a dense network or a recurrent layer of this width, and one output. */
static void export_small(const char *kind, int64_t width)
{
    sg_graph *g = sg_graph_new();
    sg_grad_enabled(g, false);
    sg_export_options o = {0};
    sg_tensor *x = o.inputs[0] = sg_full(g, SG_SHAPE(1, 1, 1), SG_F32, 0.5), *states[2];
    bool is_lstm = strcmp(kind, "lstm") == 0;
    if (strcmp(kind, "dense") == 0) {
        x = sg_tanh(sg_apply(sg_linear_layer(g, NULL, 1, width), x));
        x = sg_tanh(sg_apply(sg_linear_layer(g, NULL, width, width), x));
    } else {
        for (int i = 0; i <= is_lstm; i++)
            o.state[i][0] = states[i] = sg_full(g, SG_SHAPE(1, width), SG_F32, 0);
        sg_layer *layer =
            is_lstm ? sg_lstm_layer(g, NULL, 1, width) : sg_gru_layer(g, NULL, 1, width);
        x = sg_recur(layer, x, &states[0], is_lstm ? &states[1] : NULL);
        for (int i = 0; i <= is_lstm; i++)
            o.state[i][1] = states[i];
    }
    o.outputs[0] = sg_apply(sg_linear_layer(g, NULL, width, 1), x);
    sg_export_at(path_of(kind, width), &o, SG_HERE);
    printf("%s%d %.0f\n", kind, (int)width, 1e9 * best_time(time_replays, o.outputs[0]));
    sg_graph_free(g);
}

/* A workload of bench/trainer.c, on one example. */
static void export_workload(const char *name)
{
    trainer t;
    trainer_start(&t, name);
    sg_tensor *x = sg_const(t.graph, sg_slice(t.x, 0, 0, 1)->data);
    sg_tensor *labels = sg_const(t.graph, sg_cast(sg_slice(t.labels, 0, 0, 1), SG_I32)->data);
    t.net.batch = t.net.batch > 0;
    sg_tensor *logits = trainer_logits(&t, x);
    sg_export(path_of(name, 0), .inputs = {x}, .outputs = {logits});
    char learning[32];
    snprintf(learning, sizeof learning, "%s_learning", name);
    sg_export(path_of(learning, 0), .inputs = {x}, .outputs = {logits},
              .loss = sg_cross_entropy(logits, labels), .targets = {labels}, .optimizer = t.opt);
    sg_graph_free(t.graph);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        fputs("usage: export FOLDER [WORKLOAD...]\n", stderr);
        return 2;
    }
    folder = argv[1];
    for (int i = 2; i < argc; i++)
        export_workload(argv[i]);
    static const char *const kinds[] = {"dense", "gru", "lstm"};
    for (int i = 0; argc == 2 && i < 12; i++)
        export_small(kinds[i / 4], 8 << i % 4);
    return 0;
}
