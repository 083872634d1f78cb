/* What convolution and pooling share: windows that slide over images. */
#ifndef SG_TENSOR_OPS_WINDOWS_H
#define SG_TENSOR_OPS_WINDOWS_H

#include "tensor/tensor.h"

/* The caller sets the kernel size, the stride and the padding in *w. This checks them against x,
 * which is (batch, channels, height, width) or (channels, height, width), and fills in the rest of
 * *w. *y becomes x's shape with out_height and out_width as its last two sizes. */
bool sg_fit_windows(sg_call call, const sg_shape *x, sg_windows *w, sg_shape *y);

#endif
