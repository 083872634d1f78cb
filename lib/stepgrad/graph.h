/* The graph, its nodes, and errors. Functions that return int give 0 for success. */
#ifndef STEPGRAD_GRAPH_H
#define STEPGRAD_GRAPH_H

#include <stddef.h>

#include "node.h"

SG_PUBLIC_BEGIN_

/* The place of a call in the user's program, as in "net.c:42", or NULL. It is not copied, so it
 * must live as long as the graph. */
typedef const char *sg_site;
#define SG_HERE __FILE__ ":" SG_DIGITS_(__LINE__)
#define SG_DIGITS_(line) SG_QUOTE_(line)
#define SG_QUOTE_(text) #text

const char *sg_version(void); /* as in "0.1.0" */

/* A graph owns everything that is made in it. A reset frees every node except parameters and
 * buffers, clears the error, and keeps the memory for the next step. Only one thread at a time may
 * use a graph. */
sg_graph *sg_graph_new(void);
void sg_graph_reset(sg_graph *g);
void sg_graph_free(sg_graph *g);

void sg_grad_enabled(sg_graph *g, bool on); /* while off, new nodes need no gradient */
void sg_training(sg_graph *g, bool on);     /* on at first */
bool sg_is_training(const sg_graph *g);
void sg_zero_grad(sg_graph *g); /* clears the gradient of every leaf */

/* An error goes to this thread's handler. The default handler, which NULL restores, prints it and
 * ends the program. If your handler returns, the call that failed returns NULL or nonzero. The
 * graph then keeps its first error. Until that is cleared, backward, forward, sg_set, optimizer
 * steps and reads all fail. */
void sg_on_error(void (*handler)(const char *message, void *user), void *user);
const char *sg_error(sg_graph *g);
void sg_clear_error(sg_graph *g);

/* Parameters, in the order they were made. sg_find_param also finds named buffers. It returns
 * NULL, without an error, when there is no such name. */
int64_t sg_param_count(const sg_graph *g);
sg_node *sg_graph_param(sg_graph *g, int64_t index, sg_site site);
sg_node *sg_find_param(sg_graph *g, const char *name);

int sg_node_backward(sg_node *root, sg_site site); /* adds d root / d leaf to each leaf's grad */
int sg_node_forward(sg_node *root, sg_site site);  /* recomputes root from the leaves */
double sg_node_item(const sg_node *node, sg_site site); /* its one number; NaN after an error */
int sg_node_set_number(sg_node *leaf, double number, sg_site site); /* in every element */

sg_node *sg_node_label(sg_node *node, const char *label, sg_site site); /* copies the label */
const char *sg_node_label_of(const sg_node *node, sg_site site);        /* NULL if it has none */
const char *sg_node_op_name(const sg_node *node, sg_site site);
bool sg_node_wants_grad(const sg_node *node, sg_site site); /* backward can start from it */
int sg_node_input_count(const sg_node *node, sg_site site);
sg_node *sg_node_input(const sg_node *node, int index, sg_site site);

SG_PUBLIC_END_
#endif
