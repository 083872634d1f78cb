/* A training run has more state than its parameters, such as an optimizer's running averages and
 * the position in the batches. An object with such state is an sg_stateful. It passes each entry of
 * its state dict to a visitor, which saves or loads that entry. So these objects know nothing about
 * files, and lib/io/ knows nothing about them. */
#ifndef SG_TENSOR_STATE_H
#define SG_TENSOR_STATE_H

#include "array/array.h"
#include "kernels/device.h"

/* One entry of a state dict. Its name is part of the checkpoint format, so an entry that a later
 * release adds must be optional. */
typedef struct sg_state_entry {
    const char *name, *param; /* as in "mean" of "fc1.weight"; `param` may be NULL */
    sg_array array;           /* a view of the state itself */
    bool optional;            /* if a file lacks the entry, it is set to zeros */
    int64_t bound;            /* if not 0, each int64 element must be in [0, bound) */
} sg_state_entry;

typedef struct sg_state_visitor sg_state_visitor;

struct sg_state_visitor {
    sg_call call;
    /* Visits one entry. */
    bool (*visit)(sg_state_visitor *visitor, sg_state_entry entry);
    /* Whether this entry is about to be loaded, so that memory must be allocated for it. */
    bool (*will_load)(sg_state_visitor *visitor, const char *name, const char *param);
};

typedef struct sg_stateful {
    const char *kind; /* such as "adam"; objects of one kind are numbered in order of creation */
    void *owner;
    bool (*visit_state)(void *owner,
                        sg_state_visitor *visitor); /* visits all of the owner's entries */
    struct sg_stateful *next;
} sg_stateful;

static inline void sg_add_stateful(sg_graph *g, sg_stateful *stateful)
{
    sg_stateful **last = &g->device->statefuls;
    while (*last)
        last = &(*last)->next;
    *last = stateful;
}

/* One number on the host, as an array. */
static inline sg_array sg_array_of_one(const void *number, sg_dtype type)
{
    return sg_row_major(number, type, &SG_SCALAR);
}

#endif
