#include "tensor/ops/conv_sizes.h"

static bool check_conv_weight(sg_call call, const sg_shape *weight, int64_t groups,
                              bool is_transposed)
{
    const char *channels = is_transposed ? "in, out / groups" : "out, in / groups";
    if (weight->rank != 3 && weight->rank != 4)
        return SG_FAIL(
            call, "the weight is %s, and must be (%s, size) or (%s, kernel_height, kernel_width)",
            sg_shape_text(weight).text, channels, channels);
    if (groups < 1 || weight->dim[0] % groups != 0)
        return SG_FAIL(call,
                       "weight %s cannot have %" PRId64
                       " groups: their number must be positive, and divide its first size",
                       sg_shape_text(weight).text, groups);
    sg_shape whole = *weight;
    whole.dim[0] = groups; /* the first size is smaller than this only if it is 0 */
    return sg_check_shape(call, &whole);
}

static bool check_conv_channels(sg_call call, const sg_shape *x, const sg_shape *weight,
                                int64_t groups, bool is_transposed)
{
    bool is_1d = weight->rank == 3;
    int64_t given = sg_size_from_end(x, weight->rank - 1),
            needed = is_transposed ? weight->dim[0] : groups * weight->dim[1];
    const char *channels = is_transposed ? "in, out" : "out, in";
    return given == needed ||
           SG_FAIL(call,
                   "input %s and weight %s do not fit: their channels, %" PRId64 " and %" PRId64
                   ", differ in (batch, in, %s) and (%s%s, %s)",
                   sg_shape_text(x).text, sg_shape_text(weight).text, given, needed,
                   is_1d ? "length" : "height, width", channels, groups > 1 ? " / groups" : "",
                   is_1d ? "size" : "kernel_height, kernel_width");
}

/* The inverse of counting windows: finds the length that gives a->count windows. With a stride,
 * several lengths do, and `extra`, the output padding, chooses among them. */
static bool find_length(sg_call call, sg_window_axis *a, int64_t extra)
{
    if (extra < 0 || (extra >= a->stride && extra >= a->dilation))
        return SG_FAIL(call,
                       "the output padding is %" PRId64
                       ": it must be at least 0, and below the stride or the dilation",
                       extra);
    if (a->count < 1 || a->size < 1)
        return SG_FAIL(call,
                       "a spatial axis has size %" PRId64 " in the input and %" PRId64
                       " in the weight: both must be at least 1",
                       a->count, a->size);
    if (!sg_shape_fits(&SG_SHAPE(a->count, a->stride)) ||
        !sg_shape_fits(&SG_SHAPE(a->size, a->dilation)))
        return SG_FAIL(call, "the output is too large: its size would overflow");
    int64_t padded = (a->count - 1) * a->stride + (a->size - 1) * a->dilation + 1 + extra;
    a->length = padded - 2 * a->padding;
    return a->length > 0 || SG_FAIL(call,
                                    "a padding of %" PRId64
                                    " at each end leaves nothing of an output of length %" PRId64,
                                    a->padding, padded);
}

/* Like sg_fit_windows, but x has one position for each window, and y is the image. */
static bool fit_transposed(sg_call call, sg_windows *w, int axes, const sg_shape *output_padding,
                           const sg_shape *x, sg_shape *y)
{
    if (!sg_check_option(call, "output padding", output_padding, axes))
        return false;
    *y = *x;
    for (int place = 1; place <= axes; place++) {
        sg_window_axis *axis = sg_window_axis_at(w, place);
        axis->count = sg_size_from_end(x, place);
        if (!find_length(call, axis, sg_option_at(output_padding, place, 0)))
            return false;
        y->dim[x->rank - place] = axis->length;
    }
    return true;
}

bool sg_fit_conv(sg_call call, sg_conv_sizes *c, const sg_conv_transpose_options *options,
                 bool is_transposed, const sg_shape *x, const sg_shape *weight, sg_shape *y)
{
    int axes = weight->rank - 2;
    int64_t groups = options->groups ? options->groups : 1;
    sg_windows *w = &c->windows;
    sg_shape size = {axes, {weight->dim[2], weight->dim[3]}};
    if (!check_conv_weight(call, weight, groups, is_transposed) ||
        !sg_check_spatial_axes(call, x, axes) ||
        !check_conv_channels(call, x, weight, groups, is_transposed) ||
        !sg_set_windows(call, w, axes, &size, &options->stride, &options->padding,
                        &options->dilation) ||
        !(is_transposed ? fit_transposed(call, w, axes, &options->output_padding, x, y)
                        : sg_fit_windows(call, w, axes, x, y)) ||
        !sg_check_shape(call, &SG_SHAPE(groups * weight->dim[1], w->rows.size, w->columns.size,
                                        w->rows.count, w->columns.count)))
        return false;
    c->images = sg_size_from_end(x, axes + 2);
    c->groups = groups;
    c->positions = w->rows.count * w->columns.count;
    c->in = weight->dim[1];
    c->out = weight->dim[0] / groups;
    c->fan_in = c->in * w->rows.size * w->columns.size;
    y->dim[x->rank - axes - 1] = groups * (is_transposed ? c->in : c->out);
    return true;
}
