/* Chooses the nodes to draw: all of a small graph, or the part of a large one nearest the root. */
#ifndef SG_DEBUG_PICTURE_H
#define SG_DEBUG_PICTURE_H

#include "debug/printer.h"

enum { SG_MOST_DRAWN = 200, SG_MOST_DRAWN_EDGES = 400 };

typedef struct sg_picture {
    sg_index index;
    sg_node *nodes[SG_MOST_DRAWN]; /* in topological order */
    int count;
    int inputs; /* only this many of each node's inputs are drawn */
    int *drawn; /* for each node of the index, its position in `nodes` plus 1, or 0 */
    bool partial;
} sg_picture;

/* Uses the graph's latest topological order. Free picture->index afterwards, even if this fails. */
bool sg_picture_choose(sg_picture *picture, sg_call call);

int sg_drawn_as(const sg_picture *picture, const sg_node *node);           /* or -1 */
int sg_drawn_input(const sg_picture *picture, const sg_node *node, int i); /* or -1 */
int sg_hidden_inputs(const sg_picture *picture, const sg_node *node);
void sg_put_left_out(const sg_printer *printer, const sg_picture *picture);

#endif
