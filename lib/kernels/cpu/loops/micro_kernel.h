/* The micro-kernel: the innermost loops of multiply.h, which includes this file once for each kind
 * of CPU. A compiler keeps the sums in registers only if they are vectors of exactly the CPU's
 * width. So multiply.h defines these macros first:
 *
 *     MICRO_KERNEL  the function's name           ROWS     the rows of a tile
 *     VECTOR_BYTES  the width of a register       VECTORS  the vectors in each row */
/* clang-format off */

/* out = start + a b, where b is one panel. It computes one tile at a time, from top to bottom.
 * Memory is slow, so it prefetches the tile of out and the next panel while it multiplies. */
FUSED static void MICRO_KERNEL(const sg_product *job, const sg_matrix *next_b)
{
    FUSE_HERE
    typedef real vector __attribute__((vector_size(VECTOR_BYTES), aligned(4), may_alias));
    enum { PER_VECTOR = VECTOR_BYTES / sizeof(real), WIDTH = VECTORS * PER_VECTOR };
    const sg_matrix out = job->out, start = job->start, a = job->a, b = job->b;
    for (int64_t top = 0; top < a.rows; top += ROWS) {
        int64_t rows = sg_smaller(ROWS, a.rows - top);
        const real *from[ROWS];
        vector sums[ROWS][VECTORS];
        UNROLLED(i, ROWS) {
            int64_t row = top + sg_smaller(i, rows - 1); /* past the edge, repeat the last row */
            from[i] = entry(&a, row, 0);
            UNROLLED(v, VECTORS) {
                sums[i][v] = (vector){0};
                __builtin_prefetch(entry(&out, row, 0) + v * PER_VECTOR, 1);
            }
        }

        const real *b_row = b.data, *ahead = entry(next_b, 0, top * next_b->columns / a.rows);
        int64_t left = a.columns, at = 0;
        do {
            __builtin_prefetch(ahead, 0, 2);
            UNROLLED(i, ROWS)
                UNROLLED(v, VECTORS)
                    sums[i][v] += from[i][at] * ((const vector *)b_row)[v];
            at += a.column_stride, b_row += b.row_stride, ahead += next_b->row_stride;
        } while (--left > 0);

        if (out.columns < WIDTH) {
            real tile[ROWS][WIDTH];
            UNROLLED(i, ROWS)
                UNROLLED(v, VECTORS)
                    ((vector *)tile[i])[v] = sums[i][v];
            for (int64_t i = 0; i < rows; i++)
                finish_row(job, top + i, tile[i]);
            continue;
        }
        UNROLLED(i, ROWS) {
            if (i == rows)
                break;
            const real *first = entry(&start, top + i, 0);
            UNROLLED(v, VECTORS)
                ((vector *)entry(&out, top + i, 0))[v] = start.column_stride
                    ? sums[i][v] + ((const vector *)first)[v] : sums[i][v] + *first;
        }
    }
}

#undef MICRO_KERNEL
#undef VECTOR_BYTES
#undef ROWS
#undef VECTORS
