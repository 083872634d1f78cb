/* Convolutional layers, and transposed ones. */
#include "nn/layer.h"

static sg_tensor *apply_conv2d(const sg_layer_body *layer, sg_tensor *x, sg_site site)
{
    return sg_tensor_conv2d(x, layer->params.weight, layer->params.bias, layer->conv.stride.dim[0],
                            layer->conv.padding.dim[0], site);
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
    sg_layer_body body = {.apply = apply_conv2d,
                          .conv = {.stride = SG_SHAPE(stride), .padding = SG_SHAPE(padding)}};
    return sg_make_affine_layer(call, name, body, SG_SHAPE(outputs, inputs, size, size), outputs,
                                (sg_layer_options){0});
}
