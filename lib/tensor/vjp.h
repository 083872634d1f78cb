/* What an op needs for its vjp. `backward` computes the numbers of a gradient. `vjp` builds the
 * same gradient out of ops, so that it can be differentiated again. */
#ifndef SG_TENSOR_VJP_H
#define SG_TENSOR_VJP_H

#include "tensor/tensor.h"

/* For formulas, in a function that has `site` and `dy`. OP(mul, a, b) is sg_tensor_mul(a, b, site),
 * and NUM(2) is the constant 2, in the type of dy. */
#define OP(id, ...) sg_tensor_##id(__VA_ARGS__, site)
#define NUM(number) sg_tensor_literal(number, dy, site)

/* A constant of rank 0 that no program changes. So a formula may be simplified for its number. */
sg_tensor *sg_tensor_literal(double number, const sg_tensor *like, sg_site site);
bool sg_is_literal(const sg_tensor *x, double number); /* or a view of one */

/* These three return x itself if it has the shape already. sum_to is the reverse of a broadcast. */
sg_tensor *sg_tensor_reshape_to(sg_tensor *x, const sg_shape *shape, sg_site site);
sg_tensor *sg_tensor_expand_to(sg_tensor *x, const sg_shape *shape, sg_site site);
sg_tensor *sg_tensor_sum_to(sg_tensor *x, const sg_shape *shape, sg_site site);

/* factor * x, for a factor that gets no gradient. A factor of 0 gives 0 even if x is infinite. */
sg_tensor *sg_tensor_scale(sg_tensor *factor, sg_tensor *x, sg_site site);

/* 1 where a == b, and 0 elsewhere. It has no gradient. */
sg_tensor *sg_tensor_equal(sg_tensor *a, sg_tensor *b, sg_site site);

/* A node for an array that y has saved, such as a dropout mask, or for y's last input. It has no
 * gradient, and a replay copies *array again, after it has computed y. */
sg_tensor *sg_tensor_saved_by(sg_tensor *y, const sg_array *array, sg_dtype type,
                              const sg_shape *shape, sg_site site);

/* select.c: the gradient of gather. y[ids[i]] += x[i], from zeros. The ids are not checked. */
sg_tensor *sg_tensor_scatter_add(sg_tensor *x, int axis, sg_tensor *ids, const sg_shape *shape,
                                 sg_site site);

/* softmax.c: the gradients of softmax and of log-softmax, for their results p and log_p. */
sg_tensor *sg_tensor_softmax_grad(sg_tensor *p, sg_tensor *dy, int axis, sg_site site);
sg_tensor *sg_tensor_log_softmax_grad(sg_tensor *log_p, sg_tensor *dy, int axis, sg_site site);

/* A node that several vjps of one op need. They share it, until any data in the graph changes. */
typedef struct sg_memo {
    sg_tensor *node;
    uint64_t clock;
    bool grad_enabled;
} sg_memo;

static inline sg_tensor *sg_recall(const sg_memo *memo, const sg_graph *g)
{
    return memo->clock == g->clock && memo->grad_enabled == g->grad_enabled ? memo->node : NULL;
}

static inline sg_tensor *sg_remember(sg_memo *memo, const sg_graph *g, sg_tensor *node)
{
    *memo = (sg_memo){node, g->clock, g->grad_enabled};
    return node;
}

static inline sg_tensor *sg_input_tensor(const sg_tensor *y, int i)
{
    return (sg_tensor *)y->node.inputs[i];
}

static inline const sg_shape *sg_input_shape(const sg_tensor *y, int i)
{
    return &sg_input_array(y, i)->shape;
}

#endif
