/* What every op on values shares: how its node is built, and how its gradient is passed on. */
#ifndef SG_SCALAR_VALUE_H
#define SG_SCALAR_VALUE_H

#include "runtime/runtime.h"
#include "stepgrad/value.h"

extern const sg_kind sg_value_kind;

/* The chain rule for one input: dy * d y / d input i. With dy = 1 it is the local derivative. */
typedef double sg_chain_rule(const sg_node *y, int i, double dy);

typedef struct sg_value_op {
    sg_op op;
    sg_chain_rule *chain;
    sg_value *(*slope)(sg_value *y, int i, sg_site site); /* that derivative, built out of ops */
} sg_value_op;

#define SG_VALUE_OP(id, text) .name = (id), .formula = (text), .kind = &sg_value_kind

static inline double sg_input_data(const sg_node *y, int i)
{
    return ((const sg_value *)y->inputs[i])->data;
}

static inline bool sg_set_result(sg_node *y, double data)
{
    ((sg_value *)y)->data = data;
    return true;
}

/* A node may be used many times, so each use adds its share. */
static inline void sg_add_share(sg_node *x, double share)
{
    ((sg_value *)x)->grad += share;
    x->has_grad = true;
}

/* One step of backward. */
static inline bool sg_pass_back(sg_node *y, int input_count, sg_chain_rule *chain)
{
    double dy = ((sg_value *)y)->grad;
    for (int i = 0; i < input_count; i++)
        if (y->inputs[i]->wants_grad)
            sg_add_share(y->inputs[i], chain(y, i, dy));
    return true;
}

/* The graph of the first of these values that is not NULL. */
static inline sg_graph *sg_graph_of_values(sg_value *const *values, int64_t n)
{
    for (int64_t i = 0; values && i < n; i++)
        if (values[i])
            return values[i]->node.graph;
    return NULL;
}

/* Makes values[0..n) the node's inputs from `first` on: sg_connect, for a whole list. */
static inline bool sg_connect_values(sg_node *y, int first, sg_value *const *values, int n)
{
    const sg_graph *g = y->graph;
    sg_node **inputs = y->inputs + first;
    bool any_wants = false;
#pragma GCC unroll 4
    for (int i = 0; i < n; i++) {
        sg_node *input = (sg_node *)values[i];
        if (!input || input == y || input->graph != g) {
            sg_report_input(y, first + i, input);
            return false;
        }
        inputs[i] = input;
        any_wants |= input->wants_grad;
    }
    y->wants_grad |= any_wants && g->grad_enabled && y->op->backward;
    return true;
}

static inline sg_value *sg_value_new(sg_graph *g, const sg_op *op, int input_count, sg_site site)
{
    sg_value *y = (sg_value *)sg_graph_add_node(g, op, sizeof *y, input_count, site);
    if (y)
        y->grad = 0;
    return y;
}

/* Builds y = op(inputs), and computes it at once. */
SG_INLINE sg_value *sg_value_apply(const sg_op *op, sg_value *const *inputs, int n, sg_site site)
{
    sg_value *y = sg_value_new(sg_graph_of_values(inputs, n), op, n, site);
    return y && sg_connect_values(&y->node, 0, inputs, n) && sg_compute(op, &y->node) ? y : NULL;
}

bool sg_check_list(sg_call call, const void *list, int64_t n); /* n nodes fit in one op */

#endif
