/* A layer holds its parameters, and applies the op that uses them. Names, shapes and initial values
 * are the same as in PyTorch, so that weights can be exchanged with it. This file makes the leaves
 * of any layer, and has the two simplest layers: linear and embedding. */
#include "nn/layer.h"

#include <string.h>

#include "kernels/random.h"
#include "runtime/names.h"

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

static bool make_leaf(sg_call call, const sg_leaf_spec *p, sg_dtype type, sg_tensor **t)
{
    *t = sg_tensor_blank(call, p->role, p->is_counter ? SG_I64 : type, &p->shape);
    return *t && (p->draw.scale != 0 ? sg_fill_random(call, &(*t)->data, p->draw)
                                     : sg_fill(call, &(*t)->data, p->draw.shift));
}

/* Registers either all of the leaves or none of them. */
static bool register_leaves(sg_graph *g, sg_tensor **leaves, char **names)
{
    int64_t params = g->params.count, buffers = g->buffers.count;
    sg_name *last_name = g->last_name;
    for (int i = 0; i < SG_MAX_LAYER_LEAVES; i++)
        if (leaves[i] && !sg_leaf_register(&leaves[i]->node, names[i])) {
            g->params.count = params;
            g->buffers.count = buffers;
            sg_forget_names_after(g, last_name);
            return false;
        }
    return true;
}

static bool check_layer_type(sg_call call, sg_dtype type)
{
    return sg_check_dtype(call, type) &&
           (sg_is_arithmetic(type) ||
            SG_FAIL(call, ".dtype is %s, and must be SG_F32 or SG_F64", sg_dtype_name(type)));
}

/* The leaves are registered last, so that a layer that fails leaves none of them in the graph. */
sg_layer *sg_make_layer(sg_call call, const char *name, sg_layer_body body, sg_dtype type,
                        const sg_leaf_spec specs[SG_MAX_LAYER_LEAVES])
{
    char *names[SG_MAX_LAYER_LEAVES] = {NULL};
    type = type == SG_NO_DTYPE ? SG_F32 : type;
    bool ok = sg_not_null(call, call.graph, "the graph") && check_layer_type(call, type);
    for (int i = 0; ok && i < SG_MAX_LAYER_LEAVES; i++)
        ok = !specs[i].name || name_leaf(call, name, specs[i].name, &names[i]);
    for (int i = 0; ok && i < SG_MAX_LAYER_LEAVES; i++)
        ok = !specs[i].name || make_leaf(call, &specs[i], type, &body.leaves[i]);
    sg_layer_body *layer = ok ? sg_alloc(call, &call.graph->persistent, sizeof *layer) : NULL;
    if (!layer || !register_leaves(call.graph, body.leaves, names))
        return NULL;
    body.params = (sg_layer){body.leaves[0], body.leaves[1]};
    *layer = body;
    return (sg_layer *)layer;
}

sg_tensor *sg_layer_apply(sg_layer *layer, sg_tensor *x, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)x, "apply", site);
    if (!sg_not_null(call, layer, "the layer"))
        return NULL;
    const sg_layer_body *body = (const sg_layer_body *)layer;
    if (!body->apply) {
        sg_report(call, "this layer is recurrent: use sg_recur, which also takes its state");
        return NULL;
    }
    return body->apply(body, x, site);
}

sg_layer *sg_make_affine_layer(sg_call call, const char *name, sg_layer_body body, sg_shape weight,
                               int64_t outputs, sg_layer_options options)
{
    double fan_in = 1;
    for (int axis = 1; axis < weight.rank; axis++)
        fan_in *= (double)weight.dim[axis];
    sg_draw draw = sg_initial_weights(fan_in);
    const sg_leaf_spec specs[SG_MAX_LAYER_LEAVES] = {
        {"weight", SG_PARAM, .shape = weight, .draw = draw},
        {options.no_bias ? NULL : "bias", SG_PARAM, .shape = SG_SHAPE(outputs), .draw = draw},
    };
    return sg_make_layer(call, name, body, options.dtype, specs);
}

static sg_tensor *apply_linear(const sg_layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_linear(x, layer->params.weight, layer->params.bias, site);
}

sg_layer *sg_layer_linear_with(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                               sg_layer_options options, sg_site site)
{
    return sg_make_affine_layer((sg_call){g, site, "linear_layer"}, name,
                                (sg_layer_body){.apply = apply_linear}, SG_SHAPE(outputs, inputs),
                                outputs, options);
}

sg_layer *sg_layer_linear(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          sg_site site)
{
    return sg_layer_linear_with(g, name, inputs, outputs, (sg_layer_options){0}, site);
}

sg_layer *sg_layer_linear_no_bias(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                                  sg_site site)
{
    return sg_make_affine_layer((sg_call){g, site, "linear_layer_no_bias"}, name,
                                (sg_layer_body){.apply = apply_linear}, SG_SHAPE(outputs, inputs),
                                outputs, (sg_layer_options){.no_bias = true});
}

static sg_tensor *apply_embedding(const sg_layer_body *layer, sg_tensor *ids, sg_site site)
{
    return sg_tensor_embedding(layer->params.weight, ids, site);
}

sg_layer *sg_layer_embedding_with(sg_graph *g, const char *name, int64_t rows, int64_t width,
                                  sg_layer_options options, sg_site site)
{
    const sg_leaf_spec specs[SG_MAX_LAYER_LEAVES] = {
        {"weight", SG_PARAM, .shape = SG_SHAPE(rows, width), .draw = {.normal = true, .scale = 1}}};
    return sg_make_layer((sg_call){g, site, "embedding_layer"}, name,
                         (sg_layer_body){.apply = apply_embedding}, options.dtype, specs);
}

sg_layer *sg_layer_embedding(sg_graph *g, const char *name, int64_t rows, int64_t width,
                             sg_site site)
{
    return sg_layer_embedding_with(g, name, rows, width, (sg_layer_options){0}, site);
}
