/* A layer is its parameters, and the op that uses them. Names, layouts and starting values are
 * PyTorch's, so that weights can pass between the two. */
#include <string.h>

#include "kernels/random.h"
#include "runtime/names.h"
#include "stepgrad/nn.h"
#include "tensor/ops/norm.h"

typedef struct whole_layer {
    sg_layer seen; /* by users */
    sg_tensor *(*apply)(const struct whole_layer *layer, sg_tensor *x, sg_site site);
    int64_t stride, padding;
    sg_running running;
} whole_layer;

static const double norm_eps = 1e-5, norm_momentum = 0.1;

/* One of a layer's leaves. It starts as draw.shift, plus draw.scale times a random number. */
typedef struct {
    const char *name;
    sg_role role;
    sg_dtype type;
    sg_shape shape;
    sg_draw draw;
} part;

enum { WEIGHT, BIAS, MEAN, VARIANCE, COUNT, MOST_PARTS };

/* Sets *full to "NAME.PART", if that name is free. A layer with no name has numbered parameters. */
static bool name_part(sg_call call, const char *name, const char *ending, char **full)
{
    if (!name)
        return true;
    size_t size = strlen(name) + strlen(ending) + 2;
    *full = sg_alloc(call, &call.graph->step, size);
    return *full && snprintf(*full, size, "%s.%s", name, ending) > 0 &&
           sg_name_is_free(call, *full);
}

static bool make_part(sg_call call, const part *p, sg_tensor **t)
{
    *t = sg_tensor_blank(call, p->role, p->type, &p->shape);
    return *t && (p->draw.scale != 0 ? sg_fill_random(call, &(*t)->data, p->draw)
                                     : sg_fill(call, &(*t)->data, p->draw.shift));
}

/* All of them, or none. */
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

/* The leaves join the graph last, so a layer that is refused leaves none behind. */
static sg_layer *make_layer(sg_call call, const char *name, whole_layer plan, const part *parts,
                            int count)
{
    char *names[MOST_PARTS] = {NULL};
    sg_tensor *leaves[MOST_PARTS] = {NULL};
    bool good = sg_not_null(call, call.graph, "the graph");
    for (int i = 0; good && i < count; i++)
        good = name_part(call, name, parts[i].name, &names[i]);
    for (int i = 0; good && i < count; i++)
        good = make_part(call, &parts[i], &leaves[i]);
    whole_layer *layer = good ? sg_alloc(call, &call.graph->persistent, sizeof *layer) : NULL;
    if (!layer || !register_leaves(call.graph, leaves, names, count))
        return NULL;
    plan.seen = (sg_layer){leaves[WEIGHT], leaves[BIAS]};
    plan.running = (sg_running){leaves[MEAN], leaves[VARIANCE], leaves[COUNT], norm_momentum};
    *layer = plan;
    return (sg_layer *)layer;
}

/* A sum of n random terms grows like the root of n, so the weights shrink by as much. */
static sg_layer *weighted_sums(sg_call call, const char *name, whole_layer plan, sg_shape shape,
                               bool with_bias)
{
    double terms = 1;
    for (int axis = 1; axis < shape.rank; axis++)
        terms *= (double)shape.dim[axis];
    double bound = terms > 0 ? 1 / sqrt(terms) : 0;
    sg_draw within = {.shift = -bound, .scale = 2 * bound};
    const part parts[] = {{"weight", SG_PARAM, SG_F32, shape, within},
                          {"bias", SG_PARAM, SG_F32, SG_SHAPE(shape.dim[0]), within}};
    return make_layer(call, name, plan, parts, with_bias ? 2 : 1);
}

static sg_tensor *apply_linear(const whole_layer *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_linear(x, layer->seen.weight, layer->seen.bias, site);
}

sg_layer *sg_layer_linear(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          sg_site site)
{
    return weighted_sums((sg_call){g, site, "linear_layer"}, name,
                         (whole_layer){.apply = apply_linear}, SG_SHAPE(outputs, inputs), true);
}

sg_layer *sg_layer_linear_no_bias(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                                  sg_site site)
{
    return weighted_sums((sg_call){g, site, "linear_layer_no_bias"}, name,
                         (whole_layer){.apply = apply_linear}, SG_SHAPE(outputs, inputs), false);
}

static sg_tensor *apply_conv2d(const whole_layer *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_conv2d(x, layer->seen.weight, layer->seen.bias, layer->stride, layer->padding,
                            site);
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
    whole_layer plan = {.apply = apply_conv2d, .stride = stride, .padding = padding};
    return weighted_sums(call, name, plan, SG_SHAPE(outputs, inputs, size, size), true);
}

static sg_tensor *apply_embedding(const whole_layer *layer, sg_tensor *ids, sg_site site)
{
    return sg_tensor_embedding(layer->seen.weight, ids, site);
}

sg_layer *sg_layer_embedding(sg_graph *g, const char *name, int64_t rows, int64_t width,
                             sg_site site)
{
    part table = {"weight", SG_PARAM, SG_F32, SG_SHAPE(rows, width), {.normal = true, .scale = 1}};
    return make_layer((sg_call){g, site, "embedding_layer"}, name,
                      (whole_layer){.apply = apply_embedding}, &table, 1);
}

/* Layer norm has the first two of batch norm's five parts. */
static sg_layer *norm(sg_call call, const char *name, whole_layer plan, int64_t size, int count)
{
    const part parts[] = {
        [WEIGHT] = {"weight", SG_PARAM, SG_F32, SG_SHAPE(size), {.shift = 1}},
        [BIAS] = {"bias", SG_PARAM, SG_F32, SG_SHAPE(size), {.shift = 0}},
        [MEAN] = {"running_mean", SG_BUFFER, SG_F32, SG_SHAPE(size), {.shift = 0}},
        [VARIANCE] = {"running_var", SG_BUFFER, SG_F32, SG_SHAPE(size), {.shift = 1}},
        [COUNT] = {"num_batches_tracked", SG_BUFFER, SG_I64, SG_SCALAR, {.shift = 0}},
    };
    return make_layer(call, name, plan, parts, count);
}

static sg_tensor *apply_layer_norm(const whole_layer *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_layer_norm(x, layer->seen.weight, layer->seen.bias, norm_eps, site);
}

sg_layer *sg_layer_layer_norm(sg_graph *g, const char *name, int64_t width, sg_site site)
{
    return norm((sg_call){g, site, "layer_norm_layer"}, name,
                (whole_layer){.apply = apply_layer_norm}, width, 2);
}

static sg_tensor *apply_batch_norm(const whole_layer *layer, sg_tensor *x, sg_site site)
{
    return sg_batch_norm_with(x, layer->running, layer->seen.weight, layer->seen.bias, norm_eps,
                              site);
}

/* An unnamed buffer is not saved, and a model without its running averages would be wrong. */
sg_layer *sg_layer_batch_norm(sg_graph *g, const char *name, int64_t channels, sg_site site)
{
    sg_call call = {g, site, "batch_norm_layer"};
    if (!sg_not_null(call, name, "the name, which the running averages are saved under,"))
        return NULL;
    return norm(call, name, (whole_layer){.apply = apply_batch_norm}, channels, MOST_PARTS);
}

sg_tensor *sg_layer_apply(sg_layer *layer, sg_tensor *x, sg_site site)
{
    if (!sg_not_null(sg_call_on((sg_node *)x, "apply", site), layer, "the layer"))
        return NULL;
    return ((const whole_layer *)layer)->apply((const whole_layer *)layer, x, site);
}
