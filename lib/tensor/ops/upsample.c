/* Upsampling makes each spatial axis a whole number of times longer. It is built from other ops, so
 * it needs no backward rule of its own. */
#include <math.h>

#include "tensor/ops/windows.h"

/* Nearest neighbor: each element gets a new axis of size 1, and is repeated along it. */
static sg_tensor *upsample_nearest(sg_tensor *x, const sg_shape *factor, sg_site site)
{
    sg_shape repeated = {2, {-1, -1}}; /* -1 keeps a size */
    for (int i = 0; i < factor->rank; i++) {
        x = sg_tensor_unsqueeze(x, repeated.rank + 1, site);
        repeated.dim[repeated.rank++] = -1;
        repeated.dim[repeated.rank++] = factor->dim[i];
    }
    return sg_tensor_expand(x, repeated, site);
}

/* In linear interpolation, an input element adds to the output elements around it. Its weight is 1
 * at its own center, and falls to 0 at the centers of its neighbors. This many weights are not 0.
 */
static int64_t triangle_size(int64_t factor)
{
    return 2 * factor - factor % 2;
}

static double triangle_at(int64_t i, int64_t factor)
{
    double center = (double)(triangle_size(factor) - 1) / 2;
    return 1 - fabs((double)i - center) / (double)factor;
}

/* The weight of a transposed convolution from one channel to one channel. */
static sg_tensor *triangle_weight(sg_call call, const sg_shape *factor, sg_dtype type)
{
    int64_t down = sg_size_from_end(factor, 2), right = sg_size_from_end(factor, 1);
    int64_t width = triangle_size(right);
    sg_shape shape =
        factor->rank == 1 ? SG_SHAPE(1, 1, width) : SG_SHAPE(1, 1, triangle_size(down), width);
    sg_tensor *weight = sg_tensor_blank(call, SG_CONST, type, &shape);
    sg_array numbers;
    if (!weight || !sg_host_scratch(call, &numbers, SG_F64, &shape))
        return NULL;
    for (int64_t i = 0; i < sg_shape_count(&shape); i++)
        ((double *)numbers.data)[i] = triangle_at(i / width, down) * triangle_at(i % width, right);
    return sg_copy(call, &weight->data, &numbers, SG_WRITE) ? weight : NULL;
}

/* Repeats the first and the last element of an axis, so that every element has two neighbors. */
static sg_tensor *repeat_edges(sg_tensor *x, int axis, int64_t length, sg_site site)
{
    sg_tensor *first = sg_tensor_slice(x, axis, 0, 1, site);
    sg_tensor *last = sg_tensor_slice(x, axis, length - 1, length, site);
    return sg_tensor_concat((sg_tensor *[]){first, x, last}, 3, axis, site);
}

/* Each channel is convolved as an image of its own. The padding cuts off what the repeated edges
 * added to the length. */
static sg_tensor *upsample_linear(sg_call call, sg_tensor *x, const sg_shape *factor)
{
    sg_tensor *weight = triangle_weight(call, factor, x->data.dtype);
    sg_conv_transpose_options options = {.stride = *factor, .padding = *factor};
    sg_shape planes = x->data.shape;
    planes.dim[0] *= planes.dim[1];
    planes.dim[1] = 1;
    for (int i = 0; i < factor->rank; i++) {
        x = repeat_edges(x, 2 + i, planes.dim[2 + i], call.site);
        planes.dim[2 + i] += 2;
        options.padding.dim[i] = (factor->dim[i] + triangle_size(factor->dim[i])) / 2;
    }
    x = sg_tensor_reshape(x, planes, call.site);
    return weight ? sg_tensor_conv_transpose(x, weight, NULL, options, call.site) : NULL;
}

/* Gives *factor one number for each spatial axis, and *y the shape of the result. */
static bool fit_upsample(sg_call call, const sg_shape *x, const sg_shape *given, sg_shape *factor,
                         sg_shape *y)
{
    if (!sg_check_batched(call, x) || !sg_check_option(call, "factor", given, x->rank - 2))
        return false;
    if (given->rank == 0)
        return SG_FAIL(call, "the factor is missing: give it as in .factor = SG_SHAPE(2)");
    *y = *x;
    *factor = (sg_shape){.rank = x->rank - 2};
    for (int i = 0; i < factor->rank; i++) {
        int64_t times = factor->dim[i] = sg_option_at(given, factor->rank - i, 1);
        if (times < 1 || times > INT32_MAX / 2)
            return SG_FAIL(call, "the factor is %" PRId64 ": it must be at least 1, and below 2^30",
                           times);
        if (x->dim[2 + i] == 0)
            return SG_FAIL(call, "the input is %s, which has an empty spatial axis",
                           sg_shape_text(x).text);
        if (!sg_check_shape(call, &SG_SHAPE(x->dim[2 + i], times)))
            return false;
        y->dim[2 + i] *= times;
    }
    return sg_check_shape(call, y);
}

sg_tensor *sg_tensor_upsample(sg_tensor *x, sg_upsample_options options, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)x, "upsample", site);
    sg_shape factor, shape;
    if (!sg_check_node(call, (sg_node *)x) ||
        (options.linear && !sg_check_arithmetic(call, x->data.dtype)) ||
        !fit_upsample(call, &x->data.shape, &options.factor, &factor, &shape))
        return NULL;
    sg_tensor *y =
        options.linear ? upsample_linear(call, x, &factor) : upsample_nearest(x, &factor, site);
    return sg_tensor_reshape(y, shape, site);
}
