/* The kernel table: all the arithmetic that a device has to provide. An op decides what to compute,
 * and a kernel decides how.
 *
 * Kernels assume that the op has checked shapes and types. Unless a comment says otherwise, all
 * arrays are on the device, are contiguous, and have the same type, float32 or float64. Any size
 * may be 0. A kernel returns false after it has reported an error. */
#ifndef SG_KERNELS_KERNELS_H
#define SG_KERNELS_KERNELS_H

#include <float.h>

#include "kernels/indices.h"

/* The first contribution to a gradient is written, so the gradient need not be zeroed first. Later
 * contributions are added. No kernel runs for an input that needs no gradient. */
typedef enum sg_mode { SG_WRITE, SG_ADD } sg_mode;

typedef enum sg_rule {
#define UNARY(id, ...) SG_RULE_##id,
#define BINARY(id, ...) SG_RULE_##id,
#define FORWARD_ONLY(id) SG_RULE_##id,
#include "kernels/rules.h"
    SG_RULE_COUNT
} sg_rule;

/* Which expression of an elementwise rule to compute. The x of a unary rule is called a. */
typedef enum sg_part { SG_RESULT, SG_GRAD_A, SG_GRAD_B, SG_PART_COUNT } sg_part;

/* The arrays that a rule reads. They may be strided, and are broadcast to the output. An array that
 * the rule does not use is NULL. */
typedef struct sg_operands {
    const sg_array *a, *b, *y, *dy;
} sg_operands;

/* Random numbers to draw: out[i] = shift + scale * r[first + i], where r is the sequence that `key`
 * selects. */
typedef struct sg_draw {
    bool normal; /* true for a standard normal r, false for uniform in [0, 1) */
    double shift, scale;
    uint64_t key, first;
} sg_draw;

/* A row of softmax is confident if all its classes but one have less than this probability in
 * total. The largest probability is then so near to 1 that rounding loses most of the difference.
 * So the kernels compute that difference from the other classes. */
#define SG_CONFIDENT (1.0F / 64)

/* What cross-entropy saves for backward. In each row, exps = exp(logits - maximum). The largest of
 * them is 1, and `rest` is the sum of the others. The CPU saves the exps, because exp is slow
 * there. A GPU saves the maxima and recomputes the exps, because memory traffic costs more there
 * than arithmetic. */
typedef struct sg_cross_entropy_saved {
    sg_array logits, exps;          /* (rows, classes) */
    sg_array labels, maxima, rests; /* (rows); the labels are int64 */
    sg_array counted;               /* one int64: how many rows are not ignored */
} sg_cross_entropy_saved;

/* An optimizer's algorithm and hyperparameters. */
typedef struct sg_optimizer_rule {
    bool adam; /* true for Adam, false for SGD */
    double lr, momentum, beta1, beta2, eps, weight_decay;
} sg_optimizer_rule;

/* One parameter of `count` elements, with all that an optimizer step needs to update it. */
typedef struct sg_param_update {
    sg_dtype dtype;
    int64_t count;
    void *data;
    const void *grad;
    void *mean, *square; /* running averages of grad and grad^2. SGD keeps momentum in `mean`. */
    double correction1, correction2; /* Adam's bias corrections, 1 - beta^steps */
} sg_param_update;

/* The sliding windows of a convolution or a pooling layer, along one axis of `length` elements.
 * Element j of window i is at the position i * stride + j * dilation - padding, for i below `count`
 * and j below `size`. A position outside the axis is in the padding. */
typedef struct sg_window_axis {
    int64_t length, count, size, stride, dilation, padding;
} sg_window_axis;

/* A plane is one channel of one image. A signal is an image with one row. */
typedef struct sg_windows {
    int64_t planes;
    sg_window_axis rows, columns;
} sg_windows;

/* Window i starts at `start`, and its elements from `first` up to `end` are not in the padding.
 * This is for pooling, where the dilation is 1. */
typedef struct sg_window {
    int64_t start, first, end;
} sg_window;

SG_SHARED sg_window sg_window_at(const sg_window_axis *axis, int64_t i)
{
    int64_t start = i * axis->stride - axis->padding;
    sg_window window = {start, start < 0 ? -start : 0,
                        sg_smaller(axis->size, axis->length - start)};
    return window;
}

/* What layer norm and batch norm save for backward. */
typedef struct sg_norm_saved {
    sg_array z;                /* (rows, width): the normalized input */
    sg_array means, variances; /* (rows), in float64 */
} sg_norm_saved;

/* out (length) = the sum of terms * factors (outer, length, inner) over the other two axes. The
 * factors may be NULL. */
typedef struct sg_grad_sum {
    void *out;
    const void *terms, *factors;
    sg_split split;
    sg_dtype dtype;
    sg_mode mode;
} sg_grad_sum;

enum { SG_MOST_SUMS = 64, SG_SHORT_SEQUENCE = 32 };

/* The arrays of attention, or the parts of them that belong to some of the queries. All have the
 * rank of the scores. An array that is not needed is SG_NO_ARRAY. */
typedef struct sg_attention_tile {
    sg_shape scores;               /* (..., length, keys) */
    sg_array q, y, dq, dy;         /* one row for each query */
    sg_array k, v, dk, dv;         /* one row for each key */
    sg_array factors, mask, dmask; /* these broadcast to the scores */
    sg_array p;                    /* softmax's result, if it is saved for backward */
    int64_t first;                 /* the position of the first query */
    bool causal;
    double scale;
    sg_mode mode; /* for the gradients: SG_ADD if there are several tiles */
} sg_attention_tile;

/* The body of a parallel loop. It handles the items of a job from `start` up to `stop`. */
typedef void sg_worker(const void *job, int64_t start, int64_t stop);

/* The first item of part i, when the items are divided into parts as evenly as possible. */
static inline int64_t sg_part_start(int64_t items, int64_t parts, int64_t i)
{
    return i * (items / parts) + sg_smaller(i, items % parts);
}

typedef struct sg_kernels {
    bool saves_exps; /* see sg_cross_entropy_saved */

    /* fill and copy accept any type. copy also casts, accepts any strides, and broadcasts x. */
    bool (*fill)(sg_call call, const sg_array *out, double number);
    bool (*copy)(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode);
    bool (*random)(sg_call call, const sg_array *out, const sg_draw *draw);

    /* Computes one part of an elementwise rule. */
    bool (*map)(sg_call call, const sg_array *out, sg_rule rule, sg_part part,
                const sg_operands *in, sg_mode mode);

    /* Reductions from x (outer, length, inner) to (outer, inner). max skips an output that is
     * NULL. */
    bool (*sum)(sg_call call, const sg_array *out, const sg_array *x, sg_split split,
                double divisor, sg_mode mode);
    bool (*max)(sg_call call, const sg_array *largest, const sg_array *argmax, const sg_array *x,
                sg_split split);

    /* out = a (..., m, k) times b (..., k, n). The arrays may be strided, and the batch axes of a
     * and b are broadcast to those of out. */
    bool (*matmul)(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   sg_mode mode);

    /* Softmax along the last axis, or log-softmax if take_log is true. */
    bool (*softmax)(sg_call call, const sg_array *y, const sg_array *x, bool take_log);
    bool (*softmax_grad)(sg_call call, const sg_array *dx, const sg_array *y, const sg_array *dy,
                         bool take_log, sg_mode mode);

    /* These two report a label or an index that is out of range. gather accepts a strided x of any
     * type, and int64 ids. */
    bool (*cross_entropy)(sg_call call, const sg_array *loss, const sg_cross_entropy_saved *saved);
    bool (*gather)(sg_call call, const sg_array *out, const sg_array *x, int axis,
                   const sg_array *ids);

    /* The gradients of cross_entropy and gather. */
    bool (*cross_entropy_grad)(sg_call call, const sg_array *dx,
                               const sg_cross_entropy_saved *saved, const sg_array *dy,
                               sg_mode mode);
    bool (*scatter_add)(sg_call call, const sg_array *dx, const sg_array *dy, int axis,
                        const sg_array *ids);

    /* out = mask ? a : b. The inputs may have any type and any strides, and are broadcast. */
    bool (*where)(sg_call call, const sg_array *out, const sg_array *mask, const sg_array *a,
                  const sg_array *b);

    /* Updates `count` parameters in one call. */
    bool (*optimizer_step)(sg_call call, const sg_optimizer_rule *rule,
                           const sg_param_update *updates, int64_t count);

    /* For tiles.h. tile_size is the number of items to process together. The other two use the
     * host's threads, and are NULL on a device that has no use for them. A cost is a number of
     * additions. */
    int64_t (*tile_size)(int64_t bytes_each);
    int (*thread_count)(sg_call call, double cost);
    void (*parallel_for)(sg_call call, sg_worker *worker, const void *job, int64_t items,
                         double cost);

    /* unfold, also known as im2col, copies each window of x (planes, height, width) into columns
     * (planes, kernel_height, kernel_width, out_height, out_width). The padding is zeros. fold is
     * its gradient, and may overwrite `columns`. */
    bool (*unfold)(sg_call call, const sg_array *columns, const sg_array *x, const sg_windows *w);
    bool (*fold)(sg_call call, const sg_array *dx, const sg_array *columns, const sg_windows *w,
                 sg_mode mode);

    /* Max pooling, or average pooling if argmax is NULL. argmax (int32) holds the offset of each
     * maximum from the corner of its window. The padding counts as zeros in an average, and is
     * never a maximum. */
    bool (*pool)(sg_call call, const sg_array *y, const sg_array *argmax, const sg_array *x,
                 const sg_windows *w);
    bool (*pool_grad)(sg_call call, const sg_array *dx, const sg_array *dy, const sg_array *argmax,
                      const sg_windows *w, sg_mode mode);

    /* Normalizes each row of x into `saved`. If weight (width) is not NULL, it also computes y = z
     * weight + bias. The bias may be NULL. normalize_grad sets dx = start + the gradient, where
     * start may be NULL, or dx itself. */
    bool (*normalize)(sg_call call, const sg_norm_saved *saved, double eps, const sg_array *x,
                      const sg_array *y, const sg_array *weight, const sg_array *bias);
    bool (*normalize_grad)(sg_call call, const sg_array *dx, const sg_norm_saved *saved, double eps,
                           const sg_array *dy, const sg_array *weight, const sg_array *start);

    /* Embedding: lookup checks the int64 ids and copies those rows of the table. lookup_grad always
     * adds to dtable. On a GPU, the table may have any type, rank and strides. */
    bool (*lookup)(sg_call call, const sg_array *out, const sg_array *table, const sg_array *ids);
    bool (*lookup_grad)(sg_call call, const sg_array *dtable, const sg_array *dy,
                        const sg_array *ids);

    /* out = a b + bias in one pass, with the bias broadcast. A device may leave this NULL. */
    bool (*affine)(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   const sg_array *bias);

    /* out = a b for a lower or an upper triangular a. The terms outside the triangle do not count,
     * even if b has an infinity or a NaN there. Outside its triangle, a must hold 0 or NaN. a and b
     * may be strided, and have the batch axes of out. */
    bool (*triangular_matmul)(sg_call call, const sg_array *out, const sg_array *a,
                              const sg_array *b, bool upper);

    /* A device may leave the rest NULL, and the op then uses several of the kernels above.
     *
     * convolve replaces unfold and fold, if a group has at most `most_direct_weights` weights. It
     * computes arrays[wanted] from the other two, which ops/conv.c calls the image, the weight and
     * the features. The features start from the bias (groups, out, 1), unless that is NULL. */
    int64_t most_direct_weights;
    bool (*convolve)(sg_call call, const sg_array *const arrays[3], int wanted, const sg_windows *w,
                     const sg_array *bias, sg_mode mode);

    /* The work of nn/top_classes.c, on a device that the host cannot read. */
    bool (*keep_top)(sg_call call, const sg_array *logits, int64_t k, double p, double temperature);

    /* Up to SG_MOST_SUMS sums, with different outputs. */
    bool (*sums)(sg_call call, const sg_grad_sum *sums, int count);

    /* out is x at the positions from `start` on along the axis, and 0 elsewhere. */
    bool (*pad)(sg_call call, const sg_array *out, const sg_array *x, int axis, int64_t start);

    /* All of attention, for at most SG_SHORT_SEQUENCE queries and keys. If t->dy is given, it
     * writes the gradients that are given, and otherwise y. Those gradients are contiguous, and
     * dmask has the shape of the scores. It needs no factors and no p. */
    bool (*short_attention)(sg_call call, const sg_attention_tile *t);
} sg_kernels;

#endif
