/* The arithmetic loops. They are written once, in loops/, for a type called `real`, and are
 * compiled twice, by float32.c and float64.c. A job holds the arguments of a loop, and its items
 * are divided among the threads. */
#ifndef SG_KERNELS_CPU_LOOPS_H
#define SG_KERNELS_CPU_LOOPS_H

#include "kernels/cpu/stream.h"

/* Computes out[i] from a[i], b[i], y[i] and dy[i], which are in[0] to in[3]. */
enum { SG_OPERAND_COUNT = 4 };
typedef void sg_map_loop(void *out, const void *const in[SG_OPERAND_COUNT], int64_t n);

/* Each item is a strip of adjacent results. */
enum { SG_WIDEST_STRIP = 256 };
typedef struct sg_reduce_job {
    void *out;
    int64_t *argmax; /* for max, which sets either this or out */
    const void *x;
    sg_split split;
    int64_t strip_width;
    double divisor;
    sg_mode mode;
} sg_reduce_job;

/* Each item is a row. A loop uses only the fields that its kernel has arguments for. */
typedef struct sg_rows_job {
    int64_t width;
    void *out, *exps, *rests;
    const void *x, *dy;
    const int64_t *labels;
    double *losses, scale;
    bool take_log;
    sg_mode mode;
} sg_rows_job;

/* Each item is an element of the parameter. */
typedef struct sg_optimizer_job {
    const sg_optimizer_rule *rule;
    const sg_param_update *param;
} sg_optimizer_job;

/* Each item is a plane. `results` holds the unfolded columns, or the y or dy of pooling. */
typedef struct sg_windows_job {
    const sg_windows *windows;
    void *planes, *results;
    int32_t *argmax;
    sg_mode mode;
} sg_windows_job;

/* Each item is a row. `in` and `out` are x and y in forward, and dy and dx in backward. */
typedef struct sg_norm_job {
    const sg_norm_saved *saved;
    double eps;
    void *out;
    const void *in, *weight, *bias;
    const void *start; /* what backward adds its result to, or NULL */
} sg_norm_job;

/* One matrix of a batch. */
typedef struct sg_matrix {
    void *data;
    int64_t rows, columns, row_stride, column_stride;
} sg_matrix;

/* out = start + a b. The rows of out are contiguous. Each row of start is contiguous, or is one
 * number that is broadcast. No size is 0. */
typedef struct sg_product {
    sg_matrix out, start, a, b;
} sg_product;

/* The widest vectors that the CPU can multiply and add in one instruction. */
typedef enum sg_simd { SG_BASELINE, SG_AVX2, SG_AVX512 } sg_simd;
sg_simd sg_detect_simd(void);

typedef struct sg_loops {
    sg_map_loop *const (*map)[SG_PART_COUNT]; /* by rule, then by part */
    sg_worker *sum, *max;
    sg_worker *softmax, *softmax_grad, *cross_entropy, *cross_entropy_grad;
    sg_worker *sgd, *adam;
    sg_worker *unfold, *fold, *pool, *pool_grad, *normalize, *normalize_grad;
    void (*multiply)(const sg_product *product, sg_simd simd);
    void (*multiply_row)(const sg_product *product);
} sg_loops;

extern const sg_loops sg_float32_loops, sg_float64_loops;

static inline const sg_loops *sg_loops_for(sg_dtype type)
{
    return type == SG_F32 ? &sg_float32_loops : &sg_float64_loops;
}

static inline int64_t sg_strips_in(const sg_reduce_job *job)
{
    return (job->split.inner + job->strip_width - 1) / job->strip_width;
}

#endif
