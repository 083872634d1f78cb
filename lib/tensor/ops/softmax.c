/* Softmax turns the scores along one axis into probabilities, p = exp(x) / sum(exp(x)).
 *
 *     y = p         dx = p (dy - sum(p dy))
 *     y = log(p)    dx = dy - p sum(dy)
 *
 * The kernels work along the last axis. For any other axis, they get transposed views. */
#include "tensor/vjp.h"

typedef struct {
    int axis;
    bool take_log;
} softmax_attributes;

static bool softmax_infer(sg_call call, sg_tensor *y)
{
    const softmax_attributes *s = sg_attributes(y);
    const sg_array *x = sg_input_array(y, 0);
    return sg_check_operands(call, y) && sg_check_axis(call, &x->shape, s->axis) &&
           sg_result(call, y, x->dtype, &x->shape);
}

static sg_array axis_last(const sg_tensor *y, const sg_array *x)
{
    const softmax_attributes *s = sg_attributes(y);
    return sg_transposed(x, sg_resolve_axis(&x->shape, s->axis), x->shape.rank - 1);
}

static bool softmax_forward(sg_call call, sg_tensor *y)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    const softmax_attributes *s = sg_attributes(y);
    sg_array x = axis_last(y, sg_input_array(y, 0)), out = axis_last(y, &y->data), rows;
    if (!sg_make_contiguous(call, &x, x.dtype))
        return false;
    if (sg_is_contiguous(&out))
        return kernels->softmax(call, &out, &x, s->take_log);
    return sg_scratch(call, &rows, x.dtype, &x.shape) &&
           kernels->softmax(call, &rows, &x, s->take_log) && sg_copy(call, &out, &rows, SG_WRITE);
}

static bool softmax_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    const softmax_attributes *s = sg_attributes(y);
    sg_array out = axis_last(y, &y->data), dy = axis_last(y, &y->grad);
    sg_array dx = axis_last(y, edge.dx), rows;
    if (sg_is_contiguous(&dx))
        return kernels->softmax_grad(call, &dx, &out, &dy, s->take_log, edge.mode);
    return sg_make_contiguous(call, &out, dx.dtype) && sg_make_contiguous(call, &dy, dx.dtype) &&
           sg_scratch(call, &rows, dx.dtype, &dx.shape) &&
           kernels->softmax_grad(call, &rows, &out, &dy, s->take_log, SG_WRITE) &&
           sg_copy(call, &dx, &rows, edge.mode);
}

sg_tensor *sg_tensor_softmax_grad(sg_tensor *p, sg_tensor *dy, int axis, sg_site site)
{
    return OP(mul, p, OP(sub, dy, OP(unsqueeze, OP(sum, OP(mul, p, dy), axis), axis)));
}

/* For p near 1, dy - p sum(dy) may cancel. Then (dy - sum(dy)) - (p - 1) sum(dy) keeps its digits.
 */
sg_tensor *sg_tensor_log_softmax_grad(sg_tensor *log_p, sg_tensor *dy, int axis, sg_site site)
{
    if (!dy)
        return NULL;
    sg_tensor *total = OP(unsqueeze, OP(sum, dy, axis), axis);
    return OP(where, OP(less, NUM(-0.5), log_p),
              OP(sub, OP(sub, dy, total), OP(mul, OP(expm1, log_p), total)),
              OP(sub, dy, OP(mul, OP(exp, log_p), total)));
}

static sg_tensor *softmax_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const softmax_attributes *s = sg_attributes(y);
    (void)i;
    return s->take_log ? OP(log_softmax_grad, y, dy, s->axis) : OP(softmax_grad, y, dy, s->axis);
}

static const sg_causes softmax_causes = {
    .nan = "every score of a row is -infinity, or one is +infinity"};

sg_tensor *sg_tensor_softmax(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("softmax", "y = exp(x) / sum(exp(x)), dx = y * (dy - sum(y * dy))")},
        .causes = &softmax_causes,
        .attributes_size = sizeof(softmax_attributes),
        .infer = softmax_infer,
        .forward = softmax_forward,
        .backward = softmax_backward,
        .vjp = softmax_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &(softmax_attributes){axis, false}, site);
}

sg_tensor *sg_tensor_log_softmax(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("log_softmax", "y = x - log(sum(exp(x))), dx = dy - exp(y) * sum(dy)")},
        .causes = &softmax_causes,
        .attributes_size = sizeof(softmax_attributes),
        .infer = softmax_infer,
        .forward = softmax_forward,
        .backward = softmax_backward,
        .vjp = softmax_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &(softmax_attributes){axis, true}, site);
}
