/* CUDA graphs. While a thread captures a stream, the work that it adds does not run. It is stored
 * with the arguments that it had at that time, and runs at each launch of the graph. The lessons
 * are built without this file. */
#include <memory>
#include <vector>

#include "emulator_internal.h"

using namespace emulation;

typedef std::vector<std::function<void()>> work_list;

struct emulated_graph {
    work_list work;
};

struct emulated_graph_exec {
    std::shared_ptr<const work_list> work; /* a pending launch may outlive the graph */
};

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /* mode */)
{
    if (!stream || capturing)
        return fail(cudaErrorStreamCaptureUnsupported);
    if (should_fail("cudaStreamBeginCapture"))
        return fail(cudaErrorMemoryAllocation);
    if (status() == cudaSuccess)
        capturing = new capture{stream, {}, false};
    return status();
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    device_lock lock(device_mutex);
    *graph = nullptr;
    if (!capturing || capturing->stream != stream)
        return fail(cudaErrorInvalidValue);
    std::unique_ptr<capture> ended(capturing);
    capturing = nullptr;
    if (ended->is_invalidated || should_fail("cudaStreamEndCapture"))
        return fail(cudaErrorStreamCaptureInvalidated);
    *graph = new emulated_graph{std::move(ended->work)};
    emulated_so_far.live++;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags)
{
    device_lock lock(device_mutex);
    if (!graph || flags != 0)
        return fail(cudaErrorInvalidValue);
    if (should_fail("cudaGraphInstantiate"))
        return fail(cudaErrorMemoryAllocation);
    *exec = new emulated_graph_exec{std::make_shared<const work_list>(graph->work)};
    emulated_so_far.live++;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
{
    device_lock lock(device_mutex);
    if (invalidates_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    if (!exec || should_fail("cudaGraphLaunch"))
        return fail(cudaErrorInvalidValue);
    emulated_so_far.graphs++;
    return enqueue(stream, [all = exec->work] {
        for (const auto &work : *all)
            if (status() == cudaSuccess)
                work();
    });
}

template <class T> static cudaError_t destroy(T *thing)
{
    device_lock lock(device_mutex);
    if (!thing)
        return fail(cudaErrorInvalidValue);
    delete thing;
    emulated_so_far.live--;
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return destroy(graph);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec)
{
    return destroy(exec);
}
