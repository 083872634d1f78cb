/* Making the nodes of ops on values, and asking such a node for its derivatives. */
#ifndef SG_RUNTIME_VALUES_H
#define SG_RUNTIME_VALUES_H

#include "runtime/runtime.h"

/* The chain rule for one input: dy * d y / d input i. With dy = 1 it is the local derivative. */
typedef double sg_chain_rule(const sg_node *y, int i, double dy);

/* The local derivative d y / d input i, as a node that can be differentiated again. */
typedef sg_value *sg_derivative_rule(sg_value *y, int i, sg_site site);

/* The rules of an op on values that is not elementwise: a sum, a dot product, or a user's op. */
typedef struct sg_value_rules {
    sg_chain_rule *chain;
    sg_derivative_rule *derivative; /* may be NULL */
} sg_value_rules;

extern const sg_op sg_sum_of_op, sg_dot_of_op; /* sums.c */

/* calls.c */
sg_value *sg_apply_binary(const sg_op *op, sg_value *a, sg_value *b, sg_site site);
sg_value *sg_apply_unary(const sg_op *op, sg_value *x, sg_site site);

/* values.c */
sg_value *sg_value_apply(const sg_op *op, sg_value *const *inputs, int n, sg_site site);
sg_value *sg_value_literal(double number, sg_graph *g, sg_site site); /* no program changes it, */
bool sg_is_literal_value(const sg_node *node, double number);         /* so it can be simplified */
bool sg_is_fixed_number(const sg_node *node); /* a literal, or the 2 in sg_mul(x, 2) */
bool sg_backward_by_chain(sg_node *y);        /* a backward that uses y->op->rules */
sg_derivative_rule sg_derivative_is_1;
double sg_chain(const sg_node *y, int i, double dy); /* for any op on values */

/* checks.c: these return NULL */
__attribute__((cold)) sg_value *sg_report_operands(const sg_op *op, sg_value *a, sg_value *b,
                                                   sg_site site);
__attribute__((cold)) sg_value *sg_report_allocation(const sg_value *y, const sg_value *a,
                                                     sg_call call);

/* elementwise.c: NULL if the op has none */
sg_derivative_rule *sg_derivative_rule_of(const sg_op *op);
const sg_causes *sg_elementwise_causes(const char *name);

static inline double sg_input_data(const sg_node *y, int i)
{
    return ((const sg_value *)y->inputs[i])->data;
}

/* The graph of the first of these values that is not NULL. */
static inline sg_graph *sg_graph_of_values(sg_value *const *values, int64_t n)
{
    for (int64_t i = 0; values && i < n; i++)
        if (values[i])
            return values[i]->node.graph;
    return NULL;
}

/* A value with room for its inputs, and no inputs yet. */
static inline sg_value *sg_value_new(sg_graph *g, const sg_op *op, int input_count, sg_site site)
{
    sg_value *y = (sg_value *)sg_graph_add_node(g, op, sizeof *y, input_count, site);
    if (y)
        y->grad = 0;
    return y;
}

/* sg_value_new and sg_check_input in one, for the operands a and b. Nearly all the nodes of a
 * network of values are made here. */
static inline sg_value *sg_check_and_allocate(const sg_op *op, int input_count, sg_value *a,
                                              sg_value *b, sg_site site)
{
    if (!a || !b || a->node.graph != b->node.graph)
        return sg_report_operands(op, a, b, site);
    sg_graph *g = a->node.graph;
    sg_value *y = sg_arena_alloc(&g->nodes, sizeof *y + input_count * sizeof(sg_node *));
    if (!y || y == a || y == b)
        return sg_report_allocation(y, a, (sg_call){g, site, op->name});
    *y = (sg_value){.node = {op, (sg_node **)(y + 1), .time = g->clock, g, site}};
    g->node_count++;
    return y;
}

/* sg_connect for a whole list. The local variables let the compiler keep the loop in registers. */
static inline bool sg_connect_values(sg_node *y, sg_value *const *values, int n)
{
    const sg_graph *g = y->graph;
    sg_node **inputs = y->inputs + y->input_count;
    bool wants_grad = false;
#pragma GCC unroll 4
    for (int i = 0; i < n; i++) {
        sg_node *input = (sg_node *)values[i];
        if (!input || input == y || input->graph != g)
            return sg_check_input(y, y->input_count + i, input);
        inputs[i] = input;
        wants_grad |= input->wants_grad;
    }
    y->input_count += n;
    y->wants_grad |= wants_grad && y->op->backward;
    return true;
}

#endif
