#include "networks.h"

#include <math.h>

static uint64_t state;

/* Numbers from low up to high, by the minimal standard generator of Park and Miller. */
static sg_tensor *drawn(sg_graph *g, sg_shape shape, sg_dtype type, double low, double high)
{
    sg_array numbers = sg_array_new(SG_F64, shape);
    for (int64_t i = 0; i < sg_count(numbers); i++) {
        state = state * 48271 % 2147483647;
        ((double *)numbers.data)[i] = low + (high - low) * ((double)state / 2147483647);
    }
    sg_tensor *t = sg_cast(sg_const(g, numbers), type);
    sg_array_free(numbers);
    return t;
}

typedef struct {
    sg_graph *g;
    sg_dtype type;
    sg_tensor **next;
} maker;

static void add_param(maker *m, sg_shape shape, double middle, double bound)
{
    *m->next++ =
        sg_param(m->g, drawn(m->g, shape, m->type, middle - bound, middle + bound)->data, NULL);
}

static void add_layer(maker *m, sg_shape weight, int64_t inputs)
{
    add_param(m, weight, 0, 1 / sqrt((double)inputs));
    add_param(m, SG_SHAPE(weight.dim[0]), 0, 1 / sqrt((double)inputs));
}

static void add_norm(maker *m, int64_t width)
{
    add_param(m, SG_SHAPE(width), 1, 0.1);
    add_param(m, SG_SHAPE(width), 0, 0.1);
}

void network_start(network *net, sg_graph *g, sg_dtype type)
{
    maker m = {g, type, net->params};
    int64_t w = net->width, features = 2 * w * (net->size / 4) * (net->size / 4);
    state = 1;
    if (!net->is_gpt) {
        add_layer(&m, SG_SHAPE(w, 1, 3, 3), 9);
        add_layer(&m, SG_SHAPE(2 * w, w, 3, 3), 9 * w);
        add_layer(&m, SG_SHAPE(net->classes, features), features);
        return;
    }
    add_param(&m, SG_SHAPE(net->classes, w), 0, 1);
    add_param(&m, SG_SHAPE(net->size, w), 0, 1);
    for (int i = 0; i < net->depth; i++) {
        add_norm(&m, w);
        add_norm(&m, w);
        add_layer(&m, SG_SHAPE(3 * w, w), w);
        add_layer(&m, SG_SHAPE(w, w), w);
        add_layer(&m, SG_SHAPE(4 * w, w), w);
        add_layer(&m, SG_SHAPE(w, 4 * w), 4 * w);
    }
    add_norm(&m, w);
    add_param(&m, SG_SHAPE(net->classes, w), 0, 1 / sqrt((double)w));
}

void network_batch(const network *net, sg_graph *g, sg_tensor **x, sg_tensor **labels)
{
    sg_shape tokens = SG_SHAPE(net->batch, net->size);
    *x = net->is_gpt ? drawn(g, tokens, SG_I64, 0, (double)net->classes)
                     : drawn(g, SG_SHAPE(net->batch, 1, net->size, net->size),
                             net->params[0]->data.dtype, 0, 1);
    *labels =
        drawn(g, net->is_gpt ? tokens : SG_SHAPE(net->batch), SG_I64, 0, (double)net->classes);
}

static sg_tensor *linear(sg_tensor *x, sg_tensor *const *p)
{
    return sg_linear(x, p[0], p[1]);
}

static sg_tensor *norm(sg_tensor *x, sg_tensor *const *p)
{
    return sg_layer_norm(x, p[0], p[1], 1e-5);
}

static sg_tensor *block(const network *net, sg_tensor *x, sg_tensor *const *p)
{
    enum { NORM1 = 0, NORM2 = 2, QKV = 4, PROJ = 6, UP = 8, DOWN = 10 };
    sg_shape by_head = SG_SHAPE(net->batch, net->size, 3 * net->heads, -1);
    sg_tensor *qkv = sg_transpose(sg_reshape(linear(norm(x, p + NORM1), p + QKV), by_head), 1, 2),
              *parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = sg_slice(qkv, 1, i * net->heads, (i + 1) * net->heads);
    sg_tensor *mixed = sg_attention(parts[0], parts[1], parts[2], true);
    x = sg_add(x, linear(sg_reshape(sg_transpose(mixed, 1, 2), x->data.shape), p + PROJ));
    return sg_add(x, linear(sg_gelu(linear(norm(x, p + NORM2), p + UP)), p + DOWN));
}

sg_tensor *network_logits(const network *net, sg_tensor *x)
{
    sg_tensor *const *p = net->params;
    if (!net->is_gpt) {
        for (int i = 0; i < 2; i++, p += 2)
            x = sg_max_pool2d(sg_relu(sg_conv2d(x, p[0], p[1], 1, 1)), 2, 2);
        return linear(sg_reshape(x, SG_SHAPE(net->batch, -1)), p);
    }
    x = sg_add(sg_embedding(p[0], x), p[1]);
    p += 2;
    for (int i = 0; i < net->depth; i++, p += 12)
        x = block(net, x, p);
    return sg_linear(norm(x, p), p[2], NULL);
}
