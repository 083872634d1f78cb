/* The kernels of exported code, as plain loops. The library does not compile this file. It prints
 * the body of one of these functions for each kernel call, with numbers in place of the sizes:
 *
 * - Each parameter is an array, except for those that give a size of an array.
 * - x[i][j] becomes an index with the strides of the real array. Each index must be a single word.
 * - If the real arrays have more axes, loops over those go around the body.
 * - `+=` on the first array becomes `=` if its old numbers are not wanted. The kernels that add to
 *   an element several times get zeros first.
 *
 * A comment inside a body is printed too. kernels/kernels.h says what each kernel computes. */
#include <stdint.h>

#include "base/shared.h"

typedef double real;
#include "kernels/optimizer_rules.h"
#include "kernels/random.h"
#include "scalar/rules.h"

/* NOLINTBEGIN(readability-function-size): a kernel has a parameter for each of its numbers. */

SG_SHARED void short_sum(int n, real *y, const real x[n], const real *divisor)
{
    real total = 0;
    for (int k = 0; k < n; k++)
        total += x[k];
    *y += total / *divisor;
}

SG_SHARED void long_sum(int n, real *y, const real x[n], const real *divisor)
{
    double total = 0; /* a float would lose too many digits */
    for (int k = 0; k < n; k++)
        total += (double)x[k];
    *y += (real)(total / (double)*divisor);
}

SG_SHARED void first_largest(int n, real *y, int64_t *index, const real x[n])
{
    int best = 0;
    for (int k = 1; k < n; k++)
        if (!(x[k] <= x[best]) && !isnan(x[best]))
            best = k;
    *y = x[best];
    *index = best;
}

SG_SHARED void outer_product(int n, real y[n], const real a[1], const real b[n],
                             const real start[n])
{
    real factor = a[0];
    for (int j = 0; j < n; j++)
        y[j] += start[j] + factor * b[j];
}

SG_SHARED void product_by_rows(int n, int inner, real y[n], const real a[inner],
                               const real b[inner][n], const real start[n])
{
    real sums[n];
    for (int j = 0; j < n; j++)
        sums[j] = 0;
    for (int k = 0; k < inner; k++)
        for (int j = 0; j < n; j++)
            sums[j] += a[k] * b[k][j];
    for (int j = 0; j < n; j++)
        y[j] += start[j] + sums[j];
}

SG_SHARED void product_by_four_rows(int n, int parts, real y[n], const real a[parts][4],
                                    const real b[parts][4][n], const real start[n])
{
    real sums[n];
    for (int j = 0; j < n; j++)
        sums[j] = 0;
    for (int k = 0; k < parts; k++) /* four terms at a time, for speed */
        for (int j = 0; j < n; j++)
            sums[j] += a[k][0] * b[k][0][j] + a[k][1] * b[k][1][j] + a[k][2] * b[k][2][j] +
                       a[k][3] * b[k][3][j];
    for (int j = 0; j < n; j++)
        y[j] += start[j] + sums[j];
}

SG_SHARED void product_by_element(int inner, real *y, const real a[inner], const real b[inner],
                                  const real *start)
{
    real sum = *start;
    for (int k = 0; k < inner; k++)
        sum += a[k] * b[k];
    *y += sum;
}

SG_SHARED void product_by_lanes(int parts, real *y, const real a[parts][8], const real b[parts][8],
                                const real *start)
{
    real sums[8] = {0}; /* a processor can work on these at the same time */
    for (int k = 0; k < parts; k++)
        for (int j = 0; j < 8; j++)
            sums[j] += a[k][j] * b[k][j];
    *y += *start + (((sums[0] + sums[4]) + (sums[2] + sums[6])) +
                    ((sums[1] + sums[5]) + (sums[3] + sums[7])));
}

SG_SHARED void triangular_product(int m, int n, int inner, real y[m][n], const real a[m][inner],
                                  const real b[inner][n], const int *upper)
{
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++) {
            real sum = 0;
            for (int k = *upper ? i : 0; k < (*upper || i >= inner ? inner : i + 1); k++)
                sum += a[i][k] * b[k][j];
            y[i][j] = sum;
        }
}

SG_SHARED void softmax(int n, real y[n], const real x[n])
{
    real largest = x[0], total = 0;
    for (int j = 1; j < n; j++)
        largest = x[j] > largest ? x[j] : largest;
    for (int j = 0; j < n; j++)
        y[j] = exp(x[j] - largest); /* this cannot overflow */
    for (int j = 0; j < n; j++)
        total += y[j];
    for (int j = 0; j < n; j++)
        y[j] /= total;
}

SG_SHARED void sum_of_exps(int n, real *largest, real *rest, const real x[n])
{
    /* The sum of exp(x - largest) is 1 + rest. Without the 1, a tiny rest keeps its digits. */
    int best = 0;
    for (int j = 1; j < n; j++)
        best = x[j] > x[best] ? j : best;
    *largest = x[best];
    *rest = 0;
    for (int j = 0; j < n; j++)
        *rest += exp(x[j] - *largest) - (real)(j == best);
}

SG_SHARED void log_softmax(int n, real y[n], const real x[n], const real *largest, const real *rest)
{
    real log_total = log1p(*rest);
    for (int j = 0; j < n; j++)
        y[j] = (x[j] - *largest) - log_total;
}

SG_SHARED void softmax_grad(int n, real dx[n], const real y[n], const real dy[n])
{
    real total = 0;
    for (int j = 0; j < n; j++)
        total += y[j] * dy[j];
    for (int j = 0; j < n; j++)
        dx[j] += y[j] * (dy[j] - total);
}

SG_SHARED void log_softmax_grad(int n, real dx[n], const real y[n], const real dy[n])
{
    real total = 0;
    for (int j = 0; j < n; j++)
        total += dy[j];
    for (int j = 0; j < n; j++) /* the first form is more accurate for a probability near 1 */
        dx[j] += y[j] > -0.5F ? (dy[j] - total) - expm1(y[j]) * total : dy[j] - exp(y[j]) * total;
}

SG_SHARED int add_row_loss(int n, real *loss, int64_t *counted, const real x[n],
                           const int64_t *label, const real *largest, const real *rest)
{
    if (*label != -100) { /* this label means that the row is ignored */
        int right = *label < n && *label >= 0 ? (int)*label : -1;
        if (right < 0)
            return 1;
        *loss += (*largest - x[right]) + log1p(*rest);
        *counted += 1;
    }
    return 0;
}

SG_SHARED void cross_entropy_grad(int n, real dx[n], const real x[n], const int64_t *label,
                                  const real *largest, const real *rest, const int64_t *counted,
                                  const real *dy)
{
    real factor = *dy / (real)(int32_t)*counted / (1 + *rest);
    for (int j = 0; j < n; j++) {
        real e = exp(x[j] - *largest);
        dx[j] += *label == -100 ? 0 : (j == *label ? (e - 1) - *rest : e) * factor;
    }
}

SG_SHARED int gather(int n, real *y, const real x[n], const int64_t *id)
{
    int k = *id < n && *id >= 0 ? (int)*id : -1;
    if (k < 0)
        return 1;
    *y = x[k];
    return 0;
}

SG_SHARED void scatter_add(int n, real dx[n], const real *dy, const int64_t *id)
{
    int k = (int)*id;
    dx[k] += *dy;
}

/* The three passes of a convolution differ only in their last line. */

SG_SHARED void convolve_features(int in, int out, int height, int width, int rows, int columns,
                                 int kernel_rows, int kernel_columns,
                                 const real image[in][height][width],
                                 const real weight[out][in][kernel_rows][kernel_columns],
                                 real features[out][rows][columns], const int *row_stride,
                                 const int *row_dilation, const int *top, const int *stride,
                                 const int *dilation, const int *left)
{
    for (int o = 0; o < out; o++)
        for (int c = 0; c < in; c++)
            for (int p = 0; p < kernel_rows; p++)
                for (int q = 0; q < kernel_columns; q++)
                    for (int i = 0; i < rows; i++)
                        for (int j = 0; j < columns; j++) {
                            int row = i * *row_stride + p * *row_dilation - *top;
                            int column = j * *stride + q * *dilation - *left;
                            if (row >= 0 && row < height && column >= 0 && column < width)
                                features[o][i][j] += weight[o][c][p][q] * image[c][row][column];
                        }
}

SG_SHARED void convolve_image(int in, int out, int height, int width, int rows, int columns,
                              int kernel_rows, int kernel_columns, real image[in][height][width],
                              const real weight[out][in][kernel_rows][kernel_columns],
                              const real features[out][rows][columns], const int *row_stride,
                              const int *row_dilation, const int *top, const int *stride,
                              const int *dilation, const int *left)
{
    for (int o = 0; o < out; o++)
        for (int c = 0; c < in; c++)
            for (int p = 0; p < kernel_rows; p++)
                for (int q = 0; q < kernel_columns; q++)
                    for (int i = 0; i < rows; i++)
                        for (int j = 0; j < columns; j++) {
                            int row = i * *row_stride + p * *row_dilation - *top;
                            int column = j * *stride + q * *dilation - *left;
                            if (row >= 0 && row < height && column >= 0 && column < width)
                                image[c][row][column] += weight[o][c][p][q] * features[o][i][j];
                        }
}

SG_SHARED void convolve_weight(int in, int out, int height, int width, int rows, int columns,
                               int kernel_rows, int kernel_columns,
                               const real image[in][height][width],
                               real weight[out][in][kernel_rows][kernel_columns],
                               const real features[out][rows][columns], const int *row_stride,
                               const int *row_dilation, const int *top, const int *stride,
                               const int *dilation, const int *left)
{
    for (int o = 0; o < out; o++)
        for (int c = 0; c < in; c++)
            for (int p = 0; p < kernel_rows; p++)
                for (int q = 0; q < kernel_columns; q++)
                    for (int i = 0; i < rows; i++)
                        for (int j = 0; j < columns; j++) {
                            int row = i * *row_stride + p * *row_dilation - *top;
                            int column = j * *stride + q * *dilation - *left;
                            if (row >= 0 && row < height && column >= 0 && column < width)
                                weight[o][c][p][q] += features[o][i][j] * image[c][row][column];
                        }
}

/* In pooling, the window at (i, j) has its corner at (row, column) of x. */

SG_SHARED void max_pool(int rows, int columns, int height, int width, real y[rows][columns],
                        const real x[height][width], int32_t argmax[rows][columns],
                        const int *row_stride, const int *tall, const int *top, const int *stride,
                        const int *wide, const int *left)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int row = i * *row_stride - *top, column = j * *stride - *left, found = 0;
            for (int r = row < 0 ? 0 : row; r < row + *tall && r < height; r++)
                for (int c = column < 0 ? 0 : column; c < column + *wide && c < width; c++)
                    if (!found++ || x[r][c] > y[i][j] || isnan(x[r][c])) {
                        y[i][j] = x[r][c];
                        argmax[i][j] = (r - row) * width + (c - column);
                    }
        }
}

SG_SHARED void max_pool_grad(int rows, int columns, int area, real dx[area],
                             const real dy[rows][columns], const int32_t argmax[rows][columns],
                             const int *row_stride, const int *top, const int *stride,
                             const int *left, const int *width)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int corner = (i * *row_stride - *top) * *width + j * *stride - *left;
            int best = corner + (int)argmax[i][j];
            dx[best] += dy[i][j];
        }
}

SG_SHARED void avg_pool(int rows, int columns, int height, int width, real y[rows][columns],
                        const real x[height][width], const int *row_stride, const int *tall,
                        const int *top, const int *stride, const int *wide, const int *left)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int row = i * *row_stride - *top, column = j * *stride - *left;
            real total = 0;
            for (int r = row < 0 ? 0 : row; r < row + *tall && r < height; r++)
                for (int c = column < 0 ? 0 : column; c < column + *wide && c < width; c++)
                    total += x[r][c];
            y[i][j] = total / (real)(*tall * *wide);
        }
}

SG_SHARED void avg_pool_grad(int rows, int columns, int height, int width, real dx[height][width],
                             const real dy[rows][columns], const int *row_stride, const int *tall,
                             const int *top, const int *stride, const int *wide, const int *left)
{
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) {
            int row = i * *row_stride - *top, column = j * *stride - *left;
            for (int r = row < 0 ? 0 : row; r < row + *tall && r < height; r++)
                for (int c = column < 0 ? 0 : column; c < column + *wide && c < width; c++)
                    dx[r][c] += dy[i][j] / (real)(*tall * *wide);
        }
}

SG_SHARED void normalize(int n, real z[n], double *mean, double *variance, const real x[n],
                         const double *eps)
{
    double total = 0, squares = 0;
    for (int j = 0; j < n; j++)
        total += (double)x[j];
    *mean = total / n;
    for (int j = 0; j < n; j++)
        squares += ((double)x[j] - *mean) * ((double)x[j] - *mean);
    *variance = squares / n;
    real scale = 1 / sqrt((real)(*variance + *eps));
    for (int j = 0; j < n; j++)
        z[j] = (real)((double)x[j] - *mean) * scale;
}

SG_SHARED void normalize_grad(int n, real dx[n], const real z[n], const double *variance,
                              const real dy[n], const real weight[n], const double *eps)
{
    real total = 0, total_by_z = 0, scale = 1 / sqrt((real)(*variance + *eps));
    for (int j = 0; j < n; j++) {
        total += dy[j] * weight[j];
        total_by_z += dy[j] * weight[j] * z[j];
    }
    for (int j = 0; j < n; j++)
        dx[j] += (dy[j] * weight[j] - total / n - z[j] * total_by_z / n) * scale;
}

SG_SHARED void draw_uniform(int n, real y[n], int64_t *drawn, const int64_t *key, const int *bits,
                            const double *shift, const double *scale)
{
    for (int j = 0; j < n; j++, *drawn += 1)
        y[j] = (real)(*shift + *scale * sg_uniform_bits((uint64_t)*key, (uint64_t)*drawn, *bits));
}

SG_SHARED void draw_normal(int n, real y[n], int64_t *drawn, const int64_t *key,
                           const double *shift, const double *scale)
{
    for (int j = 0; j < n; j++, *drawn += 1)
        y[j] = (real)(*shift + *scale * sg_normal_at((uint64_t)*key, (uint64_t)*drawn));
}

SG_SHARED void keep_top(int n, real x[n], const int *top_k, const real *top_p,
                        const real *temperature)
{
    /* Each turn goes through the classes from the most probable one, and ends at the class `last`.
     * The first adds up the probabilities of the top k, and the second stops at their share p. */
    real largest = 0, enough = (real)INFINITY;
    int last = -1;
    for (int turn = 0; turn < 2; turn++) {
        real total = 0;
        for (int place = 0; place < *top_k && !(total >= enough); place++) {
            int next = -1;
            for (int j = 0; j < n; j++)
                if ((place == 0 || x[j] < x[last] || (x[j] == x[last] && j > last)) &&
                    (next < 0 || x[j] > x[next]))
                    next = j;
            last = next < 0 ? last : next;
            largest = place == 0 ? x[last] : largest;
            total += exp((x[last] - largest) / *temperature);
        }
        enough = *top_p * total;
    }
    for (int j = 0; j < n; j++)
        if (x[j] < x[last] || (x[j] == x[last] && j > last))
            x[j] = -(real)INFINITY;
}

SG_SHARED void sgd(real *p, const real *grad, const real *lr, const real *decay)
{
    *p -= (real)*lr * with_decay(*grad, *decay, *p);
}

SG_SHARED void sgd_with_momentum(real *p, const real *grad, const real *lr, const real *decay,
                                 real *velocity, const real *momentum)
{
    *velocity = flush_subnormal(*momentum * *velocity + with_decay(*grad, *decay, *p));
    *p -= (real)*lr * *velocity;
}

SG_SHARED void adam(int n, real p[n], const real grad[n], const real *lr, const real *decay,
                    real mean[n], real square[n], real correction[2], const real *rate1,
                    const real *rate2, const real *eps)
{
    /* The averages start at 0, so they are too small by the factors 1 - beta^steps. */
    correction[0] += *rate1 * (1 - correction[0]);
    correction[1] += *rate2 * (1 - correction[1]);
    real size = (real)*lr / correction[0], unbias = 1 / sqrt(correction[1]);
    for (int j = 0; j < n; j++) {
        mean[j] = flush_subnormal(mean[j] + *rate1 * (grad[j] - mean[j]));
        square[j] += *rate2 * (grad[j] * grad[j] - square[j]);
        p[j] = (1 - (real)*lr * *decay) * p[j] - size * mean[j] / (sqrt(square[j]) * unbias + *eps);
    }
}

/* NOLINTEND(readability-function-size) */

/* A cast to an integer type rounds toward zero, clamps to the range, and turns NaN into 0. */
SG_SHARED int64_t to_integer(double x, int64_t lowest, int64_t highest)
{
    return x >= (double)highest ? highest : x <= (double)lowest ? lowest : x == x ? (int64_t)x : 0;
}
