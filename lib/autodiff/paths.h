/* The part of a graph through which a gradient flows from y to x, and reverse mode on that part. */
#ifndef SG_AUTODIFF_PATHS_H
#define SG_AUTODIFF_PATHS_H

#include "autodiff/index.h"

typedef struct sg_paths {
    sg_index index;
    sg_node *y, *x;
    bool *depends;   /* for each position: the node is x, or passes a gradient towards x */
    sg_list steps;   /* the nodes above x on those paths, from y down */
    sg_node **grads; /* for each position; sg_pull_back uses it */
} sg_paths;

/* paths.c. Call sg_index_free(&p->index) afterwards, even if this fails. */
bool sg_find_paths(sg_paths *p, sg_call call, sg_node *y, sg_node *x);
bool sg_leads_to_x(const sg_paths *p, const sg_node *node, int i);

/* pull_back.c: builds the gradient of x from that of y. It may be a node that exists already. */
sg_node *sg_pull_back(sg_paths *p, sg_node *upstream);
sg_node *sg_filled_like(sg_node *node, double number,
                        sg_site site); /* a literal, or a view of one */

#endif
