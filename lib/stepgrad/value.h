/* Values: nodes that hold one number. short_names.h has the names that C programs use. */
#ifndef STEPGRAD_VALUE_H
#define STEPGRAD_VALUE_H

#include "elementwise.h"
#include "graph.h"

SG_PUBLIC_BEGIN_

/* Leaves. Variables and parameters have a gradient; parameters and buffers survive a reset. */
sg_value *sg_value_const(sg_graph *g, double x, sg_site site);
sg_value *sg_value_var(sg_graph *g, double x, const char *name, sg_site site);
sg_value *sg_value_param(sg_graph *g, double x, const char *name, sg_site site);
sg_value *sg_value_buffer(sg_graph *g, double x, const char *name, sg_site site);

/* Makes a constant in the graph of `other`. sg_add(other, 1.5) uses it for the 1.5. */
sg_value *sg_value_number(double x, sg_value *other, sg_site site);

sg_value *sg_as_value(sg_node *node); /* NULL if the node is not a value */
sg_value *sg_value_label(sg_value *x, const char *label, sg_site site);
sg_value *sg_value_detach(sg_value *x, sg_site site); /* the same number, and no gradient */

/* One node for a whole array: x[0] + x[1] + ..., and a[0] b[0] + a[1] b[1] + ... */
sg_value *sg_value_sum_of(sg_value *const *x, int64_t n, sg_site site);
sg_value *sg_value_dot_of(sg_value *const *a, sg_value *const *b, int64_t n, sg_site site);

SG_PUBLIC_END_
#endif
