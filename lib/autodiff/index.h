/* A copy of the search's order, in which a node's place can be looked up. The tools keep what they
 * know about each node in arrays by that place. */
#ifndef SG_AUTODIFF_INDEX_H
#define SG_AUTODIFF_INDEX_H

#include "tensor/tensor.h"

typedef struct sg_index {
    sg_call call;
    sg_arena memory; /* for the tool's own arrays too; sg_index_free frees it all */
    sg_node **nodes;
    int64_t count;
    int64_t *numbers; /* by which the nodes with no label go; 0 for the others */
    int64_t *slots;   /* a hash table of places, plus 1 */
    uint64_t mask;
} sg_index;

/* Of the order that the last search left in call.graph. After a failure there is nothing to free.
 */
bool sg_index_build(sg_index *index, sg_call call);
void sg_index_free(sg_index *index);
void *sg_index_zeros(sg_index *index, int64_t count, size_t size);
int64_t sg_position_of(const sg_index *index, const sg_node *node); /* -1 if it is not there */

bool sg_is_plain_number(const sg_node *node);  /* an unlabelled constant, shown as its number */
bool sg_gets_grad(const sg_node *node, int i); /* backward passes a gradient to input i */

/* The gradients of all the index's nodes, put aside, and put back. NULL on an error. */
typedef struct sg_saved_grad sg_saved_grad;
sg_saved_grad *sg_save_grads(sg_index *index);
void sg_restore_grads(const sg_index *index, const sg_saved_grad *saved);

/* A tool that runs backward or replays for its own ends does so between these two. It starts from
 * cleared gradients, with random nodes held still and no observer, and leaves no trace. */
typedef struct sg_snapshot {
    const sg_saved_grad *grads;
    bool (*observer)(sg_call call, sg_event event, const void *subject);
    uint64_t walks; /* so that a stepper under way can go on */
} sg_snapshot;

bool sg_snapshot_take(sg_snapshot *aside, sg_index *index);
void sg_snapshot_restore(const sg_snapshot *aside, const sg_index *index);

#endif
