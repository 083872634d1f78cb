/* Launching a small kernel takes the host longer than the kernel takes to run. So launches, matrix
 * products and copies are not sent to the GPU immediately. Each is recorded in a list as a job: a
 * function, and the bytes of its arguments. The list is sent at the end of an optimizer step, when
 * the host needs a result, or when it is full. If it equals earlier lists byte for byte, it is
 * launched as one CUDA graph.
 *
 * The arguments in a CUDA graph are fixed. So data that changes from step to step, such as a batch,
 * the learning rate or the position in the random sequence, is never an argument. It goes into the
 * staging buffer, which is copied to the GPU before the jobs run, and the jobs get its address. */
#ifndef SG_GPU_JOBS_CUH
#define SG_GPU_JOBS_CUH

#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <pthread.h>
#include <string.h>

#include <tuple>
#include <type_traits>

#include "kernels/gpu_module.h"
#include "stepgrad/tensor.h"

enum { LIST_SIZE = 1 << 20, MAX_JOB_SIZE = 1 << 10, STAGING_SIZE = 4 << 20 }; /* in bytes */
enum { CACHED_LISTS = 64, COUNTERS_EACH = 256 };

struct job_list {
    char *bytes;
    size_t size;
};

/* A list that has been sent before. */
struct cached_list {
    job_list jobs;
    int64_t times, last_time; /* how often it was sent, and the number of the last send */
    int64_t next_capture;     /* the value of `times` at which to make its CUDA graph */
    cudaGraphExec_t graph;    /* or nullptr */
};

/* The staging buffer is filled in pinned memory: host memory that the GPU can read while the host
 * continues. There are two pinned buffers, so that the host fills one while the GPU reads the
 * other. */
struct staging_buffer {
    char *pinned[2], *on_gpu;
    cudaEvent_t copy_done[2];
    int current;
    size_t used;
};

struct sg_gpu {
    int id;             /* the N of cuda:N */
    int64_t max_blocks; /* several times as many as the GPU can run at once */
    cudaStream_t stream;
    cublasHandle_t blas; /* these two are created for the first product */
    void *blas_workspace;

    sg_bad_index *bad;  /* on the GPU: the first bad index found, or all zeros */
    bool may_be_bad;    /* a kernel has checked indices since the host last read `bad` */
    unsigned *counters; /* on the GPU, for is_last_block: COUNTERS_EACH for each of SG_MOST_SUMS */

    job_list jobs;
    staging_buffer staging;
    bool job_failed;         /* in the list that is being sent */
    pthread_mutex_t sending; /* several threads may read one array, and a read sends jobs */

    bool uses_graphs;
    cached_list cache[CACHED_LISTS];
    sg_gpu_stats stats;
};

extern const sg_library *library;

/* The status that CUDA or cuBLAS has returned. */
struct gpu_status {
    cudaError_t cuda;
    cublasStatus_t blas;

    gpu_status(cudaError_t error = cudaSuccess) : cuda(error), blas(CUBLAS_STATUS_SUCCESS)
    {
    }
    gpu_status(cublasStatus_t status) : cuda(cudaSuccess), blas(status)
    {
    }
    bool ok() const
    {
        return cuda == cudaSuccess && blas == CUBLAS_STATUS_SUCCESS;
    }
};

/* module.cu: make_current selects the graph's GPU for this thread, or returns nullptr. */
bool check(sg_call call, gpu_status result);
sg_gpu *make_current(sg_call call);

/* jobs.cu: after a failure, *failed_call is the call that queued the job. */
bool add_job(sg_call call, const char *job, size_t size);
gpu_status send_jobs(sg_gpu *gpu, sg_call *failed_call);
bool flush(sg_call call); /* sends the jobs, and reports a failure */
void clear_cache(sg_gpu *gpu);

/* cublasDestroy waits for the whole GPU, which would spoil a capture on any other thread. */
extern pthread_mutex_t capture_mutex;

/* transfer.cu: stage_bytes copies bytes into the staging buffer. It returns their address on the
 * GPU, or nullptr on an error. The address is valid only for the next job. */
const void *stage_bytes(sg_call call, const void *bytes, size_t size);
gpu_status send_staging(sg_gpu *gpu);

template <class T> const T *stage(sg_call call, const T &x)
{
    return static_cast<const T *>(stage_bytes(call, &x, sizeof x));
}

/* A job is this header, followed by its function and its arguments, with no padding between
 * them. */
struct job_header {
    gpu_status (*send)(const sg_gpu *gpu, const char *rest);
    size_t size; /* of the whole job */
    sg_call call;
};

/* The padding between a struct's members is uninitialized, so it could make equal lists differ. */
template <class T>
constexpr bool has_no_padding = std::is_scalar_v<T> || std::has_unique_object_representations_v<T>;

/* NOLINTBEGIN(bugprone-sizeof-expression): when T is a pointer, the pointer is what we copy */
template <class T> void put_bytes(char **at, const T &x)
{
    static_assert(has_no_padding<T>, "widen a member, or put the struct in the staging buffer");
    memcpy(*at, &x, sizeof(T));
    *at += sizeof(T);
}

template <class T> T take_bytes(const char **at)
{
    T x;
    memcpy(&x, *at, sizeof(T));
    *at += sizeof(T);
    return x;
}

/* C++ evaluates the elements of a braced list from left to right. */
template <class... Parameters> gpu_status unpack_and_send(const sg_gpu *gpu, const char *rest)
{
    auto send = take_bytes<gpu_status (*)(const sg_gpu *, Parameters...)>(&rest);
    return std::apply(
        send, std::tuple<const sg_gpu *, Parameters...>{gpu, take_bytes<Parameters>(&rest)...});
}

/* Queues the call send(gpu, arguments...). `send` may only add work to gpu->stream. */
template <class... Parameters, class... Arguments>
bool queue_job(sg_call call, gpu_status (*send)(const sg_gpu *, Parameters...),
               Arguments... arguments)
{
    char job[sizeof(job_header) + sizeof send + (sizeof(Parameters) + ...)], *at = job;
    static_assert(sizeof job <= MAX_JOB_SIZE);
    put_bytes(&at, job_header{unpack_and_send<Parameters...>, sizeof job, call});
    put_bytes(&at, send);
    (put_bytes<Parameters>(&at, arguments), ...);
    return add_job(call, job, sizeof job);
}

/* NOLINTEND(bugprone-sizeof-expression) */

/* kernel<<<blocks, threads, 0, stream>>>(arguments...) */
template <class... Parameters>
gpu_status send_kernel(const sg_gpu *gpu, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                       Parameters... arguments)
{
    cudaLaunchConfig_t config = {};
    config.gridDim = blocks;
    config.blockDim = threads;
    config.stream = gpu->stream;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/* Queues a kernel launch, unless it has no blocks. */
template <class... Parameters, class... Arguments>
bool launch(sg_call call, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
            Arguments... arguments)
{
    gpu_status (*send)(const sg_gpu *, decltype(kernel), dim3, dim3, Parameters...) = send_kernel;
    return blocks.x == 0 || queue_job(call, send, kernel, blocks, threads, arguments...);
}

#endif
