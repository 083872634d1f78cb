/* What layer norm and batch norm share. */
#ifndef SG_TENSOR_OPS_NORM_H
#define SG_TENSOR_OPS_NORM_H

#include "tensor/tensor.h"

/* Checks saved->eps, and finds room for the rest, for a matrix of this shape. */
bool sg_prepare_norm(sg_call call, sg_norm *saved, sg_dtype type, int64_t rows, int64_t width);

/* sg_tensor_batch_norm, for a layer, which also counts its training batches in an int64 buffer. */
typedef struct sg_running {
    sg_tensor *mean, *variance, *count; /* the last may be NULL */
    double momentum;
} sg_running;

sg_tensor *sg_batch_norm_with(sg_tensor *x, sg_running running, sg_tensor *weight, sg_tensor *bias,
                              double eps, sg_site site);

#endif
