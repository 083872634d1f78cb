/* Pieces that work on one contiguous row. A short row takes the plain loop, since setting up the
 * vectors and folding them at the end would cost more than they save. */
#ifndef SG_TENSOR_CPU_LOOPS_ROW_H
#define SG_TENSOR_CPU_LOOPS_ROW_H

enum { SHORT_ROW = 16 };

/* Totals are doubles. A float32 total stops growing at 2^24, where adding 1 rounds to nothing. */
SG_INLINE double row_sum(const real *x, int64_t n)
{
    double total = 0;
    if (n < SHORT_ROW) {
        for (int64_t i = 0; i < n; i++)
            total += x[i];
        return total;
    }
#pragma omp simd reduction(+ : total)
    for (int64_t i = 0; i < n; i++)
        total += x[i];
    return total;
}

/* Passes over a NaN. */
SG_INLINE real row_max(const real *x, int64_t n)
{
    real top = -INFINITY;
    if (n < SHORT_ROW) {
        for (int64_t i = 0; i < n; i++)
            top = x[i] > top ? x[i] : top;
        return top;
    }
#pragma omp simd reduction(max : top)
    for (int64_t i = 0; i < n; i++)
        top = x[i] > top ? x[i] : top;
    return top;
}

SG_INLINE void store(real *out, real x, sg_mode mode)
{
    *out = mode == SG_ADD ? *out + x : x;
}

#endif
