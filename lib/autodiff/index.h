/* A copy of the topological order, in which a node's position can be looked up. The tools keep what
 * they know about the nodes in arrays, indexed by that position. */
#ifndef SG_AUTODIFF_INDEX_H
#define SG_AUTODIFF_INDEX_H

#include "tensor/tensor.h"

typedef struct sg_index {
    sg_call call;
    sg_arena memory; /* a tool may use it for its own arrays; sg_index_free frees them too */
    sg_node **nodes;
    int64_t count;
    int64_t *numbers; /* a node with no label is shown as #1, #2, ...; 0 for the other nodes */
    sg_hash_table positions;
} sg_index;

/* Indexes the order that the last sort left in call.graph. A failure leaves nothing to free. */
bool sg_index_build(sg_index *index, sg_call call);
void sg_index_free(sg_index *index);
void *sg_index_zeros(sg_index *index, int64_t count, size_t size);
int64_t sg_position_of(const sg_index *index, const sg_node *node); /* -1 if it is not there */

bool sg_is_plain_number(const sg_node *node);  /* a constant with no label, shown as its number */
bool sg_gets_grad(const sg_node *node, int i); /* backward passes a gradient to input i */

/* Lists the computed nodes that a backward pass from the root would reach, in the order in which it
 * would reach them. It computes no gradient. The list is in the index's memory. */
bool sg_plan_backward(sg_index *index, sg_list *plan);

/* snapshot.c: saves and restores the gradients of all the index's nodes. NULL on an error. */
typedef struct sg_saved_grad sg_saved_grad;
sg_saved_grad *sg_save_grads(sg_index *index);
void sg_restore_grads(const sg_index *index, const sg_saved_grad *saved);

/* A tool that runs backward or replays the graph does so between these two calls, so that the
 * user's gradients do not change. It starts with cleared gradients, frozen random nodes and no
 * hooks. */
typedef struct sg_snapshot {
    const sg_saved_grad *grads;
    const sg_hooks *hooks;
    uint64_t passes; /* restored too, so that a stepper that is in use can continue */
} sg_snapshot;

bool sg_snapshot_take(sg_snapshot *snapshot, sg_index *index);
void sg_snapshot_restore(const sg_snapshot *snapshot, const sg_index *index);

#endif
