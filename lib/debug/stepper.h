/* The stepper, for the tools that are built on it. */
#ifndef SG_DEBUG_STEPPER_H
#define SG_DEBUG_STEPPER_H

#include "debug/printer.h"
#include "stepgrad/inspect.h"

struct sg_stepper {
    sg_index index;
    sg_node **plan; /* the node of each step */
    sg_step step;   /* the last step that was taken */
    sg_arena step_memory;
    const sg_saved_grad *start; /* the gradients before the first step */
    uint64_t clock, passes;     /* those of the graph, which must not change */
    bool failed;
};

/* For a backward pass that is prepared, and whose root has its gradient. */
sg_stepper *sg_stepper_attach(sg_call call);

sg_stepper *sg_stepper_begin(sg_node *root, sg_call call); /* prepares it, and attaches */
bool sg_stepper_usable(const sg_stepper *s);

/* Takes the next step, and records the edges of its first `detail` inputs. */
bool sg_stepper_advance(sg_stepper *s, int detail);
bool sg_stepper_finish(sg_stepper *s); /* takes all that are left */

static inline bool sg_stepper_at_end(const sg_stepper *s)
{
    return s->step.number == s->step.count;
}

/* trace.c */
void sg_put_step(const sg_printer *printer, const sg_step *step);
bool sg_trace_rest(sg_stepper *s, FILE *file);

/* terminal.c: `again` is set to false if the user asks for no more pauses */
bool sg_step_on_terminal(sg_stepper *s, FILE *file, bool *again);

#endif
