/* A run has more state than its parameters: an optimizer's averages, the place in the batches.
 * Whatever has some is a keeper, which shows it to a visitor, piece by piece. The visitor saves it
 * or loads it, so the statefuls know nothing of files, and lib/io/ knows nothing of them. */
#ifndef SG_TENSOR_STATE_H
#define SG_TENSOR_STATE_H

#include "array/array.h"
#include "kernels/device.h"

/* Its name is part of the checkpoint format. A piece that a later release adds must be optional. */
typedef struct sg_state_entry {
    const char *name, *of; /* "mean" of "fc1.weight"; `of` may be NULL */
    sg_array array;        /* where it lives */
    bool optional;         /* a file may lack it, and it is then zeros */
    int64_t bound;         /* unless this is 0, the int64 elements are at least 0, and below it */
} sg_state_entry;

typedef struct sg_state_visitor sg_state_visitor;

struct sg_state_visitor {
    sg_call call;
    bool (*note)(sg_state_visitor *visitor, sg_state_entry piece);
    /* For a piece that has no memory until it is needed: whether one is about to be loaded. */
    bool (*brings)(sg_state_visitor *visitor, const char *name, const char *of);
};

typedef struct sg_stateful {
    const char
        *kind; /* as in "adam". Those of one kind are numbered in the order they were made. */
    void *owner;
    bool (*show)(void *owner, sg_state_visitor *visitor);
    struct sg_stateful *next;
} sg_stateful;

static inline void sg_add_stateful(sg_graph *g, sg_stateful *keeper)
{
    sg_stateful **last = &g->device->statefuls;
    while (*last)
        last = &(*last)->next;
    *last = keeper;
}

/* One number on the host, as an array. */
static inline sg_array sg_array_of_one(const void *number, sg_dtype type)
{
    return sg_row_major(number, type, &SG_SCALAR);
}

#endif
