/* The hooks that STEPGRAD_STEP and STEPGRAD_CHECK turn on. Without those, a graph has none. */
#ifndef SG_DEBUG_HOOKS_H
#define SG_DEBUG_HOOKS_H

#include "debug/stepper.h"

enum { SG_HELD_STEPS = 8, SG_MOST_OPTIMIZERS = 8 };

/* What the checks remember about the training loop. */
typedef struct sg_loop_checks {
    sg_arena held[SG_HELD_STEPS]; /* the memory that the last resets freed, not yet used again */
    sg_arena held_on_gpu[SG_HELD_STEPS];
    int oldest;
    const void *updated[SG_MOST_OPTIMIZERS]; /* the optimizers that have used these gradients */
    int updated_count;
    bool had_backward; /* backward has run in this graph */
    int idle_updates;  /* the first optimizer's repeated updates before that */
    int64_t nodes;     /* the size of the graph at the last backward */
    uint64_t clock;    /* and its clock */
    int growing_steps; /* how many steps in a row have had more nodes than the step before */
} sg_loop_checks;

typedef struct sg_debugger {
    bool step, check; /* STEPGRAD_STEP and STEPGRAD_CHECK */
    sg_loop_checks loop;
    void (*next_on_free)(sg_graph *g);
} sg_debugger;

bool sg_debugger_attach(sg_call call);

/* nan_checks.c: these report an error if a NaN or an infinity was made from better numbers */
bool sg_check_result(const sg_node *node);
bool sg_check_step(const sg_step *step);

/* loop_checks.c: these are hooks, and do nothing without STEPGRAD_CHECK */
bool sg_check_node_alive(sg_call call, const sg_node *node);
bool sg_check_memory_alive(sg_call call, const void *address);
bool sg_check_loop_at_backward(sg_call call);
bool sg_check_loop_at_update(sg_call call, const void *optimizer);
void sg_hold_dropped_memory(sg_graph *g);
void sg_loop_checks_free(sg_loop_checks *loop);

#endif
