/* Element types, and how a number is rounded into each. */
#ifndef SG_ARRAY_DTYPE_H
#define SG_ARRAY_DTYPE_H

#include <math.h>

#include "base/error.h"
#include "base/shared.h"
#include "stepgrad/array.h"

bool sg_check_dtype(sg_call call, sg_dtype type);
bool sg_check_arithmetic(sg_call call, sg_dtype type);

SG_SHARED bool sg_is_arithmetic(sg_dtype type)
{
    return type == SG_F32 || type == SG_F64;
}

SG_SHARED bool sg_is_float(sg_dtype type)
{
    return sg_is_arithmetic(type) || type == SG_F16 || type == SG_BF16;
}

/* A 16-bit float is a sign, an exponent and a fraction: (1 + fraction) * 2^(exponent - bias).
 * An exponent of 0 means fraction * 2^(1 - bias), and the highest means infinity or NaN. */
typedef struct sg_half_format {
    int fraction_bits, bias;
} sg_half_format;

SG_SHARED sg_half_format sg_half_format_of(sg_dtype type)
{
    sg_half_format float16 = {10, 15}, bfloat16 = {7, 127};
    return type == SG_F16 ? float16 : bfloat16;
}

SG_SHARED double sg_from_half(uint16_t bits, sg_half_format format)
{
    int one = 1 << format.fraction_bits;
    int exponent = (bits & 0x7fff) / one, fraction = bits % one;
    double size =
        exponent ? ldexp((double)(one + fraction), exponent - format.bias - format.fraction_bits)
                 : ldexp((double)fraction, 1 - format.bias - format.fraction_bits);
    if (exponent > 2 * format.bias)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}

/* Expresses x in units of the last fraction bit, and rounds once, to nearest with ties to even. The
 * result includes the leading 1, which carries into the exponent when the two are added. */
SG_SHARED uint16_t sg_to_half(double x, sg_half_format format)
{
    int one = 1 << format.fraction_bits, infinity = (2 * format.bias + 1) * one;
    int sign = signbit(x) ? 0x8000 : 0, lowest = 1 - format.bias;
    if (!isfinite(x))
        return (uint16_t)(sign | infinity | (isnan(x) ? one / 2 : 0));
    int exponent = x == 0 || ilogb(x) < lowest ? lowest : ilogb(x);
    int steps = (int)rint(ldexp(fabs(x), format.fraction_bits - exponent));
    int bits = (exponent - lowest) * one + steps;
    return (uint16_t)(sign | (bits < infinity ? bits : infinity));
}

/* Rounds toward zero, clamps to the range, and maps NaN to 0. A plain C cast is undefined outside
 * the range. */
SG_SHARED int64_t sg_to_integer(double x, int64_t lowest, int64_t highest)
{
    if (isnan(x))
        return 0;
    return x <= (double)lowest ? lowest : x >= (double)highest ? highest : (int64_t)x;
}

/* Converts an int64 to a double that will be rounded again, to a narrower type. The low bits that a
 * double cannot hold are merged into one sticky bit, so that the second rounding still knows on
 * which side of a tie x lies. */
SG_SHARED double sg_widen_without_rounding(int64_t x)
{
    const int64_t exact = (int64_t)1 << 53, low_bits = 0x7ff;
    if (x > -exact && x < exact)
        return (double)x;
    return (double)(x & low_bits ? (x & ~low_bits) | (low_bits + 1) : x);
}

#endif
