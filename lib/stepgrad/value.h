/* Values: nodes that hold one number. short_names.h has the names that C programs use. */
#ifndef STEPGRAD_VALUE_H
#define STEPGRAD_VALUE_H

#include "graph.h"

SG_PUBLIC_BEGIN_

typedef struct sg_value {
    sg_node node;
    double data; /* read it freely; write to a leaf with sg_set */
    double grad; /* d root / d data, after backward */
} sg_value;

/* Leaves. Variables and parameters have a gradient; parameters and buffers survive a reset. */
sg_value *sg_value_const(sg_graph *g, double x, sg_site site);
sg_value *sg_value_var(sg_graph *g, double x, const char *name, sg_site site);
sg_value *sg_value_param(sg_graph *g, double x, const char *name, sg_site site);
sg_value *sg_value_buffer(sg_graph *g, double x, const char *name, sg_site site);

/* The constant that a plain number becomes as an operand beside `other`. */
sg_value *sg_value_number(double x, sg_value *other, sg_site site);

sg_value *sg_as_value(sg_node *node); /* NULL if the node is no value */
sg_value *sg_value_label(sg_value *x, const char *label, sg_site site);
sg_value *sg_value_detach(sg_value *x, sg_site site); /* the same number, and no gradient */

/* One node for a whole array: x[0] + x[1] + ..., and a[0] b[0] + a[1] b[1] + ... */
sg_value *sg_value_sum_of(sg_value *const *x, int64_t n, sg_site site);
sg_value *sg_value_dot_of(sg_value *const *a, sg_value *const *b, int64_t n, sg_site site);

sg_value *sg_value_add(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_sub(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_mul(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_div(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_pow(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_maximum(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_minimum(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_less(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_threshold(sg_value *a, sg_value *b, sg_site site);
sg_value *sg_value_neg(sg_value *x, sg_site site);
sg_value *sg_value_abs(sg_value *x, sg_site site);
sg_value *sg_value_square(sg_value *x, sg_site site);
sg_value *sg_value_sqrt(sg_value *x, sg_site site);
sg_value *sg_value_exp(sg_value *x, sg_site site);
sg_value *sg_value_log(sg_value *x, sg_site site);
sg_value *sg_value_sin(sg_value *x, sg_site site);
sg_value *sg_value_cos(sg_value *x, sg_site site);
sg_value *sg_value_tanh(sg_value *x, sg_site site);
sg_value *sg_value_sigmoid(sg_value *x, sg_site site);
sg_value *sg_value_relu(sg_value *x, sg_site site);
sg_value *sg_value_softplus(sg_value *x, sg_site site);
sg_value *sg_value_gelu(sg_value *x, sg_site site);

SG_PUBLIC_END_
#endif
