/* Selecting parameters by name. stepgrad/nn.h describes the patterns. */
#ifndef SG_NN_PATTERN_H
#define SG_NN_PATTERN_H

#include "runtime/runtime.h"

bool sg_matches(const char *pattern, const char *name);

/* Each alternative must match a parameter of the graph. One that does not is probably a typo. */
bool sg_check_pattern(sg_call call, const char *pattern);

#endif
