/* The nodes of a computational graph. Each call such as sg_mul(a, b) makes one. */
#ifndef STEPGRAD_NODE_H
#define STEPGRAD_NODE_H

#include <stdbool.h>
#include <stdint.h>

#include "linkage.h"

SG_PUBLIC_BEGIN_ /* this and SG_PUBLIC_END_ are only for the linker */

typedef struct sg_graph sg_graph;

/* A value (one number) and a tensor (an array of numbers) both begin with a node. Programs should
 * not use its fields, which may change in any release. */
typedef struct sg_node {
    const struct sg_op *op;  /* the operation that computes this node */
    struct sg_node **inputs; /* the nodes that it is computed from */
    int input_count;
    bool wants_grad; /* it was made by sg_var or sg_param, or computed from such a node */
    bool has_grad;   /* the backward pass has reached it */
    bool visited;    /* the topological sort has reached it */

    /* The core does not use the other fields. They are for lib/runtime/. */
    bool stale;    /* its inputs have changed since it was computed */
    uint64_t time; /* when it last changed */
    sg_graph *graph;
    const char *site, *label; /* the line of the program that made it, and its name */
} sg_node;

/* A value is a node that holds one number. */
typedef struct sg_value {
    sg_node node;
    double data; /* the number: read it freely, but change it only with sg_set */
    double grad; /* its gradient: d root / d data, after sg_backward(root) */
} sg_value;

SG_PUBLIC_END_
#endif
