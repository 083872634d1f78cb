/* Sending the list of jobs: one by one, or as a CUDA graph. jobs.cuh has the idea. */
#include <stdlib.h>

#include "gpu/jobs.cuh"

/* Making a graph costs more than sending its jobs, so a list must have come back twice. By then,
 * too, CUDA and cuBLAS have loaded its kernels, which they might not manage during a capture. */
enum { TIMES_BEFORE_A_GRAPH = 2 };

/* The list is never left too full for one more, so a job stays with what was enclosed for it. */
bool add_job(sg_call call, const char *job, size_t size)
{
    job_list &jobs = library->gpu_of(call)->jobs;
    memcpy(jobs.bytes + jobs.size, job, size);
    jobs.size += size;
    return jobs.size + LARGEST_JOB <= LIST_SIZE || flush(call);
}

/* Gives the first failure. The jobs after it are still sent, since one of them may be bringing a
 * parameter its numbers. Only an update stays away: see optimizer_step.cu. */
static outcome send_each(sg_gpu *gpu, sg_call *blamed)
{
    outcome first;
    gpu->has_lost_a_job = false;
    job_header job;
    for (size_t at = 0; at < gpu->jobs.size; at += job.size) {
        memcpy(&job, gpu->jobs.bytes + at, sizeof job);
        outcome result = job.send(gpu, gpu->jobs.bytes + at + sizeof job);
        if (first.is_good() && !result.is_good()) {
            first = result;
            *blamed = job.call;
            gpu->has_lost_a_job = true;
        }
    }
    return first;
}

/* A graph that cannot be had is no error: its jobs go one by one. */
static void do_without_graph(sg_gpu *gpu, known_list *list, outcome why)
{
    if (list->graph)
        cudaGraphExecDestroy(list->graph);
    list->graph = nullptr;
    gpu->tally.refusal =
        why.cuda != cudaSuccess ? cudaGetErrorName(why.cuda) : cublasGetStatusString(why.blas);
    cudaGetLastError();
}

/* While a stream is captured, CUDA notes what is put into it, and does none of it. In this mode,
 * other threads may allocate meanwhile. A capture must be ended even if it has failed. */
static void make_graph(sg_gpu *gpu, known_list *list)
{
    cudaGraph_t captured = nullptr;
    outcome result = cudaStreamBeginCapture(gpu->stream, cudaStreamCaptureModeThreadLocal);
    if (result.is_good()) {
        sg_call nobody;
        outcome sent = send_each(gpu, &nobody),
                ended = cudaStreamEndCapture(gpu->stream, &captured);
        result = sent.is_good() ? ended : sent;
    }
    cudaGraphExec_t graph = nullptr;
    if (result.is_good())
        result = cudaGraphInstantiateWithFlags(&graph, captured, 0);
    if (captured)
        cudaGraphDestroy(captured);
    if (result.is_good())
        list->graph = graph;
    else
        do_without_graph(gpu, list, result);
}

/* CUDA lets a graph that is still on its way finish. */
static void forget(known_list *list)
{
    if (list->graph)
        cudaGraphExecDestroy(list->graph);
    free(list->jobs.bytes);
    *list = {};
}

void forget_lists(sg_gpu *gpu)
{
    for (known_list &list : gpu->known)
        forget(&list);
}

/* Finds the present list among the known ones, or puts it in place of the one that has gone unused
 * for longest. Gives nullptr if there is no memory for that. */
static known_list *recognise(sg_gpu *gpu)
{
    const job_list &jobs = gpu->jobs;
    known_list *oldest = gpu->known;
    for (known_list &list : gpu->known) {
        if (list.jobs.size == jobs.size && memcmp(list.jobs.bytes, jobs.bytes, jobs.size) == 0)
            return &list;
        oldest = list.last_time < oldest->last_time ? &list : oldest;
    }
    forget(oldest);
    char *copy = static_cast<char *>(malloc(jobs.size));
    if (!copy)
        return nullptr;
    memcpy(copy, jobs.bytes, jobs.size);
    oldest->jobs = {copy, jobs.size};
    return oldest;
}

static bool send_as_graph(sg_gpu *gpu)
{
    known_list *list = recognise(gpu);
    if (!list)
        return false;
    list->last_time = gpu->tally.lists;
    if (list->times++ == TIMES_BEFORE_A_GRAPH)
        make_graph(gpu, list);
    if (!list->graph)
        return false;
    outcome result = cudaGraphLaunch(list->graph, gpu->stream);
    if (!result.is_good())
        do_without_graph(gpu, list, result);
    return result.is_good();
}

static outcome send_list(sg_gpu *gpu, sg_call *blamed)
{
    gpu->tally.lists++;
    if (!gpu->uses_graphs || !send_as_graph(gpu))
        return send_each(gpu, blamed);
    gpu->tally.graphs++;
    return cudaSuccess;
}

outcome send_jobs(sg_gpu *gpu, sg_call *blamed)
{
    pthread_mutex_lock(&gpu->sending);
    outcome result = cudaSetDevice(gpu->card);
    if (result.is_good())
        result = send_parcel(gpu);
    if (result.is_good() && gpu->jobs.size > 0)
        result = send_list(gpu, blamed);
    gpu->jobs.size = gpu->parcel.filled = 0;
    pthread_mutex_unlock(&gpu->sending);
    return result;
}

bool flush(sg_call call)
{
    outcome result = send_jobs(library->gpu_of(call), &call);
    return check(call, result);
}
