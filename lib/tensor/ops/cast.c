/* Two ops that copy their input. cast changes the type, and detach stops the gradient. */
#include "tensor/vjp.h"

static bool cast_infer(sg_call call, sg_tensor *y)
{
    const sg_dtype *type = sg_attributes(y);
    return sg_result(call, y, *type, &sg_input_array(y, 0)->shape);
}

static bool cast_forward(sg_call call, sg_tensor *y)
{
    return sg_copy(call, &y->data, sg_input_array(y, 0), SG_WRITE);
}

/* The derivative of rounding is taken to be 1, so the gradient is only cast back. */
static bool cast_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    return sg_copy(call, edge.dx, &y->grad, edge.mode);
}

static sg_tensor *cast_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    return OP(cast, dy, sg_input_array(y, i)->dtype);
}

sg_tensor *sg_tensor_cast(sg_tensor *x, sg_dtype type, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("cast", "y = x in another type, dx = dy")},
        .attributes_size = sizeof type,
        .infer = cast_infer,
        .forward = cast_forward,
        .backward = cast_backward,
        .vjp = cast_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &type, site);
}

sg_tensor *sg_tensor_detach(sg_tensor *x, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("detach", "y = x")},
        .attributes_size = sizeof(sg_dtype),
        .infer = cast_infer,
        .forward = cast_forward,
    };
    return sg_tensor_apply(&op, &x, 1, x ? &x->data.dtype : NULL, site);
}
