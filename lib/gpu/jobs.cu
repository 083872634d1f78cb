/* Sending the list of jobs, one by one or as a CUDA graph. jobs.cuh explains why. */
#include <stdlib.h>

#include "gpu/jobs.cuh"

/* Building a CUDA graph costs more than sending its jobs, so we wait until a list has repeated
 * twice. By then CUDA and cuBLAS have also loaded its kernels, which might fail during a
 * capture. */
enum { TIMES_BEFORE_A_GRAPH = 2 };

pthread_mutex_t capture_mutex = PTHREAD_MUTEX_INITIALIZER;

/* The list always has space for one more job, so a job is sent together with its staged data. */
bool add_job(sg_call call, const char *job, size_t size)
{
    job_list &jobs = library->gpu_of(call)->jobs;
    memcpy(jobs.bytes + jobs.size, job, size);
    jobs.size += size;
    return jobs.size + MAX_JOB_SIZE <= LIST_SIZE || flush(call);
}

/* Returns the first failure. The later jobs are still sent, because one of them may be uploading a
 * parameter. Only an optimizer step is skipped: see optimizer.cu. */
static gpu_status send_each(sg_gpu *gpu, sg_call *failed_call)
{
    gpu_status first;
    gpu->job_failed = false;
    job_header job;
    for (size_t at = 0; at < gpu->jobs.size; at += job.size) {
        memcpy(&job, gpu->jobs.bytes + at, sizeof job);
        gpu_status result = job.send(gpu, gpu->jobs.bytes + at + sizeof job);
        if (first.ok() && !result.ok()) {
            first = result;
            *failed_call = job.call;
            gpu->job_failed = true;
        }
    }
    return first;
}

/* It is not an error if a CUDA graph fails. Its jobs are sent one by one instead. The cause may
 * have been a call on another thread, so we try again, after a longer time for each failure. */
static void drop_graph(sg_gpu *gpu, cached_list *list, gpu_status status)
{
    if (list->graph)
        cudaGraphExecDestroy(list->graph);
    list->graph = nullptr;
    list->next_capture = 2 * list->times;
    gpu->stats.graph_error = status.cuda != cudaSuccess ? cudaGetErrorName(status.cuda)
                                                        : cublasGetStatusString(status.blas);
    cudaGetLastError();
}

/* While a stream is captured, CUDA records its work and does not run it. The thread-local mode lets
 * other threads allocate memory meanwhile. A capture must be ended even if it has failed. */
static void make_graph(sg_gpu *gpu, cached_list *list)
{
    cudaGraph_t captured = nullptr;
    pthread_mutex_lock(&capture_mutex);
    gpu_status result = cudaStreamBeginCapture(gpu->stream, cudaStreamCaptureModeThreadLocal);
    if (result.ok()) {
        sg_call ignored;
        gpu_status sent = send_each(gpu, &ignored),
                   ended = cudaStreamEndCapture(gpu->stream, &captured);
        result = sent.ok() ? ended : sent;
    }
    pthread_mutex_unlock(&capture_mutex);
    cudaGraphExec_t graph = nullptr;
    if (result.ok())
        result = cudaGraphInstantiateWithFlags(&graph, captured, 0);
    if (captured)
        cudaGraphDestroy(captured);
    if (result.ok())
        list->graph = graph;
    else
        drop_graph(gpu, list, result);
}

/* It is safe to destroy a CUDA graph that is still running: CUDA lets it finish. */
static void evict(cached_list *list)
{
    if (list->graph)
        cudaGraphExecDestroy(list->graph);
    free(list->jobs.bytes);
    *list = {};
}

void clear_cache(sg_gpu *gpu)
{
    for (cached_list &list : gpu->cache)
        evict(&list);
}

/* Finds the current list in the cache, or stores it there in place of the least recently used one.
 * Returns nullptr if there is no memory for that. */
static cached_list *find_or_cache(sg_gpu *gpu)
{
    const job_list &jobs = gpu->jobs;
    cached_list *oldest = gpu->cache;
    for (cached_list &list : gpu->cache) {
        if (list.jobs.size == jobs.size && memcmp(list.jobs.bytes, jobs.bytes, jobs.size) == 0)
            return &list;
        oldest = list.last_time < oldest->last_time ? &list : oldest;
    }
    evict(oldest);
    char *copy = static_cast<char *>(malloc(jobs.size));
    if (!copy)
        return nullptr;
    memcpy(copy, jobs.bytes, jobs.size);
    oldest->jobs = {copy, jobs.size};
    oldest->next_capture = TIMES_BEFORE_A_GRAPH;
    return oldest;
}

static bool send_as_graph(sg_gpu *gpu)
{
    cached_list *list = find_or_cache(gpu);
    if (!list)
        return false;
    list->last_time = gpu->stats.lists;
    if (list->times++ == list->next_capture)
        make_graph(gpu, list);
    if (!list->graph)
        return false;
    gpu_status result = cudaGraphLaunch(list->graph, gpu->stream);
    if (!result.ok())
        drop_graph(gpu, list, result);
    return result.ok();
}

static gpu_status send_list(sg_gpu *gpu, sg_call *failed_call)
{
    gpu->stats.lists++;
    if (!gpu->uses_graphs || !send_as_graph(gpu))
        return send_each(gpu, failed_call);
    gpu->stats.graphs++;
    return cudaSuccess;
}

gpu_status send_jobs(sg_gpu *gpu, sg_call *failed_call)
{
    pthread_mutex_lock(&gpu->sending);
    gpu_status result = cudaSetDevice(gpu->id);
    if (result.ok())
        result = send_staging(gpu);
    if (result.ok() && gpu->jobs.size > 0)
        result = send_list(gpu, failed_call);
    gpu->jobs.size = gpu->staging.used = 0;
    pthread_mutex_unlock(&gpu->sending);
    return result;
}

bool flush(sg_call call)
{
    gpu_status result = send_jobs(library->gpu_of(call), &call);
    return check(call, result);
}
