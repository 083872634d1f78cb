/* Choosing a graph's device, and setting its options. */
#include "kernels/device.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/cpu/cpu.h"

static void use_cpu(sg_device *device)
{
    for (int i = 0; i < SG_LIFETIME_COUNT; i++) {
        sg_arena_free(&device->on_gpu[i]);
        device->on_gpu[i] = (sg_arena){.source = &device->gpu_allocator};
    }
    if (device->gpu)
        device->module->close(device->gpu);
    device->number = SG_CPU;
    device->kernels = device->host_kernels = &sg_cpu_kernels;
    device->module = NULL;
    device->gpu = NULL;
}

static void reset_device(sg_graph *g)
{
    sg_scratch_reset(g);
    sg_arena_reset(&g->device->on_gpu[SG_FOR_STEP]);
}

static void detach_device(sg_graph *g)
{
    sg_device *device = g->device;
    sg_arena_free(&device->scratch);
    sg_arena_free(&device->zeros);
    sg_arena_free(&device->carried);
    sg_arena_free(&device->carried_before);
    sg_arena_free(&device->carried_list);
    use_cpu(device);
}

bool sg_device_attach(sg_call call)
{
    sg_graph *g = call.graph;
    g->step.source = g->persistent.source = &sg_host_allocator; /* both are still empty */
    g->device = sg_alloc(call, &g->persistent, sizeof *g->device);
    if (!g->device)
        return false;
    *g->device = (sg_device){
        .graph = g, .scratch.source = &sg_host_allocator, .zeros.source = &sg_zeros_allocator};
    use_cpu(g->device);
    g->on_reset = reset_device;
    g->on_free = detach_device;
    sg_seed(g, 0);
    return true;
}

bool sg_write_pending_zeros(sg_call call, sg_device *device)
{
    if (!device || !device->write_zeros)
        return true;
    bool (*write_zeros)(sg_call, sg_device *) = device->write_zeros;
    device->write_zeros = NULL;
    return write_zeros(call, device);
}

/* Returns 0 for "cuda", N for "cuda:N", and -1 for any other name. */
static long parse_gpu_name(const char *name)
{
    if (strncmp(name, "cuda:", 5) == 0 && name[5] && !name[5 + strspn(name + 5, "0123456789")])
        return strtol(name + 5, NULL, 10);
    return strcmp(name, "cuda") == 0 ? 0 : -1;
}

bool sg_device_choose(sg_call call, const char *name, const char *source)
{
    sg_device *device = call.graph->device;
    if (strcmp(name, "cpu") == 0) {
        use_cpu(device);
        return true;
    }
    long wanted = parse_gpu_name(name);
    if (wanted < 0)
        return SG_FAIL(call, "%s is \"%s\", and should be \"cpu\", \"cuda\" or \"cuda:N\"", source,
                       name);
    const char *problem;
    const sg_gpu_module *module = sg_find_gpus(&problem);
    if (!module)
        return SG_FAIL(call, "%s is \"%s\", but %s", source, name, problem);
    if (wanted >= sg_gpu_count())
        return SG_FAIL(call, "%s is \"%s\", but the last GPU is cuda:%d", source, name,
                       sg_gpu_count() - 1);
    sg_gpu *gpu = module->open(call, (int)wanted);
    if (!gpu)
        return false;
    use_cpu(device);
    device->number = SG_CUDA + (int)wanted;
    device->kernels = module->kernels;
    device->module = module;
    device->gpu = gpu;
    const char *arenas = getenv("STEPGRAD_CUDA_ARENAS");
    device->gpu_allocator = (sg_allocator){module->allocate_memory, module->free_memory, gpu, true,
                                           arenas && strcmp(arenas, "0") == 0};
    return true;
}

int sg_graph_use_at(sg_graph *g, const char *device, sg_site site)
{
    sg_call call = {g, site, "graph_use"};
    if (!sg_not_null(call, g, "the graph") || !sg_not_null(call, device, "the device's name"))
        return -1;
    if (g->device->has_tensors) {
        sg_report(call, "the device must be chosen before the graph's first tensor");
        return -1;
    }
    return sg_device_choose(call, device, "the device") ? 0 : -1;
}

int sg_graph_device(const sg_graph *g)
{
    return sg_not_null((sg_call){.name = "graph_device"}, g, "the graph") ? g->device->number
                                                                          : SG_CPU;
}

void sg_graph_threads(sg_graph *g, int count)
{
    enum { MAX_THREADS = 1024 };
    sg_call call = {g, NULL, "graph_threads"};
    if (!sg_not_null(call, g, "the graph"))
        return;
    if (count < 0 || count > MAX_THREADS)
        sg_report(call, "the count is %d, and must be from 0 to %d", count, MAX_THREADS);
    else
        g->device->threads = count;
}

void sg_graph_tf32(sg_graph *g, bool on)
{
    if (sg_not_null((sg_call){.name = "graph_tf32"}, g, "the graph"))
        g->device->tf32 = on;
}

int sg_graph_wait(sg_graph *g)
{
    sg_call call = {g, NULL, "graph_wait"};
    if (!sg_not_null(call, g, "the graph") || sg_error(g))
        return -1;
    return !g->device->gpu || g->device->module->download(call, NULL, NULL, 0) ? 0 : -1;
}
