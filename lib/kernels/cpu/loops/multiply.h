/* A matrix product for any strides. It is used when there is no BLAS, or when BLAS would be slower.
 * It is a blocked version of this loop:
 *
 *     for i, j:  out[i][j] = start[i][j] + the sum over k of a[i][k] * b[k][j]
 *
 * A panel is a part of b that is a few vectors wide. A tile of out is a few rows of that width, and
 * it stays in registers while k runs down the panel (micro_kernel.h). BLAS would first copy a and b
 * and clear out, which is worthwhile only for large matrices. */
#include <string.h>

/* The widest panel fills the L1 cache. */
enum { PANEL_ROWS = 128, WIDEST_PANEL = 256 / sizeof(real) };

SG_INLINE real *entry(const sg_matrix *m, int64_t row, int64_t column)
{
    return (real *)m->data + row * m->row_stride + column * m->column_stride;
}

/* Stores one row of a tile that extends past the right edge of out. */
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

/* Only here may a * b + c be a fused multiply-add, with a single rounding, as it is in BLAS. */
#ifdef __clang__
#define FUSED
#define FUSE_HERE _Pragma("STDC FP_CONTRACT ON")
#else
#define FUSED __attribute__((optimize("fp-contract=fast")))
#define FUSE_HERE
#endif

/* Each micro-kernel is named after the number of bytes in one row of its panel. */
typedef void micro_kernel(const sg_product *job, const sg_matrix *next_b);

/* clang-format off */
#define MICRO_KERNEL micro_kernel_32
#define VECTOR_BYTES 16
#define ROWS 6
#define VECTORS 2
#include "kernels/cpu/loops/micro_kernel.h"

#if HAVE_CPU_SUPPORTS
__attribute__((target("avx2,fma"))) static micro_kernel micro_kernel_32_avx2, micro_kernel_64_avx2, micro_kernel_96_avx2;
__attribute__((target("avx512f"))) static micro_kernel micro_kernel_64, micro_kernel_128, micro_kernel_256;

#define MICRO_KERNEL micro_kernel_32_avx2
#define VECTOR_BYTES 32
#define ROWS 8
#define VECTORS 1
#include "kernels/cpu/loops/micro_kernel.h"

#define MICRO_KERNEL micro_kernel_96_avx2
#define VECTOR_BYTES 32
#define ROWS 4
#define VECTORS 3
#include "kernels/cpu/loops/micro_kernel.h"

#define MICRO_KERNEL micro_kernel_64_avx2
#define VECTOR_BYTES 32
#define ROWS 6
#define VECTORS 2
#include "kernels/cpu/loops/micro_kernel.h"

#define MICRO_KERNEL micro_kernel_64
#define VECTOR_BYTES 64
#define ROWS 8
#define VECTORS 1
#include "kernels/cpu/loops/micro_kernel.h"

#define MICRO_KERNEL micro_kernel_128
#define VECTOR_BYTES 64
#define ROWS 8
#define VECTORS 2
#include "kernels/cpu/loops/micro_kernel.h"

#define MICRO_KERNEL micro_kernel_256
#define VECTOR_BYTES 64
#define ROWS 4
#define VECTORS 4
#include "kernels/cpu/loops/micro_kernel.h"
#endif
/* clang-format on */

typedef struct {
    micro_kernel *run;
    int64_t bytes;
} kernel_choice;

/* Chooses a micro-kernel when `bytes` bytes of each row of b remain. A tile that extends past an
 * edge of out wastes work, as tiles of 6 rows do if there are 16 or 32 rows. */
SG_INLINE kernel_choice choose_micro_kernel(sg_simd simd, int64_t rows, int64_t bytes)
{
#if HAVE_CPU_SUPPORTS
    if (simd == SG_AVX512)
        return bytes >= 256 ? (kernel_choice){micro_kernel_256, 256}
               : bytes > 64 ? (kernel_choice){micro_kernel_128, 128}
                            : (kernel_choice){micro_kernel_64, 64};
    if (simd == SG_AVX2)
        return bytes <= 32 ? (kernel_choice){micro_kernel_32_avx2, 32}
               : bytes > 128 && rows < 48 && rows % 4 == 0
                   ? (kernel_choice){micro_kernel_96_avx2, 96}
                   : (kernel_choice){micro_kernel_64_avx2, 64};
#endif
    (void)simd, (void)rows, (void)bytes;
    return (kernel_choice){micro_kernel_32, 32};
}

/* Selects four of the eight elements of a and b. */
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

/* Packs four columns of a b that is stored transposed, by transposing blocks of 4 x 4. */
SG_INLINE void transpose_blocks(real *to, int64_t width, const real *from, int64_t stride,
                                int64_t rows)
{
    typedef real four __attribute__((vector_size(4 * sizeof(real)), aligned(4), may_alias));
    for (int64_t k = 0; k < rows; k += 4) {
        four p = *(const four *)(from + k), q = *(const four *)(from + stride + k);
        four r = *(const four *)(from + 2 * stride + k), s = *(const four *)(from + 3 * stride + k);
        four pq = SHUFFLE(p, q, 0, 4, 1, 5), rs = SHUFFLE(r, s, 0, 4, 1, 5);
        *(four *)(to + k * width) = SHUFFLE(pq, rs, 0, 1, 4, 5);
        *(four *)(to + (k + 1) * width) = SHUFFLE(pq, rs, 2, 3, 6, 7);
        pq = SHUFFLE(p, q, 2, 6, 3, 7), rs = SHUFFLE(r, s, 2, 6, 3, 7);
        *(four *)(to + (k + 2) * width) = SHUFFLE(pq, rs, 0, 1, 4, 5);
        *(four *)(to + (k + 3) * width) = SHUFFLE(pq, rs, 2, 3, 6, 7);
    }
}

/* The rows of a panel must be whole, contiguous vectors. If those of b are not, b is packed: it is
 * copied into `buffer`, and padded with zeros on the right. */
SG_INLINE void pack_panel(real *buffer, sg_matrix *b, int64_t width)
{
    if (b->columns == width && b->column_stride == 1)
        return;
    if (b->columns < width)
        memset(buffer, 0, b->rows * width * sizeof(real));
    int64_t j = 0;
    for (; b->row_stride == 1 && b->rows % 4 == 0 && j + 4 <= b->columns; j += 4)
        transpose_blocks(buffer + j, width, entry(b, 0, j), b->column_stride, b->rows);
    for (; j < b->columns; j++)
        for (int64_t k = 0; k < b->rows; k++)
            buffer[k * width + j] = *entry(b, k, j);
    *b = (sg_matrix){buffer, b->rows, width, width, 1};
}

SG_INLINE sg_matrix part_of(const sg_matrix *m, int64_t row, int64_t column, int64_t rows,
                            int64_t columns)
{
    return (sg_matrix){entry(m, row, column), rows, columns, m->row_stride, m->column_stride};
}

SG_VECTORISED static void multiply(const sg_product *whole, sg_simd simd)
{
    _Alignas(64) real buffer[PANEL_ROWS * WIDEST_PANEL];
    int64_t m = whole->a.rows, inner = whole->a.columns, n = whole->b.columns;
    for (int64_t j = 0, columns; j < n; j += columns) {
        kernel_choice kernel = choose_micro_kernel(simd, m, (n - j) * (int64_t)sizeof(real));
        int64_t width = kernel.bytes / (int64_t)sizeof(real);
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
            pack_panel(buffer, &part.b, width);
            kernel.run(&part, &next);
        }
    }
}
