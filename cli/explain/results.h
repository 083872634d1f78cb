/* Prints the results after backward, as text or as JSON. */
#ifndef CLI_EXPLAIN_RESULTS_H
#define CLI_EXPLAIN_RESULTS_H

#include "scope.h"

void put_value(const sg_node *root);
void put_jacobians(const scope *s, sg_tensor *y, sg_tensor *upstream);
void put_gradients(const scope *s);
void put_json(const scope *s, const sg_node *root, sg_tensor *y); /* y is NULL without --jacobian */

#endif
