/* An op that takes several kernels, such as a convolution, does them all for a few items of its
 * batch, a tile, before it goes on. What one kernel leaves for the next then stays in the cache.
 * On the CPU the batch is also cut into lanes, one for each thread, so they meet only once. */
#ifndef SG_KERNELS_TILES_H
#define SG_KERNELS_TILES_H

#include "kernels/device.h"

typedef struct sg_tiling {
    int64_t items, at_once, lanes;
    double cost; /* of all the items, in additions */
} sg_tiling;

/* The items from `first` on. Its work may call these kernels with this call, and nothing else of
 * the graph's, since other lanes run at the same time. */
typedef struct sg_tile {
    const sg_kernels *kernels;
    sg_call call;
    int64_t first, count;
    int64_t room;     /* the lane's first item, in scratch for lanes * at_once items */
    bool starts_lane; /* and so uses all of that room */
} sg_tile;

typedef bool sg_tile_work(const void *job, const sg_tile *tile);

/* Each item needs so many bytes of scratch, and costs about so many additions. */
sg_tiling sg_plan_tiles(sg_call call, int64_t items, int64_t bytes_each, double cost_each);
bool sg_each_tile(sg_call call, const sg_tiling *tiling, sg_tile_work *work, const void *job);

/* The tile's part of an array that has all the items, and of scratch, along the first axis. */
static inline sg_array sg_items_of(const sg_array *x, const sg_tile *tile)
{
    return sg_sliced(x, 0, tile->first, tile->count);
}

static inline sg_array sg_room_in(const sg_array *scratch, const sg_tile *tile)
{
    return sg_sliced(scratch, 0, tile->room, tile->count);
}

#endif
