/* What convolution, pooling and upsampling share: windows that slide along the spatial axes of a
 * tensor. `axes` counts those axes. It is 1 for signals and 2 for images. */
#ifndef SG_TENSOR_OPS_WINDOWS_H
#define SG_TENSOR_OPS_WINDOWS_H

#include "stepgrad/convolution.h"
#include "tensor/tensor.h"

/* x must be (batch, channels, ...). For sg_check_spatial_axes, the batch axis is optional. */
bool sg_check_batched(sg_call call, const sg_shape *x);
bool sg_check_spatial_axes(sg_call call, const sg_shape *x, int axes);

/* An option has no number, one number for all the axes, or one for each. sg_option_at gives the
 * number for an axis, where place 1 is the last axis, or `fallback` if there is none. */
bool sg_check_option(sg_call call, const char *name, const sg_shape *option, int axes);
int64_t sg_option_at(const sg_shape *option, int place, int64_t fallback);

/* Checks these options, and stores them in *w. */
bool sg_set_windows(sg_call call, sg_windows *w, int axes, const sg_shape *size,
                    const sg_shape *stride, const sg_shape *padding, const sg_shape *dilation);

/* Fills in the rest of *w for the input x. *y becomes x's shape, with the number of windows along
 * each spatial axis. */
bool sg_fit_windows(sg_call call, sg_windows *w, int axes, const sg_shape *x, sg_shape *y);

static inline sg_window_axis *sg_window_axis_at(sg_windows *w, int place)
{
    return place == 1 ? &w->columns : &w->rows;
}

#endif
