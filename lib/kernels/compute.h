/* Small steps that ops are written with, between them and the kernels. */
#ifndef SG_KERNELS_COMPUTE_H
#define SG_KERNELS_COMPUTE_H

#include "kernels/device.h"

/* Scratch arrays last until the next op, or the next edge of backward, begins. */
bool sg_scratch(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape);
bool sg_scratch_number(sg_call call, sg_array *out, sg_dtype type, double number); /* of rank 0 */

/* Replaces *x by a contiguous copy of this type: always, or only if it is not that already. */
bool sg_copy_to_scratch(sg_call call, sg_array *x, sg_dtype type);
bool sg_make_contiguous(sg_call call, sg_array *x, sg_dtype type);

bool sg_divide(sg_call call, sg_array *x, double divisor); /* replaces a contiguous *x likewise */

/* Undoes a broadcast: sums contiguous x over every axis along which `out` was repeated. */
bool sg_unbroadcast(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode);

/* transfer.c: the kernels of those names, for arrays on any device, even on two different ones */
bool sg_fill(sg_call call, const sg_array *out, double number);
bool sg_copy(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode);

/* Replaces *x by a contiguous array on the host: a copy in scratch, unless it is that already. */
bool sg_make_readable(sg_call call, sg_array *x, sg_dtype type);

/* For a kernel that adds to some elements only: on the first write, the rest must be 0. */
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

/* out = a b + bias, where bias is broadcast, or NULL */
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
