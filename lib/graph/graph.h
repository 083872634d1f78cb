/* Backpropagation has three parts. A node remembers its inputs (this file), a topological sort
 * puts the nodes in order (sort.c), and the backward pass goes through that order in reverse
 * (backward.c). None of them knows what a node holds: the node's op does the arithmetic. */
#ifndef SG_GRAPH_GRAPH_H
#define SG_GRAPH_GRAPH_H

#include "stepgrad/node.h"

/* A node is computed by an op, or it is a leaf: a node with no inputs, made by the user. */
typedef enum sg_role { SG_COMPUTED, SG_CONST, SG_VAR, SG_PARAM, SG_BUFFER } sg_role;

/* An op (operation) is shared by all the nodes that it computes. forward and backward are pointers
 * to functions: node->op->forward(node) calls the one that belongs to this node's op. They return
 * false after an error, such as running out of memory. */
typedef struct sg_op {
    const char *name, *formula;      /* what error messages and sg_trace print */
    bool (*forward)(sg_node *node);  /* computes the node's data from the data of its inputs */
    bool (*backward)(sg_node *node); /* adds to its inputs' gradients; NULL for a leaf */

    /* The core does not use the other fields. They are for lib/runtime/. */
    const struct sg_kind *kind;         /* what the node holds, if that is not one number */
    const struct sg_value_rules *rules; /* for an op on values that is not elementwise */
    sg_role role;
    bool random; /* the same inputs may give a different result */
} sg_op;

/* Adds an edge to the graph. A node needs a gradient if any of its inputs needs one. */
static inline void sg_add_input(sg_node *node, sg_node *input)
{
    node->inputs[node->input_count++] = input;
    node->wants_grad |= input->wants_grad; /* p |= q sets p to (p or q) */
}

typedef struct sg_list {
    sg_node **nodes;
    int64_t count, capacity;
} sg_list;

/* A node that the sort has entered, and the index of the input that it will look at next. */
typedef struct sg_frame {
    sg_node *node;
    int64_t next;
} sg_frame;

/* The order and the stack must each have room for all the nodes of the graph. */
void sg_topological_sort(sg_node *root, sg_list *order, sg_frame *stack);
bool sg_backpropagate(const sg_list *order);

#endif
