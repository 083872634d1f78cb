/* A matrix product for any strides, for where BLAS is absent, or costs more to call than it saves.
 * It is this loop, in blocks:
 *
 *     for i, j, k:  out[i][j] += a[i][k] * b[k][j]
 *
 * A panel of b, one cache line wide, is copied to where it is contiguous. A tile of out, a few rows
 * of that width, then stays in registers while k runs down the panel. */
#include <string.h>

#include "tensor/cpu/loops/row.h"

enum { TILE_ROWS = 4, TILE_BYTES = 64, TILE_COLUMNS = TILE_BYTES / sizeof(real), PANEL_ROWS = 256 };

typedef struct {
    _Alignas(TILE_BYTES) real at[PANEL_ROWS][TILE_COLUMNS];
    int64_t first_row, first_column, rows, columns;
} panel;

typedef struct {
    _Alignas(TILE_BYTES) real at[TILE_ROWS][TILE_COLUMNS];
} tile;

/* t[i][j] = the sum over k of a[i][k * stride] * p[k][j] */
typedef void tile_loop(tile *t, const real *const a[TILE_ROWS], int64_t stride, const panel *p);

/* Compilers keep the sums in registers only if they are vectors of just the CPU's width. */
/* clang-format off */
#define TILE_LOOP(name, bytes)                                                                     \
    static void name(tile *t, const real *const a[TILE_ROWS], int64_t stride, const panel *p)      \
    {                                                                                              \
        typedef real vector __attribute__((vector_size(bytes), may_alias));                        \
        enum { ACROSS = TILE_BYTES / (bytes), COUNT = TILE_ROWS * ACROSS };                        \
        vector sums[COUNT];                                                                        \
        _Pragma("GCC unroll 16") for (int v = 0; v < COUNT; v++)                                   \
            sums[v] = (vector){0};                                                                 \
        for (int64_t k = 0; k < p->rows; k++)                                                      \
            _Pragma("GCC unroll 16") for (int v = 0; v < COUNT; v++)                               \
                sums[v] += a[v / ACROSS][k * stride] * ((const vector *)p->at[k])[v % ACROSS];     \
        _Pragma("GCC unroll 16") for (int v = 0; v < COUNT; v++)                                   \
            ((vector *)t->at)[v] = sums[v];                                                        \
    }

TILE_LOOP(tile_by_16_bytes, 16)
#if HAVE_CPU_SUPPORTS
__attribute__((target("avx2"))) TILE_LOOP(tile_by_32_bytes, 32)
__attribute__((target("avx512f"))) TILE_LOOP(tile_by_64_bytes, 64)
#endif

static tile_loop *best_tile_loop(void)
/* clang-format on */
{
#if HAVE_CPU_SUPPORTS
    if (__builtin_cpu_supports("avx512f"))
        return tile_by_64_bytes;
    if (__builtin_cpu_supports("avx2"))
        return tile_by_32_bytes;
#endif
    return tile_by_16_bytes;
}

SG_INLINE real *entry(const sg_matrix *m, int64_t row, int64_t column)
{
    return (real *)m->data + row * m->row_stride + column * m->column_stride;
}

/* Columns past the edge of b are filled with zeros. */
SG_INLINE void load_panel(panel *p, const sg_matrix *b)
{
    int64_t columns = p->columns, stride = b->column_stride;
    for (int64_t k = 0; k < p->rows; k++) {
        const real *from = entry(b, p->first_row + k, p->first_column);
        if (columns == TILE_COLUMNS && stride == 1) {
            memcpy(p->at[k], from, TILE_BYTES);
            continue;
        }
        memset(p->at[k], 0, TILE_BYTES);
        for (int64_t j = 0; j < columns; j++)
            p->at[k][j] = from[j * stride];
    }
}

SG_INLINE void store_row(real *out, const real *sums, int64_t columns, sg_mode mode)
{
    if (columns < TILE_COLUMNS) {
        for (int64_t j = 0; j < columns; j++)
            store(out + j, sums[j], mode);
    } else if (mode == SG_ADD) {
#pragma omp simd
        for (int j = 0; j < TILE_COLUMNS; j++)
            out[j] += sums[j];
    } else {
        memcpy(out, sums, TILE_BYTES);
    }
}

/* Rows past the edge of a repeat its last row, and are not stored. */
SG_INLINE void multiply_panel(sg_matrix out, sg_matrix a, const panel *p, sg_mode mode)
{
    tile_loop *loop = best_tile_loop();
    for (int64_t row = 0; row < a.rows; row += TILE_ROWS) {
        const real *rows[TILE_ROWS];
        tile t;
#pragma GCC unroll 4
        for (int i = 0; i < TILE_ROWS; i++)
            rows[i] = entry(&a, sg_smaller(row + i, a.rows - 1), p->first_row);
        loop(&t, rows, a.column_stride, p);
        for (int i = 0; i < TILE_ROWS && row + i < a.rows; i++)
            store_row(entry(&out, row + i, p->first_column), t.at[i], p->columns, mode);
    }
}

SG_VECTORISED static void multiply(const sg_matrix *out, const sg_matrix *a, const sg_matrix *b,
                                   sg_mode mode)
{
    panel p;
    for (p.first_row = 0; p.first_row < b->rows; p.first_row += PANEL_ROWS, mode = SG_ADD)
        for (p.first_column = 0; p.first_column < b->columns; p.first_column += TILE_COLUMNS) {
            p.rows = sg_smaller(PANEL_ROWS, b->rows - p.first_row);
            p.columns = sg_smaller(TILE_COLUMNS, b->columns - p.first_column);
            load_panel(&p, b);
            multiply_panel(*out, *a, &p, mode);
        }
}
