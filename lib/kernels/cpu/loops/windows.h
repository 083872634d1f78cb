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
    tap t = {row - w->padding, column - w->padding, 0, w->out_width};
    while (t.first < t.end && t.first * w->stride + t.right < 0)
        t.first++;
    while (t.end > t.first && (t.end - 1) * w->stride + t.right >= w->width)
        t.end--;
    return t;
}

/* Each tap has one line in the unfolded matrix. This zeroes its left and right padding. */
SG_INLINE void clear_sides(real *line, const sg_windows *w, tap t)
{
    for (int64_t j = 0; j < t.first; j++)
        for (int64_t i = 0; i < w->out_height; i++)
            line[i * w->out_width + j] = 0;
    for (int64_t j = t.end; j < w->out_width; j++)
        for (int64_t i = 0; i < w->out_height; i++)
            line[i * w->out_width + j] = 0;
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
        memset(line, 0, w->out_height * w->out_width * sizeof(real));
    for (int64_t i = 0, row = t.down; i < w->out_height && t.first < t.end; i++, row += w->stride)
        if (row >= 0 && row < w->height)
            transfer_run(line + i * w->out_width + t.first,
                         plane + row * w->width + t.first * w->stride + t.right, t.end - t.first,
                         w->stride, folding);
}

/* If the stride is 1 and the output is as wide as the image, all rows form one long run. Elements
 * that wrap around from one row into the next belong to the padding, and are zeroed. */
SG_INLINE void transfer_shifted(real *line, real *plane, const sg_windows *w, tap t, bool folding)
{
    int64_t positions = w->out_height * w->out_width, shift = t.down * w->width + t.right;
    int64_t start = sg_smaller(shift < 0 ? -shift : 0, positions),
            stop = sg_smaller(positions, w->height * w->width - shift);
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
    int64_t area = w.height * w.width, positions = w.out_height * w.out_width;
    real *line = (real *)job->results + start * w.kernel_height * w.kernel_width * positions;
    for (real *plane = (real *)job->planes + start * area; start < stop; start++, plane += area) {
        if (folding && job->mode == SG_WRITE)
            memset(plane, 0, area * sizeof(real));
        for (int64_t row = 0; row < w.kernel_height; row++)
            for (int64_t column = 0; column < w.kernel_width; column++, line += positions)
                if (w.stride == 1 && w.out_width == w.width)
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

/* Max pooling for one row of `count` windows. Only a larger number or a NaN replaces the maximum,
 * so a NaN in the input reaches the output. */
SG_INLINE void max_pool_row(real *y, int32_t *argmax, const real *x, int64_t count, int32_t width,
                            int32_t size, int64_t stride)
{
    for (int64_t k = 0; k < count; k++) {
        real maximum = x[k * stride];
        int32_t best = 0;
        for (int32_t i = 0; i < size; i++)
            for (int32_t j = 0; j < size; j++) {
                real next = x[k * stride + (i * width + j)];
                bool is_larger = next > maximum || isnan(next);
                maximum = is_larger ? next : maximum;
                best = is_larger ? i * width + j : best;
            }
        y[k] = maximum;
        argmax[k] = best;
    }
}

SG_INLINE void average_pool_row(real *y, const real *x, const sg_windows *w)
{
    for (int64_t k = 0; k < w->out_width; k++) {
        double total = 0;
        for (int64_t i = 0; i < w->kernel_height; i++)
            total += row_sum(x + i * w->width + k * w->stride, w->kernel_width);
        y[k] = (real)(total / (double)(w->kernel_height * w->kernel_width));
    }
}

/* Max pooling for the usual windows, 2 x 2 with a stride of 2. A branch on the data would often be
 * mispredicted, so this uses vectors. A vector comparison gives a mask of all ones or all zeros. */
enum { LANES = 4 };
typedef real lanes __attribute__((vector_size(LANES * sizeof(real))));
typedef __typeof__(_Generic((real)0, float : (int32_t)0, double : (int64_t)0)) mask;
typedef mask masks __attribute__((vector_size(sizeof(lanes))));

SG_INLINE void update_maxima(lanes *maximum, masks *best, const real *x, int32_t offset)
{
    lanes next = {x[offset], x[offset + 2], x[offset + 4], x[offset + 6]};
    masks is_larger =
        (masks)((next > *maximum) | (next != next)); /* NOLINT(misc-redundant-expression): NaN */
    *maximum = (lanes)(((masks)next & is_larger) | ((masks)*maximum & ~is_larger));
    *best = (offset & is_larger) | (*best & ~is_larger);
}

/* If the row's length is not a multiple of four, the last four windows overlap earlier ones. */
SG_INLINE void max_pool_row_2x2(real *y, int32_t *argmax, const real *x, int64_t count,
                                int32_t width)
{
    for (int64_t next = 0; next < count; next += LANES) {
        int64_t first = sg_smaller(next, count - LANES);
        const real *corner = x + 2 * first;
        lanes maximum = {corner[0], corner[2], corner[4], corner[6]};
        masks best = {0};
        update_maxima(&maximum, &best, corner, 1);
        update_maxima(&maximum, &best, corner, width);
        update_maxima(&maximum, &best, corner, width + 1);
        memcpy(y + first, &maximum, sizeof maximum);
        for (int k = 0; k < LANES; k++)
            argmax[first + k] = (int32_t)best[k];
    }
}

SG_VECTORISED static void pool_planes(const void *data, int64_t start, int64_t stop)
{
    const sg_windows_job *job = data;
    const sg_windows w = *job->windows;
    for (int64_t plane = start; plane < stop; plane++)
        for (int64_t i = 0; i < w.out_height; i++) {
            const real *x = (const real *)job->planes + (plane * w.height + i * w.stride) * w.width;
            int64_t first = (plane * w.out_height + i) * w.out_width;
            real *y = (real *)job->results + first;
            if (!job->argmax)
                average_pool_row(y, x, &w);
            else if (w.kernel_height == 2 && w.stride == 2 && w.out_width >= LANES)
                max_pool_row_2x2(y, job->argmax + first, x, w.out_width, (int32_t)w.width);
            else
                max_pool_row(y, job->argmax + first, x, w.out_width, (int32_t)w.width,
                             (int32_t)w.kernel_height, w.stride);
        }
}

SG_INLINE void average_pool_grad(real *corner, real dy, const sg_windows *w)
{
    real dy_each = dy / (real)(w->kernel_height * w->kernel_width);
    for (int64_t i = 0; i < w->kernel_height; i++)
        for (int64_t j = 0; j < w->kernel_width; j++)
            corner[i * w->width + j] += dy_each;
}

static void pool_grad_planes(const void *data, int64_t start, int64_t stop)
{
    const sg_windows_job *job = data;
    const sg_windows w = *job->windows;
    const real *dy = job->results;
    const int32_t *argmax = job->argmax;
    for (int64_t plane = start, k = start * w.out_height * w.out_width; plane < stop; plane++) {
        real *dx = (real *)job->planes + plane * w.height * w.width;
        if (job->mode == SG_WRITE)
            memset(dx, 0, w.height * w.width * sizeof(real));
        for (int64_t i = 0; i < w.out_height; i++)
            for (int64_t j = 0; j < w.out_width; j++, k++) {
                real *corner = dx + (i * w.width + j) * w.stride;
                if (argmax)
                    corner[argmax[k]] += dy[k];
                else
                    average_pool_grad(corner, dy[k], &w);
            }
    }
}
