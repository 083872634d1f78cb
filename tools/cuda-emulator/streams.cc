/* A stream is a queue of work. The work runs only when the host waits for it or the queue is
 * full. */
#include <deque>
#include <set>
#include <vector>

#include "emulator_internal.h"

using namespace emulation;

struct emulated_stream {
    std::deque<std::function<void()>> waiting;
    size_t done = 0;
};

struct emulated_event {
    cudaStream_t stream = nullptr;
    size_t position = 0; /* the event is complete when the stream has run this many items */
};

static emulated_stream default_stream;
static std::set<cudaStream_t> streams = {&default_stream};

static cudaStream_t or_default(cudaStream_t stream)
{
    return stream ? stream : &default_stream;
}

static cudaError_t run_until(cudaStream_t stream, size_t position)
{
    if (stream->done >= position)
        return status();
    unlock_device_memory(true);
    for (; stream->done < position; stream->done++) {
        if (status() == cudaSuccess)
            stream->waiting.front()();
        stream->waiting.pop_front();
    }
    unlock_device_memory(false);
    return status();
}

thread_local capture *emulation::capturing;

bool emulation::invalidates_capture()
{
    if (capturing)
        capturing->is_invalidated = true;
    return capturing != nullptr;
}

cudaError_t emulation::enqueue(cudaStream_t stream, std::function<void()> work)
{
    enum { FULL = 1024 };
    device_lock lock(device_mutex);
    if (capturing && capturing->stream == stream) {
        capturing->work.push_back(std::move(work));
        return capturing->is_invalidated ? fail(cudaErrorStreamCaptureInvalidated) : status();
    }
    if (invalidates_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    stream = or_default(stream);
    if (!streams.count(stream))
        return fail(cudaErrorInvalidValue);
    stream->waiting.push_back(std::move(work));
    return stream->waiting.size() < FULL ? status() : run_until(stream, stream->done + FULL / 2);
}

cudaError_t emulation::launch(const cudaLaunchConfig_t &config, bool pointers_are_on_device,
                              task thread)
{
    dim3 grid = config.gridDim, block = config.blockDim;
    uint64_t threads = (uint64_t)block.x * block.y * block.z;
    if (threads == 0 || threads > MAX_THREADS || block.z > 64 || grid.x == 0 ||
        grid.x > INT32_MAX || grid.y == 0 || grid.y > 65535 || grid.z == 0 || grid.z > 65535)
        return fail(cudaErrorInvalidConfiguration);
    device_lock lock(device_mutex);
    emulated_so_far.launches++;
    std::vector<max_align_t> copy(thread.size / sizeof(max_align_t) + 1);
    memcpy(copy.data(), thread.bytes, thread.size);
    return enqueue(config.stream, [=, copy = std::move(copy)] {
        if (pointers_are_on_device)
            run_grid(grid, block, [&] { thread.run(copy.data()); });
        else
            set_sticky_error(cudaErrorIllegalAddress,
                             "a kernel was given a pointer to the host's memory");
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned /* flags */)
{
    device_lock lock(device_mutex);
    streams.insert(*stream = new emulated_stream);
    emulated_so_far.live++;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    device_lock lock(device_mutex);
    if (invalidates_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    stream = or_default(stream);
    if (!streams.count(stream))
        return fail(cudaErrorInvalidValue);
    emulated_so_far.waits++;
    return run_until(stream, stream->done + stream->waiting.size());
}

cudaError_t cudaDeviceSynchronize()
{
    device_lock lock(device_mutex);
    if (invalidates_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    for (cudaStream_t stream : streams)
        cudaStreamSynchronize(stream);
    return status();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    device_lock lock(device_mutex);
    cudaError_t result = cudaStreamSynchronize(stream);
    if (!streams.erase(stream))
        return fail(cudaErrorInvalidValue);
    delete stream;
    emulated_so_far.live--;
    return result;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned /* flags */)
{
    device_lock lock(device_mutex);
    *event = new emulated_event;
    emulated_so_far.live++;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    device_lock lock(device_mutex);
    if (invalidates_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    stream = or_default(stream);
    *event = {stream, stream->done + stream->waiting.size()};
    return status();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    device_lock lock(device_mutex);
    if (invalidates_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    return streams.count(event->stream) ? run_until(event->stream, event->position) : status();
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    device_lock lock(device_mutex);
    delete event;
    emulated_so_far.live--;
    return cudaSuccess;
}
