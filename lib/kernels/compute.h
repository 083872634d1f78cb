/* Helpers that ops use on top of the kernel table. */
#ifndef SG_KERNELS_COMPUTE_H
#define SG_KERNELS_COMPUTE_H

#include "kernels/device.h"
#include "kernels/read.h"

/* A scratch array is valid until the next op starts, or until backward moves to the next input. */
bool sg_scratch(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape);
bool sg_scratch_number(sg_call call, sg_array *out, sg_dtype type, double number); /* of rank 0 */

/* These replace *x by a contiguous scratch copy of the given type. sg_make_contiguous leaves *x
 * alone if it is already contiguous and of that type. */
bool sg_copy_to_scratch(sg_call call, sg_array *x, sg_dtype type);
bool sg_make_contiguous(sg_call call, sg_array *x, sg_dtype type);

/* Replaces the contiguous array *x by a scratch array that holds x / divisor. */
bool sg_divide(sg_call call, sg_array *x, double divisor);

/* The gradient of a broadcast: sums the contiguous x over each axis along which `out` was
 * repeated. */
bool sg_unbroadcast(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode);

/* transfer.c: the fill and copy kernels for arrays on any device. out and x may be on different
 * devices. */
bool sg_fill(sg_call call, const sg_array *out, double number);
bool sg_copy(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode);

/* Like sg_make_contiguous, but the result is on the host. */
bool sg_make_readable(sg_call call, sg_array *x, sg_dtype type);

/* Call this before a kernel that adds to only some elements. In SG_WRITE mode the others must be
 * 0. */
static inline bool sg_zero_if_writing(sg_call call, const sg_array *out, sg_mode mode)
{
    return mode == SG_ADD || sg_fill(call, out, 0);
}

/* out = rule(a, b) */
static inline bool sg_map_binary(sg_call call, const sg_array *out, sg_rule rule, const sg_array *a,
                                 const sg_array *b, sg_mode mode)
{
    return sg_kernels_for(call)->map(call, out, rule, SG_RESULT, &(sg_operands){.a = a, .b = b},
                                     mode);
}

/* out = a b + bias. The bias is broadcast, and may be NULL. */
static inline bool sg_affine(const sg_kernels *kernels, sg_call call, const sg_array *out,
                             const sg_array *a, const sg_array *b, const sg_array *bias)
{
    if (bias && kernels->affine)
        return kernels->affine(call, out, a, b, bias);
    return (!bias || kernels->copy(call, out, bias, SG_WRITE)) &&
           kernels->matmul(call, out, a, b, bias ? SG_ADD : SG_WRITE);
}

/* The part of a rule that gives the gradient of input 0 or 1. */
static inline sg_part sg_grad_part(int input)
{
    return input == 0 ? SG_GRAD_A : SG_GRAD_B;
}

#endif
