/* Watching a program at work. */
#ifndef STEPGRAD_INSPECT_H
#define STEPGRAD_INSPECT_H

#include <stdio.h>

#include "tensor.h"

SG_PUBLIC_BEGIN_

/* Each of these does what sg_backward does, to the bit. Trace writes a line for each contribution.
 * If standard input and the file are a terminal, step_through waits for a command at each node. */
int sg_node_trace(sg_node *root, FILE *file, sg_site site);
int sg_node_step_through(sg_node *root, FILE *file, sg_site site);

/* What one input got in a step of backward. The numbers of values are arrays of rank 0. */
typedef struct sg_step_edge {
    int input; /* which of the node's inputs */
    sg_node *node;
    sg_array local;        /* d node / d input, for each element; SG_NO_ARRAY if that is a matrix */
    sg_array contribution; /* shaped like the input */
    sg_array total;        /* the input's gradient, with this contribution in it */
    unsigned summed_axes;  /* bit k: the input was broadcast along the node's axis k */
} sg_step_edge;

typedef struct sg_step {
    int64_t number, count; /* this is step `number`, from 1, of `count` */
    sg_node *node;
    const char *rule;
    sg_site site;
    sg_array upstream; /* the node's own gradient */
    int edge_count;    /* an input that wants no gradient has no edge */
    const sg_step_edge *edges;
} sg_step;

/* Backward, one node at a time. Making a stepper gives the root its gradient of 1. next takes a
 * step, and back undoes one. Both give the last step that stands taken, which lasts until the next
 * call; or NULL: at the end, at the start, and on an error. The stepper is yours to free. */
typedef struct sg_stepper sg_stepper;
sg_stepper *sg_node_stepper(sg_node *root, sg_site site);
const sg_step *sg_stepper_next(sg_stepper *stepper);
const sg_step *sg_stepper_back(sg_stepper *stepper);
int sg_stepper_print(const sg_stepper *stepper, FILE *file); /* that step, as sg_trace would */
void sg_stepper_free(sg_stepper *stepper);

/* Pictures: for Graphviz, and a page that plays the graph. Neither changes a gradient. */
int sg_node_save_dot(sg_node *root, const char *path, sg_site site);
int sg_node_save_html(sg_node *root, const char *path, sg_site site);

/* 0 if every leaf's gradient agrees with finite differences, 1 if not, and -1 on an error. It
 * reports to the file, unless that is NULL, and leaves data and gradients as they were. */
int sg_node_gradcheck(sg_node *root, FILE *file, sg_site site);

/* dy/dx: as a new value, which can be differentiated again, and as a number, by forward mode. */
sg_value *sg_value_derivative(sg_value *y, sg_value *x, sg_site site);
double sg_value_tangent(sg_value *y, sg_value *x, sg_site site);

/* How this library was built, and what it finds on this machine. For people, not for parsing. */
int sg_print_info(FILE *file);

/* Progress through `total` steps: one bar, redrawn in place, on a terminal, and elsewhere a plain
 * line for each tenth. The note is formatted as by printf, and may be NULL. */
typedef struct sg_progress sg_progress;
sg_progress *sg_progress_new(FILE *file, const char *title, int64_t total);
void sg_progress_update(sg_progress *bar, int64_t done, const char *note, ...)
    __attribute__((format(printf, 3, 4)));
void sg_progress_free(sg_progress *bar);

SG_PUBLIC_END_
#endif
