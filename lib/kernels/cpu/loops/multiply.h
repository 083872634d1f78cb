/* A matrix product for any strides, for where BLAS is absent, or costs more to call than it saves.
 * It is this loop, in blocks:
 *
 *     for i, j:  out[i][j] = start[i][j] + the sum over k of a[i][k] * b[k][j]
 *
 * A panel is a part of b that is a few vectors wide. A tile of out, a few rows of that width, stays
 * in registers while k runs down the panel (sweep.h). BLAS would first copy a and b and clear out,
 * which pays only for large matrices. */
#include <string.h>

/* The widest panel is as large as the fastest cache. */
enum { PANEL_ROWS = 128, WIDEST_PANEL = 256 / sizeof(real) };

SG_INLINE real *entry(const sg_matrix *m, int64_t row, int64_t column)
{
    return (real *)m->data + row * m->row_stride + column * m->column_stride;
}

/* For a tile that hangs over the right edge of out. */
SG_INLINE void finish_row(const sg_product *job, int64_t row, const real *sums)
{
    real *out = entry(&job->out, row, 0);
    const real *start = entry(&job->start, row, 0), first = *start;
    int64_t columns = job->out.columns;
    if (job->start.column_stride) {
#pragma omp simd simdlen(4)
        for (int64_t j = 0; j < columns; j++)
            out[j] = sums[j] + start[j];
    } else {
#pragma omp simd simdlen(4)
        for (int64_t j = 0; j < columns; j++)
            out[j] = sums[j] + first;
    }
}

#define UNROLLED(i, count) _Pragma("GCC unroll 16") for (int64_t(i) = 0; (i) < (count); (i)++)

/* Here alone a * b + c may be one instruction with one rounding, as it is in BLAS. */
#ifdef __clang__
#define FUSED
#define FUSE_HERE _Pragma("STDC FP_CONTRACT ON")
#else
#define FUSED __attribute__((optimize("fp-contract=fast")))
#define FUSE_HERE
#endif

/* Each is named for the bytes in a row of its panels. */
typedef void sweep(const sg_product *job, const sg_matrix *next_b);

/* clang-format off */
#define SWEEP sweep_32
#define VECTOR_BYTES 16
#define ROWS 6
#define ACROSS 2
#include "kernels/cpu/loops/micro_kernel.h"

#if HAVE_CPU_SUPPORTS
__attribute__((target("avx2,fma"))) static sweep sweep_64_avx2;
__attribute__((target("avx512f"))) static sweep sweep_64, sweep_128, sweep_256;

#define SWEEP sweep_64_avx2
#define VECTOR_BYTES 32
#define ROWS 6
#define ACROSS 2
#include "kernels/cpu/loops/micro_kernel.h"

#define SWEEP sweep_64
#define VECTOR_BYTES 64
#define ROWS 8
#define ACROSS 1
#include "kernels/cpu/loops/micro_kernel.h"

#define SWEEP sweep_128
#define VECTOR_BYTES 64
#define ROWS 8
#define ACROSS 2
#include "kernels/cpu/loops/micro_kernel.h"

#define SWEEP sweep_256
#define VECTOR_BYTES 64
#define ROWS 4
#define ACROSS 4
#include "kernels/cpu/loops/micro_kernel.h"
#endif
/* clang-format on */

typedef struct {
    sweep *run;
    int64_t bytes;
} sweeper;

/* For a row of b that has so many bytes left. */
SG_INLINE sweeper sweeper_for(sg_vectors vectors, int64_t bytes)
{
#if HAVE_CPU_SUPPORTS
    if (vectors == SG_AVX512)
        return bytes >= 256 ? (sweeper){sweep_256, 256}
               : bytes > 64 ? (sweeper){sweep_128, 128}
                            : (sweeper){sweep_64, 64};
    if (vectors == SG_AVX2)
        return (sweeper){sweep_64_avx2, 64};
#endif
    (void)vectors, (void)bytes;
    return (sweeper){sweep_32, 32};
}

/* Four of the eight numbers of a and b. */
#if defined(__clang__) || __GNUC__ >= 12
#define SHUFFLE __builtin_shufflevector
#else
#define PICK(a, b, i) ((i) < 4 ? (a) : (b))[(i) % 4]
#define SHUFFLE(a, b, i, j, k, l)                                  \
    (four)                                                         \
    {                                                              \
        PICK(a, b, i), PICK(a, b, j), PICK(a, b, k), PICK(a, b, l) \
    }
#endif

/* Where b is stored as its transpose: four of its columns, in squares of four by four. */
SG_INLINE void turn_squares(real *to, int64_t width, const real *from, int64_t pitch, int64_t rows)
{
    typedef real four __attribute__((vector_size(4 * sizeof(real)), aligned(4), may_alias));
    for (int64_t k = 0; k < rows; k += 4) {
        four p = *(const four *)(from + k), q = *(const four *)(from + pitch + k);
        four r = *(const four *)(from + 2 * pitch + k), s = *(const four *)(from + 3 * pitch + k);
        four pq = SHUFFLE(p, q, 0, 4, 1, 5), rs = SHUFFLE(r, s, 0, 4, 1, 5);
        *(four *)(to + k * width) = SHUFFLE(pq, rs, 0, 1, 4, 5);
        *(four *)(to + (k + 1) * width) = SHUFFLE(pq, rs, 2, 3, 6, 7);
        pq = SHUFFLE(p, q, 2, 6, 3, 7), rs = SHUFFLE(r, s, 2, 6, 3, 7);
        *(four *)(to + (k + 2) * width) = SHUFFLE(pq, rs, 0, 1, 4, 5);
        *(four *)(to + (k + 3) * width) = SHUFFLE(pq, rs, 2, 3, 6, 7);
    }
}

/* The rows of a panel must be whole vectors. If those of b are not, b becomes a copy in `room`,
 * with zeros past its edge. */
SG_INLINE void make_panel(real *room, sg_matrix *b, int64_t width)
{
    if (b->columns == width && b->column_stride == 1)
        return;
    if (b->columns < width)
        memset(room, 0, b->rows * width * sizeof(real));
    int64_t j = 0;
    for (; b->row_stride == 1 && b->rows % 4 == 0 && j + 4 <= b->columns; j += 4)
        turn_squares(room + j, width, entry(b, 0, j), b->column_stride, b->rows);
    for (; j < b->columns; j++)
        for (int64_t k = 0; k < b->rows; k++)
            room[k * width + j] = *entry(b, k, j);
    *b = (sg_matrix){room, b->rows, width, width, 1};
}

SG_INLINE sg_matrix part_of(const sg_matrix *m, int64_t row, int64_t column, int64_t rows,
                            int64_t columns)
{
    return (sg_matrix){entry(m, row, column), rows, columns, m->row_stride, m->column_stride};
}

SG_VECTORISED static void multiply(const sg_product *whole, sg_vectors vectors)
{
    _Alignas(64) real room[PANEL_ROWS * WIDEST_PANEL];
    int64_t m = whole->a.rows, inner = whole->a.columns, n = whole->b.columns;
    for (int64_t j = 0, columns; j < n; j += columns) {
        sweeper s = sweeper_for(vectors, (n - j) * (int64_t)sizeof(real));
        int64_t width = s.bytes / (int64_t)sizeof(real);
        columns = sg_smaller(width, n - j);
        for (int64_t k = 0; k < inner; k += PANEL_ROWS) {
            int64_t depth = sg_smaller(PANEL_ROWS, inner - k),
                    next_k = k + depth < inner ? k + depth : 0;
            int64_t next_j = next_k > 0 || j + columns == n ? j : j + columns;
            sg_matrix next = part_of(&whole->b, next_k, next_j, depth, columns);
            sg_product part = {part_of(&whole->out, 0, j, m, columns),
                               part_of(k == 0 ? &whole->start : &whole->out, 0, j, m, columns),
                               part_of(&whole->a, 0, k, m, depth),
                               part_of(&whole->b, k, j, depth, columns)};
            make_panel(room, &part.b, width);
            s.run(&part, &next);
        }
    }
}
