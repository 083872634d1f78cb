/* Top-k and top-p (nucleus) sampling draw from the most probable classes only. */
#ifndef SG_NN_TOP_CLASSES_H
#define SG_NN_TOP_CLASSES_H

#include "kernels/compute.h"
#include "stepgrad/nn.h"

/* Sets the logit of every other class to -infinity. The logits (..., classes) are contiguous and
 * float64, and the temperature is above 0. */
bool sg_keep_top_classes(sg_call call, const sg_array *logits, const sg_sample_options *options);

#endif
