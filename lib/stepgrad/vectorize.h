/* Running a graph of values as a few tensor ops. */
#ifndef STEPGRAD_VECTORIZE_H
#define STEPGRAD_VECTORIZE_H

#include "value.h"

SG_PUBLIC_BEGIN_

/* The same function of the same leaves, for sg_forward and sg_backward. It returns `root` itself
 * if it finds nothing faster. */
sg_value *sg_value_vectorize(sg_value *root, sg_site site);

SG_PUBLIC_END_
#endif
