/* Random number i of a sequence is a hash of i. It needs no state, so it comes out the same on
 * any device and in any thread. */
#ifndef SG_TENSOR_RANDOM_H
#define SG_TENSOR_RANDOM_H

#include "tensor/kernels.h"

/* SplitMix64, by Steele, Lea and Flood, with Stafford's constants. */
static inline uint64_t sg_random_bits(uint64_t key, uint64_t i)
{
    uint64_t bits = key + (i + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* Uniform in [0, 1), with no more bits than the type holds, so that none rounds up to 1. */
static inline double sg_uniform_at(uint64_t key, uint64_t i, sg_dtype type)
{
    uint64_t bits = sg_random_bits(key, i);
    return type == SG_F32 ? (double)(bits >> 40) * 0x1p-24 : (double)(bits >> 11) * 0x1p-53;
}

/* Box and Muller: a normal point in the plane has a uniform angle, and this radius. */
static inline double sg_normal_at(uint64_t key, uint64_t i)
{
    double radius = sqrt(-2 * log(1 - sg_uniform_at(key, i, SG_F64)));
    return radius * cos(6.283185307179586 * sg_uniform_at(~key, i, SG_F64));
}

/* Fills `out` from the graph's sequence, which supplies the draw's key and position. */
bool sg_fill_random(sg_call call, const sg_array *out, sg_draw draw);

#endif
