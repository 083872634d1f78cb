/* A launch costs the host more time than a small kernel takes. So launches, products and copies are
 * not sent to the card at once. Each is noted in a list, as a job: a function, and the bytes of its
 * arguments. The list is sent at the end of an update, when the host needs a result, or when it is
 * full. If it is the same, byte for byte, as earlier ones, it goes as one CUDA graph.
 *
 * A graph's arguments are frozen. So what may change from step to step, such as a batch, the
 * learning rate or the place in the random sequence, is never an argument. It is put into the
 * list's parcel, which is copied to the card ahead of the jobs, and they are given its address. */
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

enum { LIST_SIZE = 1 << 20, LARGEST_JOB = 1 << 10, PARCEL_SIZE = 4 << 20 }; /* in bytes */
enum { KNOWN_LISTS = 64 };

struct job_list {
    char *bytes;
    size_t size;
};

/* A list that has been sent before. */
struct known_list {
    job_list jobs;
    int64_t times, last_time; /* how often, and as which of all the lists */
    cudaGraphExec_t graph;    /* or nullptr */
};

/* It is filled in pinned memory: a part of the host's that the card can read by itself, while the
 * host goes on. There are two such buffers, so that one is filled while the other is read. */
struct parcel_post {
    char *pinned[2], *on_card;
    cudaEvent_t emptied[2];
    int filling;
    size_t filled;
};

struct sg_gpu {
    int card;
    int64_t most_blocks; /* several times as many as the card can run at once */
    cudaStream_t stream;
    cublasHandle_t blas; /* these two are made for the first product */
    void *blas_workspace;

    sg_bad_index *bad; /* on the card: the first that a kernel has met, or all zeros */
    bool may_be_bad;   /* such a kernel has been launched since the host last looked */

    job_list jobs;
    parcel_post parcel;
    bool has_lost_a_job;     /* of the list that is being sent */
    pthread_mutex_t sending; /* threads that only read may share an array, and a read sends */

    bool uses_graphs;
    known_list known[KNOWN_LISTS];
    sg_gpu_tally tally;
};

extern const sg_library *library;

/* What CUDA or cuBLAS has answered. */
struct outcome {
    cudaError_t cuda;
    cublasStatus_t blas;

    outcome(cudaError_t error = cudaSuccess) : cuda(error), blas(CUBLAS_STATUS_SUCCESS)
    {
    }
    outcome(cublasStatus_t status) : cuda(cudaSuccess), blas(status)
    {
    }
    bool is_good() const
    {
        return cuda == cudaSuccess && blas == CUBLAS_STATUS_SUCCESS;
    }
};

/* module.cu. enter makes the graph's card this thread's current one, or gives nullptr. */
bool check(sg_call call, outcome result);
sg_gpu *enter(sg_call call);

/* jobs.cu. After a failure, *blamed is the call that had asked for the job. */
bool add_job(sg_call call, const char *job, size_t size);
outcome send_jobs(sg_gpu *gpu, sg_call *blamed);
bool flush(sg_call call); /* sends them, and reports a failure */
void forget_lists(sg_gpu *gpu);

/* transfer.cu. enclose copies bytes into the parcel and gives their address on the card, or nullptr
 * on an error. It holds for the very next job, and for no other. */
const void *enclose(sg_call call, const void *bytes, size_t size);
outcome send_parcel(sg_gpu *gpu);

template <class T> const T *enclosed(sg_call call, const T &x)
{
    return static_cast<const T *>(enclose(call, &x, sizeof x));
}

/* A job starts with this. Then come its function and its arguments, with nothing between them. */
struct job_header {
    outcome (*send)(const sg_gpu *gpu, const char *rest);
    size_t size; /* of the whole job */
    sg_call call;
};

/* The gaps between a struct's members hold rubbish, by which equal lists would differ. */
template <class T>
constexpr bool has_no_gaps = std::is_scalar_v<T> || std::has_unique_object_representations_v<T>;

/* NOLINTBEGIN(bugprone-sizeof-expression): of a pointer, it is the pointer that is copied */
template <class T> void put_bytes(char **at, const T &x)
{
    static_assert(has_no_gaps<T>, "widen a member, or enclose the struct in the parcel");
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

/* What stands between braces is evaluated from left to right. */
template <class... Parameters> outcome unpack_and_send(const sg_gpu *gpu, const char *rest)
{
    auto send = take_bytes<outcome (*)(const sg_gpu *, Parameters...)>(&rest);
    return std::apply(
        send, std::tuple<const sg_gpu *, Parameters...>{gpu, take_bytes<Parameters>(&rest)...});
}

/* Notes that send(gpu, arguments...) is to be called. It may only put work into gpu->stream. */
template <class... Parameters, class... Arguments>
bool later(sg_call call, outcome (*send)(const sg_gpu *, Parameters...), Arguments... arguments)
{
    char job[sizeof(job_header) + sizeof send + (sizeof(Parameters) + ...)], *at = job;
    static_assert(sizeof job <= LARGEST_JOB);
    put_bytes(&at, job_header{unpack_and_send<Parameters...>, sizeof job, call});
    put_bytes(&at, send);
    (put_bytes<Parameters>(&at, arguments), ...);
    return add_job(call, job, sizeof job);
}

/* NOLINTEND(bugprone-sizeof-expression) */

/* kernel<<<blocks, threads, 0, stream>>>(arguments...) */
template <class... Parameters>
outcome send_kernel(const sg_gpu *gpu, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
                    Parameters... arguments)
{
    cudaLaunchConfig_t config = {};
    config.gridDim = blocks;
    config.blockDim = threads;
    config.stream = gpu->stream;
    return cudaLaunchKernelEx(&config, kernel, arguments...);
}

/* No blocks is no work. */
template <class... Parameters, class... Arguments>
bool launch(sg_call call, void (*kernel)(Parameters...), dim3 blocks, dim3 threads,
            Arguments... arguments)
{
    outcome (*send)(const sg_gpu *, decltype(kernel), dim3, dim3, Parameters...) = send_kernel;
    return blocks.x == 0 || later(call, send, kernel, blocks, threads, arguments...);
}

#endif
