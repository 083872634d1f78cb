/* Finding the pixels of a window, and the windows over a pixel. This is mostly index arithmetic, so
 * the type `index` has 32 bits whenever that is enough. */
#ifndef SG_GPU_WINDOWS_CUH
#define SG_GPU_WINDOWS_CUH

#include "gpu/gpu.cuh"

/* The same as sg_window_axis. */
template <class index> struct window_axis {
    index length, count, size, stride, dilation, padding;

    /* The position of element j of window i. */
    __device__ index position(index i, index j) const
    {
        return i * stride + j * dilation - padding;
    }

    /* Calls visit(i, j) for each window i whose element j is at this position. */
    template <class Visit> __device__ void each_window_over(index at, Visit visit) const
    {
        index padded = at + padding, span = (size - 1) * dilation + 1, last = padded / stride;
        for (index i = padded < span ? 0 : (padded - span) / stride + 1; i <= last && i < count;
             i++) {
            index offset = padded - i * stride;
            if (dilation == 1) /* the usual case needs no division, which is slow on a GPU */
                visit(i, offset);
            else if (offset % dilation == 0)
                visit(i, offset / dilation);
        }
    }
};

/* Returns the position on the last axis of a row-major index, and removes that axis from it. */
template <class index> __device__ index pop_axis(index *i, index size)
{
    index rest = *i / size, position = *i - rest * size;
    *i = rest;
    return position;
}

template <class index> struct windows {
    window_axis<index> rows, columns;

    __device__ index positions() const
    {
        return rows.count * columns.count;
    }
    __device__ index taps() const
    {
        return rows.size * columns.size;
    }

    /* One element of a window, which is 0 in the padding. */
    template <class real>
    __device__ real pixel(const real *x, index plane, index out_row, index out_column, index down,
                          index right) const
    {
        index row = rows.position(out_row, down), column = columns.position(out_column, right);
        bool inside = row >= 0 && row < rows.length && column >= 0 && column < columns.length;
        return inside ? x[(plane * rows.length + row) * columns.length + column] : 0;
    }

    /* For each of `count` pixels, sums contribution(plane, window, row, column) over the windows
     * that cover it. (row, column) is the pixel's position in that window. */
    template <class real, class Contribution>
    __device__ void collect(real *dx, int64_t count, sg_mode mode, Contribution contribution) const
    {
        for (int64_t i = first_item(); i < count; i += grid_size()) {
            index plane = (index)i, column = pop_axis(&plane, columns.length),
                  row = pop_axis(&plane, rows.length);
            real sum = 0;
            rows.each_window_over(row, [&](index out_row, index down) {
                columns.each_window_over(column, [&](index out_column, index right) {
                    sum += contribution(plane, out_row * columns.count + out_column, down, right);
                });
            });
            store(dx + i, sum, mode);
        }
    }
};

template <class index> window_axis<index> axis_as(const sg_window_axis &a)
{
    return {(index)a.length, (index)a.count,    (index)a.size,
            (index)a.stride, (index)a.dilation, (index)a.padding};
}

/* Calls work(zero, index, windows) with the types for a kernel on the arrays a and b. */
template <class Work>
bool with_windows(const sg_windows *w, const sg_array *a, const sg_array *b, Work work)
{
    auto padded = [](const sg_window_axis &x) {
        return (double)x.length + 2 * (double)x.padding + (double)x.stride + (double)x.dilation;
    };
    bool is_narrow = padded(w->rows) * padded(w->columns) < MOST_IN_32_BITS &&
                     sg_shape_count(&a->shape) + sg_shape_count(&b->shape) < MOST_IN_32_BITS;
    return with_real(a->dtype, [&](auto zero) {
        auto with_index = [&](auto i) {
            typedef decltype(i) index;
            return work(zero, i,
                        windows<index>{axis_as<index>(w->rows), axis_as<index>(w->columns)});
        };
        return is_narrow ? with_index(int32_t{}) : with_index(int64_t{});
    });
}

/* Launches a kernel with a thread for each element of `out`. */
template <class Kernel, class real, class... Arguments>
bool each_element(sg_call call, Kernel kernel, const sg_array *out, real zero,
                  Arguments... arguments)
{
    int64_t count = sg_shape_count(&out->shape);
    return launch(call, kernel, blocks_for(call, count), BLOCK, data_of(out, zero), count,
                  arguments...);
}

#endif
