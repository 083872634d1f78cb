/* Memory for arrays. GPU memory also comes from arenas, so a training loop soon stops allocating.
 * The GPU runs its work in order, so memory can be reused while its previous use is still in the
 * queue. */
#include "kernels/device.h"

/* Loads are fastest from the start of a cache line. Very small arrays do not need this
 * alignment. */
static bool allocate_array(sg_call call, sg_arena *arena, sg_array *out, sg_dtype type,
                           const sg_shape *shape)
{
    size_t size = sg_shape_count(shape) * sg_dtype_size(type),
           alignment = sg_is_on_gpu(arena) ? 256 : 64;
    size_t padding =
        size < 64 || (arena->source && arena->source->one_per_block) ? 0 : alignment - 1;
    char *memory = sg_arena_alloc(arena, size + padding);
    if (!memory)
        return SG_FAIL(call, "out of memory%s: no room for %zu more bytes",
                       sg_is_on_gpu(arena) ? " on the GPU" : "", size);
    *out = sg_row_major(memory + (-(uintptr_t)memory & padding), type, shape);
    return true;
}

bool sg_host_scratch(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape)
{
    return allocate_array(call, &call.graph->device->scratch, out, type, shape);
}

bool sg_allocate_in(sg_call call, sg_arena *arena, sg_array *out, sg_dtype type,
                    const sg_shape *shape)
{
    sg_device *device = call.graph->device;
    if (device->allocate)
        return device->allocate(call, out, type, shape);
    if (!allocate_array(call, arena, out, type, shape))
        return false;
    out->device = device->number;
    out->home_ = device->gpu ? device : NULL;
    device->has_tensors = true;
    return true;
}

bool sg_allocate(sg_call call, sg_lifetime lifetime, sg_array *out, sg_dtype type,
                 const sg_shape *shape)
{
    return sg_allocate_in(call, sg_arena_of(call.graph, lifetime), out, type, shape);
}
