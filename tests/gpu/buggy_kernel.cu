/* A kernel that sums each block's numbers, with one bug that the command line chooses. The emulator
 * must detect each of them.   Usage: buggy_kernel BUG */
#include <stdio.h>

#include <cuda_runtime.h>

enum { BLOCKS = 4, THREADS = 128 };
enum bug { NONE, NO_BARRIER, DIVERGENT, DIVERGENT_SHUFFLE };

static __global__ void sum_numbers(int *sums, bug chosen)
{
    __shared__ int of_warp[THREADS / 32];
    int x = (int)(blockIdx.x * THREADS + threadIdx.x);
    if (chosen == DIVERGENT_SHUFFLE && threadIdx.x == 5)
        return;
    for (unsigned distance = 16; distance > 0; distance /= 2)
        x += __shfl_down_sync(0xffffffff, x, distance);
    if (threadIdx.x % 32 == 0)
        of_warp[threadIdx.x / 32] = x;
    if (chosen != NO_BARRIER && (chosen != DIVERGENT || threadIdx.x < 64))
        __syncthreads();
    if (threadIdx.x == 0)
        sums[blockIdx.x] = of_warp[0] + of_warp[1] + of_warp[2] + of_warp[3];
}

/* Makes one mistake during the capture of a CUDA graph. */
static cudaError_t capture_with(const char *mistake, int *on_gpu)
{
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
    if (strcmp(mistake, "allocates") == 0)
        cudaMalloc(&on_gpu, 1);
    if (strcmp(mistake, "waits") == 0)
        cudaStreamSynchronize(stream);
    cudaMemsetAsync(on_gpu, 0, 1, strcmp(mistake, "uses-another-stream") == 0 ? nullptr : stream);
    cudaGraph_t graph;
    cudaError_t status = cudaStreamEndCapture(stream, &graph);
    cudaStreamDestroy(stream);
    return status == cudaSuccess ? cudaGraphDestroy(graph) : status;
}

int main(int argc, char **argv)
{
    auto is = [=](const char *name) { return argc == 2 && strcmp(argv[1], name) == 0; };
    int *on_gpu, *sums;
    cudaMalloc(&on_gpu, BLOCKS * sizeof(int));
    cudaMallocHost(&sums, BLOCKS * sizeof(int));
    cudaLaunchConfig_t config = {BLOCKS, is("large-block") ? 1025U : (unsigned)THREADS, nullptr};
    cudaLaunchKernelEx(&config, sum_numbers, is("host-pointer") ? sums : on_gpu,
                       is("no-barrier")          ? NO_BARRIER
                       : is("divergent")         ? DIVERGENT
                       : is("divergent-shuffle") ? DIVERGENT_SHUFFLE
                                                 : NONE);
    cudaMemcpyAsync(sums, on_gpu, BLOCKS * sizeof(int), cudaMemcpyDeviceToHost, nullptr);
    if (!is("no-wait"))
        cudaDeviceSynchronize();
    cudaError_t status = cudaGetLastError();
    if (status == cudaSuccess && argc == 2 && !is("no-wait"))
        status = capture_with(argv[1], on_gpu);
    if (status != cudaSuccess) {
        puts(cudaGetErrorString(status));
        return 1;
    }
    for (int block = 0; block < BLOCKS; block++)
        if ((is("host-reads-gpu") ? on_gpu : sums)[block] !=
            THREADS * THREADS * block + THREADS * (THREADS - 1) / 2) {
            puts("a wrong sum");
            return 1;
        }
    return 0;
}
