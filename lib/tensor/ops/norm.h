/* What the normalization ops and their layers share. */
#ifndef SG_TENSOR_OPS_NORM_H
#define SG_TENSOR_OPS_NORM_H

#include "tensor/vjp.h"

bool sg_check_eps(sg_call call, double eps);
bool sg_check_norm_weight(sg_call call, const sg_shape *x, const sg_shape *weight);
bool sg_check_norm_groups(sg_call call, int64_t groups, int64_t channels);

/* The vjp of y = weight * (x - mean) / sqrt(variance + eps) + bias, whose inputs are x, the weight
 * and the bias. */
typedef struct sg_norm_nodes {
    sg_tensor *mean;     /* the one that forward used, in a shape that broadcasts to x */
    sg_tensor *variance; /* the same, but only for batch norm */
    sg_tensor *training; /* only for batch norm: if it is 0, those two do not depend on x */
    sg_shape weight;     /* the weight's shape, with the axes to broadcast it to x */
    double eps;
} sg_norm_nodes;

sg_tensor *sg_norm_vjp(sg_tensor *y, int i, sg_tensor *dy, const sg_norm_nodes *n, sg_site site);

/* The running statistics of batch norm. `count` is an int64 buffer that counts the training
 * batches, as PyTorch's num_batches_tracked does. */
typedef struct sg_running {
    sg_tensor *mean, *variance, *count; /* count may be NULL */
    double momentum;
} sg_running;

sg_tensor *sg_batch_norm_with(sg_tensor *x, sg_running running, sg_tensor *weight, sg_tensor *bias,
                              double eps, sg_site site);

#endif
