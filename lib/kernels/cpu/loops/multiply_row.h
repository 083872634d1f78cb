/* The product of one contiguous row a and a matrix b. Each element of b is used once, so packing
 * would only cost time, and the speed is that of memory. It uses the helpers of multiply.h. */

/* If each column of b is contiguous, this reads four of them at a time. */
SG_INLINE void multiply_row_by_columns(const sg_product *p)
{
    enum { COLUMNS = 4, LANES = 64 / sizeof(real) };
    const real *a = p->a.data;
    int64_t inner = p->a.columns, n = p->b.columns, whole = inner - inner % LANES;
    for (int64_t j = 0; j < n; j += COLUMNS) {
        real lanes[COLUMNS][LANES] = {{0}};
        const real *b[COLUMNS];
        UNROLLED(c, COLUMNS) b[c] = entry(&p->b, 0, sg_smaller(j + c, n - 1));
        for (int64_t k = 0; k < whole; k += LANES)
#pragma omp simd
            for (int64_t i = 0; i < LANES; i++)
                UNROLLED(c, COLUMNS) lanes[c][i] += a[k + i] * b[c][k + i];
        for (int64_t c = 0; c < sg_smaller(COLUMNS, n - j); c++) {
            real sum = *entry(&p->start, 0, j + c);
            for (int64_t i = 0; i < LANES; i++)
                sum += lanes[c][i];
            for (int64_t k = whole; k < inner; k++)
                sum += a[k] * b[c][k];
            *entry(&p->out, 0, j + c) = sum;
        }
    }
}

/* The same if each row of b is contiguous: out is a weighted sum of those rows. */
SG_INLINE void multiply_row_by_rows(const sg_product *p)
{
    real *out = p->out.data;
    int64_t inner = p->a.columns, n = p->b.columns, k = 0, step = p->b.row_stride;
    for (int64_t j = 0; j < n; j++)
        out[j] = *entry(&p->start, 0, j);
    for (; k + 4 <= inner; k += 4) {
        const real *b = entry(&p->b, k, 0), a0 = *entry(&p->a, 0, k), a1 = *entry(&p->a, 0, k + 1),
                   a2 = *entry(&p->a, 0, k + 2), a3 = *entry(&p->a, 0, k + 3);
#pragma omp simd
        for (int64_t j = 0; j < n; j++)
            out[j] +=
                (a0 * b[j] + a1 * b[step + j]) + (a2 * b[2 * step + j] + a3 * b[3 * step + j]);
    }
    for (; k < inner; k++) {
        const real *b = entry(&p->b, k, 0), a0 = *entry(&p->a, 0, k);
#pragma omp simd
        for (int64_t j = 0; j < n; j++)
            out[j] += a0 * b[j];
    }
}

SG_VECTORISED static void multiply_row(const sg_product *p)
{
    if (p->b.row_stride == 1)
        multiply_row_by_columns(p);
    else
        multiply_row_by_rows(p);
}
