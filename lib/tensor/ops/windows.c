#include "tensor/ops/windows.h"

bool sg_fit_windows(sg_call call, const sg_shape *x, sg_windows *w, sg_shape *y)
{
    if (x->rank != 3 && x->rank != 4)
        return SG_FAIL(call,
                       "the input is %s, and must be (batch, channels, height, width), or one "
                       "image (channels, height, width)",
                       sg_shape_text(x).text);
    if (w->stride < 1 || w->stride > INT32_MAX || w->padding < 0 || w->padding > INT32_MAX)
        return SG_FAIL(call,
                       "the stride is %" PRId64 " and the padding %" PRId64
                       ": they must be at least 1 and 0, and below 2^31",
                       w->stride, w->padding);
    w->planes = sg_size_from_end(x, 4) * sg_size_from_end(x, 3);
    w->height = sg_size_from_end(x, 2);
    w->width = sg_size_from_end(x, 1);
    int64_t height = w->height + 2 * w->padding, width = w->width + 2 * w->padding;
    if (w->kernel_height < 1 || w->kernel_width < 1 || w->kernel_height > height ||
        w->kernel_width > width)
        return SG_FAIL(call,
                       "a window of %" PRId64 " x %" PRId64
                       " does not fit the images of %s, which are %" PRId64 " x %" PRId64 "%s",
                       w->kernel_height, w->kernel_width, sg_shape_text(x).text, height, width,
                       w->padding ? " with their padding" : "");
    *y = *x;
    y->dim[x->rank - 2] = w->out_height = (height - w->kernel_height) / w->stride + 1;
    y->dim[x->rank - 1] = w->out_width = (width - w->kernel_width) / w->stride + 1;
    return true;
}
