/* Applying a rule to a node: take the numbers out of the graph, and put the results back. An op has
 * two inputs (it is binary) or one (it is unary). `rule` points to a function of arithmetic.h.
 *
 * A struct and its first field have the same address. So a pointer to the node of a value is also a
 * pointer to that value. We convert it through void *, which C accepts as any type of pointer. */
#ifndef SG_SCALAR_VALUE_H
#define SG_SCALAR_VALUE_H

#include "graph/graph.h"

extern const sg_op sg_add_op, sg_mul_op, sg_div_op, sg_pow_op, sg_tanh_op; /* defined in value.c */

/* Several nodes may use x, so each contribution is added to its gradient, and replaces nothing. */
static inline void sg_accumulate(sg_value *x, double contribution)
{
    x->grad += contribution;
    x->node.has_grad = true;
}

static inline bool sg_binary_forward(sg_node *node, double (*rule)(double a, double b))
{
    sg_value *y = (void *)node, *a = (void *)node->inputs[0], *b = (void *)node->inputs[1];
    y->data = rule(a->data, b->data);
    return true;
}

static inline bool sg_binary_backward(sg_node *node, double (*rule)(int input, double a, double b,
                                                                    double y, double dy))
{
    sg_value *y = (void *)node, *a = (void *)node->inputs[0], *b = (void *)node->inputs[1];
    if (a->node.wants_grad)
        sg_accumulate(a, rule(0, a->data, b->data, y->data, y->grad));
    if (b->node.wants_grad)
        sg_accumulate(b, rule(1, a->data, b->data, y->data, y->grad));
    return true;
}

static inline bool sg_unary_forward(sg_node *node, double (*rule)(double x))
{
    sg_value *y = (void *)node, *x = (void *)node->inputs[0];
    y->data = rule(x->data);
    return true;
}

static inline bool sg_unary_backward(sg_node *node, double (*rule)(double x, double y, double dy))
{
    sg_value *y = (void *)node, *x = (void *)node->inputs[0];
    if (x->node.wants_grad)
        sg_accumulate(x, rule(x->data, y->data, y->grad));
    return true;
}

#endif
