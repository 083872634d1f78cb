/* Checking the options of sliding windows, and counting how many windows fit. */
#include "tensor/ops/windows.h"

bool sg_check_batched(sg_call call, const sg_shape *x)
{
    return x->rank == 3 || x->rank == 4 ||
           SG_FAIL(call,
                   "the input is %s, and must be (batch, channels, length) or (batch, channels, "
                   "height, width)",
                   sg_shape_text(x).text);
}

bool sg_check_spatial_axes(sg_call call, const sg_shape *x, int axes)
{
    const char *names = axes == 1 ? "length" : "height, width";
    return x->rank == axes + 1 || x->rank == axes + 2 ||
           SG_FAIL(call,
                   "the input is %s, and must be (batch, channels, %s), or one %s (channels, %s)",
                   sg_shape_text(x).text, names, axes == 1 ? "signal" : "image", names);
}

bool sg_check_option(sg_call call, const char *name, const sg_shape *option, int axes)
{
    return (option->rank >= 0 && option->rank <= axes) ||
           SG_FAIL(call, "the %s has %d numbers, but the input has %s", name, option->rank,
                   axes == 1 ? "one spatial axis" : "two spatial axes");
}

int64_t sg_option_at(const sg_shape *option, int place, int64_t fallback)
{
    return option->rank == 0 ? fallback : option->dim[option->rank == 1 ? 0 : option->rank - place];
}

static bool check_window_axis(sg_call call, const sg_window_axis *a)
{
    if (a->stride < 1 || a->stride > INT32_MAX || a->padding < 0 || a->padding > INT32_MAX)
        return SG_FAIL(call,
                       "the stride is %" PRId64 " and the padding %" PRId64
                       ": they must be at least 1 and 0, and below 2^31",
                       a->stride, a->padding);
    return (a->dilation >= 1 && a->dilation <= INT32_MAX) ||
           SG_FAIL(call, "the dilation is %" PRId64 ": it must be at least 1, and below 2^31",
                   a->dilation);
}

bool sg_set_windows(sg_call call, sg_windows *w, int axes, const sg_shape *size,
                    const sg_shape *stride, const sg_shape *padding, const sg_shape *dilation)
{
    if (!sg_check_option(call, "size", size, axes) ||
        !sg_check_option(call, "stride", stride, axes) ||
        !sg_check_option(call, "padding", padding, axes) ||
        !sg_check_option(call, "dilation", dilation, axes))
        return false;
    w->rows = (sg_window_axis){.length = 1, .count = 1, .size = 1, .stride = 1, .dilation = 1};
    for (int place = 1; place <= axes; place++)
        *sg_window_axis_at(w, place) =
            (sg_window_axis){.size = sg_option_at(size, place, 1),
                             .stride = sg_option_at(stride, place, 1),
                             .dilation = sg_option_at(dilation, place, 1),
                             .padding = sg_option_at(padding, place, 0)};
    return check_window_axis(call, &w->rows) && check_window_axis(call, &w->columns);
}

static int64_t padded_length(const sg_window_axis *a)
{
    return a->length + 2 * a->padding;
}

/* A window spans (size - 1) * dilation + 1 elements. The test divides, so it cannot overflow. */
static int64_t count_windows(const sg_window_axis *a)
{
    int64_t last = padded_length(a) - 1;
    if (a->size < 1 || last < 0 || a->size - 1 > last / a->dilation)
        return 0;
    return (last - (a->size - 1) * a->dilation) / a->stride + 1;
}

static bool report_no_window(sg_call call, const sg_windows *w, int axes, const sg_shape *x)
{
    const char *dilated =
        w->rows.dilation > 1 || w->columns.dilation > 1 ? " with its dilation" : "";
    const char *padded = w->rows.padding || w->columns.padding ? " with their padding" : "";
    if (axes == 1)
        return SG_FAIL(call,
                       "a window of %" PRId64
                       "%s does not fit the signals of %s, which are %" PRId64 " long%s",
                       w->columns.size, dilated, sg_shape_text(x).text, padded_length(&w->columns),
                       padded);
    return SG_FAIL(call,
                   "a window of %" PRId64 " x %" PRId64
                   "%s does not fit the images of %s, which are %" PRId64 " x %" PRId64 "%s",
                   w->rows.size, w->columns.size, dilated, sg_shape_text(x).text,
                   padded_length(&w->rows), padded_length(&w->columns), padded);
}

bool sg_fit_windows(sg_call call, sg_windows *w, int axes, const sg_shape *x, sg_shape *y)
{
    *y = *x;
    w->planes = sg_size_from_end(x, axes + 2) * sg_size_from_end(x, axes + 1);
    for (int place = 1; place <= axes; place++) {
        sg_window_axis *axis = sg_window_axis_at(w, place);
        axis->length = sg_size_from_end(x, place);
        y->dim[x->rank - place] = axis->count = count_windows(axis);
    }
    return (w->rows.count > 0 && w->columns.count > 0) || report_no_window(call, w, axes, x);
}
