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

template <class real>
static __global__ void unfold(real *columns, const real *x, sg_windows w, int64_t count)
{
    for (int64_t i = first_item(); i < count; i += grid_size()) {
        int64_t plane = i, out_column = pop_axis(&plane, w.out_width),
                out_row = pop_axis(&plane, w.out_height);
        int64_t column = out_column * w.stride + pop_axis(&plane, w.kernel_width) - w.padding;
        int64_t row = out_row * w.stride + pop_axis(&plane, w.kernel_height) - w.padding;
        bool inside = row >= 0 && row < w.height && column >= 0 && column < w.width;
        columns[i] = inside ? x[(plane * w.height + row) * w.width + column] : 0;
    }
}

/* The first and the last window that cover a position, along one axis. */
struct cover {
    int64_t first, last;
};

static __device__ cover cover_of(int64_t position, int64_t size, int64_t stride, int64_t windows)
{
    return {position < size ? 0 : (position - size) / stride + 1,
            sg_smaller(position / stride, windows - 1)};
}

/* For each pixel, sums contribution(plane, window, row, column) over the windows that cover it.
 * (row, column) is the pixel's position in that window. */
template <class real, class Contribution>
static __device__ void collect(real *dx, const sg_windows &w, sg_mode mode,
                               Contribution contribution)
{
    for (int64_t i = first_item(); i < w.planes * w.height * w.width; i += grid_size()) {
        int64_t plane = i, column = pop_axis(&plane, w.width) + w.padding,
                row = pop_axis(&plane, w.height) + w.padding;
        cover out_rows = cover_of(row, w.kernel_height, w.stride, w.out_height),
              out_columns = cover_of(column, w.kernel_width, w.stride, w.out_width);
        real sum = 0;
        for (int64_t out_row = out_rows.first; out_row <= out_rows.last; out_row++)
            for (int64_t out_column = out_columns.first; out_column <= out_columns.last;
                 out_column++)
                sum += contribution(plane, out_row * w.out_width + out_column,
                                    row - out_row * w.stride, column - out_column * w.stride);
        store(dx + i, sum, mode);
    }
}

template <class real>
static __global__ void fold(real *dx, const real *columns, sg_windows w, sg_mode mode)
{
    collect(dx, w, mode, [&](int64_t plane, int64_t window, int64_t row, int64_t column) {
        return columns[((plane * w.kernel_height + row) * w.kernel_width + column) * w.out_height *
                           w.out_width +
                       window];
    });
}

/* Max pooling, or average pooling if argmax is nullptr. Only a larger number or a NaN replaces the
 * maximum, so a NaN in the input reaches the output. */
template <class real>
static __global__ void pool(real *y, int32_t *argmax, const real *x, sg_windows w)
{
    for (int64_t i = first_item(); i < w.planes * w.out_height * w.out_width; i += grid_size()) {
        int64_t plane = i, out_column = pop_axis(&plane, w.out_width),
                out_row = pop_axis(&plane, w.out_height), best = 0;
        const real *corner =
            x + (plane * w.height + out_row * w.stride) * w.width + out_column * w.stride;
        real maximum = *corner;
        double total = 0;
        for (int64_t row = 0; row < w.kernel_height; row++)
            for (int64_t at = row * w.width; at < row * w.width + w.kernel_width; at++)
                if (!argmax)
                    total += corner[at];
                else if (corner[at] > maximum || isnan(corner[at]))
                    maximum = corner[best = at];
        y[i] = argmax ? maximum : (real)(total / (double)(w.kernel_height * w.kernel_width));
        if (argmax)
            argmax[i] = (int32_t)best;
    }
}

template <class real>
static __global__ void pool_grad(real *dx, const real *dy, const int32_t *argmax, sg_windows w,
                                 sg_mode mode)
{
    collect(dx, w, mode, [&](int64_t plane, int64_t window, int64_t row, int64_t column) -> real {
        int64_t k = plane * w.out_height * w.out_width + window;
        if (!argmax)
            return dy[k] / (real)(w.kernel_height * w.kernel_width);
        return argmax[k] == row * w.width + column ? dy[k] : 0;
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
