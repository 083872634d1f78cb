/* What a graph needs in order to hold tensors: kernels, memory and random numbers. */
#ifndef SG_TENSOR_DEVICE_H
#define SG_TENSOR_DEVICE_H

#include "graph/graph.h"
#include "stepgrad/tensor.h"
#include "tensor/kernels.h"

typedef struct sg_device {
    const sg_kernels *kernels;
    bool has_tensors;
    int threads;      /* 0 follows OpenMP */
    sg_arena scratch; /* for arrays that live while one op runs */
    uint64_t key;     /* which random sequence the seed chose */
    uint64_t drawn;   /* and how much of it has been used */
} sg_device;

bool sg_device_attach(sg_call call);
bool sg_device_choose(sg_call call, const char *name, const char *source);

/* Points `out` at fresh, row-major memory that holds anything. The shape has been checked. */
bool sg_allocate(sg_call call, sg_arena *arena, sg_array *out, sg_dtype type,
                 const sg_shape *shape);

static inline const sg_kernels *sg_kernels_for(sg_call call)
{
    return call.graph->device->kernels;
}

#endif
