/* Layer norm and batch norm. tensor/ops/norm.c has the mathematics.
 *
 * Layer norm has many short rows, so one block does all the work for a row. Batch norm has one long
 * row for each channel, which would leave most of the GPU idle. So its means are computed by
 * earlier launches, and then several blocks, numbered by blockIdx.y, share each row. */
#include "gpu/reduce.cuh"

/* The difference to the mean needs a double in a row such as 40000, 40001, 40002. */
static __device__ double squared_difference(double x, double mean)
{
    return (x - mean) * (x - mean);
}

/* Computes the means if `means` is nullptr, and otherwise the variances. */
template <class real>
static __global__ void measure(line_plan p, double *out, const real *x, const double *means)
{
    int64_t width = p.length;
    auto put = [&](int64_t r, total t) { out[r] = t.sum / (double)width; };
    auto numbers = [=](int64_t r) { return [=](int64_t i) { return x[r * width + i]; }; };
    auto squares = [=](int64_t r) {
        return [=](int64_t i) { return squared_difference(x[r * width + i], means[r]); };
    };
    if (means)
        reduce_lines<total>(p, squares, put);
    else
        reduce_lines<total>(p, numbers, put);
}

static __device__ int64_t first_column()
{
    return (int64_t)blockIdx.y * blockDim.x + threadIdx.x;
}

static __device__ int64_t column_step()
{
    return (int64_t)gridDim.y * blockDim.x;
}

template <class real>
static __global__ void normalize(int64_t rows, int64_t width, real *z, double *means,
                                 double *variances, double eps, const real *x, real *y,
                                 const real *weight, const real *bias)
{
    for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
        const real *row = x + r * width;
        double mean, variance;
        if (gridDim.y > 1) {
            mean = means[r], variance = variances[r];
        } else {
            mean = row_sum(width, [&](int64_t i) { return row[i]; }) / (double)width;
            variance = row_sum(width, [&](int64_t i) { return squared_difference(row[i], mean); }) /
                       (double)width;
            if (threadIdx.x == 0)
                means[r] = mean, variances[r] = variance;
        }
        double scale = 1 / sqrt(variance + eps);
        for (int64_t i = first_column(); i < width; i += column_step()) {
            real normal = z[r * width + i] = (real)((row[i] - mean) * scale);
            if (weight)
                y[r * width + i] = bias ? normal * weight[i] + bias[i] : normal * weight[i];
        }
    }
}

/* Backward needs two sums for each row. Line 2 r is dz in row r, and line 2 r + 1 is dz z. */
template <class real> struct grad_lines {
    const real *z, *dy, *weight;
    int64_t width;

    __device__ auto operator()(int64_t line) const
    {
        return [*this, line](int64_t i) {
            int64_t at = line / 2 * width + i;
            real dz = weight ? dy[at] * weight[i] : dy[at];
            return line % 2 ? dz * z[at] : dz;
        };
    }
};

template <class real>
static __global__ void sum_grad_lines(line_plan p, double *sums, grad_lines<real> lines)
{
    reduce_lines<total>(p, lines, [&](int64_t line, total t) { sums[line] = t.sum; });
}

template <class real>
static __global__ void normalize_grad(int64_t rows, real *dx, const real *start,
                                      grad_lines<real> lines, const double *sums,
                                      const double *variances, double eps)
{
    int64_t width = lines.width;
    auto mean_of = [&](int64_t line) {
        return (real)((sums ? sums[line] : row_sum(width, lines(line))) / (double)width);
    };
    for (int64_t r = blockIdx.x; r < rows; r += gridDim.x) {
        real mean = mean_of(2 * r), mean_by_z = mean_of(2 * r + 1);
        real scale = (real)(1 / sqrt(variances[r] + eps));
        for (int64_t i = first_column(); i < width; i += column_step()) {
            int64_t at = r * width + i;
            real grad = (lines(2 * r)(i) - mean - lines.z[at] * mean_by_z) * scale;
            dx[at] = start ? start[at] + grad : grad;
        }
    }
}

bool gpu_normalize(sg_call call, const sg_norm_saved *saved, double eps, const sg_array *x,
                   const sg_array *y, const sg_array *weight, const sg_array *bias)
{
    int64_t rows = saved->z.shape.dim[0], width = saved->z.shape.dim[1];
    double *means = data_of(&saved->means, 0.0), *variances = data_of(&saved->variances, 0.0);
    line_plan p;
    return plan_lines<total>(call, &p, rows, width, false) && with_real(x->dtype, [&](auto zero) {
               typedef decltype(zero) real;
               auto launch_measure = [&](double *out, const double *from) {
                   return launch(call, measure<real>, blocks_for_lines(call, p), BLOCK, p, out,
                                 data_of(x, zero), from);
               };
               return (p.segments == 1 ||
                       (launch_measure(means, nullptr) && launch_measure(variances, means))) &&
                      launch(call, normalize<real>,
                             {blocks_for(call, rows, 1), (unsigned)p.segments},
                             threads_for_row(width), rows, width, data_of(&saved->z, zero), means,
                             variances, eps, data_of(x, zero), data_of(y, zero),
                             data_of(weight, zero), data_of(bias, zero));
           });
}

bool gpu_normalize_grad(sg_call call, const sg_array *dx, const sg_norm_saved *saved, double eps,
                        const sg_array *dy, const sg_array *weight, const sg_array *start)
{
    int64_t rows = saved->z.shape.dim[0], width = saved->z.shape.dim[1];
    line_plan p;
    sg_array sums = {};
    sg_shape shape = {2, {rows, 2}};
    if (!plan_lines<total>(call, &p, 2 * rows, width, false) ||
        (p.segments > 1 && !library->scratch(call, &sums, SG_F64, &shape)))
        return false;
    return with_real(dx->dtype, [&](auto zero) {
        typedef decltype(zero) real;
        grad_lines<real> lines = {data_of(&saved->z, zero), data_of(dy, zero),
                                  data_of(weight, zero), width};
        return (p.segments == 1 || launch(call, sum_grad_lines<real>, blocks_for_lines(call, p),
                                          BLOCK, p, data_of(&sums, 0.0), lines)) &&
               launch(call, normalize_grad<real>, {blocks_for(call, rows, 1), (unsigned)p.segments},
                      threads_for_row(width), rows, data_of(dx, zero), data_of(start, zero), lines,
                      data_of(&sums, 0.0), data_of(&saved->variances, 0.0), eps);
    });
}
