/* A stream is a queue of work. Nothing in it is done until the host waits for it, or it is full. */
#include <deque>
#include <set>
#include <vector>

#include "inside.h"

using namespace emulation;

struct emulated_stream {
    std::deque<std::function<void()>> waiting;
    size_t done = 0;
};

struct emulated_event {
    cudaStream_t stream = nullptr;
    size_t place = 0; /* it has happened when the stream has done this much */
};

static emulated_stream default_stream;
static std::set<cudaStream_t> streams = {&default_stream};

static cudaStream_t or_default(cudaStream_t stream)
{
    return stream ? stream : &default_stream;
}

static cudaError_t run_until(cudaStream_t stream, size_t place)
{
    if (stream->done >= place)
        return status();
    open_memory(true);
    for (; stream->done < place; stream->done++) {
        if (status() == cudaSuccess)
            stream->waiting.front()();
        stream->waiting.pop_front();
    }
    open_memory(false);
    return status();
}

thread_local capture *emulation::capturing;

bool emulation::spoils_capture()
{
    if (capturing)
        capturing->is_spoilt = true;
    return capturing != nullptr;
}

cudaError_t emulation::enqueue(cudaStream_t stream, std::function<void()> work)
{
    enum { FULL = 1024 };
    in_turn now(turn);
    if (capturing && capturing->stream == stream) {
        capturing->work.push_back(std::move(work));
        return capturing->is_spoilt ? fail(cudaErrorStreamCaptureInvalidated) : status();
    }
    if (spoils_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    stream = or_default(stream);
    if (!streams.count(stream))
        return fail(cudaErrorInvalidValue);
    stream->waiting.push_back(std::move(work));
    return stream->waiting.size() < FULL ? status() : run_until(stream, stream->done + FULL / 2);
}

cudaError_t emulation::launch(const cudaLaunchConfig_t &config, bool pointers_are_on_card,
                              task thread)
{
    dim3 grid = config.gridDim, block = config.blockDim;
    uint64_t threads = (uint64_t)block.x * block.y * block.z;
    if (threads == 0 || threads > MOST_THREADS || block.z > 64 || grid.x == 0 ||
        grid.x > INT32_MAX || grid.y == 0 || grid.y > 65535 || grid.z == 0 || grid.z > 65535)
        return fail(cudaErrorInvalidConfiguration);
    in_turn now(turn);
    emulated_so_far.launches++;
    std::vector<max_align_t> copy(thread.size / sizeof(max_align_t) + 1);
    memcpy(copy.data(), thread.bytes, thread.size);
    return enqueue(config.stream, [=, copy = std::move(copy)] {
        if (pointers_are_on_card)
            run_grid(grid, block, [&] { thread.run(copy.data()); });
        else
            ruin(cudaErrorIllegalAddress, "a kernel was given a pointer to the host's memory");
    });
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned /* flags */)
{
    in_turn now(turn);
    streams.insert(*stream = new emulated_stream);
    emulated_so_far.live++;
    return cudaSuccess;
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    in_turn now(turn);
    if (spoils_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    stream = or_default(stream);
    if (!streams.count(stream))
        return fail(cudaErrorInvalidValue);
    emulated_so_far.waits++;
    return run_until(stream, stream->done + stream->waiting.size());
}

cudaError_t cudaDeviceSynchronize()
{
    in_turn now(turn);
    if (spoils_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    for (cudaStream_t stream : streams)
        cudaStreamSynchronize(stream);
    return status();
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    in_turn now(turn);
    cudaError_t result = cudaStreamSynchronize(stream);
    if (!streams.erase(stream))
        return fail(cudaErrorInvalidValue);
    delete stream;
    emulated_so_far.live--;
    return result;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned /* flags */)
{
    in_turn now(turn);
    *event = new emulated_event;
    emulated_so_far.live++;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    in_turn now(turn);
    if (spoils_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    stream = or_default(stream);
    *event = {stream, stream->done + stream->waiting.size()};
    return status();
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    in_turn now(turn);
    if (spoils_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    return streams.count(event->stream) ? run_until(event->stream, event->place) : status();
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    in_turn now(turn);
    delete event;
    emulated_so_far.live--;
    return cudaSuccess;
}
