/* Ops say what, kernels say how. This table is all that a device has to provide.
 *
 * Kernels trust the ops to have checked shapes and types. Arrays are on the device, and
 * contiguous and of one type, float32 or float64, unless a kernel says otherwise. Any size may be
 * 0. False means an error. */
#ifndef SG_KERNELS_KERNELS_H
#define SG_KERNELS_KERNELS_H

#include <float.h>

#include "array/array.h"

/* The first contribution to a gradient is written, so nothing has to zero it first. Later ones
 * are added. For an input that wants no gradient, no kernel is called at all. */
typedef enum sg_mode { SG_WRITE, SG_ADD } sg_mode;

typedef enum sg_rule {
#define UNARY(id, ...) SG_RULE_##id,
#define BINARY(id, ...) SG_RULE_##id,
#include "kernels/rules.h"
#undef UNARY
#undef BINARY
    SG_RULE_COUNT
} sg_rule;

/* Which expression of a rule to compute. A unary rule's x is a. */
typedef enum sg_part { SG_RESULT, SG_GRAD_A, SG_GRAD_B, SG_PART_COUNT } sg_part;

/* What a rule may read: strided, broadcast to the output, and NULL if the rule does not. */
typedef struct sg_operands {
    const sg_array *a, *b, *y, *dy;
} sg_operands;

/* Element i is shift + scale * (random number first + i of the sequence that `key` names). */
typedef struct sg_draw {
    bool normal; /* else uniform */
    double shift, scale;
    uint64_t key, first;
} sg_draw;

/* What cross-entropy keeps for backward. With top for a row's largest logit, exps is
 * exp(logit - top), and a total is the sum of those. A CPU keeps the exps, since exp is dear. A GPU
 * keeps the tops and works them out again, since memory is. */
typedef struct sg_label_loss {
    sg_array logits, exps;         /* (rows, classes) */
    sg_array labels, tops, totals; /* (rows), and the labels are int64 */
    sg_array counted;              /* one int64: how many rows are not ignored */
} sg_label_loss;

/* An optimizer's rule, and a parameter of `count` elements that it is to move. */
typedef struct sg_optimizer_rule {
    bool adam; /* else SGD */
    double lr, momentum, beta1, beta2, eps, weight_decay;
} sg_optimizer_rule;

typedef struct sg_param_update {
    sg_dtype dtype;
    int64_t count;
    void *data;
    const void *grad;
    void *mean, *square; /* running averages of grad and grad^2. SGD keeps momentum in `mean`. */
    double correction1, correction2; /* 1 - beta^steps */
} sg_param_update;

/* Windows of rows x columns, `stride` apart, on planes of height x width with zeros round them. */
typedef struct sg_windows {
    int64_t planes, height, width;
    int64_t rows, columns, stride, padding;
    int64_t down, across; /* how many fit */
} sg_windows;

/* What a norm keeps for backward: z (rows, width), and each row's mean and variance, in float64. */
typedef struct sg_norm {
    sg_array z, means, variances;
    double eps;
} sg_norm;

typedef struct sg_kernels {
    bool keeps_exps; /* see sg_label_loss */

    /* Any types. copy casts, takes any strides on both sides, and broadcasts x to out. */
    bool (*fill)(sg_call call, const sg_array *out, double number);
    bool (*copy)(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode);
    bool (*random)(sg_call call, const sg_array *out, const sg_draw *draw);

    bool (*map)(sg_call call, const sg_array *out, sg_rule rule, sg_part part,
                const sg_operands *in, sg_mode mode);

    /* x (outer, length, inner) gives (outer, inner). max fills in whichever output is not NULL. */
    bool (*sum)(sg_call call, const sg_array *out, const sg_array *x, sg_split split,
                double divisor, sg_mode mode);
    bool (*max)(sg_call call, const sg_array *largest, const sg_array *place, const sg_array *x,
                sg_split split);

    /* a (..., m, k) times b (..., k, n): strided, with batches that broadcast to out's. */
    bool (*matmul)(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   sg_mode mode);

    /* Along the last axis. */
    bool (*softmax)(sg_call call, const sg_array *y, const sg_array *x, bool take_log);
    bool (*softmax_grad)(sg_call call, const sg_array *dx, const sg_array *y, const sg_array *dy,
                         bool take_log, sg_mode mode);

    /* These two report a label or an index that is out of range. */
    bool (*cross_entropy)(sg_call call, const sg_array *loss, const sg_label_loss *saved);
    bool (*gather)(sg_call call, const sg_array *out, const sg_array *x, int axis,
                   const sg_array *ids); /* any type; x strided, and ids int64 */

    /* And these two are their gradients. */
    bool (*cross_entropy_grad)(sg_call call, const sg_array *dx, const sg_label_loss *saved,
                               const sg_array *dy, sg_mode mode);
    bool (*scatter_add)(sg_call call, const sg_array *dx, const sg_array *dy, int axis,
                        const sg_array *ids);

    /* Any types, strided and broadcast. */
    bool (*where)(sg_call call, const sg_array *out, const sg_array *mask, const sg_array *a,
                  const sg_array *b);

    bool (*descend)(sg_call call, const sg_optimizer_rule *rule, const sg_param_update *movers,
                    int64_t count);

    /* x (planes, height, width) gives columns (planes, rows, columns, down, across). fold is its
     * gradient, and may spoil `columns`. at_once says how many items make a tile (tiles.h). */
    int64_t (*at_once)(int64_t bytes_each);
    bool (*unfold)(sg_call call, const sg_array *columns, const sg_array *x, const sg_windows *w);
    bool (*fold)(sg_call call, const sg_array *dx, const sg_array *columns, const sg_windows *w,
                 sg_mode mode);

    /* The largest of each window, and in `winners`, int32, how far it lies from the window's first
     * element. Without `winners`, the mean. */
    bool (*pool)(sg_call call, const sg_array *y, const sg_array *winners, const sg_array *x,
                 const sg_windows *w);
    bool (*pool_grad)(sg_call call, const sg_array *dx, const sg_array *dy, const sg_array *winners,
                      const sg_windows *w, sg_mode mode);

    /* Fills in `saved`. If there is a weight (width), y = z weight + bias, where bias may be NULL.
     */
    bool (*normalize)(sg_call call, const sg_norm *saved, const sg_array *x, const sg_array *y,
                      const sg_array *weight, const sg_array *bias);
    bool (*normalize_grad)(sg_call call, const sg_array *dx, const sg_norm *saved,
                           const sg_array *dy, const sg_array *weight, sg_mode mode);

    /* Whole rows of a table, by int64 ids, which lookup checks. Its gradient is added. */
    bool (*lookup)(sg_call call, const sg_array *out, const sg_array *table, const sg_array *ids);
    bool (*lookup_grad)(sg_call call, const sg_array *dtable, const sg_array *dy,
                        const sg_array *ids);

    /* A device may leave this NULL. It is matmul plus a bias, broadcast, in one pass. */
    bool (*affine)(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   const sg_array *bias);
} sg_kernels;

extern const sg_kernels sg_cpu_kernels;

#endif
