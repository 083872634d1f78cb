/* Ops that only look at their input in another way. Forward is free, since y shares x's memory.
 * Backward looks at dx in that same way, and copies dy there. */
#include "tensor/tensor.h"

/* Works out a size of -1 from the others. */
static bool resolve_shape(sg_call call, sg_shape *shape, const sg_shape *from)
{
    sg_shape known = *shape;
    int open = -1;
    for (int i = 0; i < known.rank && i < SG_MAX_RANK; i++) {
        if (known.dim[i] == -1 && open >= 0)
            return SG_FAIL(call, "only one size of %s may be -1", sg_shape_text(shape).text);
        if (known.dim[i] == -1)
            known.dim[open = i] = 1;
    }
    if (!sg_check_shape(call, &known))
        return false;
    int64_t count = sg_shape_count(from), rest = sg_shape_count(&known);
    if (open < 0 ? rest != count : rest == 0 || count % rest != 0)
        return SG_FAIL(call, "shape %s has %" PRId64 " elements, and cannot become %s",
                       sg_shape_text(from).text, count, sg_shape_text(shape).text);
    if (open >= 0)
        shape->dim[open] = count / rest;
    return true;
}

/* Strides cannot describe every reshape of a view, so one that is not contiguous is copied. */
static bool reshape_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    sg_shape *shape = sg_attributes(y);
    if (!resolve_shape(call, shape, &x->shape))
        return false;
    if (!sg_is_contiguous(x))
        return sg_result(call, y, x->dtype, shape);
    y->data = sg_reshaped(x, shape);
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
    sg_array dx = sg_reshaped(edge.dx, &y->grad.shape);
    return sg_copy(call, &dx, &y->grad, edge.mode);
}

sg_tensor *sg_tensor_reshape(sg_tensor *x, sg_shape shape, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("reshape", "y = x in another shape, dx = dy in x's shape")},
        .attributes_size = sizeof shape,
        .infer = reshape_infer,
        .forward = reshape_forward,
        .backward = reshape_backward,
    };
    return sg_tensor_apply(&op, &x, 1, &shape, site);
}

static bool unsqueeze_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    int axis = *(const int *)sg_attributes(y), rank = x->shape.rank + 1;
    if (rank > SG_MAX_RANK)
        return SG_FAIL(call, "shape %s has the highest rank already",
                       sg_shape_text(&x->shape).text);
    if (axis < -rank || axis >= rank)
        return SG_FAIL(call, "axis %s is out of range for a new axis of shape %s",
                       sg_axis_text(axis).text, sg_shape_text(&x->shape).text);
    y->data = sg_unsqueezed(x, axis < 0 ? axis + rank : axis);
    return true;
}

sg_tensor *sg_tensor_unsqueeze(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("unsqueeze", "y = x with a new axis of size 1, dx = dy in x's shape")},
        .attributes_size = sizeof axis,
        .infer = unsqueeze_infer,
        .backward = reshape_backward,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

static bool transpose_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    int *axes = sg_attributes(y);
    if (!sg_check_axis(call, &x->shape, &axes[0]) || !sg_check_axis(call, &x->shape, &axes[1]))
        return false;
    y->data = sg_transposed(x, axes[0], axes[1]);
    return true;
}

static bool transpose_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const int *axes = sg_attributes(y);
    sg_array dx = sg_transposed(edge.dx, axes[0], axes[1]);
    return sg_copy(call, &dx, &y->grad, edge.mode);
}

sg_tensor *sg_tensor_transpose(sg_tensor *x, int axis1, int axis2, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("transpose", "y = x^T, dx = dy^T")},
        .attributes_size = sizeof(int[2]),
        .infer = transpose_infer,
        .backward = transpose_backward,
    };
    return sg_tensor_apply(&op, &x, 1, (int[]){axis1, axis2}, site);
}

typedef struct {
    int axis;
    int64_t start, stop;
} slice_settings;

static bool slice_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    slice_settings *s = sg_attributes(y);
    if (!sg_check_axis(call, &x->shape, &s->axis))
        return false;
    int64_t size = x->shape.dim[s->axis];
    int64_t start = s->start < 0 ? s->start + size : s->start;
    int64_t stop = s->stop < 0 ? s->stop + size : s->stop;
    if (start < 0 || start > stop || stop > size)
        return SG_FAIL(call, "%" PRId64 ":%" PRId64 " is out of range for axis %d of shape %s",
                       s->start, s->stop, s->axis, sg_shape_text(&x->shape).text);
    *s = (slice_settings){s->axis, start, stop};
    y->data = sg_sliced(x, s->axis, start, stop - start);
    return true;
}

static bool slice_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const slice_settings *s = sg_attributes(y);
    sg_array dx = sg_sliced(edge.dx, s->axis, s->start, s->stop - s->start);
    return sg_zero_if_writing(call, edge.dx, edge.mode) && sg_copy(call, &dx, &y->grad, edge.mode);
}

sg_tensor *sg_tensor_slice(sg_tensor *x, int axis, int64_t start, int64_t stop, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("slice", "y = x[start:stop], dx = dy there, and 0 elsewhere")},
        .attributes_size = sizeof(slice_settings),
        .infer = slice_infer,
        .backward = slice_backward,
    };
    return sg_tensor_apply(&op, &x, 1, &(slice_settings){axis, start, stop}, site);
}
