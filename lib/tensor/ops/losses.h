/* What the two forms of cross-entropy share. */
#ifndef SG_TENSOR_OPS_LOSSES_H
#define SG_TENSOR_OPS_LOSSES_H

#include "tensor/tensor.h"

/* Logits (..., classes) need integer labels (...), or probabilities (..., classes). */
bool sg_check_targets(sg_call call, const sg_array *logits, const sg_array *targets);

#endif
