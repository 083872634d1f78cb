/* What a graph needs in order to hold tensors: kernels, memory and random numbers. */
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
    bool has_tensors;
    int threads;                          /* 0 follows OpenMP */
    double team_credit, team_rests_until; /* see cpu/parallel.c */
    sg_arena scratch; /* the host's memory for SG_FOR_OP. The graph has its other two arenas. */
    uint64_t key;     /* which random sequence the seed chose */
    uint64_t drawn;   /* and how much of it has been used */

    struct sg_stateful *statefuls; /* of the state that a checkpoint holds */

    const sg_gpu_module *module; /* NULL on the CPU, which needs nothing from here on */
    sg_gpu *gpu;
    sg_allocator source;
    sg_arena on_gpu[SG_LIFETIME_COUNT];
    bool tf32, owes_zeros;
} sg_device;

bool sg_device_attach(sg_call call);
bool sg_device_choose(sg_call call, const char *name, const char *source);

/* memory.c: these point `out` at fresh, row-major memory that holds anything, on the graph's device
 * or on the host. The shape has been checked. */
bool sg_allocate(sg_call call, sg_lifetime lifetime, sg_array *out, sg_dtype type,
                 const sg_shape *shape);
bool sg_host_scratch(sg_call call, sg_array *out, sg_dtype type, const sg_shape *shape);

static inline void sg_scratch_reset(sg_graph *g)
{
    if (g->device->scratch.current)
        sg_arena_reset(&g->device->scratch);
    if (g->device->on_gpu[SG_FOR_OP].current)
        sg_arena_reset(&g->device->on_gpu[SG_FOR_OP]);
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
