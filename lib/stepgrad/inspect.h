/* Tools that show what a program computes. */
#ifndef STEPGRAD_INSPECT_H
#define STEPGRAD_INSPECT_H

#include <stdio.h>

#include "derivatives.h"

SG_PUBLIC_BEGIN_

/* Each of these computes exactly the same gradients as sg_backward. sg_trace writes a line for each
 * contribution to a gradient. sg_step_through waits for a command at each node, if standard input
 * and the file are both a terminal. */
int sg_node_trace(sg_node *root, FILE *file, sg_site site);
int sg_node_step_through(sg_node *root, FILE *file, sg_site site);

/* What one input received in a step of backward. For an sg_value, each array has rank 0. */
typedef struct sg_step_edge {
    int input; /* which of the node's inputs */
    sg_node *node;
    sg_array local;        /* d node / d input, per element; SG_NO_ARRAY unless elementwise */
    sg_array contribution; /* shaped like the input */
    sg_array total;        /* the input's gradient, including this contribution */
    unsigned summed_axes;  /* bit k: the input was broadcast along the node's axis k */
} sg_step_edge;

typedef struct sg_step {
    int64_t number, count; /* this is step `number`, from 1, of `count` */
    sg_node *node;
    const char *rule;
    sg_site site;
    sg_array upstream; /* the node's own gradient */
    int edge_count;    /* an input that needs no gradient has no edge */
    const sg_step_edge *edges;
} sg_step;

/* A stepper runs backward one node at a time. Creating it sets the root's gradient to 1.
 * sg_stepper_next takes a step, and sg_stepper_back undoes one. Both return the latest step that is
 * now in effect, which is valid until the next call. They return NULL at the end, at the start, and
 * on an error. You must free the stepper. */
typedef struct sg_stepper sg_stepper;
sg_stepper *sg_node_stepper(sg_node *root, sg_site site);
const sg_step *sg_stepper_next(sg_stepper *stepper);
const sg_step *sg_stepper_back(sg_stepper *stepper);
int sg_stepper_print(const sg_stepper *stepper, FILE *file); /* the latest step, as in sg_trace */
void sg_stepper_free(sg_stepper *stepper);

/* Save the graph for Graphviz, or as an interactive web page. Neither changes a gradient. */
int sg_node_save_dot(sg_node *root, const char *path, sg_site site);
int sg_node_save_html(sg_node *root, const char *path, sg_site site);

/* Compares every leaf's gradient with finite differences. Returns 0 if they agree, 1 if they do
 * not, and -1 on an error. It writes a report unless the file is NULL. Data and gradients are left
 * as they were. */
int sg_node_gradcheck(sg_node *root, FILE *file, sg_site site);

/* Prints how the library was built, and what it finds on this machine. The text is for people, and
 * its format may change. */
int sg_print_info(FILE *file);

/* Shows progress through `total` steps. A terminal gets a bar that is redrawn in place. Any other
 * file gets a line after each tenth of the steps. The note is a printf format, or NULL. */
typedef struct sg_progress sg_progress;
sg_progress *sg_progress_new(FILE *file, const char *title, int64_t total);
void sg_progress_update(sg_progress *bar, int64_t done, const char *note, ...)
    __attribute__((format(printf, 3, 4)));
void sg_progress_free(sg_progress *bar);

SG_PUBLIC_END_
#endif
