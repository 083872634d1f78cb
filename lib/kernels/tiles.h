/* An op that needs several kernels, such as a convolution, runs all of them on a few items of its
 * batch before it moves on. Those items are a tile. The intermediate results of a tile stay in the
 * cache. On the CPU, the batch is first divided into one chunk for each thread, so that the threads
 * synchronize only once. */
#ifndef SG_KERNELS_TILES_H
#define SG_KERNELS_TILES_H

#include "kernels/device.h"

typedef struct sg_tiling {
    int64_t items, tile_size, chunks;
    double cost; /* of all the items, in additions */
} sg_tiling;

/* The `count` items from `first` on. Other chunks run at the same time, so the work on a tile must
 * use only these kernels and this call, and must not touch the graph. */
typedef struct sg_tile {
    const sg_kernels *kernels;
    sg_call call;
    int64_t first, count;
    int64_t scratch_start; /* the chunk's place in a scratch array of chunks * tile_size items */
    bool starts_chunk;     /* the first tile of a chunk always has the full tile_size */
} sg_tile;

typedef bool sg_tile_work(const void *job, const sg_tile *tile);

/* Each item needs `bytes_each` bytes of scratch memory, and costs about `cost_each` additions. */
sg_tiling sg_plan_tiles(sg_call call, int64_t items, int64_t bytes_each, double cost_each);
bool sg_each_tile(sg_call call, const sg_tiling *tiling, sg_tile_work *work, const void *job);

/* The tile's slice, along the first axis, of an array of all the items and of a scratch array. */
static inline sg_array sg_items_of(const sg_array *x, const sg_tile *tile)
{
    return sg_sliced(x, 0, tile->first, tile->count);
}

static inline sg_array sg_scratch_of(const sg_array *scratch, const sg_tile *tile)
{
    return sg_sliced(scratch, 0, tile->scratch_start, tile->count);
}

#endif
