/* Threads, where they pay. Items never share a result, so the bits do not depend on timing. */
#include "kernels/cpu/cpu.h"

#ifdef _OPENMP
#include <omp.h>

/* Waking a thread, and moving data to its cache, costs about this many vectorised additions. */
static const double least_per_thread = 30000;

static int team_size(sg_call call)
{
    if (!call.graph)
        return 1; /* a plain sg_read, say, has no graph to tell it how many it may use */
    return call.graph->device->threads ? call.graph->device->threads : omp_get_max_threads();
}

int sg_cpu_thread_count(sg_call call, double cost)
{
    return cost < 2 * least_per_thread ? 1 : (int)fmin(team_size(call), cost / least_per_thread);
}

/* When another process holds a core, the team keeps waiting for the thread that has none, and is
 * far slower than one thread. So an account is kept of the seconds that the team has saved. When
 * that is overdrawn, the team rests for many times as long. The parts stay the same, and so do the
 * bits. */
static void keep_account(sg_device *device, double saved, double now)
{
    const double most_credit = 0.01, overdraft = 0.001, longest_rest = 2;
    device->seconds_saved = fmin(device->seconds_saved + saved, most_credit);
    if (device->seconds_saved < -overdraft) {
        device->serial_until = now + fmin(-50 * device->seconds_saved, longest_rest);
        device->seconds_saved = 0;
    }
}

void sg_cpu_parallel_for(sg_call call, sg_worker *worker, const void *job, int64_t items,
                         double cost)
{
    int64_t parts = sg_smaller(sg_cpu_thread_count(call, cost), items);
    if (parts == 1)
        worker(job, 0, items);
    if (parts <= 1)
        return;
    sg_device *device = call.graph->device;
    double begun = omp_get_wtime(), quickest = INFINITY;
    bool together = begun >= device->serial_until;

    /* The team keeps its size even if some sit idle: a smaller one would end its spare threads. */
#pragma omp parallel for if (together) num_threads(team_size(call)) schedule(static, 1) \
    reduction(min                                                                       \
              : quickest)
    for (int64_t part = 0; part < parts; part++) {
        int64_t start = sg_part_start(items, parts, part),
                stop = sg_part_start(items, parts, part + 1);
        double before = omp_get_wtime();
        worker(job, start, stop);
        quickest = fmin(quickest, (omp_get_wtime() - before) / (double)(stop - start));
    }
    double now = omp_get_wtime();
    if (together)
        keep_account(device, quickest * (double)items - (now - begun), now);
}

#else

int sg_cpu_thread_count(sg_call call, double cost)
{
    (void)call, (void)cost;
    return 1;
}

void sg_cpu_parallel_for(sg_call call, sg_worker *worker, const void *job, int64_t items,
                         double cost)
{
    (void)call, (void)cost;
    if (items > 0)
        worker(job, 0, items);
}

#endif
