/* Copying bytes to and from the GPU. Every upload goes through the staging buffer, because a copy
 * directly from pageable memory may make the host wait for the stream. */
#include "gpu/gpu.cuh"

/* The host waits here only if the GPU has not yet read this pinned buffer's previous contents. */
static bool open_staging(sg_call call, staging_buffer *staging)
{
    char *&buffer = staging->pinned[staging->current];
    return make_current(call) &&
           (staging->on_gpu || check(call, cudaMalloc(&staging->on_gpu, STAGING_SIZE))) &&
           (buffer || check(call, cudaMallocHost(&buffer, STAGING_SIZE))) &&
           check(call, cudaEventSynchronize(staging->copy_done[staging->current]));
}

const void *stage_bytes(sg_call call, const void *bytes, size_t size)
{
    enum { ALIGNMENT = 16 };
    staging_buffer *staging = &library->gpu_of(call)->staging;
    if ((staging->used + size > STAGING_SIZE && !flush(call)) ||
        (staging->used == 0 && !open_staging(call, staging)))
        return nullptr;
    size_t offset = staging->used;
    memcpy(staging->pinned[staging->current] + offset, bytes, size);
    staging->used += divide_up((int64_t)size, ALIGNMENT) * ALIGNMENT;
    return staging->on_gpu + offset;
}

/* One buffer on the GPU is enough: the stream runs in order, so earlier jobs are done with it. */
gpu_status send_staging(sg_gpu *gpu)
{
    staging_buffer *staging = &gpu->staging;
    if (staging->used == 0)
        return cudaSuccess;
    int sent = staging->current;
    staging->current = 1 - sent;
    cudaError_t status = cudaMemcpyAsync(staging->on_gpu, staging->pinned[sent], staging->used,
                                         cudaMemcpyHostToDevice, gpu->stream);
    return status == cudaSuccess ? cudaEventRecord(staging->copy_done[sent], gpu->stream) : status;
}

static gpu_status send_copy(const sg_gpu *gpu, void *to, const void *from, size_t size)
{
    return cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, gpu->stream);
}

bool copy_on_gpu(sg_call call, void *to, const void *from, size_t size)
{
    return size == 0 || queue_job(call, send_copy, to, from, size);
}

bool upload(sg_call call, void *to, const void *from, size_t size)
{
    for (size_t done = 0; done < size; done += STAGING_SIZE) {
        size_t part = sg_smaller((int64_t)(size - done), STAGING_SIZE);
        const void *staged = stage_bytes(call, static_cast<const char *>(from) + done, part);
        if (!staged || !copy_on_gpu(call, static_cast<char *>(to) + done, staged, part))
            return false;
    }
    return true;
}

static bool fetch(sg_call call, const sg_gpu *gpu, void *to, const void *from, size_t size)
{
    return (size == 0 ||
            check(call, cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToHost, gpu->stream))) &&
           check(call, cudaStreamSynchronize(gpu->stream));
}

bool download(sg_call call, void *to, const void *from, size_t size)
{
    sg_gpu *gpu = library->gpu_of(call);
    if (!flush(call))
        return false;
    if (gpu->may_be_bad) {
        sg_bad_index bad;
        if (!fetch(call, gpu, &bad, gpu->bad, sizeof bad))
            return false;
        gpu->may_be_bad = false;
        if (bad.call.graph) {
            if (check(call, cudaMemsetAsync(gpu->bad, 0, sizeof bad, gpu->stream)))
                library->report_bad_index(&bad);
            return false;
        }
    }
    return fetch(call, gpu, to, from, size);
}
