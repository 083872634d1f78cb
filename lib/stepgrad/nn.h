/* Layers, optimizers and batches, for a training loop. The graph owns them until it is freed. */
#ifndef STEPGRAD_NN_H
#define STEPGRAD_NN_H

#include "convolution.h"

SG_PUBLIC_BEGIN_

/* Only the library can create layers and optimizers, because private fields follow these ones. */
typedef struct sg_layer {
    sg_tensor *weight;
    sg_tensor *bias; /* NULL if the layer has none */
} sg_layer;

/* Creates the float32 parameters "NAME.weight" (outputs, inputs) and "NAME.bias" (outputs). Both
 * start uniform between -1 / sqrt(inputs) and 1 / sqrt(inputs). If the name is NULL, they are
 * numbered like any unnamed parameter. */
sg_layer *sg_layer_linear(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          sg_site site);
sg_layer *sg_layer_linear_no_bias(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                                  sg_site site);

/* These layers also use PyTorch's names, shapes and initial values.
 * A convolution's kernel is size x size. Both norms have an eps of 1e-5. Batch norm has a momentum
 * of 0.1, and needs a name. */
sg_layer *sg_layer_conv2d(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                          int64_t size, int64_t stride, int64_t padding, sg_site site);
sg_layer *sg_layer_embedding(sg_graph *g, const char *name, int64_t rows, int64_t width,
                             sg_site site);
sg_layer *sg_layer_layer_norm(sg_graph *g, const char *name, int64_t width, sg_site site);
sg_layer *sg_layer_batch_norm(sg_graph *g, const char *name, int64_t channels, sg_site site);

/* Options for layers. One that is left out, or is 0, has PyTorch's default. */
typedef struct sg_layer_options {
    bool no_bias;
    sg_dtype dtype; /* SG_F32, the default, or SG_F64 */
} sg_layer_options;

typedef struct sg_norm_layer_options {
    bool no_bias;
    sg_dtype dtype;
    double eps; /* the default is 1e-5, but for RMS norm it is the machine epsilon of the type */
} sg_norm_layer_options;

typedef struct sg_conv_layer_options {
    bool no_bias;
    sg_dtype dtype;
    sg_shape stride, padding, dilation;
    sg_shape output_padding; /* only for a transposed convolution */
    int64_t groups;
} sg_conv_layer_options;

sg_layer *sg_layer_linear_with(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                               sg_layer_options options, sg_site site);
sg_layer *sg_layer_embedding_with(sg_graph *g, const char *name, int64_t rows, int64_t width,
                                  sg_layer_options options, sg_site site);

/* The kernel has a size for each spatial axis: SG_SHAPE(3) for signals, and SG_SHAPE(3, 3) for
 * images. */
sg_layer *sg_layer_conv(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                        sg_shape kernel, sg_conv_layer_options options, sg_site site);
sg_layer *sg_layer_conv_transpose(sg_graph *g, const char *name, int64_t inputs, int64_t outputs,
                                  sg_shape kernel, sg_conv_layer_options options, sg_site site);

sg_layer *sg_layer_layer_norm_with(sg_graph *g, const char *name, int64_t width,
                                   sg_norm_layer_options options, sg_site site);
sg_layer *sg_layer_batch_norm_with(sg_graph *g, const char *name, int64_t channels,
                                   sg_norm_layer_options options, sg_site site);
sg_layer *sg_layer_rms_norm(sg_graph *g, const char *name, int64_t width,
                            sg_norm_layer_options options, sg_site site);
sg_layer *sg_layer_group_norm(sg_graph *g, const char *name, int64_t groups, int64_t channels,
                              sg_norm_layer_options options, sg_site site);

sg_tensor *sg_layer_apply(sg_layer *layer, sg_tensor *x, sg_site site);

/* Recurrent layers, with PyTorch's parameters, as in "NAME.weight_ih_l0". The fields
 * `weight` and `bias` are the two parameters that are applied to the input. */
sg_layer *sg_layer_lstm(sg_graph *g, const char *name, int64_t inputs, int64_t hidden,
                        sg_layer_options options, sg_site site);
sg_layer *sg_layer_gru(sg_graph *g, const char *name, int64_t inputs, int64_t hidden,
                       sg_layer_options options, sg_site site);

/* x (batch, steps, inputs) gives (batch, steps, hidden). The states *h and *c are (batch, hidden),
 * or NULL for zeros, and are replaced by those after the last step. A GRU takes NULL for c. If the
 * states are not needed, pass NULL for both h and c. */
sg_tensor *sg_layer_recur(sg_layer *layer, sg_tensor *x, sg_tensor **h, sg_tensor **c,
                          sg_site site);

/* A pattern matches the start of a parameter's name. In a pattern, * matches any characters, and |
 * separates alternatives, as in "encoder." or "*.bias|*norm". It is an error if a pattern matches
 * no parameter. */
int sg_graph_freeze(sg_graph *g, const char *pattern, bool frozen, sg_site site);

/* Copies parameters and named buffers, matched by the part of the name after each prefix. It copies
 * either all of them or none. */
int sg_graph_copy_params(sg_graph *to, const char *to_prefix, sg_graph *from,
                         const char *from_prefix, sg_site site);
int sg_graph_print_summary(sg_graph *g, FILE *file, sg_site site);

/* These fill a leaf with the graph's random numbers. The last two need a weight (out, in, ...).
 * Xavier is uniform in +-sqrt(6 / (in + out)), and Kaiming is normal with variance 2 / in. */
int sg_tensor_init_uniform(sg_tensor *leaf, double low, double high, sg_site site);
int sg_tensor_init_normal(sg_tensor *leaf, double mean, double std, sg_site site);
int sg_tensor_init_xavier_uniform(sg_tensor *leaf, sg_site site);
int sg_tensor_init_kaiming_normal(sg_tensor *leaf, sg_site site);

/* The hyperparameters. You may change them at any time. */
typedef struct sg_optimizer {
    double lr;
    double momentum;       /* SGD; the default is 0 */
    double beta1, beta2;   /* Adam; the defaults are 0.9 and 0.999 */
    double eps;            /* Adam; the default is 1e-8 */
    double weight_decay;   /* the default is 0; an L2 penalty in SGD, decoupled in Adam (AdamW) */
    bool update_unreached; /* also update what backward has not reached, with a gradient of 0 */
} sg_optimizer;

/* sg_update is the optimizer step. It updates each parameter of the graph that backward has reached
 * since sg_zero_grad. */
sg_optimizer *sg_optimizer_sgd(sg_graph *g, double lr, sg_site site);
sg_optimizer *sg_optimizer_adam(sg_graph *g, double lr, sg_site site);
int sg_optimizer_update(sg_optimizer *opt, sg_site site);

/* These restrict the parameters that an optimizer updates. Each call replaces the previous pattern
 * of its kind, and NULL removes it. */
int sg_optimizer_only_at(sg_optimizer *opt, const char *pattern, sg_site site);
int sg_optimizer_except_at(sg_optimizer *opt, const char *pattern, sg_site site);

/* Scales the optimizer's gradients so that their L2 norm is at most `max`. Returns the norm before
 * clipping. If that is not finite, the gradients are not changed. */
double sg_optimizer_clip_grad_norm(sg_optimizer *opt, double max, sg_site site);

/* Factors to multiply the learning rate by, for a step that counts from 0. Warmup rises to 1 over
 * `steps` steps, and stays there. Cosine decay falls from 1 to 0 over `steps` steps, and stays
 * there. */
double sg_warmup_schedule(int64_t step, int64_t steps);
double sg_cosine_schedule(int64_t step, int64_t steps);

/* Batches of `size` rows from x and y, shuffled for every epoch. y may be SG_NO_ARRAY. The arrays
 * are not copied, so they must stay valid. The last batch of an epoch may be smaller. */
typedef struct sg_batches sg_batches;
sg_batches *sg_batches_new_at(sg_graph *g, sg_array x, sg_array y, int64_t size, sg_site site);
int64_t sg_batch_count(const sg_batches *b); /* how many sg_next_batch gives in an epoch */

/* If `on`, a smaller last batch is left out of each epoch. There must be rows for one batch. */
int sg_batches_drop_last_at(sg_batches *b, bool on, sg_site site);

/* Gives the next batch as new constants. At the end of each epoch it returns false once. */
bool sg_next_batch(sg_batches *b, sg_tensor **x, sg_tensor **y);
bool sg_next_batch_at(sg_batches *b, sg_tensor **x, sg_tensor **y, sg_site site);

/* The same for replay. It fills existing leaves, and skips a smaller last batch. */
bool sg_refill_batch(sg_batches *b, sg_tensor *x, sg_tensor *y);
bool sg_refill_batch_at(sg_batches *b, sg_tensor *x, sg_tensor *y, sg_site site);

/* The fraction of the rows of logits (..., classes) whose largest element is at the label. Rows
 * with the label SG_IGNORE are skipped. Returns NaN after an error, or if all rows are skipped. */
double sg_tensor_accuracy(sg_tensor *logits, sg_tensor *labels, sg_site site);

/* Samples one class, as int64, from each row of softmax(logits / temperature). A temperature of 0
 * selects the largest logit. */
sg_tensor *sg_tensor_sample(sg_tensor *logits, double temperature, sg_site site);

typedef struct sg_sample_options {
    double temperature; /* sg_sample_with starts it at 1 */
    int64_t top_k;      /* if not 0, only the k most probable classes can be drawn */
    double top_p;       /* if not 0, only the most probable ones whose probabilities reach p */
} sg_sample_options;

sg_tensor *sg_tensor_sample_with(sg_tensor *logits, sg_sample_options options, sg_site site);

SG_PUBLIC_END_
#endif
