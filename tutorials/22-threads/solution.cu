#include "gpu_map.h"

/* The fewest blocks of THREADS threads that have a thread for each of n elements. */
int blocks_for(int n)
{
    return (n + THREADS - 1) / THREADS;
}

/* One thread's share of y = relu(x). */
static __global__ void relu_kernel(float *y, const float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = x[i] > 0 ? x[i] : 0;
}

/* Launches that kernel. */
void gpu_relu(float *y, const float *x, int n)
{
    relu_kernel<<<blocks_for(n), THREADS>>>(y, x, n);
}

/* One thread's share of dx += dy, wherever x is above 0. */
static __global__ void relu_backward_kernel(float *dx, const float *dy, const float *x, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n && x[i] > 0)
        dx[i] += dy[i];
}

/* Launches that kernel. */
void gpu_relu_backward(float *dx, const float *dy, const float *x, int n)
{
    relu_backward_kernel<<<blocks_for(n), THREADS>>>(dx, dy, x, n);
}
