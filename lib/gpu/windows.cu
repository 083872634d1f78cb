/* unfold (im2col) and its gradient, and pooling. Each thread computes one element of the result. So
 * backward does not scatter gradients, as the CPU does. Each pixel gathers its gradient from the
 * windows that cover it, and no two threads add to the same element. */
#include "gpu/windows.cuh"

template <class real, class index>
static __global__ void unfold(real *columns, int64_t count, const real *x, windows<index> w)
{
    for (int64_t i = first_item(); i < count; i += grid_size()) {
        index plane = (index)i, out_column = pop_axis(&plane, w.columns.count),
              out_row = pop_axis(&plane, w.rows.count), right = pop_axis(&plane, w.columns.size),
              down = pop_axis(&plane, w.rows.size);
        columns[i] = w.pixel(x, plane, out_row, out_column, down, right);
    }
}

template <class real, class index>
static __global__ void fold(real *dx, int64_t count, const real *columns, windows<index> w,
                            sg_mode mode)
{
    w.collect(dx, count, mode, [&](index plane, index window, index row, index column) {
        return columns[(plane * w.taps() + row * w.columns.size + column) * w.positions() + window];
    });
}

/* Max pooling, or average pooling if argmax is nullptr. Only a larger number or a NaN replaces the
 * maximum, so a NaN in the input reaches the output. */
template <class real, class index>
static __global__ void pool(real *y, int64_t count, int32_t *argmax, const real *x,
                            windows<index> w)
{
    for (int64_t i = first_item(); i < count; i += grid_size()) {
        index plane = (index)i, width = w.columns.length, best = -1;
        index left = w.columns.position(pop_axis(&plane, w.columns.count), 0);
        index top = w.rows.position(pop_axis(&plane, w.rows.count), 0);
        index corner = (plane * w.rows.length + top) * width + left;
        real maximum = 0;
        double total = 0;
        for (index row = top < 0 ? -top : 0; row < w.rows.size && top + row < w.rows.length; row++)
            for (index j = left < 0 ? -left : 0; j < w.columns.size && left + j < width; j++) {
                real next = x[corner + row * width + j];
                if (!argmax)
                    total += next;
                else if (best < 0 || next > maximum || isnan(next))
                    maximum = next, best = row * width + j;
            }
        y[i] = argmax ? maximum : (real)(total / ((double)w.rows.size * (double)w.columns.size));
        if (argmax)
            argmax[i] = (int32_t)best;
    }
}

template <class real, class index>
static __global__ void pool_grad(real *dx, int64_t count, const real *dy, const int32_t *argmax,
                                 windows<index> w, sg_mode mode)
{
    w.collect(dx, count, mode, [&](index plane, index window, index row, index column) -> real {
        index k = plane * w.positions() + window;
        if (!argmax)
            return dy[k] / (real)w.taps();
        return argmax[k] == row * w.columns.length + column ? dy[k] : 0;
    });
}

bool gpu_unfold(sg_call call, const sg_array *columns, const sg_array *x, const sg_windows *shape)
{
    return with_windows(shape, x, columns, [&](auto zero, auto i, auto w) {
        return each_element(call, unfold<decltype(zero), decltype(i)>, columns, zero,
                            data_of(x, zero), w);
    });
}

bool gpu_fold(sg_call call, const sg_array *dx, const sg_array *columns, const sg_windows *shape,
              sg_mode mode)
{
    return with_windows(shape, dx, columns, [&](auto zero, auto i, auto w) {
        return each_element(call, fold<decltype(zero), decltype(i)>, dx, zero,
                            data_of(columns, zero), w, mode);
    });
}

bool gpu_pool(sg_call call, const sg_array *y, const sg_array *argmax, const sg_array *x,
              const sg_windows *shape)
{
    return with_windows(shape, x, y, [&](auto zero, auto i, auto w) {
        return each_element(call, pool<decltype(zero), decltype(i)>, y, zero,
                            data_of(argmax, int32_t{}), data_of(x, zero), w);
    });
}

bool gpu_pool_grad(sg_call call, const sg_array *dx, const sg_array *dy, const sg_array *argmax,
                   const sg_windows *shape, sg_mode mode)
{
    return with_windows(shape, dx, dy, [&](auto zero, auto i, auto w) {
        return each_element(call, pool_grad<decltype(zero), decltype(i)>, dx, zero,
                            data_of(dy, zero), data_of(argmax, int32_t{}), w, mode);
    });
}
