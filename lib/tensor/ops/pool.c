/* Pooling reduces each window to one number. In max pooling, the largest element of the window gets
 * the gradient. In average pooling, all its elements get equal parts. */
#include "tensor/ops/windows.h"
#include "tensor/vjp.h"

typedef struct {
    sg_pool_options options;
    bool is_max;
    bool is_2d; /* if so, the batch axis is optional. If not, x's rank gives the number of axes. */
} pool_attributes;

typedef struct {
    sg_windows windows;
    sg_array argmax; /* for max pooling only */
} pool_saved;

/* Each window must hold at least one element of x. The limit on the padding is PyTorch's. */
static bool check_pool_padding(sg_call call, const sg_shape *x, const sg_window_axis *axis)
{
    if (axis->padding > axis->size / 2)
        return SG_FAIL(call,
                       "the padding is %" PRId64
                       ", and may be at most half of the window's size, %" PRId64,
                       axis->padding, axis->size);
    return axis->length > 0 || SG_FAIL(call, "the input is %s, so its windows hold only padding",
                                       sg_shape_text(x).text);
}

static bool fit_pool(sg_call call, const pool_attributes *a, const sg_shape *x, sg_windows *w,
                     sg_shape *y)
{
    const sg_pool_options *o = &a->options;
    int axes = a->is_2d ? 2 : x->rank - 2;
    if (!(a->is_2d ? sg_check_spatial_axes(call, x, 2) : sg_check_batched(call, x)))
        return false;
    if (o->size.rank == 0)
        return SG_FAIL(call,
                       "the size of the window is missing: give it as in .size = SG_SHAPE(2)");
    for (int i = 0; !a->is_2d && i < o->size.rank && i < axes; i++)
        if (o->size.dim[i] < 1) /* here, so that the error is not about the default stride */
            return SG_FAIL(call, "the size of the window is %" PRId64 ", and must be at least 1",
                           o->size.dim[i]);
    if (!sg_set_windows(call, w, axes, &o->size, o->stride.rank ? &o->stride : &o->size,
                        &o->padding, &SG_SCALAR) ||
        !sg_fit_windows(call, w, axes, x, y) || !check_pool_padding(call, x, &w->rows) ||
        !check_pool_padding(call, x, &w->columns))
        return false;
    /* An argmax is an int32. */
    return w->rows.size <= (INT32_MAX - w->columns.padding) / w->columns.length ||
           SG_FAIL(call, "the windows of %s span 2^31 elements or more", sg_shape_text(x).text);
}

static bool pool_infer(sg_call call, sg_tensor *y)
{
    const pool_attributes *a = sg_attributes(y);
    pool_saved *saved = sg_saved(y);
    const sg_array *x = sg_input_array(y, 0);
    sg_shape shape;
    return sg_check_operands(call, y) && fit_pool(call, a, &x->shape, &saved->windows, &shape) &&
           sg_result(call, y, x->dtype, &shape) &&
           (!a->is_max || sg_allocate(call, SG_FOR_STEP, &saved->argmax, SG_I32, &shape));
}

static bool pool_forward(sg_call call, sg_tensor *y)
{
    const pool_attributes *a = sg_attributes(y);
    const pool_saved *saved = sg_saved(y);
    sg_array x = *sg_input_array(y, 0);
    return sg_make_contiguous(call, &x, x.dtype) &&
           sg_kernels_for(call)->pool(call, &y->data, a->is_max ? &saved->argmax : NULL, &x,
                                      &saved->windows);
}

static bool pool_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const pool_attributes *a = sg_attributes(y);
    const pool_saved *saved = sg_saved(y);
    return sg_kernels_for(call)->pool_grad(
        call, edge.dx, &y->grad, a->is_max ? &saved->argmax : NULL, &saved->windows, edge.mode);
}

/* Where each window starts along one axis. */
static sg_tensor *window_starts(sg_graph *g, const sg_window_axis *axis, sg_site site)
{
    sg_tensor *counts = OP(arange, g, axis->count, SG_F64);
    return OP(sub, OP(mul, counts, OP(number, (double)axis->stride, counts)),
              OP(number, (double)axis->padding, counts));
}

/* Each element of dy goes to the position of its maximum in the plane. */
static sg_tensor *max_pool_grad(sg_tensor *y, sg_tensor *dy, sg_site site)
{
    const pool_saved *saved = sg_saved(y);
    const sg_windows *w = &saved->windows;
    sg_shape outputs = SG_SHAPE(w->planes, w->rows.count * w->columns.count);
    sg_tensor *top = OP(unsqueeze, window_starts(y->node.graph, &w->rows, site), 1);
    sg_tensor *corners = OP(add, OP(mul, top, OP(number, (double)w->columns.length, top)),
                            window_starts(y->node.graph, &w->columns, site));
    sg_tensor *offsets =
        OP(reshape, OP(saved_by, y, &saved->argmax, SG_F64, &y->data.shape), outputs);
    sg_tensor *ids = OP(cast, OP(add, offsets, OP(reshape, corners, SG_SHAPE(-1))), SG_I64);
    return OP(scatter_add, OP(reshape, dy, outputs), 1, ids,
              &SG_SHAPE(w->planes, w->rows.length * w->columns.length));
}

static int64_t left_over(const sg_window_axis *axis)
{
    return (axis->length + 2 * axis->padding - axis->size) % axis->stride;
}

/* Average pooling is a convolution of each plane with a kernel of equal weights. */
static sg_tensor *avg_pool_grad(const sg_windows *w, sg_tensor *dy, sg_site site)
{
    const sg_window_axis *r = &w->rows, *c = &w->columns;
    sg_tensor *kernel =
        OP(expand, NUM(1 / (double)(r->size * c->size)), SG_SHAPE(1, 1, r->size, c->size));
    sg_conv_transpose_options options = {.stride = SG_SHAPE(r->stride, c->stride),
                                         .padding = SG_SHAPE(r->padding, c->padding),
                                         .output_padding = SG_SHAPE(left_over(r), left_over(c))};
    return OP(conv_transpose, OP(reshape, dy, SG_SHAPE(w->planes, 1, r->count, c->count)), kernel,
              NULL, options);
}

static sg_tensor *pool_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const pool_attributes *a = sg_attributes(y);
    const pool_saved *saved = sg_saved(y);
    sg_tensor *dx =
        a->is_max ? max_pool_grad(y, dy, site) : avg_pool_grad(&saved->windows, dy, site);
    return OP(reshape_to, dx, sg_input_shape(y, i));
}

#define POOL_OP(name, formula)                                                           \
    {                                                                                    \
        .op = {SG_TENSOR_OP(name, formula)}, .attributes_size = sizeof(pool_attributes), \
        .saved_size = sizeof(pool_saved), .infer = pool_infer, .forward = pool_forward,  \
        .backward = pool_backward, .vjp = pool_vjp                                       \
    }

static const char max_pool_formula[] = "y = the first largest of each window, which gets dy";
static const char avg_pool_formula[] = "y = the mean of each window, dx = dy / its area";

sg_tensor *sg_tensor_max_pool(sg_tensor *x, sg_pool_options options, sg_site site)
{
    static const sg_tensor_op op = POOL_OP("max_pool", max_pool_formula);
    return sg_tensor_apply(&op, &x, 1, &(pool_attributes){options, .is_max = true}, site);
}

sg_tensor *sg_tensor_avg_pool(sg_tensor *x, sg_pool_options options, sg_site site)
{
    static const sg_tensor_op op = POOL_OP("avg_pool", avg_pool_formula);
    return sg_tensor_apply(&op, &x, 1, &(pool_attributes){options, .is_max = false}, site);
}

sg_tensor *sg_tensor_max_pool2d(sg_tensor *x, int64_t size, int64_t stride, sg_site site)
{
    static const sg_tensor_op op = POOL_OP("max_pool2d", max_pool_formula);
    pool_attributes a = {
        {.size = SG_SHAPE(size), .stride = SG_SHAPE(stride)}, .is_max = true, .is_2d = true};
    return sg_tensor_apply(&op, &x, 1, &a, site);
}

sg_tensor *sg_tensor_avg_pool2d(sg_tensor *x, int64_t size, int64_t stride, sg_site site)
{
    static const sg_tensor_op op = POOL_OP("avg_pool2d", avg_pool_formula);
    pool_attributes a = {{.size = SG_SHAPE(size), .stride = SG_SHAPE(stride)}, .is_2d = true};
    return sg_tensor_apply(&op, &x, 1, &a, site);
}
