/* Tensors: nodes that hold an array. short_names.h has the names that C programs use. */
#ifndef STEPGRAD_TENSOR_H
#define STEPGRAD_TENSOR_H

#include "array.h"
#include "value.h"

SG_PUBLIC_BEGIN_

typedef struct sg_tensor {
    sg_node node;
    sg_array data; /* may be a strided view of an input's data; write to a leaf with sg_set */
    sg_array grad; /* the same shape and type; sg_read gives zeros until backward reaches it */
} sg_tensor;

enum { SG_IGNORE = -100 }; /* as a label: leave this row out of the loss */

/* Chooses "cpu", "cuda" or "cuda:N", before the graph's first tensor. STEPGRAD_DEVICE sets the
 * default. */
int sg_graph_use(sg_graph *g, const char *device);
int sg_graph_use_at(sg_graph *g, const char *device, sg_site site);
void sg_graph_threads(sg_graph *g, int count); /* 0, the default, follows OpenMP */

int sg_gpu_count(void);                   /* how many can be used; 0 is not an error */
int sg_graph_device(const sg_graph *g);   /* as in sg_array's `device` */
void sg_graph_tf32(sg_graph *g, bool on); /* lets a GPU round the factors of float32 products */
int sg_graph_wait(sg_graph *g);           /* waits until the GPU has finished its work */

void sg_seed(sg_graph *g, uint64_t seed); /* a new graph has seed 0 */
double sg_random(sg_graph *g);            /* uniform in [0, 1) */

/* Leaves, as for values. The array is copied. */
sg_tensor *sg_tensor_const(sg_graph *g, sg_array x, sg_site site);
sg_tensor *sg_tensor_var(sg_graph *g, sg_array x, const char *name, sg_site site);
sg_tensor *sg_tensor_param(sg_graph *g, sg_array x, const char *name, sg_site site);
sg_tensor *sg_tensor_buffer(sg_graph *g, sg_array x, const char *name, sg_site site);
int sg_node_set_array(sg_node *leaf, sg_array x, sg_site site); /* same shape and type */

/* Constants. rand is uniform in [0, 1), and randn is standard normal. sg_forward draws both again.
 */
sg_tensor *sg_tensor_full(sg_graph *g, sg_shape shape, sg_dtype type, double x, sg_site site);
sg_tensor *sg_tensor_rand(sg_graph *g, sg_shape shape, sg_dtype type, sg_site site);
sg_tensor *sg_tensor_randn(sg_graph *g, sg_shape shape, sg_dtype type, sg_site site);

/* The constant 0, 1, ..., count - 1. */
sg_tensor *sg_tensor_arange(sg_graph *g, int64_t count, sg_dtype type, sg_site site);

/* Makes a constant of rank 0 with the type of `other`. sg_add(other, 1.5) uses it for the 1.5. */
sg_tensor *sg_tensor_number(double x, sg_tensor *other, sg_site site);

/* The parameter or buffer with this name. A wrong name is an error, which offers the nearest. */
sg_tensor *sg_tensor_named(sg_graph *g, const char *name);
sg_tensor *sg_tensor_named_at(sg_graph *g, const char *name, sg_site site);

/* A reset that keeps some tensors, such as a recurrent state or a key/value cache. Each becomes a
 * new constant with the same numbers, and the pointer to it is updated. A NULL tensor stays NULL.
 * A graph that has an error is not reset. */
int sg_graph_reset_except_list(sg_graph *g, sg_tensor **const *kept, int64_t n, sg_site site);

sg_tensor *sg_as_tensor(sg_node *node); /* NULL if the node is not a tensor */
sg_tensor *sg_tensor_label(sg_tensor *x, const char *label, sg_site site);
sg_tensor *sg_tensor_detach(sg_tensor *x, sg_site site);
sg_tensor *sg_tensor_cast(sg_tensor *x, sg_dtype type, sg_site site);

/* Backward from a root of any shape, whose own gradient is `upstream`. */
int sg_tensor_backward_with(sg_tensor *root, sg_array upstream, sg_site site);

/* As sg_read, but it fails if the graph has an error, or if t has more than `capacity` elements. */
int sg_read_tensor(sg_tensor *t, sg_dtype type, void *out, int64_t capacity);
int sg_read_tensor_at(sg_tensor *t, sg_dtype type, void *out, int64_t capacity, sg_site site);
int sg_node_print(FILE *file, const sg_node *node, sg_site site); /* a value or a tensor */

/* Makes a tensor from values in row-major order, and a value from a tensor of one number. */
sg_tensor *sg_tensor_from_values(sg_value *const *x, sg_shape shape, sg_dtype type, sg_site site);
sg_value *sg_tensor_to_value(sg_tensor *x, sg_site site);

/* Products. dot takes two vectors, and matmul follows NumPy's rules. linear is x W^T + bias,
 * for x (..., in), weight W (out, in), and bias (out) or NULL. */
sg_tensor *sg_tensor_dot(sg_tensor *a, sg_tensor *b, sg_site site);
sg_tensor *sg_tensor_matmul(sg_tensor *a, sg_tensor *b, sg_site site);
sg_tensor *sg_tensor_linear(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, sg_site site);

/* A reduction removes its axis. If several elements are the largest, they share the gradient of max
 * equally, and argmax returns the index of the first, as int64. */
sg_tensor *sg_tensor_sum(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_mean(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_max(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_argmax(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_min(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_logsumexp(sg_tensor *x, int axis, sg_site site);

/* The sum of the squared deviations from the mean, divided by n - correction. */
sg_tensor *sg_tensor_variance(sg_tensor *x, int axis, double correction, sg_site site);
sg_tensor *sg_tensor_cumsum(sg_tensor *x, int axis, sg_site site); /* has the shape of x */

/* One size of reshape may be -1. slice keeps start <= i < stop; negative ones count from the end.
 * gather along axis 1 is y[i][j] = x[i][ids[i][j]]. where takes a where the mask is not 0. */
sg_tensor *sg_tensor_reshape(sg_tensor *x, sg_shape shape, sg_site site);
sg_tensor *sg_tensor_unsqueeze(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_transpose(sg_tensor *x, int axis1, int axis2, sg_site site);
sg_tensor *sg_tensor_slice(sg_tensor *x, int axis, int64_t start, int64_t stop, sg_site site);
sg_tensor *sg_tensor_concat(sg_tensor *const *x, int64_t n, int axis, sg_site site);
sg_tensor *sg_tensor_gather(sg_tensor *x, int axis, sg_tensor *ids, sg_site site);
sg_tensor *sg_tensor_where(sg_tensor *mask, sg_tensor *a, sg_tensor *b, sg_site site);

/* squeeze removes an axis of size 1, and expand broadcasts. Axis i of permute's result is axis
 * order.dim[i] of x. stack joins tensors of one shape along a new axis. pad adds copies of a number
 * at both ends of an axis. */
sg_tensor *sg_tensor_squeeze(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_expand(sg_tensor *x, sg_shape shape, sg_site site);
sg_tensor *sg_tensor_permute(sg_tensor *x, sg_shape order, sg_site site);
sg_tensor *sg_tensor_flip(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_stack(sg_tensor *const *x, int64_t n, int axis, sg_site site);
sg_tensor *sg_tensor_pad(sg_tensor *x, int axis, int64_t before, int64_t after, double number,
                         sg_site site);

/* Makes the constant for a plain number in sg_where. It has the type of the other choice. If that
 * is a number too, `other` is NULL, and the type is float32, or float64 if the mask is float64. */
sg_tensor *sg_tensor_choice(double x, sg_tensor *mask, sg_tensor *other, sg_site site);

sg_tensor *sg_tensor_softmax(sg_tensor *x, int axis, sg_site site);
sg_tensor *sg_tensor_log_softmax(sg_tensor *x, int axis, sg_site site);

/* Images are (batch, channels, height, width), and the batch axis is optional. A weight is (out,
 * in, rows, columns), and a bias is (out) or NULL. If a window of max pooling has several largest
 * elements, the first gets the gradient. */
sg_tensor *sg_tensor_conv2d(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, int64_t stride,
                            int64_t padding, sg_site site);
sg_tensor *sg_tensor_max_pool2d(sg_tensor *x, int64_t size, int64_t stride, sg_site site);
sg_tensor *sg_tensor_avg_pool2d(sg_tensor *x, int64_t size, int64_t stride, sg_site site);

/* Looks up integer ids (...) in a table (rows, width). The result is (..., width). */
sg_tensor *sg_tensor_embedding(sg_tensor *table, sg_tensor *ids, sg_site site);

/* q (..., length, width), k (..., keys, width) and v (..., keys, depth). If it is causal, query i
 * sees the keys up to i. */
sg_tensor *sg_tensor_attention(sg_tensor *q, sg_tensor *k, sg_tensor *v, bool causal, sg_site site);

typedef struct sg_attention_options {
    sg_tensor *mask; /* added to the scores; it broadcasts to (..., length, keys) */
    bool causal;
    double scale; /* multiplies the scores; 0 means 1 / sqrt(width) */
} sg_attention_options;

sg_tensor *sg_tensor_attention_with(sg_tensor *q, sg_tensor *k, sg_tensor *v,
                                    sg_attention_options options, sg_site site);

/* Normalizes over the last axes of x, as many as the weight has. The bias may be NULL. */
sg_tensor *sg_tensor_layer_norm(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, double eps,
                                sg_site site);

/* Divides by the root mean square over the same axes, or over the last if the weight is NULL. */
sg_tensor *sg_tensor_rms_norm(sg_tensor *x, sg_tensor *weight, double eps, sg_site site);

/* Normalizes each group of channels of x (batch, channels, ...). The weight and the bias are
 * (channels) or NULL. */
sg_tensor *sg_tensor_group_norm(sg_tensor *x, int64_t groups, sg_tensor *weight, sg_tensor *bias,
                                double eps, sg_site site);

/* These two depend on sg_training. If x is (batch, channels, ...), the other tensors are
 * (channels). The running mean and variance are buffers, which training updates and evaluation
 * uses. */
sg_tensor *sg_tensor_dropout(sg_tensor *x, double p, sg_site site);
sg_tensor *sg_tensor_batch_norm(sg_tensor *x, sg_tensor *running_mean, sg_tensor *running_var,
                                sg_tensor *weight, sg_tensor *bias, double momentum, double eps,
                                sg_site site);

/* Each loss is a mean. For logits (..., classes), targets are integer labels (...), or
 * probabilities (..., classes). The other losses take equal shapes, and never broadcast. */
sg_tensor *sg_tensor_cross_entropy(sg_tensor *logits, sg_tensor *targets, sg_site site);
sg_tensor *sg_tensor_mse(sg_tensor *x, sg_tensor *y, sg_site site);
sg_tensor *sg_tensor_binary_cross_entropy(sg_tensor *logits, sg_tensor *y, sg_site site);
sg_tensor *sg_tensor_l1(sg_tensor *x, sg_tensor *y, sg_site site);
sg_tensor *sg_tensor_huber(sg_tensor *x, sg_tensor *y, double delta, sg_site site);

typedef struct sg_cross_entropy_options {
    sg_tensor *class_weights; /* (classes) */
    double label_smoothing;
    bool per_row; /* gives the loss of each row, instead of the mean */
} sg_cross_entropy_options;

sg_tensor *sg_tensor_cross_entropy_with(sg_tensor *logits, sg_tensor *targets,
                                        sg_cross_entropy_options options, sg_site site);

SG_PUBLIC_END_
#endif
