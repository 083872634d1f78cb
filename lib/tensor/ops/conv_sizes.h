/* The shape rule of convolution and transposed convolution. conv.c explains the terms. */
#ifndef SG_TENSOR_OPS_CONV_SIZES_H
#define SG_TENSOR_OPS_CONV_SIZES_H

#include "tensor/ops/windows.h"

typedef struct sg_conv_sizes {
    sg_windows windows;
    int64_t images, groups, positions;
    int64_t in, out,
        fan_in; /* for one group. The image has `in` channels, and the features `out`. */
} sg_conv_sizes;

/* Checks that the options, x and the weight fit together. Fills in *c, and the shape of y. */
bool sg_fit_conv(sg_call call, sg_conv_sizes *c, const sg_conv_transpose_options *options,
                 bool is_transposed, const sg_shape *x, const sg_shape *weight, sg_shape *y);

#endif
