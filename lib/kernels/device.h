/* A device is what a graph needs to hold tensors: kernels, memory and random numbers. */
#ifndef SG_KERNELS_DEVICE_H
#define SG_KERNELS_DEVICE_H

#include "kernels/gpu_module.h"
#include "runtime/runtime.h"
#include "stepgrad/tensor.h"

/* How long an array is needed: while one op runs, until the next reset, or as long as the graph. */
typedef enum sg_lifetime { SG_FOR_OP, SG_FOR_STEP, SG_PERSISTENT, SG_LIFETIME_COUNT } sg_lifetime;

typedef struct sg_device {
    sg_graph *graph;
    int number; /* as in sg_array's `device` */
    const sg_kernels *kernels;
    const sg_kernels *host_kernels; /* for scalar parameters, which always stay on the host */
    bool has_tensors;
    int threads;                        /* 0 means OpenMP's default */
    double seconds_saved, serial_until; /* see cpu/parallel.c */
    sg_arena scratch; /* host memory for SG_FOR_OP; the graph holds the other two host arenas */
    sg_arena zeros;   /* host memory that starts as zeros, for the gradients of parameters */
    sg_arena carried, carried_before, carried_list; /* see tensor/carry.c */
    uint64_t key;   /* selects the random sequence, and comes from the seed */
    uint64_t drawn; /* how many numbers of that sequence have been used */

    struct sg_stateful *statefuls; /* the objects whose state a checkpoint holds */

    /* Only a GPU uses the remaining fields. */
    const sg_gpu_module *module;
    sg_gpu *gpu;
    sg_allocator gpu_allocator;
    sg_arena on_gpu[SG_LIFETIME_COUNT];
    bool tf32;
    sg_array ones[2];                       /* the number 1, in float32 and float64 */
    sg_grad_sum waiting_sums[SG_MOST_SUMS]; /* see tensor/shortcuts.c */
    int waiting_count;
    bool (*write_zeros)(sg_call call, struct sg_device *device); /* NULL if none are pending */

    /* Only for export, whose arrays have no memory. It takes the place of the arenas. */
    bool (*allocate)(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape);
} sg_device;

bool sg_device_attach(sg_call call);
bool sg_device_choose(sg_call call, const char *name, const char *source);

/* memory.c: these point `out` at new, uninitialized, row-major memory, on the graph's device or on
 * the host. The caller must have checked the shape. */
bool sg_allocate(sg_call call, sg_lifetime lifetime, sg_array *out, sg_dtype type,
                 const sg_shape *shape);
bool sg_allocate_in(sg_call call, sg_arena *arena, sg_array *out, sg_dtype type,
                    const sg_shape *shape);
bool sg_host_scratch(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape);

/* On a GPU, a cleared gradient gets its zeros only when something is about to read it. Call this
 * before such a read. The device may be NULL. */
bool sg_write_pending_zeros(sg_call call, sg_device *device);

static inline void sg_scratch_reset(sg_graph *g)
{
    if (g->device->scratch.current)
        sg_arena_reset(&g->device->scratch);
    if (g->device->on_gpu[SG_FOR_OP].current)
        sg_arena_reset(&g->device->on_gpu[SG_FOR_OP]);
}

static inline sg_arena *sg_arena_of(sg_graph *g, sg_lifetime lifetime)
{
    sg_arena *on_host[] = {&g->device->scratch, &g->step, &g->persistent};
    return g->device->gpu ? &g->device->on_gpu[lifetime] : on_host[lifetime];
}

static inline sg_lifetime sg_lifetime_of(const sg_node *node)
{
    return sg_is_persistent(node->op) ? SG_PERSISTENT : SG_FOR_STEP;
}

static inline const sg_kernels *sg_kernels_for(sg_call call)
{
    return call.graph->device->kernels;
}

#endif
