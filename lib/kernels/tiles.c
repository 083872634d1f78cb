/* Cutting a batch into lanes and tiles. */
#include "kernels/tiles.h"

#include "kernels/cpu/cpu.h"

/* With fewer than two items for each thread, it is better that the kernels share out each one. */
sg_tiling sg_plan_tiles(sg_call call, int64_t items, int64_t bytes_each, double cost_each)
{
    double cost = (double)items * cost_each;
    int64_t threads = call.graph->device->gpu ? 1 : sg_threads_for(call, cost);
    int64_t lanes = items >= 2 * threads ? threads : 1;
    int64_t at_once = sg_smaller(items / lanes, sg_kernels_for(call)->at_once(bytes_each));
    return (sg_tiling){items, at_once, lanes, cost};
}

typedef struct {
    sg_tiling tiling;
    sg_tile_work *work;
    const void *job;
    sg_tile tile;
} lanes_job;

static bool run_lane(const lanes_job *j, int64_t lane)
{
    int64_t start = sg_part_start(j->tiling.items, j->tiling.lanes, lane);
    int64_t stop = sg_part_start(j->tiling.items, j->tiling.lanes, lane + 1);
    sg_tile tile = j->tile;
    tile.room = lane * j->tiling.at_once;
    for (tile.first = start; tile.first < stop; tile.first += tile.count) {
        tile.count = sg_smaller(j->tiling.at_once, stop - tile.first);
        tile.starts_lane = tile.first == start;
        if (!j->work(j->job, &tile))
            return false;
    }
    return true;
}

/* The CPU's arithmetic cannot fail. */
static void run_lanes(const void *job, int64_t start, int64_t stop)
{
    for (int64_t lane = start; lane < stop; lane++)
        run_lane(job, lane);
}

bool sg_each_tile(sg_call call, const sg_tiling *tiling, sg_tile_work *work, const void *job)
{
    lanes_job lanes = {*tiling, work, job, {.kernels = sg_kernels_for(call), .call = call}};
    if (tiling->lanes == 1)
        return run_lane(&lanes, 0);
    lanes.tile.call.graph = NULL; /* so that a kernel keeps to the thread that it is on */
    sg_parallel(call, run_lanes, &lanes, tiling->lanes, tiling->cost);
    return true;
}
