/* Every cast goes through double, which holds every other type exactly, except for a large int64.
 * So seven types need 14 loops instead of 49, and a number is rounded only once. */
#include "kernels/cpu/stream.h"

/* NOLINTBEGIN(bugprone-branch-clone): clang-tidy takes any two OpenMP loops for the same */
#define FOR_EACH(statement) _Pragma("omp simd") for (int64_t i = 0; i < n; i++) statement

SG_VECTORISED static void widen(double *to, const void *from, sg_dtype type, int64_t n)
{
    if (type == SG_F32) {
        FOR_EACH(to[i] = ((const float *)from)[i]);
    } else if (type == SG_F64) {
        FOR_EACH(to[i] = ((const double *)from)[i]);
    } else if (type == SG_U8) {
        FOR_EACH(to[i] = ((const uint8_t *)from)[i]);
    } else {
        FOR_EACH(to[i] = ((const int32_t *)from)[i]);
    }
}

void sg_widen(double *to, const void *from, sg_dtype type, int64_t n, bool to_narrower)
{
    const int64_t *integers = from;
    const uint16_t *half = from;
    if (type == SG_I64)
        for (int64_t i = 0; i < n; i++)
            to[i] = to_narrower ? sg_widen_without_rounding(integers[i]) : (double)integers[i];
    else if (type == SG_F16 || type == SG_BF16)
        for (int64_t i = 0; i < n; i++)
            to[i] = sg_from_half(half[i], sg_half_format_of(type));
    else
        widen(to, from, type, n);
}

SG_VECTORISED static void narrow(void *to, const double *from, sg_dtype type, int64_t n)
{
    if (type == SG_F32) {
        FOR_EACH(((float *)to)[i] = (float)from[i]);
    } else {
        FOR_EACH(((double *)to)[i] = from[i]);
    }
}

void sg_narrow(void *to, const double *from, sg_dtype type, int64_t n)
{
    if (sg_is_arithmetic(type))
        narrow(to, from, type, n);
    else if (type == SG_U8)
        for (int64_t i = 0; i < n; i++)
            ((uint8_t *)to)[i] = (uint8_t)sg_to_integer(from[i], 0, UINT8_MAX);
    else if (type == SG_I32)
        for (int64_t i = 0; i < n; i++)
            ((int32_t *)to)[i] = (int32_t)sg_to_integer(from[i], INT32_MIN, INT32_MAX);
    else if (type == SG_I64)
        for (int64_t i = 0; i < n; i++)
            ((int64_t *)to)[i] = sg_to_integer(from[i], INT64_MIN, INT64_MAX);
    else
        for (int64_t i = 0; i < n; i++)
            ((uint16_t *)to)[i] = sg_to_half(from[i], sg_half_format_of(type));
}

SG_VECTORISED static void add_into(void *to, const void *from, sg_dtype type, int64_t n)
{
    if (type == SG_F32) {
        FOR_EACH(((float *)to)[i] += ((const float *)from)[i]);
    } else {
        FOR_EACH(((double *)to)[i] += ((const double *)from)[i]);
    }
}

/* NOLINTEND(bugprone-branch-clone) */

/* Only gradients are added, so the type is a float. */
void sg_add_into(void *to, const void *from, sg_dtype type, int64_t n)
{
    if (sg_is_arithmetic(type)) {
        add_into(to, from, type, n);
        return;
    }
    sg_half_format format = sg_half_format_of(type);
    uint16_t *sums = to;
    const uint16_t *terms = from;
    for (int64_t i = 0; i < n; i++)
        sums[i] =
            sg_to_half(sg_from_half(sums[i], format) + sg_from_half(terms[i], format), format);
}
