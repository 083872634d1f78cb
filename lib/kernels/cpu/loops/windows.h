/* unfold (im2col) and its gradient, and pooling. Each item is one plane: one channel of one
 * image. */
#include <string.h>

#include "kernels/cpu/loops/row.h"

/* A tap is one position in the convolution's kernel. Over all the windows, it sees the plane
 * shifted by (down, right). In each row, it lies inside the image for the windows from `first` up
 * to `end`, and in the padding for the others. */
typedef struct {
    int64_t down, right, first, end;
} tap;

SG_INLINE tap tap_at(const sg_windows *w, int64_t row, int64_t column)
{
    tap t = {row * w->rows.dilation - w->rows.padding,
             column * w->columns.dilation - w->columns.padding, 0, w->columns.count};
    while (t.first < t.end && t.first * w->columns.stride + t.right < 0)
        t.first++;
    while (t.end > t.first && (t.end - 1) * w->columns.stride + t.right >= w->columns.length)
        t.end--;
    return t;
}

/* Each tap has one line in the unfolded matrix. This zeroes its left and right padding. */
SG_INLINE void clear_sides(real *line, const sg_windows *w, tap t)
{
    for (int64_t j = 0; j < t.first; j++)
        for (int64_t i = 0; i < w->rows.count; i++)
            line[i * w->columns.count + j] = 0;
    for (int64_t j = t.end; j < w->columns.count; j++)
        for (int64_t i = 0; i < w->rows.count; i++)
            line[i * w->columns.count + j] = 0;
}

/* When unfolding, copies `count` numbers to the line. When folding, adds them to the plane. */
SG_INLINE void transfer_run(real *line, real *plane, int64_t count, int64_t stride, bool folding)
{
    if (folding) {
#pragma omp simd
        for (int64_t k = 0; k < count; k++)
            plane[k * stride] += line[k];
    } else if (stride == 1) {
        memcpy(line, plane, count * sizeof(real));
    } else {
        for (int64_t k = 0; k < count; k++)
            line[k] = plane[k * stride];
    }
}

/* The general case, which works row by row. */
SG_INLINE void transfer_rows(real *line, real *plane, const sg_windows *w, tap t, bool folding)
{
    if (!folding)
        memset(line, 0, w->rows.count * w->columns.count * sizeof(real));
    for (int64_t i = 0, row = t.down; i < w->rows.count && t.first < t.end;
         i++, row += w->rows.stride)
        if (row >= 0 && row < w->rows.length)
            transfer_run(line + i * w->columns.count + t.first,
                         plane + row * w->columns.length + t.first * w->columns.stride + t.right,
                         t.end - t.first, w->columns.stride, folding);
}

/* If the stride is 1 and the output is as wide as the image, all rows form one long run. Elements
 * that wrap around from one row into the next belong to the padding, and are zeroed. */
SG_INLINE void transfer_shifted(real *line, real *plane, const sg_windows *w, tap t, bool folding)
{
    int64_t positions = w->rows.count * w->columns.count,
            shift = t.down * w->columns.length + t.right;
    int64_t start = sg_smaller(shift < 0 ? -shift : 0, positions),
            stop = sg_smaller(positions, w->rows.length * w->columns.length - shift);
    stop = stop < start ? start : stop;
    if (folding)
        clear_sides(line, w, t);
    if (start < stop)
        transfer_run(line + start, plane + start + shift, stop - start, 1, folding);
    if (folding)
        return;
    memset(line, 0, start * sizeof(real));
    memset(line + stop, 0, (positions - stop) * sizeof(real));
    clear_sides(line, w, t);
}

SG_INLINE void transfer_planes(const sg_windows_job *job, int64_t start, int64_t stop, bool folding)
{
    const sg_windows w = *job->windows;
    int64_t area = w.rows.length * w.columns.length, positions = w.rows.count * w.columns.count;
    bool is_one_run =
        w.rows.stride == 1 && w.columns.stride == 1 && w.columns.count == w.columns.length;
    real *line = (real *)job->results + start * w.rows.size * w.columns.size * positions;
    for (real *plane = (real *)job->planes + start * area; start < stop; start++, plane += area) {
        if (folding && job->mode == SG_WRITE)
            memset(plane, 0, area * sizeof(real));
        for (int64_t row = 0; row < w.rows.size; row++)
            for (int64_t column = 0; column < w.columns.size; column++, line += positions)
                if (is_one_run)
                    transfer_shifted(line, plane, &w, tap_at(&w, row, column), folding);
                else
                    transfer_rows(line, plane, &w, tap_at(&w, row, column), folding);
    }
}

SG_VECTORISED static void unfold_planes(const void *job, int64_t start, int64_t stop)
{
    transfer_planes(job, start, stop, false);
}

SG_VECTORISED static void fold_planes(const void *job, int64_t start, int64_t stop)
{
    transfer_planes(job, start, stop, true);
}

/* These pool one window. x is the start of the plane. Only a larger number or a NaN replaces the
 * maximum, so a NaN in the input reaches the output. */
SG_INLINE real window_max(int32_t *argmax, const real *x, int64_t width, sg_window rows,
                          sg_window columns)
{
    int64_t corner = rows.start * width + columns.start,
            best = corner + rows.first * width + columns.first;
    real maximum = x[best];
    for (int64_t i = rows.first; i < rows.end; i++)
        for (int64_t j = columns.first; j < columns.end; j++) {
            int64_t at = corner + i * width + j;
            bool is_larger = x[at] > maximum || isnan(x[at]);
            maximum = is_larger ? x[at] : maximum;
            best = is_larger ? at : best;
        }
    *argmax = (int32_t)(best - corner);
    return maximum;
}

SG_INLINE double window_sum(const real *x, int64_t width, sg_window rows, sg_window columns)
{
    int64_t left = columns.start + columns.first;
    double total = 0;
    for (int64_t i = rows.first; i < rows.end; i++)
        total += row_sum(x + ((rows.start + i) * width + left), columns.end - columns.first);
    return total;
}

/* Max pooling of a few adjacent windows at once. A branch on the data would often be mispredicted,
 * so this uses vectors. A vector comparison gives a mask of all ones or all zeros. */
enum { LANES = 4 };
typedef real lanes __attribute__((vector_size(LANES * sizeof(real))));
typedef __typeof__(_Generic((real)0, float : (int32_t)0, double : (int64_t)0)) mask;
typedef mask masks __attribute__((vector_size(sizeof(lanes))));

#define LANES_AT(x, stride) ((lanes){(x)[0], (x)[stride], (x)[2 * (stride)], (x)[3 * (stride)]})

/* These are `count` windows of one row, with no padding at their sides. x is at the first element
 * of the first one, which is `offset` from its corner. If the count is not a multiple of four, the
 * last four windows overlap earlier ones. */
SG_INLINE void max_of_windows(real *y, int32_t *argmax, const real *x, int64_t count, mask offset,
                              mask width, int64_t height, int64_t size, int64_t stride)
{
    for (int64_t done = 0; done < count; done += LANES) {
        int64_t first = sg_smaller(done, count - LANES);
        lanes maximum = LANES_AT(x + first * stride, stride);
        masks best = {0};
#pragma GCC unroll 2
        for (mask i = 0; i < height; i++)
            for (mask j = i == 0; j < size; j++) {
                lanes next = LANES_AT(x + first * stride + (i * width + j), stride);
                /* NOLINTNEXTLINE(misc-redundant-expression): only NaN differs from itself */
                masks is_larger = (masks)((next > maximum) | (next != next));
                maximum = (lanes)(((masks)next & is_larger) | ((masks)maximum & ~is_larger));
                best = ((i * width + j) & is_larger) | (best & ~is_larger);
            }
        memcpy(y + first, &maximum, sizeof maximum);
        for (int k = 0; k < LANES; k++)
            argmax[first + k] = (int32_t)(best[k] + offset);
    }
}

/* The windows from `first` up to `end` have no padding at their sides. */
SG_INLINE void max_pool_row(real *y, int32_t *argmax, const real *x, sg_window rows,
                            sg_window_axis c, int64_t first, int64_t end)
{
    mask width = (mask)c.length, offset = (mask)rows.first * width;
    if (first < end)
        max_of_windows(y + first, argmax + first,
                       x + (rows.start * width + offset + first * c.stride - c.padding),
                       end - first, offset, width, rows.end - rows.first, c.size, c.stride);
    for (int64_t j = 0; j < first; j++)
        y[j] = window_max(argmax + j, x, width, rows, sg_window_at(&c, j));
    for (int64_t j = end; j < c.count; j++)
        y[j] = window_max(argmax + j, x, width, rows, sg_window_at(&c, j));
}

SG_INLINE bool is_halved(const sg_window_axis *axis)
{
    return axis->size == 2 && axis->stride == 2 && axis->padding == 0;
}

SG_VECTORISED static void pool_planes(const void *data, int64_t start, int64_t stop)
{
    const sg_windows_job *job = data;
    const sg_windows w = *job->windows;
    int64_t width = w.columns.length, count = w.columns.count;
    int64_t first = tap_at(&w, 0, 0).first, end = tap_at(&w, 0, w.columns.size - 1).end;
    if (end - first < LANES)
        first = end = 0;
    bool is_2x2 = job->argmax && is_halved(&w.rows) && is_halved(&w.columns) && count >= LANES;
    for (int64_t plane = start; plane < stop; plane++)
        for (int64_t i = 0; i < w.rows.count; i++) {
            const real *x = (const real *)job->planes + plane * w.rows.length * width;
            int64_t at = (plane * w.rows.count + i) * count;
            real *y = (real *)job->results + at;
            sg_window rows = sg_window_at(&w.rows, i);
            if (is_2x2) /* the usual windows get a loop with constant sizes */
                max_of_windows(y, job->argmax + at, x + 2 * i * width, count, 0, (mask)width, 2, 2,
                               2);
            else if (job->argmax)
                max_pool_row(y, job->argmax + at, x, rows, w.columns, first, end);
            else
                for (int64_t j = 0; j < count; j++)
                    y[j] = (real)(window_sum(x, width, rows, sg_window_at(&w.columns, j)) /
                                  (double)(w.rows.size * w.columns.size));
        }
}

SG_INLINE void add_to_window(real *dx, real term, int64_t width, sg_window rows, sg_window columns)
{
    for (int64_t i = rows.first; i < rows.end; i++)
        for (int64_t j = columns.first; j < columns.end; j++)
            dx[(rows.start + i) * width + columns.start + j] += term;
}

static void pool_grad_planes(const void *data, int64_t start, int64_t stop)
{
    const sg_windows_job *job = data;
    const sg_windows w = *job->windows;
    const real *dy = job->results, area = (real)(w.rows.size * w.columns.size);
    const int32_t *argmax = job->argmax;
    int64_t width = w.columns.length;
    for (int64_t plane = start, k = start * w.rows.count * w.columns.count; plane < stop; plane++) {
        real *dx = (real *)job->planes + plane * w.rows.length * width;
        if (job->mode == SG_WRITE)
            memset(dx, 0, w.rows.length * width * sizeof(real));
        for (int64_t i = 0; i < w.rows.count; i++) {
            sg_window rows = sg_window_at(&w.rows, i);
            if (argmax)
                for (int64_t j = 0; j < w.columns.count; j++, k++)
                    dx[rows.start * width + sg_window_at(&w.columns, j).start + argmax[k]] += dy[k];
            else
                for (int64_t j = 0; j < w.columns.count; j++, k++)
                    add_to_window(dx, dy[k] / area, width, rows, sg_window_at(&w.columns, j));
        }
    }
}
