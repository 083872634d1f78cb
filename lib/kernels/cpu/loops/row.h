/* Helpers for one contiguous row. Element i goes to SIMD lane i % ROW_LANES, and at the end the
 * lanes are combined in pairs until one number is left. A plain loop handles the remaining
 * elements. */
#ifndef SG_KERNELS_CPU_LOOPS_ROW_H
#define SG_KERNELS_CPU_LOOPS_ROW_H

enum { ROW_LANES = 16 };

#define EACH_LANE(j, count) _Pragma("omp simd") for (int(j) = 0; (j) < (count); (j)++)

SG_INLINE double sum_lanes(double lanes[ROW_LANES])
{
    EACH_LANE(j, 8) lanes[j] += lanes[j + 8];
    EACH_LANE(j, 4) lanes[j] += lanes[j + 4];
    return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]);
}

/* total = 0; for (i = 0; i < n; i++) total += term;
 * The total is a double. A float32 total stops growing at 2^24, where adding 1 no longer changes
 * it. The lanes start from their first terms, because clearing them is slow for a short row. */
#define ADD_UP(total, i, n, term)                                              \
    do {                                                                       \
        int64_t done = 0;                                                      \
        (total) = 0;                                                           \
        if ((n) >= ROW_LANES) {                                                \
            double lanes[ROW_LANES];                                           \
            EACH_LANE(i, ROW_LANES) lanes[i] = 0.0 + (term);                   \
            for (done = ROW_LANES; done + ROW_LANES <= (n); done += ROW_LANES) \
                EACH_LANE(j, ROW_LANES)                                        \
                {                                                              \
                    int64_t(i) = done + j;                                     \
                    lanes[j] += (term);                                        \
                }                                                              \
            (total) = sum_lanes(lanes);                                        \
        }                                                                      \
        for (int64_t(i) = done; (i) < (n); (i)++)                              \
            (total) += (term);                                                 \
    } while (0)

SG_INLINE double row_sum(const real *x, int64_t n)
{
    double total;
    ADD_UP(total, i, n, x[i]);
    return total;
}

/* Ignores a NaN in x. */
SG_INLINE real larger(real x, real maximum)
{
    return x > maximum ? x : maximum;
}

SG_INLINE real row_max(const real *x, int64_t n)
{
    real maximum = -INFINITY;
    int64_t done = 0;
    if (n >= ROW_LANES) {
        real lanes[ROW_LANES];
        EACH_LANE(j, ROW_LANES) lanes[j] = maximum;
        for (; done + ROW_LANES <= n; done += ROW_LANES)
            EACH_LANE(j, ROW_LANES) lanes[j] = larger(x[done + j], lanes[j]);
        EACH_LANE(j, 8) lanes[j] = larger(lanes[j + 8], lanes[j]);
        EACH_LANE(j, 4) lanes[j] = larger(lanes[j + 4], lanes[j]);
        maximum = larger(larger(lanes[0], lanes[2]), larger(lanes[1], lanes[3]));
    }
    for (; done < n; done++)
        maximum = larger(x[done], maximum);
    return maximum;
}

SG_INLINE void store(real *out, real x, sg_mode mode)
{
    *out = mode == SG_ADD ? *out + x : x;
}

#endif
