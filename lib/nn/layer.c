/* A layer holds its parameters, and applies the op that uses them. Names, shapes and initial values
 * are the same as in PyTorch, so that weights can be exchanged with it. */
#include <string.h>

#include "kernels/random.h"
#include "runtime/names.h"
#include "stepgrad/nn.h"
#include "tensor/ops/norm.h"

typedef struct layer_body {
    sg_layer params; /* the fields that users see */
    sg_tensor *(*apply)(const struct layer_body *layer, sg_tensor *x, sg_site site);
    int64_t stride, padding;
    sg_running running;
} layer_body;

static const double norm_eps = 1e-5, norm_momentum = 0.1;

/* Describes one parameter or buffer of a layer. Its initial value is draw.shift plus draw.scale
 * times a random number. */
typedef struct {
    const char *name;
    sg_role role;
    sg_dtype type;
    sg_shape shape;
    sg_draw draw;
} leaf_spec;

enum { WEIGHT, BIAS, MEAN, VARIANCE, COUNT, MAX_LEAVES };

/* Sets *full to "NAME.SUFFIX", and checks that this name is unused. If the layer has no name, its
 * parameters are numbered instead. */
static bool name_leaf(sg_call call, const char *name, const char *suffix, char **full)
{
    if (!name)
        return true;
    size_t size = strlen(name) + strlen(suffix) + 2;
    *full = sg_alloc(call, &call.graph->step, size);
    return *full && snprintf(*full, size, "%s.%s", name, suffix) > 0 &&
           sg_name_is_free(call, *full);
}

static bool make_leaf(sg_call call, const leaf_spec *p, sg_tensor **t)
{
    *t = sg_tensor_blank(call, p->role, p->type, &p->shape);
    return *t && (p->draw.scale != 0 ? sg_fill_random(call, &(*t)->data, p->draw)
                                     : sg_fill(call, &(*t)->data, p->draw.shift));
}

/* Registers either all of the leaves or none of them. */
static bool register_leaves(sg_graph *g, sg_tensor **leaves, char **names, int count)
{
    int64_t params = g->params.count, buffers = g->buffers.count;
    sg_name *last_name = g->last_name;
    for (int i = 0; i < count; i++)
        if (!sg_leaf_register(&leaves[i]->node, names[i])) {
            g->params.count = params;
            g->buffers.count = buffers;
            sg_forget_names_after(g, last_name);
            return false;
        }
    return true;
}

/* The leaves are registered last, so that a layer that fails leaves none of them in the graph. */
static sg_layer *make_layer(sg_call call, const char *name, layer_body body, const leaf_spec *specs,
                            int count)
{
    char *names[MAX_LEAVES] = {NULL};
    sg_tensor *leaves[MAX_LEAVES] = {NULL};
    bool ok = sg_not_null(call, call.graph, "the graph");
    for (int i = 0; ok && i < count; i++)
        ok = name_leaf(call, name, specs[i].name, &names[i]);
    for (int i = 0; ok && i < count; i++)
        ok = make_leaf(call, &specs[i], &leaves[i]);
    layer_body *layer = ok ? sg_alloc(call, &call.graph->persistent, sizeof *layer) : NULL;
    if (!layer || !register_leaves(call.graph, leaves, names, count))
        return NULL;
    body.params = (sg_layer){leaves[WEIGHT], leaves[BIAS]};
    body.running = (sg_running){leaves[MEAN], leaves[VARIANCE], leaves[COUNT], norm_momentum};
    *layer = body;
    return (sg_layer *)layer;
}

/* A linear or convolutional layer. A sum of n random terms grows like sqrt(n), so the initial
 * weights are scaled by 1 / sqrt(fan_in). */
static sg_layer *affine_layer(sg_call call, const char *name, layer_body body, sg_shape shape,
                              bool with_bias)
{
    double fan_in = 1;
    for (int axis = 1; axis < shape.rank; axis++)
        fan_in *= (double)shape.dim[axis];
    double bound = fan_in > 0 ? 1 / sqrt(fan_in) : 0;
    sg_draw uniform = {.shift = -bound, .scale = 2 * bound};
    const leaf_spec specs[] = {{"weight", SG_PARAM, SG_F32, shape, uniform},
                               {"bias", SG_PARAM, SG_F32, SG_SHAPE(shape.dim[0]), uniform}};
    return make_layer(call, name, body, specs, with_bias ? 2 : 1);
}

static sg_tensor *apply_linear(const layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_linear(x, layer->params.weight, layer->params.bias, site);
}

sg_layer *sg_layer_linear(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          sg_site site)
{
    return affine_layer((sg_call){g, site, "linear_layer"}, name,
                        (layer_body){.apply = apply_linear}, SG_SHAPE(outputs, inputs), true);
}

sg_layer *sg_layer_linear_no_bias(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                                  sg_site site)
{
    return affine_layer((sg_call){g, site, "linear_layer_no_bias"}, name,
                        (layer_body){.apply = apply_linear}, SG_SHAPE(outputs, inputs), false);
}

sg_layer *sg_layer_linear_with(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                               sg_layer_options options, sg_site site)
{
    return affine_layer((sg_call){g, site, "linear_layer"}, name,
                        (layer_body){.apply = apply_linear}, SG_SHAPE(outputs, inputs),
                        !options.no_bias);
}

static sg_tensor *apply_conv2d(const layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_conv2d(x, layer->params.weight, layer->params.bias, layer->stride,
                            layer->padding, site);
}

sg_layer *sg_layer_conv2d(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          int64_t size, int64_t stride, int64_t padding, sg_site site)
{
    sg_call call = {g, site, "conv2d_layer"};
    if (size < 1 || stride < 1 || padding < 0) {
        sg_report(call,
                  "the size is %" PRId64 ", the stride %" PRId64 " and the padding %" PRId64
                  ": they must be at least 1, 1 and 0",
                  size, stride, padding);
        return NULL;
    }
    layer_body body = {.apply = apply_conv2d, .stride = stride, .padding = padding};
    return affine_layer(call, name, body, SG_SHAPE(outputs, inputs, size, size), true);
}

static sg_tensor *apply_embedding(const layer_body *layer, sg_tensor *ids, sg_site site)
{
    return sg_tensor_embedding(layer->params.weight, ids, site);
}

sg_layer *sg_layer_embedding(sg_graph *g, const char *name, int64_t rows, int64_t width,
                             sg_site site)
{
    leaf_spec table = {
        "weight", SG_PARAM, SG_F32, SG_SHAPE(rows, width), {.normal = true, .scale = 1}};
    return make_layer((sg_call){g, site, "embedding_layer"}, name,
                      (layer_body){.apply = apply_embedding}, &table, 1);
}

/* Layer norm has only the first two of batch norm's five leaves. */
static sg_layer *norm(sg_call call, const char *name, layer_body body, int64_t size, int count)
{
    const leaf_spec specs[] = {
        [WEIGHT] = {"weight", SG_PARAM, SG_F32, SG_SHAPE(size), {.shift = 1}},
        [BIAS] = {"bias", SG_PARAM, SG_F32, SG_SHAPE(size), {.shift = 0}},
        [MEAN] = {"running_mean", SG_BUFFER, SG_F32, SG_SHAPE(size), {.shift = 0}},
        [VARIANCE] = {"running_var", SG_BUFFER, SG_F32, SG_SHAPE(size), {.shift = 1}},
        [COUNT] = {"num_batches_tracked", SG_BUFFER, SG_I64, SG_SCALAR, {.shift = 0}},
    };
    return make_layer(call, name, body, specs, count);
}

static sg_tensor *apply_layer_norm(const layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_layer_norm(x, layer->params.weight, layer->params.bias, norm_eps, site);
}

sg_layer *sg_layer_layer_norm(sg_graph *g, const char *name, int64_t width, sg_site site)
{
    return norm((sg_call){g, site, "layer_norm_layer"}, name,
                (layer_body){.apply = apply_layer_norm}, width, 2);
}

static sg_tensor *apply_batch_norm(const layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_batch_norm_with(x, layer->running, layer->params.weight, layer->params.bias, norm_eps,
                              site);
}

/* An unnamed buffer is not saved, and a model without its running averages would be wrong. */
sg_layer *sg_layer_batch_norm(sg_graph *g, const char *name, int64_t channels, sg_site site)
{
    sg_call call = {g, site, "batch_norm_layer"};
    if (!sg_not_null(call, name, "the name, which is needed to save the running averages,"))
        return NULL;
    return norm(call, name, (layer_body){.apply = apply_batch_norm}, channels, MAX_LEAVES);
}

sg_tensor *sg_layer_apply(sg_layer *layer, sg_tensor *x, sg_site site)
{
    if (!sg_not_null(sg_call_on((sg_node *)x, "apply", site), layer, "the layer"))
        return NULL;
    return ((const layer_body *)layer)->apply((const layer_body *)layer, x, site);
}

/* UNFINISHED: these three ignore their options. */
sg_layer *sg_layer_embedding_with(sg_graph *g, const char *name, int64_t rows, int64_t width,
                                  sg_layer_options options, sg_site site)
{
    (void)options;
    return sg_layer_embedding(g, name, rows, width, site);
}

sg_layer *sg_layer_layer_norm_with(sg_graph *g, const char *name, int64_t width,
                                   sg_norm_layer_options options, sg_site site)
{
    (void)options;
    return sg_layer_layer_norm(g, name, width, site);
}

sg_layer *sg_layer_batch_norm_with(sg_graph *g, const char *name, int64_t channels,
                                   sg_norm_layer_options options, sg_site site)
{
    (void)options;
    return sg_layer_batch_norm(g, name, channels, site);
}
