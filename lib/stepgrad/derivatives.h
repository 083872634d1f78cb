/* Derivatives that are nodes, so they can be differentiated again. None of these changes a `grad`.
 * y and x may each be a value or a tensor. */
#ifndef STEPGRAD_DERIVATIVES_H
#define STEPGRAD_DERIVATIVES_H

#include "tensor.h"

SG_PUBLIC_BEGIN_

/* dy/dx, for a y that holds one number. The result is like x: a value, or a tensor of its shape. */
sg_node *sg_node_derivative(sg_node *y, sg_node *x, sg_site site);
sg_value *sg_value_derivative(sg_value *y, sg_value *x, sg_site site);

/* Products with the Jacobian J of y with respect to x. Reverse mode gives upstream J: upstream is
 * like y, and the result is like x. Forward mode gives J direction: the direction is like x, and
 * the result is like y. */
sg_node *sg_node_vjp(sg_node *y, sg_node *x, sg_node *upstream, sg_site site);
sg_node *sg_node_jvp(sg_node *y, sg_node *x, sg_node *direction, sg_site site);

/* The Jacobian has the axes of y, and then those of x. The Hessian has those of x twice. */
sg_tensor *sg_node_jacobian(sg_node *y, sg_node *x, sg_site site);
sg_tensor *sg_node_hessian(sg_node *y, sg_node *x, sg_site site);

/* dy/dx as a number, by forward mode on values. It makes no node. */
double sg_value_tangent(sg_value *y, sg_value *x, sg_site site);

SG_PUBLIC_END_
#endif
