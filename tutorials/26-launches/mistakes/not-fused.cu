/* Still four launches. */
#include "gpu_adam.h"

double model_microseconds(Card card, long launches, long bytes)
{
    return launches * card.launch_microseconds + 1e6 * bytes / card.bytes_per_second;
}

static __global__ void adam_kernel(float *w, float *grad, float *m, float *v, int n, float m_share,
                                   float v_share, float rate)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    float g = grad[i];
    float new_m = 0.9F * m[i] + 0.1F * g;
    float new_v = 0.999F * v[i] + 0.001F * g * g;
    w[i] -= rate * (new_m / m_share) / (sqrtf(new_v / v_share) + 1e-8F);
    m[i] = new_m;
    v[i] = new_v;
    grad[i] = 0;
}

void gpu_adam(float *w, float *grad, float *m, float *v, int n, int t, float rate)
{
    slow_adam(w, grad, m, v, n, t, rate);
}
