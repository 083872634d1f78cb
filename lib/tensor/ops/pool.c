/* Pooling reduces each window to one number. In max pooling, the largest element of the window gets
 * the gradient. In average pooling, all its elements get equal parts. */
#include "tensor/ops/windows.h"

typedef struct {
    int64_t size, stride;
    bool is_max;
} pool_attributes;

typedef struct {
    sg_windows windows;
    sg_array argmax; /* for max pooling only */
} pool_saved;

static bool pool_infer(sg_call call, sg_tensor *y)
{
    const pool_attributes *a = sg_attributes(y);
    pool_saved *saved = sg_saved(y);
    const sg_array *x = sg_input_array(y, 0);
    sg_shape shape;
    saved->windows =
        (sg_windows){.kernel_height = a->size, .kernel_width = a->size, .stride = a->stride};
    if (!sg_check_operands(call, y) || !sg_fit_windows(call, &x->shape, &saved->windows, &shape))
        return false;
    if (a->size * saved->windows.width > INT32_MAX)
        return SG_FAIL(call, "the windows of %s span 2^31 elements or more",
                       sg_shape_text(&x->shape).text);
    return sg_result(call, y, x->dtype, &shape) &&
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

sg_tensor *sg_tensor_max_pool2d(sg_tensor *x, int64_t size, int64_t stride, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("max_pool2d", "y = the first largest of each window, which gets dy")},
        .attributes_size = sizeof(pool_attributes),
        .saved_size = sizeof(pool_saved),
        .infer = pool_infer,
        .forward = pool_forward,
        .backward = pool_backward,
    };
    return sg_tensor_apply(&op, &x, 1, &(pool_attributes){size, stride, .is_max = true}, site);
}

sg_tensor *sg_tensor_avg_pool2d(sg_tensor *x, int64_t size, int64_t stride, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("avg_pool2d", "y = the mean of each window, dx = dy / its area")},
        .attributes_size = sizeof(pool_attributes),
        .saved_size = sizeof(pool_saved),
        .infer = pool_infer,
        .forward = pool_forward,
        .backward = pool_backward,
    };
    return sg_tensor_apply(&op, &x, 1, &(pool_attributes){size, stride, .is_max = false}, site);
}
