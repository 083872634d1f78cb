/* What convolution and pooling share: windows that slide over pictures. */
#ifndef SG_TENSOR_OPS_WINDOWS_H
#define SG_TENSOR_OPS_WINDOWS_H

#include "tensor/tensor.h"

/* Given the window's size, stride and padding, this checks them against x, which is (batch,
 * channels, height, width) or one picture without the batch. It fills in the rest of *w, and gives
 * the shape with a place for each window. */
bool sg_fit_windows(sg_call call, const sg_shape *x, sg_windows *w, sg_shape *y);

#endif
