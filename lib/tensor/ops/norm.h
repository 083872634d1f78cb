/* What layer norm and batch norm share. */
#ifndef SG_TENSOR_OPS_NORM_H
#define SG_TENSOR_OPS_NORM_H

#include "tensor/tensor.h"

/* Checks eps, and allocates the saved arrays for an input (rows, width). */
bool sg_prepare_norm(sg_call call, sg_norm_saved *saved, double eps, sg_dtype type, int64_t rows,
                     int64_t width);

/* The running statistics of batch norm. `count` is an int64 buffer that counts the training
 * batches, as PyTorch's num_batches_tracked does. */
typedef struct sg_running {
    sg_tensor *mean, *variance, *count; /* count may be NULL */
    double momentum;
} sg_running;

sg_tensor *sg_batch_norm_with(sg_tensor *x, sg_running running, sg_tensor *weight, sg_tensor *bias,
                              double eps, sg_site site);

#endif
