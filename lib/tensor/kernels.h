/* Ops say what, kernels say how. This table is all that a device has to provide.
 *
 * Kernels trust the ops to have checked shapes and types. Arrays are on the device, and
 * contiguous and of one type, float32 or float64, unless a kernel says otherwise. Any size may be
 * 0. False means an error. */
#ifndef SG_TENSOR_KERNELS_H
#define SG_TENSOR_KERNELS_H

#include "tensor/array.h"

/* The first contribution to a gradient is written, so nothing has to zero it first. Later ones
 * are added. For an input that wants no gradient, no kernel is called at all. */
typedef enum sg_mode { SG_WRITE, SG_ADD } sg_mode;

typedef enum sg_rule {
#define UNARY(id, ...) SG_RULE_##id,
#define BINARY(id, ...) SG_RULE_##id,
#include "tensor/rules.h"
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
typedef struct sg_descent {
    bool adam; /* else SGD */
    double lr, momentum, beta1, beta2, eps, weight_decay;
} sg_descent;

typedef struct sg_mover {
    sg_dtype dtype;
    int64_t count;
    void *data;
    const void *grad;
    void *mean, *square; /* running averages of grad and grad^2. SGD keeps momentum in `mean`. */
    double correction1, correction2; /* 1 - beta^steps */
} sg_mover;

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

    bool (*descend)(sg_call call, const sg_descent *rule, const sg_mover *movers, int64_t count);
} sg_kernels;

extern const sg_kernels sg_cpu_kernels;

#endif
