/* Adam, with a kernel for each line of lesson 21, and one to zero the gradient. */
#include "gpu_adam.h"

static __global__ void update_m(float *m, const float *grad, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        m[i] = 0.9F * m[i] + 0.1F * grad[i];
}

static __global__ void update_v(float *v, const float *grad, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        v[i] = 0.999F * v[i] + 0.001F * grad[i] * grad[i];
}

static __global__ void update_w(float *w, const float *m, const float *v, int n, float m_share,
                                float v_share, float rate)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        w[i] -= rate * (m[i] / m_share) / (sqrtf(v[i] / v_share) + 1e-8F);
}

static __global__ void zero(float *grad, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        grad[i] = 0;
}

void slow_adam(float *w, float *grad, float *m, float *v, int n, int t, float rate)
{
    float m_share = 1 - pow(0.9, t), v_share = 1 - pow(0.999, t);
    update_m<<<blocks_for(n), THREADS>>>(m, grad, n);
    update_v<<<blocks_for(n), THREADS>>>(v, grad, n);
    update_w<<<blocks_for(n), THREADS>>>(w, m, v, n, m_share, v_share, rate);
    zero<<<blocks_for(n), THREADS>>>(grad, n);
}
