/* Choosing a device, and taking memory on it. */
#include "tensor/device.h"

#include <string.h>

static void detach_device(sg_graph *g)
{
    sg_arena_free(&g->device->scratch);
}

bool sg_device_attach(sg_call call)
{
    sg_graph *g = call.graph;
    g->device = sg_take(call, &g->lasting, sizeof *g->device);
    if (!g->device)
        return false;
    *g->device = (sg_device){.kernels = &sg_cpu_kernels};
    g->on_free = detach_device;
    sg_seed(g, 0);
    return true;
}

/* "cuda", or "cuda:" and a number. */
static bool names_a_gpu(const char *name)
{
    if (strncmp(name, "cuda:", 5) == 0)
        return name[5] && !name[5 + strspn(name + 5, "0123456789")];
    return strcmp(name, "cuda") == 0;
}

bool sg_device_choose(sg_call call, const char *name, const char *source)
{
    if (names_a_gpu(name))
        return SG_FAIL(call, "%s is \"%s\", but this stepgrad has no CUDA back end", source, name);
    return strcmp(name, "cpu") == 0 ||
           SG_FAIL(call, "%s is \"%s\", and should be \"cpu\", \"cuda\" or \"cuda:N\"", source,
                   name);
}

int sg_graph_use_at(sg_graph *g, const char *device, sg_site site)
{
    sg_call call = {g, site, "graph_use"};
    if (!sg_given(call, g, "the graph") || !sg_given(call, device, "the device's name"))
        return -1;
    if (g->device->has_tensors) {
        sg_report(call, "the device must be chosen before the graph's first tensor");
        return -1;
    }
    return sg_device_choose(call, device, "the device") ? 0 : -1;
}

void sg_graph_threads(sg_graph *g, int count)
{
    enum { MOST_THREADS = 1024 };
    sg_call call = {g, NULL, "graph_threads"};
    if (!sg_given(call, g, "the graph"))
        return;
    if (count < 0 || count > MOST_THREADS)
        sg_report(call, "the count is %d, and must be from 0 to %d", count, MOST_THREADS);
    else
        g->device->threads = count;
}

bool sg_allocate(sg_call call, sg_arena *arena, sg_array *out, sg_dtype type, const sg_shape *shape)
{
    /* Vector loads are fastest from the start of a cache line. Tiny arrays have no use for that. */
    enum { LINE = 64 };
    size_t size = sg_shape_count(shape) * sg_dtype_size(type);
    size_t slack = size < LINE ? 0 : LINE - 1;
    char *memory = sg_take(call, arena, size + slack);
    if (!memory)
        return false;
    *out = sg_row_major(memory + (-(uintptr_t)memory & slack), type, shape);
    call.graph->device->has_tensors = true;
    return true;
}
