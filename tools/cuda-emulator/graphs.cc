/* CUDA graphs. While a thread captures a stream, the work that it puts there is not done. It is
 * kept, with its arguments as they were then, and is done at each launch of the graph. The lessons
 * are built without this file. */
#include <memory>
#include <vector>

#include "inside.h"

using namespace emulation;

typedef std::vector<std::function<void()>> work_list;

struct emulated_graph {
    work_list work;
};

struct emulated_graph_exec {
    std::shared_ptr<const work_list> work; /* a launch that still waits outlives the graph */
};

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode /* the one */)
{
    if (!stream || capturing)
        return fail(cudaErrorStreamCaptureUnsupported);
    if (is_to_fail("cudaStreamBeginCapture"))
        return fail(cudaErrorMemoryAllocation);
    if (status() == cudaSuccess)
        capturing = new capture{stream, {}, false};
    return status();
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    in_turn now(turn);
    *graph = nullptr;
    if (!capturing || capturing->stream != stream)
        return fail(cudaErrorInvalidValue);
    std::unique_ptr<capture> ended(capturing);
    capturing = nullptr;
    if (ended->is_spoilt || is_to_fail("cudaStreamEndCapture"))
        return fail(cudaErrorStreamCaptureInvalidated);
    *graph = new emulated_graph{std::move(ended->work)};
    emulated_so_far.live++;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags)
{
    in_turn now(turn);
    if (!graph || flags != 0)
        return fail(cudaErrorInvalidValue);
    if (is_to_fail("cudaGraphInstantiate"))
        return fail(cudaErrorMemoryAllocation);
    *exec = new emulated_graph_exec{std::make_shared<const work_list>(graph->work)};
    emulated_so_far.live++;
    return cudaSuccess;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream)
{
    in_turn now(turn);
    if (spoils_capture())
        return fail(cudaErrorStreamCaptureUnsupported);
    if (!exec || is_to_fail("cudaGraphLaunch"))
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
    in_turn now(turn);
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
