/* What a training loop needs. The graph owns layers, optimizers and batches, until it is freed. */
#ifndef STEPGRAD_NN_H
#define STEPGRAD_NN_H

#include "tensor.h"

SG_PUBLIC_BEGIN_

/* Only the library makes layers and optimizers: it keeps more behind these fields. */
typedef struct sg_layer {
    sg_tensor *weight;
    sg_tensor *bias; /* NULL if the layer has none */
} sg_layer;

/* Makes the float32 parameters "NAME.weight" (outputs, inputs) and "NAME.bias" (outputs), both
 * uniform within 1 / sqrt(inputs) of 0. With a NULL name they are numbered like any parameter. */
sg_layer *sg_layer_linear(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          sg_site site);
sg_layer *sg_layer_linear_no_bias(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                                  sg_site site);
sg_tensor *sg_layer_apply(sg_layer *layer, sg_tensor *x, sg_site site);

/* These fill a leaf from the graph's random numbers. The last two take a weight (out, in, ...):
 * Xavier is uniform within sqrt(6 / (in + out)), and Kaiming normal with variance 2 / in. */
int sg_tensor_init_uniform(sg_tensor *leaf, double low, double high, sg_site site);
int sg_tensor_init_normal(sg_tensor *leaf, double mean, double std, sg_site site);
int sg_tensor_init_xavier_uniform(sg_tensor *leaf, sg_site site);
int sg_tensor_init_kaiming_normal(sg_tensor *leaf, sg_site site);

/* The fields are yours to change at any time. */
typedef struct sg_optimizer {
    double lr;
    double momentum;     /* SGD; 0 at first */
    double beta1, beta2; /* Adam; 0.9 and 0.999 */
    double eps;          /* Adam; 1e-8 */
    double weight_decay; /* 0. SGD adds it to the gradient; Adam's is decoupled, as in AdamW. */
} sg_optimizer;

/* An update moves each parameter of the graph that backward has reached since sg_zero_grad. */
sg_optimizer *sg_optimizer_sgd(sg_graph *g, double lr, sg_site site);
sg_optimizer *sg_optimizer_adam(sg_graph *g, double lr, sg_site site);
int sg_optimizer_update(sg_optimizer *opt, sg_site site);

/* The rows of x and y (or SG_NO_ARRAY), `size` at a time, in a new order for every epoch. The
 * arrays are borrowed, not copied. The last batch of an epoch may be short. */
typedef struct sg_batches sg_batches;
sg_batches *sg_batches_new_at(sg_graph *g, sg_array x, sg_array y, int64_t size, sg_site site);
int64_t sg_batch_count(const sg_batches *b); /* in one epoch, the short one included */

/* Gives the next batch as new constants, and false once at the end of each epoch. */
bool sg_next_batch(sg_batches *b, sg_tensor **x, sg_tensor **y);
bool sg_next_batch_at(sg_batches *b, sg_tensor **x, sg_tensor **y, sg_site site);

/* The same for replay: fills leaves that exist, and skips a short batch. */
bool sg_refill_batch(sg_batches *b, sg_tensor *x, sg_tensor *y);
bool sg_refill_batch_at(sg_batches *b, sg_tensor *x, sg_tensor *y, sg_site site);

/* The share of rows of logits (..., classes) whose largest entry is at the label. Rows labelled
 * SG_IGNORE do not count. NaN after an error, or if no row counts. */
double sg_tensor_accuracy(sg_tensor *logits, sg_tensor *labels, sg_site site);

SG_PUBLIC_END_
#endif
