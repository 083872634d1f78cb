/* The cumulative sum along an axis, which is also called a prefix sum or a scan.
 *
 * A running total would need n steps, one after another. The Brent-Kung scan needs only about
 * 2 log2(n), and each step adds one strided view to another. So the copy kernel can do the work, on
 * many threads. */
#include "tensor/vjp.h"

/* x[i] += x[i - distance] along the axis, for i = first, first + 2 distance, and so on. */
static bool add_earlier(sg_call call, const sg_array *x, int axis, int64_t first, int64_t distance)
{
    int64_t step = 2 * distance, count = (x->shape.dim[axis] - first + step - 1) / step;
    sg_array later = sg_sliced(x, axis, first, count),
             earlier = sg_sliced(x, axis, first - distance, count);
    later.stride[axis] = earlier.stride[axis] = step * x->stride[axis];
    return count == 0 || sg_copy(call, &later, &earlier, SG_ADD);
}

/* The first loop sums blocks of 2, 4, 8, ... elements into the last element of each block. The
 * second adds the total up to the end of each block to the middle of the next block. */
static bool scan_in_place(sg_call call, const sg_array *x, int axis)
{
    int64_t distance = 1;
    for (; 2 * distance <= x->shape.dim[axis]; distance *= 2)
        if (!add_earlier(call, x, axis, 2 * distance - 1, distance))
            return false;
    for (distance /= 2; distance >= 1; distance /= 2)
        if (!add_earlier(call, x, axis, 3 * distance - 1, distance))
            return false;
    return true;
}

/* The sums are in float64, so a float32 result is rounded only once. */
static bool scan(sg_call call, const sg_array *out, sg_array x, int axis, sg_mode mode)
{
    return sg_copy_to_scratch(call, &x, SG_F64) && scan_in_place(call, &x, axis) &&
           sg_copy(call, out, &x, mode);
}

static int cumsum_axis(const sg_tensor *y)
{
    return sg_resolve_axis(&y->data.shape, *(const int *)sg_attributes(y));
}

static bool cumsum_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, 0);
    const int *axis = sg_attributes(y);
    return sg_check_operands(call, y) && sg_check_axis(call, &x->shape, *axis) &&
           sg_result(call, y, x->dtype, &x->shape);
}

static bool cumsum_forward(sg_call call, sg_tensor *y)
{
    return scan(call, &y->data, *sg_input_array(y, 0), cumsum_axis(y), SG_WRITE);
}

/* x[i] is a term of y[i] and of every later element, so backward is a scan from the other end. */
static bool cumsum_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    int axis = cumsum_axis(y);
    sg_array dx = sg_flipped(edge.dx, axis);
    return scan(call, &dx, sg_flipped(&y->grad, axis), axis, edge.mode);
}

static sg_tensor *cumsum_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    int axis = cumsum_axis(y);
    (void)i;
    return OP(flip, OP(cumsum, OP(flip, dy, axis), axis), axis);
}

sg_tensor *sg_tensor_cumsum(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("cumsum", "y[i] = x[0] + ... + x[i], dx[i] = dy[i] + ... + dy[n - 1]")},
        .attributes_size = sizeof axis,
        .infer = cumsum_infer,
        .forward = cumsum_forward,
        .backward = cumsum_backward,
        .vjp = cumsum_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}
