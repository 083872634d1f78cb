/* Ops that select elements of their inputs. Each gradient goes back to the element that was
 * selected. */
#include "tensor/vjp.h"

/* The attribute of concat, flip and gather is an axis of their first input. */
static bool check_axis(sg_call call, const sg_tensor *y)
{
    const int *axis = sg_attributes(y);
    return sg_check_axis(call, &sg_input_array(y, 0)->shape, *axis);
}

static int axis_of(const sg_tensor *y)
{
    const int *axis = sg_attributes(y);
    return sg_resolve_axis(&sg_input_array(y, 0)->shape, *axis);
}

typedef struct {
    int64_t *starts; /* where each input begins in y */
} concat_saved;

static bool concat_infer(sg_call call, sg_tensor *y)
{
    concat_saved *saved = sg_saved(y);
    sg_shape shape = sg_input_array(y, 0)->shape;
    if (!sg_check_same_type(call, y, 0) || !check_axis(call, y))
        return false;
    saved->starts = sg_alloc(call, &call.graph->step, y->node.input_count * sizeof(int64_t));
    if (!saved->starts)
        return false;
    int axis = axis_of(y);
    shape.dim[axis] = 0;
    for (int i = 0; i < y->node.input_count; i++) {
        sg_shape part = sg_input_array(y, i)->shape;
        saved->starts[i] = shape.dim[axis];
        if (part.rank == shape.rank)
            shape.dim[axis] = part.dim[axis] += saved->starts[i];
        if (!sg_same_shape(&part, &shape))
            return SG_FAIL(call,
                           "input 0 is %s and input %d is %s: they may differ along axis %d only",
                           sg_shape_text(&sg_input_array(y, 0)->shape).text, i,
                           sg_shape_text(&sg_input_array(y, i)->shape).text, axis);
        if (!sg_check_shape(call, &shape))
            return false;
    }
    return sg_result(call, y, sg_input_array(y, 0)->dtype, &shape);
}

/* The part of y's data, or of its gradient, that belongs to input i. */
static sg_array part_of(const sg_tensor *y, const sg_array *whole, int i)
{
    const concat_saved *saved = sg_saved(y);
    int axis = axis_of(y);
    return sg_sliced(whole, axis, saved->starts[i], sg_input_array(y, i)->shape.dim[axis]);
}

static bool concat_forward(sg_call call, sg_tensor *y)
{
    for (int i = 0; i < y->node.input_count; i++) {
        sg_array part = part_of(y, &y->data, i);
        if (!sg_copy(call, &part, sg_input_array(y, i), SG_WRITE))
            return false;
    }
    return true;
}

static bool concat_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array part = part_of(y, &y->grad, edge.input);
    return sg_copy(call, edge.dx, &part, edge.mode);
}

static sg_tensor *concat_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const concat_saved *saved = sg_saved(y);
    int axis = axis_of(y);
    return OP(slice, dy, axis, saved->starts[i],
              saved->starts[i] + sg_input_shape(y, i)->dim[axis]);
}

sg_tensor *sg_tensor_concat(sg_tensor *const *x, int64_t n, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("concat", "y = the inputs end to end, and each gets its part of dy")},
        .attributes_size = sizeof axis,
        .saved_size = sizeof(concat_saved),
        .infer = concat_infer,
        .forward = concat_forward,
        .backward = concat_backward,
        .vjp = concat_vjp,
    };
    return sg_tensor_apply(&op, x, n, &axis, site);
}

/* The axis of stack is an axis of y, which has one more than its inputs. */
static int stack_axis(const sg_tensor *y)
{
    const int *axis = sg_attributes(y);
    return *axis < 0 ? *axis + sg_input_array(y, 0)->shape.rank + 1 : *axis;
}

static bool stack_infer(sg_call call, sg_tensor *y)
{
    const sg_array *first = sg_input_array(y, 0);
    if (!sg_check_same_type(call, y, 0) ||
        !sg_check_new_axis(call, &first->shape, *(const int *)sg_attributes(y)))
        return false;
    for (int i = 1; i < y->node.input_count; i++)
        if (!sg_same_shape(&first->shape, &sg_input_array(y, i)->shape))
            return SG_FAIL(call, "input 0 is %s and input %d is %s: they must have the same shape",
                           sg_shape_text(&first->shape).text, i,
                           sg_shape_text(&sg_input_array(y, i)->shape).text);
    sg_shape shape = sg_unsqueezed(first, stack_axis(y)).shape;
    shape.dim[stack_axis(y)] = y->node.input_count;
    return sg_result(call, y, first->dtype, &shape);
}

static bool stack_forward(sg_call call, sg_tensor *y)
{
    for (int i = 0; i < y->node.input_count; i++) {
        sg_array part = sg_selected(&y->data, stack_axis(y), i);
        if (!sg_copy(call, &part, sg_input_array(y, i), SG_WRITE))
            return false;
    }
    return true;
}

static bool stack_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array part = sg_selected(&y->grad, stack_axis(y), edge.input);
    return sg_copy(call, edge.dx, &part, edge.mode);
}

static sg_tensor *stack_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    return OP(squeeze, OP(slice, dy, stack_axis(y), i, i + 1), stack_axis(y));
}

sg_tensor *sg_tensor_stack(sg_tensor *const *x, int64_t n, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("stack", "y[i] = input i, which gets dy[i]")},
        .attributes_size = sizeof axis,
        .infer = stack_infer,
        .forward = stack_forward,
        .backward = stack_backward,
        .vjp = stack_vjp,
    };
    return sg_tensor_apply(&op, x, n, &axis, site);
}

typedef struct {
    int axis;
    int64_t before, after;
    double number;
} pad_attributes;

static bool pad_infer(sg_call call, sg_tensor *y)
{
    const pad_attributes *pad = sg_attributes(y);
    sg_shape shape = sg_input_array(y, 0)->shape;
    if (!sg_check_axis(call, &shape, pad->axis))
        return false;
    int64_t *size = &shape.dim[sg_resolve_axis(&shape, pad->axis)];
    if (pad->before < 0 || pad->after < 0)
        return SG_FAIL(call,
                       "the padding is %" PRId64 " and %" PRId64 ", and must not be negative: "
                       "remove elements with sg_slice",
                       pad->before, pad->after);
    if (pad->before > INT64_MAX - *size - pad->after)
        return SG_FAIL(call, "the padding is too large: the size would overflow");
    *size += pad->before + pad->after;
    return sg_result(call, y, sg_input_array(y, 0)->dtype, &shape);
}

/* The part of y's data, or of its gradient, that is not padding. */
static sg_array unpadded(const sg_tensor *y, const sg_array *whole)
{
    const pad_attributes *pad = sg_attributes(y);
    int axis = sg_resolve_axis(&whole->shape, pad->axis);
    return sg_sliced(whole, axis, pad->before, sg_input_array(y, 0)->shape.dim[axis]);
}

static bool pad_forward(sg_call call, sg_tensor *y)
{
    const pad_attributes *pad = sg_attributes(y);
    sg_array middle = unpadded(y, &y->data);
    return sg_fill(call, &y->data, pad->number) &&
           sg_copy(call, &middle, sg_input_array(y, 0), SG_WRITE);
}

static bool pad_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array middle = unpadded(y, &y->grad);
    return sg_copy(call, edge.dx, &middle, edge.mode);
}

static sg_tensor *pad_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const pad_attributes *pad = sg_attributes(y);
    int axis = sg_resolve_axis(&y->data.shape, pad->axis);
    return OP(slice, dy, axis, pad->before, pad->before + sg_input_shape(y, i)->dim[axis]);
}

sg_tensor *sg_tensor_pad(sg_tensor *x, int axis, int64_t before, int64_t after, double number,
                         sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("pad", "y = x between copies of a number, dx = x's part of dy")},
        .attributes_size = sizeof(pad_attributes),
        .infer = pad_infer,
        .forward = pad_forward,
        .backward = pad_backward,
        .vjp = pad_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &(pad_attributes){axis, before, after, number}, site);
}

static bool flip_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    return check_axis(call, y) && sg_result(call, y, x->dtype, &x->shape);
}

/* y is a copy, so that no other op has to accept a negative stride. */
static bool flip_forward(sg_call call, sg_tensor *y)
{
    sg_array x = sg_flipped(sg_input_array(y, 0), axis_of(y));
    return sg_copy(call, &y->data, &x, SG_WRITE);
}

static bool flip_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array dy = sg_flipped(&y->grad, axis_of(y));
    return sg_copy(call, edge.dx, &dy, edge.mode);
}

static sg_tensor *flip_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    (void)i;
    return OP(flip, dy, axis_of(y));
}

sg_tensor *sg_tensor_flip(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("flip", "y = x in reverse order, dx = dy in reverse order")},
        .attributes_size = sizeof axis,
        .infer = flip_infer,
        .forward = flip_forward,
        .backward = flip_backward,
        .vjp = flip_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

static bool gather_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0), *ids = sg_input_array(y, 1);
    if (!check_axis(call, y) || !sg_check_indices(call, ids))
        return false;
    int axis = axis_of(y);
    bool fits = ids->shape.rank == x->shape.rank;
    for (int i = 0; fits && i < x->shape.rank; i++)
        fits = i == axis || ids->shape.dim[i] <= x->shape.dim[i];
    if (!fits)
        return SG_FAIL(call,
                       "indices %s do not fit input %s: they need its rank, and may be "
                       "longer along axis %d only",
                       sg_shape_text(&ids->shape).text, sg_shape_text(&x->shape).text, axis);
    return sg_result(call, y, x->dtype, &ids->shape);
}

static bool gather_forward(sg_call call, sg_tensor *y)
{
    sg_array ids = *sg_input_array(y, 1);
    return sg_make_contiguous(call, &ids, SG_I64) &&
           sg_kernels_for(call)->gather(call, &y->data, sg_input_array(y, 0), axis_of(y), &ids);
}

/* An element may be selected twice, so the kernel always adds, even in SG_WRITE mode. */
static bool gather_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array ids = *sg_input_array(y, 1);
    return sg_make_contiguous(call, &ids, SG_I64) && sg_zero_if_writing(call, edge.dx, edge.mode) &&
           sg_kernels_for(call)->scatter_add(call, edge.dx, &y->grad, axis_of(y), &ids);
}

/* The ids come through y, so that a replay checks them before it scatters. */
static sg_tensor *gather_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_tensor *ids = OP(saved_by, y, sg_input_array(y, 1), SG_I64, &y->data.shape);
    return OP(scatter_add, dy, axis_of(y), ids, sg_input_shape(y, i));
}

sg_tensor *sg_tensor_gather(sg_tensor *x, int axis, sg_tensor *ids, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("gather", "y[i] = x[ids[i]], dx[ids[i]] += dy[i]")},
        .attributes_size = sizeof axis,
        .infer = gather_infer,
        .forward = gather_forward,
        .backward = gather_backward,
        .vjp = gather_vjp,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){x, ids}, 2, &axis, site);
}

typedef struct {
    int axis;
    sg_shape shape;
} scatter_attributes;

static bool scatter_infer(sg_call call, sg_tensor *y)
{
    const scatter_attributes *a = sg_attributes(y);
    return sg_result(call, y, sg_input_array(y, 0)->dtype, &a->shape);
}

static bool scatter_forward(sg_call call, sg_tensor *y)
{
    sg_array x = *sg_input_array(y, 0), ids = *sg_input_array(y, 1);
    return sg_make_contiguous(call, &x, x.dtype) && sg_make_contiguous(call, &ids, SG_I64) &&
           sg_fill(call, &y->data, 0) &&
           sg_kernels_for(call)->scatter_add(call, &y->data, &x, axis_of(y), &ids);
}

static bool scatter_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array picked, ids = *sg_input_array(y, 1);
    return sg_make_contiguous(call, &ids, SG_I64) &&
           sg_scratch(call, &picked, y->data.dtype, &ids.shape) &&
           sg_kernels_for(call)->gather(call, &picked, &y->grad, axis_of(y), &ids) &&
           sg_copy(call, edge.dx, &picked, edge.mode);
}

static sg_tensor *scatter_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    (void)i;
    return OP(gather, dy, axis_of(y), sg_input_tensor(y, 1));
}

sg_tensor *sg_tensor_scatter_add(sg_tensor *x, int axis, sg_tensor *ids, const sg_shape *shape,
                                 sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("scatter_add", "y[ids[i]] += x[i], dx[i] = dy[ids[i]]")},
        .attributes_size = sizeof(scatter_attributes),
        .infer = scatter_infer,
        .forward = scatter_forward,
        .backward = scatter_backward,
        .vjp = scatter_vjp,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){x, ids}, 2, &(scatter_attributes){axis, *shape},
                           site);
}

enum { MASK, A, B };

static bool where_infer(sg_call call, sg_tensor *y)
{
    sg_shape shape;
    return sg_check_same_type(call, y, A) && sg_broadcast_inputs(call, y, &shape) &&
           sg_result(call, y, sg_input_array(y, A)->dtype, &shape);
}

static bool where_forward(sg_call call, sg_tensor *y)
{
    return sg_kernels_for(call)->where(call, &y->data, sg_input_array(y, MASK),
                                       sg_input_array(y, A), sg_input_array(y, B));
}

/* dy is selected by the mask and not multiplied by it. An infinite dy times 0 would give NaN. */
static bool where_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_array *dy = &y->grad;
    sg_array zero, selected;
    return sg_scratch_number(call, &zero, dy->dtype, 0) &&
           sg_scratch(call, &selected, dy->dtype, &dy->shape) &&
           sg_kernels_for(call)->where(call, &selected, sg_input_array(y, MASK),
                                       edge.input == A ? dy : &zero,
                                       edge.input == B ? dy : &zero) &&
           sg_unbroadcast(call, edge.dx, &selected, edge.mode);
}

static sg_tensor *where_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_tensor *mask = sg_input_tensor(y, MASK);
    sg_tensor *selected = i == A ? OP(where, mask, dy, NUM(0)) : OP(where, mask, NUM(0), dy);
    return OP(sum_to, selected, sg_input_shape(y, i));
}

sg_tensor *sg_tensor_where(sg_tensor *mask, sg_tensor *a, sg_tensor *b, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("where",
                            "y = a where the mask is set, else b, and the one chosen gets dy")},
        .first_with_grad = A,
        .infer = where_infer,
        .forward = where_forward,
        .backward = where_backward,
        .vjp = where_vjp,
        .summed_axes = sg_broadcast_axes,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){mask, a, b}, 3, NULL, site);
}

sg_tensor *sg_tensor_choice(double x, sg_tensor *mask, sg_tensor *other, sg_site site)
{
    if (other || !mask)
        return sg_tensor_number(x, other, site);
    sg_dtype type = mask->data.dtype == SG_F64 ? SG_F64 : SG_F32;
    return sg_tensor_full(mask->node.graph, SG_SCALAR, type, x, site);
}
