/* Convolutional layers, and transposed ones. */
#include "nn/layer.h"
#include "tensor/ops/windows.h"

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

static sg_tensor *apply_conv(const sg_layer_body *layer, sg_tensor *x, sg_site site)
{
    const sg_conv_layer_options *o = &layer->conv;
    return sg_tensor_conv(x, layer->params.weight, layer->params.bias,
                          (sg_conv_options){o->stride, o->padding, o->dilation, o->groups}, site);
}

static sg_tensor *apply_conv_transpose(const sg_layer_body *layer, sg_tensor *x, sg_site site)
{
    const sg_conv_layer_options *o = &layer->conv;
    sg_conv_transpose_options options = {o->stride, o->padding, o->output_padding, o->dilation,
                                         o->groups};
    return sg_tensor_conv_transpose(x, layer->params.weight, layer->params.bias, options, site);
}

/* The op checks these again, but this error names the line that has the mistake. */
static bool check_conv_layer(sg_call call, int64_t inputs, int64_t outputs, const sg_shape *kernel,
                             const sg_conv_layer_options *o)
{
    if (kernel->rank < 1 || kernel->rank > 2 || kernel->dim[0] < 1 ||
        kernel->dim[kernel->rank - 1] < 1)
        return SG_FAIL(call,
                       "the kernel is %s, and must be (size,) for signals or (height, width) for "
                       "images, with sizes of at least 1",
                       sg_shape_text(kernel).text);
    if (o->groups < 1 || inputs % o->groups != 0 || outputs % o->groups != 0)
        return SG_FAIL(call,
                       "%" PRId64 " input and %" PRId64 " output channels cannot be divided into "
                       "%" PRId64 " equal groups",
                       inputs, outputs, o->groups);
    sg_windows w;
    return sg_set_windows(call, &w, kernel->rank, kernel, &o->stride, &o->padding, &o->dilation) &&
           sg_check_option(call, "output padding", &o->output_padding, kernel->rank);
}

/* The weight is (outputs, inputs / groups, kernel...). A transposed convolution swaps the roles of
 * the inputs and the outputs. PyTorch takes the fan-in from axis 1 in both cases. */
static sg_layer *conv_layer(sg_call call, const char *name, int64_t inputs, int64_t outputs,
                            sg_shape kernel, sg_conv_layer_options o, bool transposed)
{
    o.groups = o.groups == 0 ? 1 : o.groups;
    if (!check_conv_layer(call, inputs, outputs, &kernel, &o))
        return NULL;
    sg_shape weight = {2 + kernel.rank,
                       {transposed ? inputs : outputs, (transposed ? outputs : inputs) / o.groups}};
    for (int i = 0; i < kernel.rank; i++)
        weight.dim[2 + i] = kernel.dim[i];
    sg_layer_body body = {.apply = transposed ? apply_conv_transpose : apply_conv, .conv = o};
    return sg_make_affine_layer(call, name, body, weight, outputs,
                                (sg_layer_options){o.no_bias, o.dtype});
}

sg_layer *sg_layer_conv(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                        sg_shape kernel, sg_conv_layer_options options, sg_site site)
{
    sg_call call = {g, site, "conv_layer"};
    if (options.output_padding.rank != 0) {
        sg_report(call, "only a transposed convolution has .output_padding");
        return NULL;
    }
    return conv_layer(call, name, inputs, outputs, kernel, options, false);
}

sg_layer *sg_layer_conv_transpose(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                                  sg_shape kernel, sg_conv_layer_options options, sg_site site)
{
    return conv_layer((sg_call){g, site, "conv_transpose_layer"}, name, inputs, outputs, kernel,
                      options, true);
}
