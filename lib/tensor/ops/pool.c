/* Pooling makes one number of each window. The gradient goes to the window's largest number, or for
 * a mean, to all of them in equal shares. */
#include "tensor/ops/windows.h"

typedef struct {
    sg_windows windows;
    bool largest;
    sg_array winners;
} pooling;

static bool pool_infer(sg_call call, sg_tensor *y)
{
    pooling *p = sg_attributes(y);
    const sg_array *x = sg_input_array(y, 0);
    sg_shape shape;
    if (!sg_check_operands(call, y) || !sg_fit_windows(call, &x->shape, &p->windows, &shape))
        return false;
    if (p->windows.rows * p->windows.width > INT32_MAX)
        return SG_FAIL(call, "the windows of %s span 2^31 elements or more",
                       sg_shape_text(&x->shape).text);
    return sg_result(call, y, x->dtype, &shape) &&
           (!p->largest || sg_allocate(call, SG_FOR_STEP, &p->winners, SG_I32, &shape));
}

static bool pool_forward(sg_call call, sg_tensor *y)
{
    const pooling *p = sg_attributes(y);
    sg_array x = *sg_input_array(y, 0);
    return sg_make_contiguous(call, &x, x.dtype) &&
           sg_kernels_for(call)->pool(call, &y->data, p->largest ? &p->winners : NULL, &x,
                                      &p->windows);
}

static bool pool_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const pooling *p = sg_attributes(y);
    return sg_kernels_for(call)->pool_grad(call, edge.dx, &y->grad, p->largest ? &p->winners : NULL,
                                           &p->windows, edge.mode);
}

sg_tensor *sg_tensor_max_pool2d(sg_tensor *x, int64_t size, int64_t stride, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("max_pool2d", "y = the first largest of each window, which gets dy")},
        .attributes_size = sizeof(pooling),
        .infer = pool_infer,
        .forward = pool_forward,
        .backward = pool_backward,
    };
    pooling p = {.windows = {.rows = size, .columns = size, .stride = stride}, .largest = true};
    return sg_tensor_apply(&op, &x, 1, &p, site);
}

sg_tensor *sg_tensor_avg_pool2d(sg_tensor *x, int64_t size, int64_t stride, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("avg_pool2d", "y = the mean of each window, dx = dy / its area")},
        .attributes_size = sizeof(pooling),
        .infer = pool_infer,
        .forward = pool_forward,
        .backward = pool_backward,
    };
    pooling p = {.windows = {.rows = size, .columns = size, .stride = stride}};
    return sg_tensor_apply(&op, &x, 1, &p, site);
}
