/* Only a kernel can call block_sum, so the check and the demo go through this one. */
#include "gpu_sum.h"

static __global__ void call_block_sum(float *sums, const float *x, int rounds)
{
    for (int round = 0; round < rounds; round++) {
        int i = (round * gridDim.x + blockIdx.x) * blockDim.x + threadIdx.x;
        sums[i] = block_sum(x[i]);
    }
}

void try_block_sum(float *sums, const float *x, int blocks, int rounds)
{
    call_block_sum<<<blocks, THREADS>>>(sums, x, rounds);
}
