/* A tensor is the same node as a value, with an array where the value has a double. The search
 * and the walks of lib/graph/ serve it unchanged. This is what its ops have in common. */
#ifndef SG_TENSOR_TENSOR_H
#define SG_TENSOR_TENSOR_H

#include "kernels/compute.h"

extern const sg_kind sg_tensor_kind;

/* Where one input's share of a gradient goes. dx is contiguous, and shaped like that input. */
typedef struct sg_edge {
    int input;
    const sg_array *dx;
    sg_mode mode;
} sg_edge;

typedef struct sg_tensor_op {
    sg_op op;
    size_t attributes_size;  /* of a struct that each node keeps: its axis, say */
    const sg_causes *causes; /* of NaN and infinity in this op, or NULL */
    int first_with_grad;     /* inputs before this one, such as a mask, get no gradient */

    /* Runs once. Checks the inputs, and calls sg_result, or makes y->data a view of an input. */
    bool (*infer)(sg_call call, sg_tensor *y);
    bool (*forward)(sg_call call, sg_tensor *y); /* NULL for a view, which needs no computing */
    bool (*backward)(sg_call call, const sg_tensor *y, sg_edge edge);

    /* For showing a step; either may be NULL. An elementwise op has a local derivative for each
     * element of y. Bit k of summed_axes says that input i's gradient is summed over y's axis k. */
    bool (*local)(sg_call call, const sg_tensor *y, int i, const sg_array *out);
    unsigned (*summed_axes)(const sg_tensor *y, int i);
} sg_tensor_op;

/* The fields of `op`, the part that lib/graph/ sees. */
#define SG_NO_GRAD_OP(id, text) \
    .name = (id), .formula = (text), .kind = &sg_tensor_kind, .forward = sg_tensor_forward_step
#define SG_TENSOR_OP(id, text) SG_NO_GRAD_OP(id, text), .backward = sg_tensor_backward_step

bool sg_tensor_forward_step(sg_node *node);
bool sg_tensor_backward_step(sg_node *node);
bool sg_passes_grad(const sg_tensor *y, int i); /* whether backward takes this edge */
bool sg_pass_grad(const sg_tensor *y, int i);   /* takes it */

/* The whole of a tensor. Its op's settings follow it in memory. */
typedef struct sg_tensor_body {
    sg_tensor tensor;
    void *grad_memory; /* NULL until a gradient is first needed */
    int64_t zero;      /* what every element of `grad` points at while there is none */
} sg_tensor_body;

/* Builds y = op(inputs), and computes it at once. */
sg_tensor *sg_tensor_apply(const sg_tensor_op *op, sg_tensor *const *inputs, int64_t n,
                           const void *settings, sg_site site);

/* The same for the inputs x, weight and, unless it is NULL, bias. */
sg_tensor *sg_apply_with_bias(const sg_tensor_op *op, sg_tensor *x, sg_tensor *weight,
                              sg_tensor *bias, const void *settings, sg_site site);

sg_graph *sg_graph_of_tensors(sg_tensor *const *tensors,
                              int64_t n); /* the first that is not NULL */

/* sg_tensor_apply in two halves, for an op that connects its own inputs in between. */
sg_tensor *sg_tensor_new(sg_graph *g, const sg_tensor_op *op, int input_count, const void *settings,
                         sg_site site);
sg_tensor *sg_tensor_compute(sg_tensor *y);

/* For infer: gives y this type and shape, and memory. */
bool sg_result(sg_call call, sg_tensor *y, sg_dtype type, const sg_shape *shape);
bool sg_check_same_type(sg_call call, const sg_tensor *y, int first); /* the inputs from `first` */
bool sg_check_operands(sg_call call, const sg_tensor *y); /* all float32, or all float64 */
bool sg_check_indices(sg_call call, const sg_array *ids);
bool sg_check_bias(sg_call call, const sg_tensor *y, int i,
                   const sg_shape *weight); /* if there is one */
bool sg_broadcast_inputs(sg_call call, const sg_tensor *y, sg_shape *shape);
unsigned sg_broadcast_axes(const sg_tensor *y, int i); /* along which input i is repeated in y */
bool sg_check_one_number(sg_call call, const sg_tensor *t);
bool sg_check_fits(sg_call call, const sg_array *x, const sg_tensor *t, const char *what);

/* The data and the gradient of any node. Those of a value are arrays of rank 0. */
sg_array sg_data_of(const sg_node *node);
sg_array sg_grad_of(const sg_node *node);

/* grad.c */
void sg_hide_grad(sg_tensor *t);
bool sg_open_grad(sg_call call, sg_tensor *t);
bool sg_write_owed_zeros(sg_call call, sg_device *device); /* which may be NULL */

/* leaves.c: a leaf whose data is still to be filled in, and which is not registered yet */
sg_tensor *sg_tensor_blank(sg_call call, sg_role role, sg_dtype type, const sg_shape *shape);

static inline void *sg_attributes(const sg_tensor *y)
{
    return (sg_tensor_body *)y + 1;
}

/* The data of y's input i. */
static inline const sg_array *sg_input_array(const sg_tensor *y, int i)
{
    return &((const sg_tensor *)y->node.inputs[i])->data;
}

#endif
