/* Threads, where they pay. Items never share a result, so the bits do not depend on timing. */
#include "tensor/cpu/cpu.h"

#ifdef _OPENMP
#include <omp.h>

/* Waking a thread, and moving data to its cache, costs about this many vectorised additions. */
static const double least_per_thread = 100000;

static int team_size(sg_call call)
{
    if (!call.graph)
        return 1; /* a plain sg_read, say, has no graph to tell it how many it may use */
    return call.graph->device->threads ? call.graph->device->threads : omp_get_max_threads();
}

int sg_threads_for(sg_call call, double cost)
{
    return cost < 2 * least_per_thread ? 1 : (int)fmin(team_size(call), cost / least_per_thread);
}

void sg_parallel(sg_call call, sg_worker *worker, const void *job, int64_t items, double cost)
{
    int64_t parts = sg_smaller(sg_threads_for(call, cost), items);
    if (parts == 1)
        worker(job, 0, items);
    if (parts <= 1)
        return;
    /* The team keeps its size even if some sit idle: a smaller one would end its spare threads. */
    int64_t each = items / parts, extra = items % parts;
#pragma omp parallel for num_threads(team_size(call)) schedule(static, 1)
    for (int64_t part = 0; part < parts; part++) {
        int64_t start = part * each + sg_smaller(part, extra);
        worker(job, start, start + each + (part < extra));
    }
}

#else

int sg_threads_for(sg_call call, double cost)
{
    (void)call, (void)cost;
    return 1;
}

void sg_parallel(sg_call call, sg_worker *worker, const void *job, int64_t items, double cost)
{
    (void)call, (void)cost;
    if (items > 0)
        worker(job, 0, items);
}

#endif
