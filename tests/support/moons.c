#include "moons.h"

#include <stdlib.h>
#include <string.h>

/* Fills `out` with doubles from a CSV file of numbers. A header line is skipped. */
static bool load_table(const char *folder, const char *name, void *out, size_t size)
{
    char line[4096];
    snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "r");
    size_t done = 0;
    while (file && fgets(line, sizeof line, file))
        for (char *at = line, *end; done < size && *at; at = end + (*end == ',')) {
            double number = strtod(at, &end);
            if (end == at)
                break;
            memcpy((char *)out + done, &number, sizeof number);
            done += sizeof number;
        }
    return file && fclose(file) == 0 && done == size;
}

bool moons_load(moons_data *data, const char *folder)
{
    return load_table(folder, "moons.csv", data->points, sizeof data->points) &&
           load_table(folder, "moons_weights.txt", data->weights, sizeof data->weights) &&
           load_table(folder, "moons_loss.csv", data->expected, sizeof data->expected);
}

/* w holds n weights and then the bias. */
static sg_value *neuron(sg_value **w, sg_value **x, int n, moons_style style)
{
    if (style == MOONS_DOT || style == MOONS_REPLAY)
        return sg_add(sg_dot_of(w, x, n), w[n]);
    sg_value *sum = w[n];
    for (int i = 0; i < n; i++)
        sum = sg_add(sum, sg_mul(w[i], x[i]));
    return sum;
}

static sg_value *network(sg_graph *g, sg_value **w, const double *point, moons_style style)
{
    enum { WIDTH = 16 };
    sg_value *input[] = {sg_const(g, point[0]), sg_const(g, point[1])};
    sg_value *first[WIDTH], *second[WIDTH];
    for (int j = 0; j < WIDTH; j++, w += 2 + 1)
        first[j] = sg_relu(neuron(w, input, 2, style));
    for (int j = 0; j < WIDTH; j++, w += WIDTH + 1)
        second[j] = sg_relu(neuron(w, first, WIDTH, style));
    return neuron(w, second, WIDTH, style);
}

/* The mean hinge loss, and a small penalty on large weights. */
sg_value *moons_loss(sg_graph *g, sg_value **w, const moons_data *data, moons_style style)
{
    sg_value *hinges[MOONS_POINTS];
    for (int p = 0; p < MOONS_POINTS; p++) {
        sg_value *margin = sg_mul(data->points[p][2], network(g, w, data->points[p], style));
        hinges[p] = sg_relu(sg_sub(1, margin));
    }
    sg_value *penalty = sg_mul(1e-4, sg_dot_of(w, w, MOONS_WEIGHTS));
    return sg_add(sg_div(sg_sum_of(hinges, MOONS_POINTS), MOONS_POINTS), penalty);
}

void moons_train(const moons_data *data, moons_style style, double losses[MOONS_STEPS])
{
    sg_graph *g = sg_graph_new();
    sg_value *w[MOONS_WEIGHTS], *loss = NULL;
    for (int i = 0; i < MOONS_WEIGHTS; i++)
        w[i] = sg_param(g, data->weights[i], NULL);
    sg_optimizer *opt = sg_sgd(g, 1);
    for (int step = 0; step < MOONS_STEPS; step++) {
        if (style >= MOONS_REPLAY && loss) {
            sg_forward(loss);
        } else {
            sg_graph_reset(g);
            loss = moons_loss(g, w, data, style);
            loss = style == MOONS_VECTORIZED ? sg_vectorize(loss) : loss;
        }
        losses[step] = sg_item(loss);
        sg_zero_grad(g);
        sg_backward(loss);
        opt->lr = 1 - 0.9 * step / MOONS_STEPS;
        sg_update(opt);
    }
    sg_graph_free(g);
}
