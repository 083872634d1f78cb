/* The normalization layers. Each starts with a weight of 1 and a bias of 0. */
#include "nn/layer.h"
#include "tensor/ops/norm.h"

enum { WEIGHT, BIAS, MEAN, VARIANCE, COUNT };

static const double norm_eps = 1e-5, norm_momentum = 0.1;

/* Only batch norm has the three buffers. */
static sg_layer *norm_layer(sg_call call, const char *name, sg_layer_body body, int64_t size,
                            sg_norm_layer_options options, bool has_buffers)
{
    body.eps = options.eps == 0 ? norm_eps : options.eps;
    if (!sg_check_eps(call, body.eps))
        return NULL;
    sg_shape shape = SG_SHAPE(size);
    sg_leaf_spec specs[SG_MAX_LAYER_LEAVES] = {
        [WEIGHT] = {"weight", SG_PARAM, .shape = shape, .draw = {.shift = 1}},
        [BIAS] = {options.no_bias ? NULL : "bias", SG_PARAM, .shape = shape},
    };
    if (has_buffers) {
        specs[MEAN] = (sg_leaf_spec){"running_mean", SG_BUFFER, .shape = shape};
        specs[VARIANCE] =
            (sg_leaf_spec){"running_var", SG_BUFFER, .shape = shape, .draw = {.shift = 1}};
        specs[COUNT] = (sg_leaf_spec){"num_batches_tracked", SG_BUFFER, .is_counter = true};
    }
    return sg_make_layer(call, name, body, options.dtype, specs);
}

static sg_tensor *apply_layer_norm(const sg_layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_layer_norm(x, layer->params.weight, layer->params.bias, layer->eps, site);
}

sg_layer *sg_layer_layer_norm_with(sg_graph *g, const char *name, int64_t width,
                                   sg_norm_layer_options options, sg_site site)
{
    return norm_layer((sg_call){g, site, "layer_norm_layer"}, name,
                      (sg_layer_body){.apply = apply_layer_norm}, width, options, false);
}

sg_layer *sg_layer_layer_norm(sg_graph *g, const char *name, int64_t width, sg_site site)
{
    return sg_layer_layer_norm_with(g, name, width, (sg_norm_layer_options){0}, site);
}

static sg_tensor *apply_batch_norm(const sg_layer_body *layer, sg_tensor *x, sg_site site)
{
    sg_running running = {layer->leaves[MEAN], layer->leaves[VARIANCE], layer->leaves[COUNT],
                          norm_momentum};
    return sg_batch_norm_with(x, running, layer->params.weight, layer->params.bias, layer->eps,
                              site);
}

/* An unnamed buffer is not saved, and a model without its running averages would be wrong. */
sg_layer *sg_layer_batch_norm_with(sg_graph *g, const char *name, int64_t channels,
                                   sg_norm_layer_options options, sg_site site)
{
    sg_call call = {g, site, "batch_norm_layer"};
    if (!sg_not_null(call, name, "the name, which is needed to save the running averages,"))
        return NULL;
    return norm_layer(call, name, (sg_layer_body){.apply = apply_batch_norm}, channels, options,
                      true);
}

sg_layer *sg_layer_batch_norm(sg_graph *g, const char *name, int64_t channels, sg_site site)
{
    return sg_layer_batch_norm_with(g, name, channels, (sg_norm_layer_options){0}, site);
}

static sg_tensor *apply_rms_norm(const sg_layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_rms_norm(x, layer->params.weight, layer->eps, site);
}

/* As in PyTorch, there is no bias, and the default eps is the machine epsilon of the type. */
sg_layer *sg_layer_rms_norm(sg_graph *g, const char *name, int64_t width,
                            sg_norm_layer_options options, sg_site site)
{
    options.no_bias = true;
    if (options.eps == 0)
        options.eps = options.dtype == SG_F64 ? DBL_EPSILON : FLT_EPSILON;
    return norm_layer((sg_call){g, site, "rms_norm_layer"}, name,
                      (sg_layer_body){.apply = apply_rms_norm}, width, options, false);
}

static sg_tensor *apply_group_norm(const sg_layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_group_norm(x, layer->groups, layer->params.weight, layer->params.bias,
                                layer->eps, site);
}

sg_layer *sg_layer_group_norm(sg_graph *g, const char *name, int64_t groups, int64_t channels,
                              sg_norm_layer_options options, sg_site site)
{
    sg_call call = {g, site, "group_norm_layer"};
    if (!sg_check_norm_groups(call, groups, channels))
        return NULL;
    return norm_layer(call, name, (sg_layer_body){.apply = apply_group_norm, .groups = groups},
                      channels, options, false);
}
