/* The module's table: finding GPUs, opening one for a graph, and allocating its memory. */
#include "config.h"

#include <stdio.h>
#include <stdlib.h>

#include "gpu/gpu.cuh"

const sg_library *library;

bool check(sg_call call, gpu_status result)
{
    if (result.ok())
        return true;
    cudaGetLastError(); /* clears the error, unless it is fatal for this process */
    if (result.cuda != cudaSuccess)
        library->report(call, "CUDA failed: %s (%s)", cudaGetErrorString(result.cuda),
                        cudaGetErrorName(result.cuda));
    else
        library->report(call, "cuBLAS failed: %s",
                        result.blas == CUBLAS_STATUS_ALLOC_FAILED
                            ? "out of memory on the GPU"
                            : cublasGetStatusString(result.blas));
    return false;
}

sg_gpu *make_current(sg_call call)
{
    sg_gpu *gpu = library->gpu_of(call);
    return check(call, cudaSetDevice(gpu->id)) ? gpu : nullptr;
}

static int start(const sg_library *from, sg_text *problem)
{
    library = from;
    int count = 0, driver = 0;
    cudaError_t status = cudaGetDeviceCount(&count);
    if (status == cudaSuccess && count > 0)
        return count;
    char *text = problem->text;
    if (status == cudaErrorStubLibrary || cudaDriverGetVersion(&driver) != cudaSuccess ||
        driver == 0)
        snprintf(text, sizeof *problem, "this machine has no NVIDIA driver");
    else if (status == cudaErrorInsufficientDriver)
        snprintf(text, sizeof *problem,
                 "the NVIDIA driver is too old: it is for CUDA %d.%d, and this needs %d.0",
                 driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    else if (status == cudaSuccess || status == cudaErrorNoDevice)
        snprintf(text, sizeof *problem, "the NVIDIA driver finds no GPU%s",
                 getenv("CUDA_VISIBLE_DEVICES") ? " among those that CUDA_VISIBLE_DEVICES allows"
                                                : "");
    else
        snprintf(text, sizeof *problem, "the NVIDIA driver does not start: %s",
                 cudaGetErrorString(status));
    return 0;
}

static sg_text describe(int id)
{
    sg_text out;
    cudaDeviceProp properties;
    cudaError_t status = cudaGetDeviceProperties(&properties, id);
    if (status == cudaSuccess)
        snprintf(out.text, sizeof out.text, "%.120s, %.1f GiB, compute capability %d.%d",
                 properties.name, (double)properties.totalGlobalMem / (1 << 30), properties.major,
                 properties.minor);
    else
        snprintf(out.text, sizeof out.text, "whose properties cannot be read: %s",
                 cudaGetErrorString(status));
    return out;
}

/* The graph is being freed, so there is no call to report a failure to. At worst, memory leaks. */
static void close_gpu(sg_gpu *gpu)
{
    if (cudaSetDevice(gpu->id) == cudaSuccess && gpu->stream)
        cudaStreamSynchronize(gpu->stream);
    clear_cache(gpu);
    pthread_mutex_lock(&capture_mutex);
    if (gpu->blas)
        cublasDestroy(gpu->blas);
    pthread_mutex_unlock(&capture_mutex);
    for (int i = 0; i < 2; i++) {
        cudaFreeHost(gpu->staging.pinned[i]);
        if (gpu->staging.copy_done[i])
            cudaEventDestroy(gpu->staging.copy_done[i]);
    }
    cudaFree(gpu->staging.on_gpu);
    cudaFree(gpu->blas_workspace);
    cudaFree(gpu->bad);
    cudaFree(gpu->counters);
    if (gpu->stream)
        cudaStreamDestroy(gpu->stream);
    cudaGetLastError();
    pthread_mutex_destroy(&gpu->sending);
    free(gpu->jobs.bytes);
    free(gpu);
}

static __global__ void clear(sg_bad_index *bad)
{
    *bad = {};
}

/* The first launch shows whether the module holds code that this GPU can run. */
static bool first_launch(sg_call call, const sg_gpu *gpu)
{
    cudaError_t status = send_kernel(gpu, clear, 1, 1, gpu->bad).cuda;
    if (status != cudaErrorNoKernelImageForDevice && status != cudaErrorUnsupportedPtxVersion)
        return check(call, status);
    cudaGetLastError();
    library->report(call,
                    "stepgrad has no code for cuda:%d (%s): configure it again on this machine, or "
                    "with --with-cuda-arch",
                    gpu->id, describe(gpu->id).text);
    return false;
}

static sg_gpu *open_gpu(sg_call call, int id)
{
    enum { BLOCKS_PER_MULTIPROCESSOR = 64 };
    sg_gpu *gpu = static_cast<sg_gpu *>(calloc(1, sizeof *gpu));
    char *list = static_cast<char *>(malloc(LIST_SIZE));
    if (!gpu || !list || pthread_mutex_init(&gpu->sending, nullptr) != 0) {
        free(gpu);
        free(list);
        library->report(call, "out of memory");
        return nullptr;
    }
    const char *graphs = getenv("STEPGRAD_CUDA_GRAPHS");
    gpu->uses_graphs = !graphs || strcmp(graphs, "0") != 0;
    gpu->jobs.bytes = list;
    gpu->id = id;
    int multiprocessors = 0;
    size_t counters_size = sizeof(unsigned[SG_MOST_SUMS][COUNTERS_EACH]);
    bool ready =
        check(call, cudaSetDevice(id)) &&
        check(call, cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, id)) &&
        check(call, cudaStreamCreateWithFlags(&gpu->stream, cudaStreamNonBlocking)) &&
        check(call, cudaMalloc(&gpu->bad, sizeof *gpu->bad)) && first_launch(call, gpu) &&
        check(call, cudaMalloc(&gpu->counters, counters_size)) &&
        check(call, cudaMemsetAsync(gpu->counters, 0, counters_size, gpu->stream));
    for (cudaEvent_t &event : gpu->staging.copy_done)
        ready = ready && check(call, cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    gpu->max_blocks = (int64_t)BLOCKS_PER_MULTIPROCESSOR * multiprocessors;
    if (ready)
        return gpu;
    close_gpu(gpu);
    return nullptr;
}

static void *allocate_memory(void *gpu, size_t size)
{
    void *memory;
    if (cudaSetDevice(static_cast<sg_gpu *>(gpu)->id) == cudaSuccess &&
        cudaMalloc(&memory, size) == cudaSuccess)
        return memory;
    cudaGetLastError();
    return nullptr;
}

/* Queued or running work may still use the memory, so wait for it first. */
static void free_memory(void *owner, void *memory)
{
    sg_gpu *gpu = static_cast<sg_gpu *>(owner);
    sg_call ignored;
    send_jobs(gpu, &ignored);
    if (cudaStreamSynchronize(gpu->stream) == cudaSuccess)
        cudaFree(memory);
    cudaGetLastError();
}

static sg_gpu_stats stats_of(const sg_gpu *gpu)
{
    return gpu->stats;
}

static bool gpu_map(sg_call call, const sg_array *out, sg_rule rule, sg_part part,
                    const sg_operands *in, sg_mode mode)
{
    return (out->dtype == SG_F32 ? gpu_map_float32 : gpu_map_float64)(call, out, rule, part, in,
                                                                      mode);
}

/* A GPU gains nothing from small tiles. This limit only bounds the scratch memory. */
static int64_t gpu_tile_size(int64_t bytes_each)
{
    return 1 + (int64_t{1} << 28) / (bytes_each + 1);
}

static const sg_kernels kernels = {
    .saves_exps = false,
    .fill = gpu_fill,
    .copy = gpu_copy,
    .random = gpu_random,
    .map = gpu_map,
    .sum = gpu_sum,
    .max = gpu_max,
    .matmul = gpu_matmul,
    .softmax = gpu_softmax,
    .softmax_grad = gpu_softmax_grad,
    .cross_entropy = gpu_cross_entropy,
    .gather = gpu_gather,
    .cross_entropy_grad = gpu_cross_entropy_grad,
    .scatter_add = gpu_scatter_add,
    .where = gpu_where,
    .optimizer_step = gpu_optimizer_step,
    .tile_size = gpu_tile_size,
    .thread_count = nullptr,
    .parallel_for = nullptr,
    .unfold = gpu_unfold,
    .fold = gpu_fold,
    .pool = gpu_pool,
    .pool_grad = gpu_pool_grad,
    .normalize = gpu_normalize,
    .normalize_grad = gpu_normalize_grad,
    .lookup = gpu_lookup,
    .lookup_grad = gpu_lookup_grad,
    .affine = gpu_affine,
    .triangular_matmul = gpu_triangular_matmul,
    .most_direct_weights = 256,
    .convolve = gpu_convolve,
    .keep_top = nullptr,
    .sums = gpu_sums,
    .pad = gpu_pad,
    .short_attention = gpu_short_attention,
};

extern "C" __attribute__((visibility("default"))) const sg_gpu_module sg_cuda_module = {
    .version = PACKAGE_VERSION,
    .start = start,
    .describe = describe,
    .open = open_gpu,
    .close = close_gpu,
    .allocate_memory = allocate_memory,
    .free_memory = free_memory,
    .upload = upload,
    .download = download,
    .kernels = &kernels,
    .stats = stats_of,
};
