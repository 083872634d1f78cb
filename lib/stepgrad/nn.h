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

/* The others, also with PyTorch's names, layouts and starting values. A convolution's windows are
 * size x size. The norms have an eps of 1e-5, and batch norm a momentum of 0.1. It needs a name. */
sg_layer *sg_layer_conv2d(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          int64_t size, int64_t stride, int64_t padding, sg_site site);
sg_layer *sg_layer_embedding(sg_graph *g, const char *name, int64_t rows, int64_t width,
                             sg_site site);
sg_layer *sg_layer_layer_norm(sg_graph *g, const char *name, int64_t width, sg_site site);
sg_layer *sg_layer_batch_norm(sg_graph *g, const char *name, int64_t channels, sg_site site);

sg_tensor *sg_layer_apply(sg_layer *layer, sg_tensor *x, sg_site site);

/* A pattern is the start of a parameter's name. In it, * stands for any characters, and | parts
 * alternatives: "encoder.", or "*.bias|*norm". One that matches no parameter is an error. */
int sg_graph_freeze(sg_graph *g, const char *pattern, bool frozen, sg_site site);

/* Parameters and named buffers, paired by what follows the two prefixes. All or nothing. */
int sg_graph_copy_params(sg_graph *to, const char *to_prefix, sg_graph *from,
                         const char *from_prefix, sg_site site);
int sg_graph_print_summary(sg_graph *g, FILE *file, sg_site site);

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

/* Each replaces the optimizer's earlier pattern of its kind, and NULL removes that. */
int sg_optimizer_only_at(sg_optimizer *opt, const char *pattern, sg_site site);
int sg_optimizer_except_at(sg_optimizer *opt, const char *pattern, sg_site site);

/* Scales the gradients that it would use down to the length `max`, and gives their length before.
 * If that is not finite, they stay as they are. */
double sg_optimizer_clip_grad_norm(sg_optimizer *opt, double max, sg_site site);

/* Factors for the learning rate, at a step that counts from 0. The first rises to 1 in `steps`, and
 * stays there. The second falls from 1 to 0 in `steps`, along half a cosine, and stays there. */
double sg_warmup_schedule(int64_t step, int64_t steps);
double sg_cosine_schedule(int64_t step, int64_t steps);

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

/* Draws a class, as int64, from each row of softmax(logits / temperature). At 0 it is the largest.
 */
sg_tensor *sg_tensor_sample(sg_tensor *logits, double temperature, sg_site site);

SG_PUBLIC_END_
#endif
