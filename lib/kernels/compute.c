/* Scratch arrays, and summing a gradient back to its input's shape. */
#include "kernels/compute.h"

bool sg_scratch(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape)
{
    return sg_allocate(call, SG_FOR_OP, out, type, shape);
}

bool sg_scratch_number(sg_call call, sg_array *out, sg_dtype type, double number)
{
    return sg_scratch(call, out, type, &SG_SCALAR) && sg_fill(call, out, number);
}

bool sg_copy_to_scratch(sg_call call, sg_array *x, sg_dtype type)
{
    sg_array original = *x;
    return sg_scratch(call, x, type, &original.shape) && sg_copy(call, x, &original, SG_WRITE);
}

bool sg_make_contiguous(sg_call call, sg_array *x, sg_dtype type)
{
    return (x->dtype == type && sg_is_contiguous(x)) || sg_copy_to_scratch(call, x, type);
}

bool sg_make_readable(sg_call call, sg_array *x, sg_dtype type)
{
    sg_array original = *x;
    return (!x->home_ && x->dtype == type && sg_is_contiguous(x)) ||
           (sg_host_scratch(call, x, type, &original.shape) &&
            sg_copy(call, x, &original, SG_WRITE));
}

/* This uses the sum kernel, which has a divisor. Each sum has only one term. */
bool sg_divide(sg_call call, sg_array *x, double divisor)
{
    sg_array original = *x;
    sg_split each = {1, 1, sg_shape_count(&x->shape)};
    return sg_scratch(call, x, original.dtype, &original.shape) &&
           sg_kernels_for(call)->sum(call, x, &original, each, divisor, SG_WRITE);
}

/* An element that was broadcast was used many times, so it gets the sum of all those gradients.
 * Each iteration sums over one group of adjacent axes, and one iteration is usually enough. */
bool sg_unbroadcast(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    int rank = x->shape.rank;
    sg_shape target = x->shape;
    for (int i = 0; i < rank; i++)
        target.dim[i] = sg_size_from_end(&out->shape, rank - i);

    sg_array rest = *x;
    if (!sg_is_arithmetic(x->dtype) && !sg_copy_to_scratch(call, &rest, SG_F32))
        return false;
    for (int first = 0; first < rank; first++) {
        if (rest.shape.dim[first] == target.dim[first])
            continue;
        sg_array terms = rest;
        int end = first;
        for (; end < rank && target.dim[end] == 1; end++)
            rest.shape.dim[end] = 1;
        sg_split split = sg_split_at(&terms.shape, first, end);
        if (sg_same_shape(&rest.shape, &target) && rest.dtype == out->dtype)
            return kernels->sum(call, out, &terms, split, 1, mode);
        if (!sg_scratch(call, &rest, rest.dtype, &rest.shape) ||
            !kernels->sum(call, &rest, &terms, split, 1, SG_WRITE))
            return false;
    }
    rest = sg_reshaped(&rest, &out->shape);
    return sg_copy(call, out, &rest, mode);
}
