/* Memory for arrays. A GPU's comes from arenas too, so a training loop soon stops asking for more.
 * Its work is done in the order in which it was asked for, so memory may be handed out again while
 * its last use is still waiting in that queue. */
#include "kernels/device.h"

/* Loads are fastest from the start of a cache line. Tiny arrays have no use for that. */
static bool take_array(sg_call call, sg_arena *arena, sg_array *out, sg_dtype type,
                       const sg_shape *shape)
{
    size_t size = sg_shape_count(shape) * sg_dtype_size(type),
           line = sg_is_on_gpu(arena) ? 256 : 64;
    size_t slack = size < 64 ? 0 : line - 1;
    char *memory = sg_arena_alloc(arena, size + slack);
    if (!memory)
        return SG_FAIL(call, "out of memory%s: no room for %zu more bytes",
                       sg_is_on_gpu(arena) ? " on the GPU" : "", size);
    *out = sg_row_major(memory + (-(uintptr_t)memory & slack), type, shape);
    return true;
}

bool sg_host_scratch(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape)
{
    return take_array(call, &call.graph->device->scratch, out, type, shape);
}

bool sg_allocate(sg_call call, sg_lifetime lifetime, sg_array *out, sg_dtype type,
                 const sg_shape *shape)
{
    sg_device *device = call.graph->device;
    sg_arena *on_host[] = {&device->scratch, &call.graph->step, &call.graph->persistent};
    if (!take_array(call, device->gpu ? &device->on_gpu[lifetime] : on_host[lifetime], out, type,
                    shape))
        return false;
    out->device = device->number;
    out->home_ = device->gpu ? device : NULL;
    device->has_tensors = true;
    return true;
}
