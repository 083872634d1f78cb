/* Layer norm and batch norm, with a block for each row. tensor/ops/norm.c has the mathematics. */
#include "gpu/block.cuh"

/* The mean of term(i) over a row, for every thread of the block. */
template <class Term> static __device__ double row_mean(int64_t width, Term term)
{
    double partial_sum = 0;
    for (int64_t i = threadIdx.x; i < width; i += blockDim.x)
        partial_sum += term(i);
    return block_sum(partial_sum) / (double)width;
}

template <class real>
static __global__ void normalize(int64_t rows, int64_t width, real *z, double *means,
                                 double *variances, double eps, const real *x, real *y,
                                 const real *weight, const real *bias)
{
    for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
        const real *row = x + r * width;
        double mean = row_mean(width, [&](int64_t i) { return row[i]; });
        double variance =
            row_mean(width, [&](int64_t i) { return (row[i] - mean) * (row[i] - mean); });
        double scale = 1 / sqrt(variance + eps);
        if (threadIdx.x == 0) {
            means[r] = mean;
            variances[r] = variance;
        }
        for (int64_t i = threadIdx.x; i < width; i += blockDim.x) {
            real normal = z[r * width + i] = (real)((row[i] - mean) * scale);
            if (weight)
                y[r * width + i] = bias ? normal * weight[i] + bias[i] : normal * weight[i];
        }
    }
}

template <class real>
static __global__ void normalize_grad(int64_t rows, int64_t width, real *dx, const real *z,
                                      const double *variances, double eps, const real *dy,
                                      const real *weight, sg_mode mode)
{
    for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
        int64_t first = r * width;
        auto dz = [&](int64_t i) { return weight ? dy[first + i] * weight[i] : dy[first + i]; };
        real mean = (real)row_mean(width, dz);
        real mean_by_z = (real)row_mean(width, [&](int64_t i) { return dz(i) * z[first + i]; });
        real scale = (real)(1 / sqrt(variances[r] + eps));
        for (int64_t i = threadIdx.x; i < width; i += blockDim.x)
            store(dx + first + i, (dz(i) - mean - z[first + i] * mean_by_z) * scale, mode);
    }
}

bool gpu_normalize(sg_call call, const sg_norm_saved *saved, double eps, const sg_array *x,
                   const sg_array *y, const sg_array *weight, const sg_array *bias)
{
    return with_real(x->dtype, [&](auto zero) {
        return each_row(call, normalize<decltype(zero)>, saved->z.shape, data_of(&saved->z, zero),
                        data_of(&saved->means, 0.0), data_of(&saved->variances, 0.0), eps,
                        data_of(x, zero), data_of(y, zero), data_of(weight, zero),
                        data_of(bias, zero));
    });
}

bool gpu_normalize_grad(sg_call call, const sg_array *dx, const sg_norm_saved *saved, double eps,
                        const sg_array *dy, const sg_array *weight, sg_mode mode)
{
    return with_real(dx->dtype, [&](auto zero) {
        return each_row(call, normalize_grad<decltype(zero)>, saved->z.shape, data_of(dx, zero),
                        data_of(&saved->z, zero), data_of(&saved->variances, 0.0), eps,
                        data_of(dy, zero), data_of(weight, zero), mode);
    });
}
