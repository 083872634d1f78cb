/* The rows of layer norm and batch norm. ops/norm.c has the mathematics. */
#include "kernels/cpu/loops/row.h"

/* The variance is computed from the differences to the mean, in double. The formula mean(x^2) -
 * mean^2 would lose all its digits on a row such as 40000, 40001, 40002. */
SG_VECTORISED static void normalize_rows(const void *data, int64_t start, int64_t stop)
{
    const sg_norm_job *job = data;
    const real *weight = job->weight, *bias = job->bias;
    int64_t width = job->saved->z.shape.dim[1];
    for (int64_t r = start; r < stop; r++) {
        const real *x = (const real *)job->in + r * width;
        real *z = (real *)job->saved->z.data + r * width;
        double mean = row_sum(x, width) / (double)width, squares;
        ADD_UP(squares, i, width, (x[i] - mean) * (x[i] - mean));
        double variance = squares / (double)width, scale = 1 / sqrt(variance + job->eps);
        ((double *)job->saved->means.data)[r] = mean;
        ((double *)job->saved->variances.data)[r] = variance;
#pragma omp simd
        for (int64_t i = 0; i < width; i++)
            z[i] = (real)((x[i] - mean) * scale);
        if (!weight)
            continue;
        real *y = (real *)job->out + r * width;
        if (bias) {
#pragma omp simd
            for (int64_t i = 0; i < width; i++)
                y[i] = z[i] * weight[i] + bias[i];
        } else {
#pragma omp simd
            for (int64_t i = 0; i < width; i++)
                y[i] = z[i] * weight[i];
        }
    }
}

/* The caller passes `weighted` and `adds` as constants, so each case gets a loop of its own. */
SG_INLINE void normalize_grad_row(const sg_norm_job *job, int64_t r, bool weighted, bool adds)
{
    int64_t width = job->saved->z.shape.dim[1];
    const real *dy = (const real *)job->in + r * width,
               *z = (const real *)job->saved->z.data + r * width, *weight = job->weight;
    real *dx = (real *)job->out + r * width;
    double sum, sum_by_z;
    ADD_UP(sum, i, width, weighted ? dy[i] * weight[i] : dy[i]);
    ADD_UP(sum_by_z, i, width, (weighted ? dy[i] * weight[i] : dy[i]) * z[i]);
    real mean = (real)(sum / (double)width), mean_by_z = (real)(sum_by_z / (double)width);
    real scale = (real)(1 / sqrt(((const double *)job->saved->variances.data)[r] + job->eps));
    const real *start = adds ? (const real *)job->start + r * width : NULL;
#pragma omp simd
    for (int64_t i = 0; i < width; i++) {
        real grad = ((weighted ? dy[i] * weight[i] : dy[i]) - mean - z[i] * mean_by_z) * scale;
        dx[i] = adds ? start[i] + grad : grad;
    }
}

SG_VECTORISED static void normalize_grad_rows(const void *data, int64_t start, int64_t stop)
{
    const sg_norm_job *job = data;
    for (int64_t r = start; r < stop; r++)
        if (!job->weight)
            normalize_grad_row(job, r, false, job->start != NULL);
        else if (job->start)
            normalize_grad_row(job, r, true, true);
        else
            normalize_grad_row(job, r, true, false);
}
