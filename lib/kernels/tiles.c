/* Dividing a batch into chunks and tiles. */
#include "kernels/tiles.h"

/* If there are fewer than two items for each thread, it is faster to keep one chunk and let each
 * kernel use the threads. */
sg_tiling sg_plan_tiles(sg_call call, int64_t items, int64_t bytes_each, double cost_each)
{
    double cost = (double)items * cost_each;
    const sg_kernels *kernels = sg_kernels_for(call);
    int64_t threads = kernels->thread_count ? kernels->thread_count(call, cost) : 1;
    int64_t chunks = items >= 2 * threads ? threads : 1;
    int64_t tile_size = sg_smaller(items / chunks, kernels->tile_size(bytes_each));
    return (sg_tiling){items, tile_size, chunks, cost};
}

typedef struct {
    sg_tiling tiling;
    sg_tile_work *work;
    const void *job;
    sg_tile tile;
} chunks_job;

static bool run_chunk(const chunks_job *j, int64_t chunk)
{
    int64_t start = sg_part_start(j->tiling.items, j->tiling.chunks, chunk);
    int64_t stop = sg_part_start(j->tiling.items, j->tiling.chunks, chunk + 1);
    sg_tile tile = j->tile;
    tile.scratch_start = chunk * j->tiling.tile_size;
    for (tile.first = start; tile.first < stop; tile.first += tile.count) {
        tile.count = sg_smaller(j->tiling.tile_size, stop - tile.first);
        tile.starts_chunk = tile.first == start;
        if (!j->work(j->job, &tile))
            return false;
    }
    return true;
}

/* Only the CPU has several chunks, and its arithmetic cannot fail. */
static void run_chunks(const void *job, int64_t start, int64_t stop)
{
    for (int64_t chunk = start; chunk < stop; chunk++)
        run_chunk(job, chunk);
}

bool sg_each_tile(sg_call call, const sg_tiling *tiling, sg_tile_work *work, const void *job)
{
    chunks_job chunks = {*tiling, work, job, {.kernels = sg_kernels_for(call), .call = call}};
    if (tiling->chunks == 1)
        return run_chunk(&chunks, 0);
    chunks.tile.call.graph = NULL; /* without a graph, a kernel starts no threads of its own */
    chunks.tile.kernels->parallel_for(call, run_chunks, &chunks, tiling->chunks, tiling->cost);
    return true;
}
