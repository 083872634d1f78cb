/* A layer is its parameters, and the op that uses them. */
#include <string.h>

#include "stepgrad/nn.h"
#include "tensor/random.h"
#include "tensor/tensor.h"

/* Sets *full to "NAME.PART", if that name is free. A layer with no name has numbered parameters. */
static bool name_part(sg_call call, const char *name, const char *part, char **full)
{
    if (!name)
        return true;
    size_t size = strlen(name) + strlen(part) + 2;
    *full = sg_take(call, &call.graph->step, size);
    return *full && snprintf(*full, size, "%s.%s", name, part) > 0 && sg_name_is_free(call, *full);
}

static sg_tensor *uniform_param(sg_call call, const sg_shape *shape, double bound)
{
    sg_tensor *t = sg_tensor_blank(call, SG_PARAM, SG_F32, shape);
    return t && sg_fill_random(call, &t->data, (sg_draw){.shift = -bound, .scale = 2 * bound})
               ? t
               : NULL;
}

/* The parameters join the graph last, so a layer that is refused leaves none behind. */
static sg_layer *linear(sg_call call, const char *name, int64_t inputs, int64_t outputs,
                        bool with_bias)
{
    char *weight_name = NULL, *bias_name = NULL;
    if (!sg_given(call, call.graph, "the graph") ||
        !name_part(call, name, "weight", &weight_name) ||
        (with_bias && !name_part(call, name, "bias", &bias_name)))
        return NULL;
    double bound = inputs > 0 ? 1 / sqrt((double)inputs) : 0;
    sg_layer *layer = sg_take(call, &call.graph->lasting, sizeof *layer);
    if (!layer)
        return NULL;
    *layer = (sg_layer){.weight = uniform_param(call, &SG_SHAPE(outputs, inputs), bound)};
    if (layer->weight && with_bias)
        layer->bias = uniform_param(call, &SG_SHAPE(outputs), bound);
    bool made = layer->weight && (layer->bias || !with_bias) &&
                sg_leaf_register(&layer->weight->node, weight_name) &&
                (!with_bias || sg_leaf_register(&layer->bias->node, bias_name));
    return made ? layer : NULL;
}

sg_layer *sg_layer_linear(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          sg_site site)
{
    return linear((sg_call){g, site, "linear_layer"}, name, inputs, outputs, true);
}

sg_layer *sg_layer_linear_no_bias(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                                  sg_site site)
{
    return linear((sg_call){g, site, "linear_layer_no_bias"}, name, inputs, outputs, false);
}

sg_tensor *sg_layer_apply(sg_layer *layer, sg_tensor *x, sg_site site)
{
    if (!sg_given(sg_call_on((sg_node *)x, "apply", site), layer, "the layer"))
        return NULL;
    return sg_tensor_linear(x, layer->weight, layer->bias, site);
}
