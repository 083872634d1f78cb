/* A counter-based random number generator: number i of a sequence is a hash of i. It has no state,
 * so it gives the same numbers on any device and with any number of threads. */
#ifndef SG_KERNELS_RANDOM_H
#define SG_KERNELS_RANDOM_H

#include "kernels/kernels.h"

/* SplitMix64, by Steele, Lea and Flood, with Stafford's constants. */
SG_SHARED uint64_t sg_random_bits(uint64_t key, uint64_t i)
{
    uint64_t bits = key + (i + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Uniform in [0, 1), with this many random bits. */
SG_SHARED double sg_uniform_bits(uint64_t key, uint64_t i, int bits)
{
    return (double)(sg_random_bits(key, i) >> (64 - bits)) / (double)((uint64_t)1 << bits);
}

/* It uses no more bits than the type holds, so that no number rounds up to 1. */
SG_SHARED double sg_uniform_at(uint64_t key, uint64_t i, sg_dtype type)
{
    return type == SG_F32 ? sg_uniform_bits(key, i, 24) : sg_uniform_bits(key, i, 53);
}

/* Math libraries round log and cos differently, so these two functions use only + - * and /.
 * For u = m 2^e, log u = e log 2 + 2 (s + s^3/3 + s^5/5 + ...), where s = (m - 1) / (m + 1). */
SG_SHARED double sg_portable_log(double u)
{
    int e;
    double m = frexp(u, &e), sum = 0;
    if (m < 0.7071067811865476) /* so that s is small */
        m *= 2, e--;
    double s = (m - 1) / (m + 1);
    for (int power = 21; power > 0; power -= 2)
        sum = sum * (s * s) + 1.0 / power;
    return e * 0.6931471805599453 + 2 * s * sum;
}

/* cos(2 pi u) = sin x = x - x^3/3! + x^5/5! - ..., for an x between -pi/2 and pi/2. */
SG_SHARED double sg_portable_cos_2pi(double u)
{
    double x = 6.283185307179586 * (fabs(u - 0.5) - 0.25), sum = 1;
    for (int power = 23; power > 1; power -= 2)
        sum = 1 - sum * (x * x * (1.0 / (power * (power - 1))));
    return x * sum;
}

/* The Box-Muller transform: a standard normal point in the plane has a uniform angle and this
 * radius. */
SG_SHARED double sg_normal_at(uint64_t key, uint64_t i)
{
    double radius = sqrt(-2 * sg_portable_log(1 - sg_uniform_bits(key, i, 53)));
    return radius * sg_portable_cos_2pi(sg_uniform_bits(~key, i, 53));
}

SG_SHARED double sg_drawn_at(const sg_draw *draw, int64_t i, sg_dtype type)
{
    uint64_t at = draw->first + (uint64_t)i;
    double x = draw->normal ? sg_normal_at(draw->key, at) : sg_uniform_at(draw->key, at, type);
    return draw->shift + draw->scale * x;
}

/* Fills `out` from the graph's random sequence, which supplies draw.key and draw.first. */
bool sg_fill_random(sg_call call, const sg_array *out, sg_draw draw);

#endif
