/* Ops whose result is a view of their input. Forward costs nothing, because y shares x's memory.
 * Backward puts dy into the same view of dx. */
#include "tensor/vjp.h"

/* Infers a size of -1 from the other sizes. */
static bool resolve_shape(sg_call call, sg_shape *shape, const sg_shape *from)
{
    sg_shape known = *shape;
    int unknown = -1;
    for (int i = 0; i < known.rank && i < SG_MAX_RANK; i++) {
        if (known.dim[i] == -1 && unknown >= 0)
            return SG_FAIL(call, "only one size of %s may be -1", sg_shape_text(shape).text);
        if (known.dim[i] == -1)
            known.dim[unknown = i] = 1;
    }
    if (!sg_check_shape(call, &known))
        return false;
    int64_t count = sg_shape_count(from), rest = sg_shape_count(&known);
    if (unknown < 0 ? rest != count : rest == 0 || count % rest != 0)
        return SG_FAIL(call, "shape %s has %" PRId64 " elements, and cannot become %s",
                       sg_shape_text(from).text, count, sg_shape_text(shape).text);
    if (unknown >= 0)
        shape->dim[unknown] = count / rest;
    return true;
}

/* Strides cannot describe every reshape of a view, so an input that is not contiguous is copied. */
static bool reshape_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    sg_shape shape = *(const sg_shape *)sg_attributes(y);
    if (!resolve_shape(call, &shape, &x->shape))
        return false;
    if (!sg_is_contiguous(x))
        return sg_result(call, y, x->dtype, &shape);
    y->data = sg_reshaped(x, &shape);
    return true;
}

static bool reshape_forward(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    sg_array out = sg_reshaped(&y->data, &x->shape);
    return sg_is_contiguous(x) || sg_copy(call, &out, x, SG_WRITE);
}

static bool reshape_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array dy = sg_reshaped(&y->grad, &edge.dx->shape);
    return sg_pass_as_is(call, edge, &dy);
}

static sg_tensor *reshape_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    return OP(reshape_to, dy, sg_input_shape(y, i));
}

sg_tensor *sg_tensor_reshape(sg_tensor *x, sg_shape shape, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("reshape", "y = x in another shape, dx = dy in x's shape")},
        .attributes_size = sizeof shape,
        .infer = reshape_infer,
        .forward = reshape_forward,
        .backward = reshape_backward,
        .vjp = reshape_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &shape, site);
}

static bool unsqueeze_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    int axis = *(const int *)sg_attributes(y);
    if (!sg_check_new_axis(call, &x->shape, axis))
        return false;
    y->data = sg_unsqueezed(x, axis < 0 ? axis + x->shape.rank + 1 : axis);
    return true;
}

sg_tensor *sg_tensor_unsqueeze(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("unsqueeze", "y = x with a new axis of size 1, dx = dy in x's shape")},
        .attributes_size = sizeof axis,
        .infer = unsqueeze_infer,
        .backward = reshape_backward,
        .vjp = reshape_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

static bool squeeze_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    const int *given = sg_attributes(y);
    if (!sg_check_axis(call, &x->shape, *given))
        return false;
    int axis = sg_resolve_axis(&x->shape, *given);
    if (x->shape.dim[axis] != 1)
        return SG_FAIL(call, "axis %d of shape %s has size %" PRId64 ", and must have size 1", axis,
                       sg_shape_text(&x->shape).text, x->shape.dim[axis]);
    y->data = sg_selected(x, axis, 0);
    return true;
}

sg_tensor *sg_tensor_squeeze(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("squeeze", "y = x without an axis of size 1, dx = dy in x's shape")},
        .attributes_size = sizeof axis,
        .infer = squeeze_infer,
        .backward = reshape_backward,
        .vjp = reshape_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

/* The shapes are aligned at their last axis, as in broadcasting. A size of -1 keeps that of x. */
static bool expand_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    const sg_shape *given = sg_attributes(y);
    sg_shape shape = *given, both = x->shape;
    for (int place = 1; place <= x->shape.rank && place <= shape.rank; place++)
        if (shape.rank <= SG_MAX_RANK && shape.dim[shape.rank - place] == -1)
            shape.dim[shape.rank - place] = sg_size_from_end(&x->shape, place);
    if (!sg_check_shape(call, &shape))
        return false;
    if (!sg_broadcast_shape(&both, &shape) || !sg_same_shape(&both, &shape))
        return SG_FAIL(call,
                       "shape %s cannot expand to %s: only a size of 1 can grow, and new axes "
                       "come first",
                       sg_shape_text(&x->shape).text, sg_shape_text(given).text);
    y->data = sg_broadcast(x, &shape);
    return true;
}

static bool expand_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    return sg_unbroadcast(call, edge.dx, &y->grad, edge.mode);
}

static sg_tensor *expand_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    return OP(sum_to, dy, sg_input_shape(y, i));
}

sg_tensor *sg_tensor_expand(sg_tensor *x, sg_shape shape, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("expand", "y = x, repeated, dx = dy summed over the repeats")},
        .attributes_size = sizeof shape,
        .infer = expand_infer,
        .backward = expand_backward,
        .vjp = expand_vjp,
        .summed_axes = sg_broadcast_axes,
    };
    return sg_tensor_apply(&op, &x, 1, &shape, site);
}

/* Swaps y's two axes in x, which is the input or the gradient of y. */
static sg_array transpose_view(const sg_tensor *y, const sg_array *x)
{
    const int *axes = sg_attributes(y);
    return sg_transposed(x, sg_resolve_axis(&x->shape, axes[0]),
                         sg_resolve_axis(&x->shape, axes[1]));
}

static bool transpose_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    const int *axes = sg_attributes(y);
    if (!sg_check_axis(call, &x->shape, axes[0]) || !sg_check_axis(call, &x->shape, axes[1]))
        return false;
    y->data = transpose_view(y, x);
    return true;
}

static bool transpose_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array dy = transpose_view(y, &y->grad);
    return sg_pass_as_is(call, edge, &dy);
}

static sg_tensor *transpose_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const int *axes = sg_attributes(y);
    (void)i;
    return OP(transpose, dy, axes[0], axes[1]);
}

sg_tensor *sg_tensor_transpose(sg_tensor *x, int axis1, int axis2, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("transpose", "y = x^T, dx = dy^T")},
        .attributes_size = sizeof(int[2]),
        .infer = transpose_infer,
        .backward = transpose_backward,
        .vjp = transpose_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, (int[]){axis1, axis2}, site);
}

/* Puts the axes of x, which is the input or its gradient, in y's order. */
static sg_array permute_view(const sg_tensor *y, const sg_array *x)
{
    const sg_shape *order = sg_attributes(y);
    sg_array view = *x;
    for (int i = 0; i < order->rank; i++) {
        int axis = sg_resolve_axis(&x->shape, (int)order->dim[i]);
        view.shape.dim[i] = x->shape.dim[axis];
        view.stride[i] = x->stride[axis];
    }
    return view;
}

static bool is_permutation(const sg_shape *order, int rank)
{
    unsigned seen = 0;
    for (int i = 0; order->rank == rank && i < rank; i++)
        if (order->dim[i] >= -rank && order->dim[i] < rank)
            seen |= 1U << (order->dim[i] + rank) % rank;
    return order->rank == rank && seen == (1U << rank) - 1;
}

static bool permute_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    const sg_shape *order = sg_attributes(y);
    if (!is_permutation(order, x->shape.rank))
        return SG_FAIL(call, "the order %s must name each of the %d axes of shape %s once",
                       sg_shape_text(order).text, x->shape.rank, sg_shape_text(&x->shape).text);
    y->data = permute_view(y, x);
    return true;
}

static bool permute_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array dx = permute_view(y, edge.dx);
    return sg_copy(call, &dx, &y->grad, edge.mode);
}

static sg_tensor *permute_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const sg_shape *order = sg_attributes(y);
    sg_shape inverse = *order;
    for (int axis = 0; axis < order->rank; axis++)
        inverse.dim[sg_resolve_axis(sg_input_shape(y, i), (int)order->dim[axis])] = axis;
    return OP(permute, dy, inverse);
}

sg_tensor *sg_tensor_permute(sg_tensor *x, sg_shape order, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("permute", "y = x with its axes reordered, dx = dy in x's order")},
        .attributes_size = sizeof order,
        .infer = permute_infer,
        .backward = permute_backward,
        .vjp = permute_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &order, site);
}

typedef struct {
    int axis;
    int64_t start, stop;
} slice_attributes;

/* y's attributes, with a negative axis, start or stop counted from the end. */
static slice_attributes resolve_slice(const sg_tensor *y)
{
    const slice_attributes *given = sg_attributes(y);
    const sg_shape *shape = &sg_input_array(y, 0)->shape;
    int axis = sg_resolve_axis(shape, given->axis);
    int64_t size = shape->dim[axis];
    return (slice_attributes){axis, given->start < 0 ? given->start + size : given->start,
                              given->stop < 0 ? given->stop + size : given->stop};
}

static bool slice_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    const slice_attributes *given = sg_attributes(y);
    if (!sg_check_axis(call, &x->shape, given->axis))
        return false;
    slice_attributes s = resolve_slice(y);
    if (s.start < 0 || s.start > s.stop || s.stop > x->shape.dim[s.axis])
        return SG_FAIL(call, "%" PRId64 ":%" PRId64 " is out of range for axis %d of shape %s",
                       given->start, given->stop, s.axis, sg_shape_text(&x->shape).text);
    y->data = sg_sliced(x, s.axis, s.start, s.stop - s.start);
    return true;
}

static bool slice_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    slice_attributes s = resolve_slice(y);
    if (edge.mode == SG_WRITE && sg_kernels_for(call)->pad && sg_is_arithmetic(edge.dx->dtype))
        return sg_kernels_for(call)->pad(call, edge.dx, &y->grad, s.axis, s.start);
    sg_array dx = sg_sliced(edge.dx, s.axis, s.start, s.stop - s.start);
    return sg_zero_if_writing(call, edge.dx, edge.mode) && sg_copy(call, &dx, &y->grad, edge.mode);
}

static sg_tensor *slice_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    slice_attributes s = resolve_slice(y);
    return OP(pad, dy, s.axis, s.start, sg_input_shape(y, i)->dim[s.axis] - s.stop, 0);
}

sg_tensor *sg_tensor_slice(sg_tensor *x, int axis, int64_t start, int64_t stop, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("slice", "y = x[start:stop], dx = dy there, and 0 elsewhere")},
        .attributes_size = sizeof(slice_attributes),
        .infer = slice_infer,
        .backward = slice_backward,
        .vjp = slice_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &(slice_attributes){axis, start, stop}, site);
}
