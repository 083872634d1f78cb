/* Picking parameters by name. stepgrad/nn.h says what a pattern is. */
#ifndef SG_NN_PATTERN_H
#define SG_NN_PATTERN_H

#include "runtime/runtime.h"

bool sg_matches(const char *pattern, const char *name);

/* Each of its alternatives must match a parameter of the graph, or it is taken for a slip. */
bool sg_check_pattern(sg_call call, const char *pattern);

#endif
