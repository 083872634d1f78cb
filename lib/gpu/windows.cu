/* unfold (im2col) and its gradient, and pooling. Each thread computes one element of the result. So
 * backward does not scatter gradients, as the CPU does. Each pixel gathers its gradient from the
 * windows that cover it, and no two threads add to the same element. */
#include "gpu/gpu.cuh"

/* Returns the position on the last axis of a row-major index, and removes that axis from the
 * index. */
static __device__ int64_t pop_axis(int64_t *index, int64_t size)
{
    int64_t rest = *index / size, position = *index - rest * size;
    *index = rest;
    return position;
}

/* The position of element j of window i. */
static __device__ int64_t position_of(const sg_window_axis &axis, int64_t i, int64_t j)
{
    return i * axis.stride + j * axis.dilation - axis.padding;
}

template <class real>
static __global__ void unfold(real *columns, const real *x, sg_windows w, int64_t count)
{
    for (int64_t i = first_item(); i < count; i += grid_size()) {
        int64_t plane = i, out_column = pop_axis(&plane, w.columns.count),
                out_row = pop_axis(&plane, w.rows.count);
        int64_t column = position_of(w.columns, out_column, pop_axis(&plane, w.columns.size));
        int64_t row = position_of(w.rows, out_row, pop_axis(&plane, w.rows.size));
        bool inside = row >= 0 && row < w.rows.length && column >= 0 && column < w.columns.length;
        columns[i] = inside ? x[(plane * w.rows.length + row) * w.columns.length + column] : 0;
    }
}

/* Calls visit(i, j) for each window i whose element j is at this position. */
template <class Visit>
static __device__ void each_window_over(const sg_window_axis &axis, int64_t position, Visit visit)
{
    int64_t padded = position + axis.padding, span = (axis.size - 1) * axis.dilation + 1;
    int64_t first = padded < span ? 0 : (padded - span) / axis.stride + 1,
            last = sg_smaller(padded / axis.stride, axis.count - 1);
    for (int64_t i = first; i <= last; i++) {
        int64_t offset = padded - i * axis.stride;
        if (axis.dilation == 1) /* the usual case needs no division, which is slow on a GPU */
            visit(i, offset);
        else if (offset % axis.dilation == 0)
            visit(i, offset / axis.dilation);
    }
}

/* For each pixel, sums contribution(plane, window, row, column) over the windows that cover it.
 * (row, column) is the pixel's position in that window. */
template <class real, class Contribution>
static __device__ void collect(real *dx, const sg_windows &w, sg_mode mode,
                               Contribution contribution)
{
    for (int64_t i = first_item(); i < w.planes * w.rows.length * w.columns.length;
         i += grid_size()) {
        int64_t plane = i, column = pop_axis(&plane, w.columns.length),
                row = pop_axis(&plane, w.rows.length);
        real sum = 0;
        each_window_over(w.rows, row, [&](int64_t out_row, int64_t down) {
            each_window_over(w.columns, column, [&](int64_t out_column, int64_t right) {
                sum += contribution(plane, out_row * w.columns.count + out_column, down, right);
            });
        });
        store(dx + i, sum, mode);
    }
}

template <class real>
static __global__ void fold(real *dx, const real *columns, sg_windows w, sg_mode mode)
{
    collect(dx, w, mode, [&](int64_t plane, int64_t window, int64_t row, int64_t column) {
        return columns[((plane * w.rows.size + row) * w.columns.size + column) * w.rows.count *
                           w.columns.count +
                       window];
    });
}

/* Max pooling, or average pooling if argmax is nullptr. Only a larger number or a NaN replaces the
 * maximum, so a NaN in the input reaches the output. */
template <class real>
static __global__ void pool(real *y, int32_t *argmax, const real *x, sg_windows w)
{
    for (int64_t i = first_item(); i < w.planes * w.rows.count * w.columns.count;
         i += grid_size()) {
        int64_t plane = i, width = w.columns.length;
        sg_window columns = sg_window_at(&w.columns, pop_axis(&plane, w.columns.count));
        sg_window rows = sg_window_at(&w.rows, pop_axis(&plane, w.rows.count));
        int64_t corner = (plane * w.rows.length + rows.start) * width + columns.start;
        int64_t best = rows.first * width + columns.first;
        real maximum = x[corner + best];
        double total = 0;
        for (int64_t row = rows.first; row < rows.end; row++)
            for (int64_t at = row * width + columns.first; at < row * width + columns.end; at++)
                if (!argmax)
                    total += x[corner + at];
                else if (x[corner + at] > maximum || isnan(x[corner + at]))
                    maximum = x[corner + (best = at)];
        y[i] = argmax ? maximum : (real)(total / (double)(w.rows.size * w.columns.size));
        if (argmax)
            argmax[i] = (int32_t)best;
    }
}

template <class real>
static __global__ void pool_grad(real *dx, const real *dy, const int32_t *argmax, sg_windows w,
                                 sg_mode mode)
{
    collect(dx, w, mode, [&](int64_t plane, int64_t window, int64_t row, int64_t column) -> real {
        int64_t k = plane * w.rows.count * w.columns.count + window;
        if (!argmax)
            return dy[k] / (real)(w.rows.size * w.columns.size);
        return argmax[k] == row * w.columns.length + column ? dy[k] : 0;
    });
}

static unsigned blocks_over(sg_call call, const sg_array *out)
{
    return blocks_for(call, sg_shape_count(&out->shape));
}

bool gpu_unfold(sg_call call, const sg_array *columns, const sg_array *x, const sg_windows *w)
{
    return with_real(x->dtype, [&](auto zero) {
        return launch(call, unfold<decltype(zero)>, blocks_over(call, columns), BLOCK,
                      data_of(columns, zero), data_of(x, zero), *w,
                      sg_shape_count(&columns->shape));
    });
}

bool gpu_fold(sg_call call, const sg_array *dx, const sg_array *columns, const sg_windows *w,
              sg_mode mode)
{
    return with_real(dx->dtype, [&](auto zero) {
        return launch(call, fold<decltype(zero)>, blocks_over(call, dx), BLOCK, data_of(dx, zero),
                      data_of(columns, zero), *w, mode);
    });
}

bool gpu_pool(sg_call call, const sg_array *y, const sg_array *argmax, const sg_array *x,
              const sg_windows *w)
{
    return with_real(x->dtype, [&](auto zero) {
        return launch(call, pool<decltype(zero)>, blocks_over(call, y), BLOCK, data_of(y, zero),
                      data_of(argmax, int32_t{}), data_of(x, zero), *w);
    });
}

bool gpu_pool_grad(sg_call call, const sg_array *dx, const sg_array *dy, const sg_array *argmax,
                   const sg_windows *w, sg_mode mode)
{
    return with_real(dx->dtype, [&](auto zero) {
        return launch(call, pool_grad<decltype(zero)>, blocks_over(call, dx), BLOCK,
                      data_of(dx, zero), data_of(dy, zero), data_of(argmax, int32_t{}), *w, mode);
    });
}
