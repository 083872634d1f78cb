#include "network.h"

#include <math.h>

network network_new(const char *device, int64_t inputs)
{
    network net = {.graph = sg_graph_new(), .outputs = inputs};
    if (device)
        sg_graph_use(net.graph, device);
    return net;
}

void add_layer(network *net, int64_t outputs)
{
    net->layers[net->layer_count++] = sg_linear_layer(net->graph, NULL, net->outputs, outputs);
    net->outputs = outputs;
}

/* The index counts as in model.weights: a weight, its bias, the next weight, and so on. */
static sg_tensor *weight_at(const network *net, int index)
{
    const sg_layer *layer = net->layers[index / 2];
    return index % 2 ? layer->bias : layer->weight;
}

network network_of(const model *m, const char *device)
{
    network net = network_new(device, input_width(m));
    for (int i = 0; i < 2 * m->layer_count; i++) {
        if (i % 2 == 0)
            add_layer(&net, m->weights[i].shape.dim[0]);
        sg_set(weight_at(&net, i), m->weights[i]);
    }
    return net;
}

void copy_weights_to_model(const network *net, model *m)
{
    if (!m->weights)
        m->weights = arena_alloc(sizeof(sg_array) * 2 * net->layer_count);
    m->layer_count = net->layer_count;
    for (int i = 0; i < 2 * net->layer_count; i++) {
        sg_tensor *weight = weight_at(net, i);
        if (!sg_array_ok(m->weights[i]))
            m->weights[i] = sg_array_new(SG_F32, weight->data.shape);
        sg_read_tensor(weight, SG_F32, m->weights[i].data, sg_count(m->weights[i]));
    }
}

sg_tensor *forward(const network *net, sg_tensor *x)
{
    for (int i = 0; i < net->layer_count; i++)
        x = sg_apply(net->layers[i], i > 0 ? sg_relu(x) : x);
    return x;
}

/* Runs in batches, so that the hidden layers need little memory however long the table is. */
sg_array outputs_for(const network *net, sg_array x)
{
    enum { BATCH = 4096 };
    int64_t rows = x.shape.dim[0];
    sg_array y = sg_array_new(SG_F32, SG_SHAPE(rows, net->outputs));
    for (int64_t start = 0; start < rows; start += BATCH) {
        int64_t count = rows - start < BATCH ? rows - start : BATCH;
        sg_array batch = sg_rows(y, start, count);
        sg_read_tensor(forward(net, sg_const(net->graph, sg_rows(x, start, count))), SG_F32,
                       batch.data, sg_count(batch));
        sg_graph_reset(net->graph);
    }
    return y;
}

int64_t argmax(const float *logits, int64_t classes)
{
    int64_t best = 0;
    for (int64_t k = 1; k < classes; k++)
        if (logits[k] > logits[best])
            best = k;
    return best;
}

/* The largest logit is subtracted first, so that exp cannot overflow. */
double log_sum_exp(const float *logits, int64_t classes)
{
    double largest = logits[argmax(logits, classes)], total = 0;
    for (int64_t k = 0; k < classes; k++)
        total += exp(logits[k] - largest);
    return largest + log(total);
}
