/* The observer that STEPGRAD_STEP and STEPGRAD_CHECK ask for. Without them a graph has none. */
#ifndef SG_DEBUG_HOOKS_H
#define SG_DEBUG_HOOKS_H

#include "debug/stepper.h"

bool sg_watcher_attach(sg_call call);

/* bad_numbers.c: false, with an error, if this made a NaN or an infinity out of good numbers */
bool sg_check_result(const sg_node *node);
bool sg_check_step(const sg_step *step);

/* habits.c: what a training loop may forget */
enum { SG_HELD_STEPS = 8, SG_MOST_OPTIMIZERS = 8 };

typedef struct sg_loop_checks {
    sg_arena held[SG_HELD_STEPS]; /* what the last resets dropped, not yet used again */
    sg_arena held_on_gpu[SG_HELD_STEPS];
    int oldest;
    const void *updated[SG_MOST_OPTIMIZERS]; /* the optimizers that have used these gradients */
    int updated_count;
    bool has_walked; /* backward has run in this graph, */
    int repeats;     /* and how often the first optimizer has updated again before that */
    int64_t nodes;   /* at the last backward, */
    uint64_t clock;
    int growing_steps; /* and how many in a row have had more nodes than the one before */
} sg_loop_checks;

bool sg_check_habits(sg_loop_checks *habits, sg_call call, sg_event event, const void *subject);
void sg_habits_free(sg_loop_checks *habits);

#endif
