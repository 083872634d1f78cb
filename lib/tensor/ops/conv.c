/* A convolution is one linear layer, applied to every window of a picture. So we unfold the picture
 * into a matrix with a column for each window, and the rest is a product:
 *
 *     weight (out, taps)   columns (taps, places)   y (out, places)     taps = in * the window's
 * area y = weight columns        dweight = dy columns^T        dx = fold(weight^T dy)
 *
 * The columns are many times the size of the picture. They are made for a few pictures at a time,
 * so that they stay in the cache, and are made again in backward. */
#include "tensor/ops/windows.h"

enum { X, WEIGHT, BIAS };

typedef struct {
    sg_windows windows;
    int64_t pictures, in, out, taps, places;
} conv;

static bool conv_infer(sg_call call, sg_tensor *y)
{
    conv *c = sg_settings(y);
    const sg_shape *x = &sg_in(y, X)->shape, *weight = &sg_in(y, WEIGHT)->shape;
    if (!sg_check_operands(call, y))
        return false;
    if (weight->rank != 4 || (x->rank >= 3 && weight->dim[1] != sg_size_from_end(x, 3)))
        return SG_FAIL(call,
                       "input %s and weight %s do not fit: they must be (batch, in, height, width) "
                       "and (out, in, rows, columns)",
                       sg_shape_text(x).text, sg_shape_text(weight).text);
    c->windows.rows = weight->dim[2];
    c->windows.columns = weight->dim[3];
    sg_shape shape;
    if (!sg_check_bias(call, y, BIAS, weight) || !sg_fit_windows(call, x, &c->windows, &shape) ||
        !sg_check_shape(call, &SG_SHAPE(weight->dim[1], weight->dim[2], weight->dim[3],
                                        c->windows.down, c->windows.across)))
        return false;
    c->pictures = sg_size_from_end(x, 4);
    c->out = shape.dim[shape.rank - 3] = weight->dim[0];
    c->in = weight->dim[1];
    c->taps = c->in * weight->dim[2] * weight->dim[3];
    c->places = c->windows.down * c->windows.across;
    return sg_result(call, y, sg_in(y, X)->dtype, &shape);
}

/* The arrays of one pass, as matrices, each but the weight with an axis of pictures in front. */
typedef struct {
    sg_array x, weight, y, columns;
    int64_t at_once;
} operands;

static bool prepare(sg_call call, const sg_tensor *y, const sg_array *x, const sg_array *result,
                    operands *o)
{
    const conv *c = sg_settings(y);
    *o = (operands){.x = *x, .weight = *sg_in(y, WEIGHT)};
    if (!sg_make_contiguous(call, &o->x, x->dtype) ||
        !sg_make_contiguous(call, &o->weight, x->dtype))
        return false;
    o->x = sg_reshaped(&o->x, &SG_SHAPE(c->pictures, c->in, c->windows.height, c->windows.width));
    o->weight = sg_reshaped(&o->weight, &SG_SHAPE(c->out, c->taps));
    o->y = sg_reshaped(result, &SG_SHAPE(c->pictures, c->out, c->places));
    int64_t bytes_each = c->taps * (c->places + c->out) * (int64_t)sg_dtype_size(x->dtype);
    o->at_once = sg_smaller(c->pictures, sg_kernels_for(call)->at_once(call, bytes_each));
    return sg_scratch(call, &o->columns, x->dtype, &SG_SHAPE(o->at_once, c->taps, c->places));
}

/* The same for the pictures from `first` on, as many as go at once, and their windows. */
static operands some_of(const conv *c, operands o, int64_t first, sg_windows *windows)
{
    int64_t count = sg_smaller(o.at_once, c->pictures - first);
    o.x = sg_sliced(&o.x, 0, first, count);
    o.y = sg_sliced(&o.y, 0, first, count);
    o.columns = sg_sliced(&o.columns, 0, 0, count);
    *windows = c->windows;
    windows->planes = count * c->in;
    return o;
}

static bool conv_forward(sg_call call, sg_tensor *y)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    const conv *c = sg_settings(y);
    bool has_bias = y->node.input_count > BIAS;
    sg_array bias = has_bias ? sg_unsqueezed(sg_in(y, BIAS), 1) : SG_NO_ARRAY;
    operands all;
    bool done = prepare(call, y, sg_in(y, X), &y->data, &all);
    for (int64_t first = 0; done && first < c->pictures; first += all.at_once) {
        sg_windows windows;
        operands o = some_of(c, all, first, &windows);
        done = kernels->unfold(call, &o.columns, &o.x, &windows) &&
               (!has_bias || sg_copy(call, &o.y, &bias, SG_WRITE)) &&
               kernels->matmul(call, &o.y, &o.weight, &o.columns, has_bias ? SG_ADD : SG_WRITE);
    }
    return done;
}

static bool grad_of_input(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    const conv *c = sg_settings(y);
    operands all;
    bool done = prepare(call, y, edge.dx, &y->grad, &all);
    for (int64_t first = 0; done && first < c->pictures; first += all.at_once) {
        sg_windows windows;
        operands o = some_of(c, all, first, &windows);
        sg_array turned = sg_turned(&o.weight);
        done = kernels->matmul(call, &o.columns, &turned, &o.y, SG_WRITE) &&
               kernels->fold(call, &o.x, &o.columns, &windows, edge.mode);
    }
    return done;
}

/* Every picture uses the same weight, so each has a share in its gradient. */
static bool grad_of_weight(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    const conv *c = sg_settings(y);
    operands all;
    sg_array shares, dx = sg_reshaped(edge.dx, &SG_SHAPE(c->out, c->taps));
    bool done = prepare(call, y, sg_in(y, X), &y->grad, &all) &&
                sg_scratch(call, &shares, dx.dtype, &SG_SHAPE(all.at_once, c->out, c->taps));
    for (int64_t first = 0; done && first < c->pictures; first += all.at_once) {
        sg_windows windows;
        operands o = some_of(c, all, first, &windows);
        sg_array turned = sg_turned(&o.columns), some = sg_sliced(&shares, 0, 0, o.y.shape.dim[0]);
        done = kernels->unfold(call, &o.columns, &o.x, &windows) &&
               kernels->matmul(call, &some, &o.y, &turned, first == 0 ? SG_WRITE : SG_ADD);
    }
    return done && sg_sum_back(call, &dx, &shares, edge.mode);
}

static bool conv_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    if (edge.input != BIAS)
        return edge.input == X ? grad_of_input(call, y, edge) : grad_of_weight(call, y, edge);
    const conv *c = sg_settings(y);
    sg_array dx = sg_reshaped(edge.dx, &SG_SHAPE(c->out, 1, 1));
    return sg_sum_back(call, &dx, &y->grad, edge.mode);
}

sg_tensor *sg_tensor_conv2d(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, int64_t stride,
                            int64_t padding, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("conv2d",
                            "y = W @ windows(x) + b, dx = fold(W^T @ dy), dW = dy @ windows(x)^T")},
        .settings_size = sizeof(conv),
        .infer = conv_infer,
        .forward = conv_forward,
        .backward = conv_backward,
    };
    conv c = {.windows = {.stride = stride, .padding = padding}};
    return sg_apply_with_bias(&op, x, weight, bias, &c, site);
}
