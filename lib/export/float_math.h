/* exp and tanh in float32, for exported code. A recurrent network spends much of its time on them.
 * They have no branch and no call, so a compiler can vectorize a loop that uses them. */
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <tgmath.h>

#include "base/shared.h"

SG_SHARED uint32_t bits_of_float(float x)
{
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

SG_SHARED float float_of_bits(uint32_t bits)
{
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* y, or else the limit with the sign of x. */
SG_SHARED float saturate(float y, bool is_too_large, float x, float limit)
{
    uint32_t mask = 0U - is_too_large,
             other = (bits_of_float(x) & 0x80000000U) | bits_of_float(limit);
    return float_of_bits((other & mask) | (bits_of_float(y) & ~mask));
}

/* exp(x) = 2^n exp(r), for the whole number n that makes r = x - n log(2) smallest. Adding
 * 1.5 * 2^23 rounds n into the low bits of a float. log(2) and 2^n each come in two parts, so that
 * r is accurate, and so that the result can overflow or be subnormal. */
SG_SHARED float exp_float(float given)
{
    float x = saturate(given, fabs(given) > 105, given, 105);
    int32_t n = (int32_t)(bits_of_float(x * 1.44269504F + 12582912) & 0x1ff) ^ 0x100;
    float r = (x - (float)(n - 256) * 0.693359375F) + (float)(n - 256) * 2.12194440e-4F;
    float square = r * r, low = 0.5F + r * (1.0F / 6);
    float high = (1.0F / 24 + r * (1.0F / 120)) + square * (1.0F / 720 + r * (1.0F / 5040));
    float series = 1 + (r + square * (low + square * high));
    return series * float_of_bits((uint32_t)((n >> 1) - 1) << 23) *
           float_of_bits((uint32_t)(n - (n >> 1) - 1) << 23);
}

/* A ratio of two polynomials that was fitted to tanh. Beyond 7.9 it could round to more than 1. */
SG_SHARED float tanh_float(float x)
{
    float s = x * x, t = s * s;
    float p =
        (1 + s * 0.133839799F) + t * (3.49899565e-3F + s * 2.06612555e-5F + t * 1.34198121e-8F);
    float q =
        (1 + s * 0.467173014F) + t * (2.58902047e-2F + s * 3.29103767e-4F + t * 7.80472538e-7F);
    return saturate(x * p / q, s > 62, x, 1);
}
