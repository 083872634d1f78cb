/* The threads of a column all add to its db at once. */
#include "gpu_bias.h"

static __global__ void add_bias_kernel(float *y, const float *x, const float *b, int rows,
                                       int columns)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < rows * columns)
        y[i] = x[i] + b[i % columns];
}

void gpu_add_bias(float *y, const float *x, const float *b, int rows, int columns)
{
    add_bias_kernel<<<blocks_for(rows * columns), THREADS>>>(y, x, b, rows, columns);
}

static __global__ void add_bias_backward_kernel(float *dx, float *db, const float *dy, int rows,
                                                int columns)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= rows * columns)
        return;
    dx[i] += dy[i];
    db[i % columns] += dy[i];
}

void gpu_add_bias_backward(float *dx, float *db, const float *dy, int rows, int columns)
{
    add_bias_backward_kernel<<<blocks_for(rows * columns), THREADS>>>(dx, db, dy, rows, columns);
}
