/* Parameters and buffers, by name. Neither the search nor backward needs this. */
#ifndef SG_RUNTIME_NAMES_H
#define SG_RUNTIME_NAMES_H

#include "runtime/runtime.h"

/* Names form a tree, in which each step down is chosen by two more bits of the name's hash. From
 * its root they also form a list, in the order they were given. */
typedef struct sg_name {
    const char *text;
    sg_node *node;
    struct sg_name *below[4], *next;
} sg_name;

bool sg_name_is_free(sg_call call, const char *name);
bool sg_add_name(sg_call call, sg_node *leaf);          /* its label */
void sg_forget_names_after(sg_graph *g, sg_name *last); /* all of them, for NULL */

#endif
