/* Bytes to the card and back. */
#include <string.h>

#include "gpu/gpu.cuh"

enum { STAGING_SIZE = 4 << 20 };

/* Marks the place in the stream after which this buffer is free again, and turns to the other. The
 * host waits here only if it has run a whole buffer ahead of the card. */
static bool next_buffer(sg_call call, sg_gpu *gpu)
{
    if (!check(call, cudaEventRecord(gpu->staging[gpu->filling].emptied, gpu->stream)) ||
        !check(call, cudaEventSynchronize(gpu->staging[1 - gpu->filling].emptied)))
        return false;
    gpu->filling = 1 - gpu->filling;
    gpu->filled = 0;
    return true;
}

/* A copy straight from ordinary memory may make the host wait for the stream. */
bool upload(sg_call call, void *to, const void *from, size_t size)
{
    sg_gpu *gpu = enter(call);
    for (size_t done = 0, part; gpu && done < size; done += part) {
        if (gpu->filled == STAGING_SIZE && !next_buffer(call, gpu))
            return false;
        char *&buffer = gpu->staging[gpu->filling].memory;
        if (!buffer && !check(call, cudaMallocHost(&buffer, STAGING_SIZE)))
            return false;
        part = (size_t)sg_smaller((int64_t)(size - done), (int64_t)(STAGING_SIZE - gpu->filled));
        void *staged = memcpy(buffer + gpu->filled, static_cast<const char *>(from) + done, part);
        gpu->filled += part;
        if (!check(call, cudaMemcpyAsync(static_cast<char *>(to) + done, staged, part,
                                         cudaMemcpyHostToDevice, gpu->stream)))
            return false;
    }
    return gpu != nullptr;
}

static bool fetch(sg_call call, const sg_gpu *gpu, void *to, const void *from, size_t size)
{
    return (size == 0 ||
            check(call, cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToHost, gpu->stream))) &&
           check(call, cudaStreamSynchronize(gpu->stream));
}

bool download(sg_call call, void *to, const void *from, size_t size)
{
    sg_gpu *gpu = enter(call);
    if (gpu && gpu->may_be_bad) {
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
    return gpu && fetch(call, gpu, to, from, size);
}
