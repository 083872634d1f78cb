/* Convolution, pooling and upsampling, on signals (batch, channels, length) and on images (batch,
 * channels, height, width).
 *
 * An option for each spatial axis is a shape: SG_SHAPE(2) is 2 on all of them, and SG_SHAPE(2, 1)
 * gives one for each. An option that is left out, or is all zero bytes, has PyTorch's default. */
#ifndef STEPGRAD_CONVOLUTION_H
#define STEPGRAD_CONVOLUTION_H

#include "tensor.h"

SG_PUBLIC_BEGIN_

typedef struct sg_conv_options {
    sg_shape stride, padding, dilation; /* the defaults are 1, 0 and 1 */
    int64_t groups;                     /* the default is 1 */
} sg_conv_options;

/* The weight is (out, in / groups, size) or (out, in / groups, rows, columns), and the bias is
 * (out) or NULL. The batch axis of x is optional. */
sg_tensor *sg_tensor_conv(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, sg_conv_options options,
                          sg_site site);

typedef struct sg_conv_transpose_options {
    sg_shape stride, padding, output_padding, dilation;
    int64_t groups;
} sg_conv_transpose_options;

/* The weight is (in, out / groups, ...). */
sg_tensor *sg_tensor_conv_transpose(sg_tensor *x, sg_tensor *weight, sg_tensor *bias,
                                    sg_conv_transpose_options options, sg_site site);

typedef struct sg_pool_options {
    sg_shape size, stride, padding; /* the size is required, and is the default for the stride */
} sg_pool_options;

/* x must have its batch axis. */
sg_tensor *sg_tensor_max_pool(sg_tensor *x, sg_pool_options options, sg_site site);
sg_tensor *sg_tensor_avg_pool(sg_tensor *x, sg_pool_options options, sg_site site);

typedef struct sg_upsample_options {
    sg_shape factor; /* required */
    bool linear;     /* interpolates, instead of repeating the nearest element */
} sg_upsample_options;

sg_tensor *sg_tensor_upsample(sg_tensor *x, sg_upsample_options options, sg_site site);

SG_PUBLIC_END_
#endif
