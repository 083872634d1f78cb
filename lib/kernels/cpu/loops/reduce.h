/* x (outer, length, inner) gives (outer, inner). Where inner is more than 1, a strip of
 * neighbouring columns goes down the rows together, so that memory is read in order. */
#include "kernels/cpu/loops/row.h"

typedef struct {
    const real *x; /* the strip's first row */
    int64_t first_result, width;
} strip;

SG_INLINE strip strip_at(const sg_reduce_job *job, int64_t item)
{
    int64_t inner = job->split.inner, strips = sg_strips_in(job);
    int64_t outer = item / strips, column = item % strips * job->strip_width;
    return (strip){(const real *)job->x + outer * job->split.length * inner + column,
                   outer * inner + column, sg_smaller(job->strip_width, inner - column)};
}

SG_INLINE void sum_columns(double *totals, strip s, int64_t rows, int64_t row_stride)
{
    enum { ROWS_AT_ONCE = 4 }; /* so the totals go to memory and back a quarter as often */
    for (int64_t j = 0; j < s.width; j++)
        totals[j] = 0;
    int64_t i = 0;
    for (; i + ROWS_AT_ONCE <= rows; i += ROWS_AT_ONCE) {
        const real *a = s.x + i * row_stride, *b = a + row_stride;
        const real *c = b + row_stride, *d = c + row_stride;
#pragma omp simd
        for (int64_t j = 0; j < s.width; j++)
            totals[j] += ((double)a[j] + b[j]) + ((double)c[j] + d[j]);
    }
    for (; i < rows; i++)
#pragma omp simd
        for (int64_t j = 0; j < s.width; j++)
            totals[j] += s.x[i * row_stride + j];
}

SG_VECTORISED static void sum_strips(const void *data, int64_t start, int64_t stop)
{
    const sg_reduce_job *job = data;
    double totals[SG_WIDEST_STRIP];
    for (int64_t item = start; item < stop; item++) {
        strip s = strip_at(job, item);
        if (job->split.inner == 1)
            totals[0] = row_sum(s.x, job->split.length);
        else
            sum_columns(totals, s, job->split.length, job->split.inner);
        real *out = (real *)job->out + s.first_result;
        for (int64_t j = 0; j < s.width; j++)
            store(out + j, (real)(totals[j] / job->divisor), job->mode);
    }
}

/* Only a strictly larger number takes over, so the first of a tie wins. A NaN beats them all. */
static void max_strips(const void *data, int64_t start, int64_t stop)
{
    const sg_reduce_job *job = data;
    real tops[SG_WIDEST_STRIP];
    int64_t places[SG_WIDEST_STRIP];
    for (int64_t item = start; item < stop; item++) {
        strip s = strip_at(job, item);
        for (int64_t j = 0; j < s.width; j++)
            tops[j] = s.x[j], places[j] = 0;
        for (int64_t i = 1; i < job->split.length; i++)
            for (int64_t j = 0; j < s.width; j++) {
                real x = s.x[i * job->split.inner + j];
                if (!(x <= tops[j]) && !isnan(tops[j]))
                    tops[j] = x, places[j] = i;
            }
        for (int64_t j = 0; j < s.width; j++)
            if (job->place)
                job->place[s.first_result + j] = places[j];
            else
                ((real *)job->out)[s.first_result + j] = tops[j];
    }
}
