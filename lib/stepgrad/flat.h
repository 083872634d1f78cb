/* All parameters of a graph, or all their gradients, as one vector: for an outside optimizer, or
 * for MPI. The parameters come in the order they were made, and each in row-major order. */
#ifndef STEPGRAD_FLAT_H
#define STEPGRAD_FLAT_H

#include "array.h"

SG_PUBLIC_BEGIN_

int64_t sg_flat_count(const sg_graph *g); /* the length of the vector */

/* The vector is a contiguous float32 or float64 array of that many elements, in host memory. A
 * frozen parameter has its place in it, but its gradient reads as zeros and cannot be set. */
int sg_graph_get_params(sg_graph *g, sg_array vector, sg_site site);
int sg_graph_set_params(sg_graph *g, sg_array vector, sg_site site);
int sg_graph_get_grads(sg_graph *g, sg_array vector, sg_site site);
int sg_graph_set_grads(sg_graph *g, sg_array vector, sg_site site);

SG_PUBLIC_END_
#endif
