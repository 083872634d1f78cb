/* A tensor is a node that holds an array, where a value holds one double. The topological sort and
 * the backward pass in lib/graph/ work on both. This header is what every tensor op uses. */
#ifndef SG_TENSOR_TENSOR_H
#define SG_TENSOR_TENSOR_H

#include "kernels/compute.h"

extern const sg_kind sg_tensor_kind;

/* Where backward puts its contribution to the gradient of one input. dx is contiguous, and has the
 * shape of that input. */
typedef struct sg_edge {
    int input;
    const sg_array *dx;
    sg_mode mode;
    sg_tensor *shortcut_to;  /* the input, if the shortcuts of shortcuts.c are allowed; or NULL */
    const sg_array *earlier; /* in SG_ADD mode, the sum so far. It is dx, unless the op says so. */
} sg_edge;

typedef struct sg_tensor_op {
    sg_op op;
    size_t attributes_size;  /* see sg_attributes */
    size_t saved_size;       /* see sg_saved */
    const sg_causes *causes; /* of NaN and infinity in this op, or NULL */
    int first_with_grad;     /* inputs before this one, such as a mask, get no gradient */
    int buffer_count; /* the attributes start with this many sg_tensor *, which may be NULL */
    bool takes_strided_grad; /* on a GPU, y->grad need not be contiguous */
    bool reads_earlier; /* for input 0, backward adds to edge.earlier, which need not be edge.dx */

    /* infer runs once. It checks the inputs, and then calls sg_result or makes y->data a view. */
    bool (*infer)(sg_call call, sg_tensor *y);
    bool (*forward)(sg_call call, sg_tensor *y); /* NULL for a view, which needs no computing */
    bool (*backward)(sg_call call, const sg_tensor *y, sg_edge edge);

    /* The vector-Jacobian product: what backward gives to input i, but built from ops. It has the
     * shape of that input, and is NULL if it is 0. Neither y nor that input is empty. See vjp.h. */
    sg_tensor *(*vjp)(sg_tensor *y, int i, sg_tensor *dy, sg_site site);

    /* The debugger uses these two, and either may be NULL. `local` gives an elementwise op's local
     * derivative at each element of y. Bit k of summed_axes is set if the gradient of input i is
     * summed over axis k of y. */
    bool (*local)(sg_call call, const sg_tensor *y, int i, const sg_array *out);
    unsigned (*summed_axes)(const sg_tensor *y, int i);
} sg_tensor_op;

/* These fill in `op`, the part of the descriptor that lib/graph/ uses. */
#define SG_NO_GRAD_OP(id, text) \
    .name = (id), .formula = (text), .kind = &sg_tensor_kind, .forward = sg_tensor_forward_step
#define SG_TENSOR_OP(id, text) SG_NO_GRAD_OP(id, text), .backward = sg_tensor_backward_step

bool sg_tensor_forward_step(sg_node *node);
bool sg_tensor_backward_step(sg_node *node);
bool sg_passes_grad(const sg_tensor *y, int i); /* whether input i gets a gradient from y */
bool sg_pass_grad(const sg_tensor *y, int i);   /* computes that contribution */

/* A tensor with its private fields. Its attributes and then its saved data follow it in memory. */
typedef struct sg_tensor_body {
    sg_tensor tensor;
    void *grad_memory; /* NULL until a gradient is first needed */
    int64_t zero;      /* all elements of `grad` point here until then */
} sg_tensor_body;

/* Builds y = op(inputs) and computes it immediately. The attributes are copied into the node. */
sg_tensor *sg_tensor_apply(const sg_tensor_op *op, sg_tensor *const *inputs, int64_t n,
                           const void *attributes, sg_site site);

/* The same for the inputs x, weight and, unless it is NULL, bias. */
sg_tensor *sg_apply_with_bias(const sg_tensor_op *op, sg_tensor *x, sg_tensor *weight,
                              sg_tensor *bias, const void *attributes, sg_site site);

/* The op on tensors that has the same rule as this op on values. NULL if it is not elementwise. */
const sg_tensor_op *sg_tensor_op_like(const sg_op *op);

/* The graph of the first tensor that is not NULL. */
sg_graph *sg_graph_of_tensors(sg_tensor *const *tensors, int64_t n);

/* The two halves of sg_tensor_apply, for an op that connects its inputs itself in between. */
sg_tensor *sg_tensor_new(sg_graph *g, const sg_tensor_op *op, int input_count,
                         const void *attributes, sg_site site);
sg_tensor *sg_tensor_compute(sg_tensor *y);

/* Helpers for infer. sg_result sets the type and shape of y, and allocates its data. */
bool sg_result(sg_call call, sg_tensor *y, sg_dtype type, const sg_shape *shape);
bool sg_check_same_type(sg_call call, const sg_tensor *y, int first); /* the inputs from `first` */
bool sg_check_operands(sg_call call, const sg_tensor *y); /* all float32, or all float64 */
bool sg_elementwise_infer(sg_call call, sg_tensor *y);    /* a whole infer, with broadcasting */
bool sg_check_indices(sg_call call, const sg_array *ids);
bool sg_check_bias(sg_call call, const sg_tensor *y, int i, const sg_shape *weight, int64_t size);
bool sg_broadcast_inputs(sg_call call, const sg_tensor *y, sg_shape *shape);
unsigned sg_broadcast_axes(const sg_tensor *y, int i); /* the axes along which input i repeats */
bool sg_check_one_number(sg_call call, const sg_tensor *t);
bool sg_check_fits(sg_call call, const sg_array *x, const sg_tensor *t, const char *what);

/* The data and the gradient of any node. Those of a value are arrays of rank 0. */
sg_array sg_data_of(const sg_node *node);
sg_array sg_grad_of(const sg_node *node);

/* grad.c */
void sg_hide_grad(sg_tensor *t); /* makes t->grad read as zeros, without using memory */
bool sg_open_grad(sg_call call, sg_tensor *t);    /* gives t->grad memory that can be written */
bool sg_unshare_grad(sg_call call, sg_tensor *t); /* the same, and it keeps its numbers */
bool sg_start_grad(sg_call call, sg_tensor *t);   /* of a new variable or parameter */

/* shortcuts.c: what an op's backward may call with arrays that stay unchanged until the pass ends,
 * such as y->grad. sg_pass_as_is is for a contribution that needs no arithmetic. sg_pass_sum sums
 * terms * factors over the axes along which dx was broadcast. The factors may be NULL. */
bool sg_pass_as_is(sg_call call, sg_edge edge, const sg_array *contribution);
bool sg_pass_sum(sg_call call, sg_edge edge, const sg_array *terms, const sg_array *factors);
bool sg_finish_sums_into(sg_call call, const sg_array *dx); /* before dx is used again */

/* leaves.c: a leaf whose data is uninitialized, and which is not registered yet */
sg_tensor *sg_tensor_blank(sg_call call, sg_role role, sg_dtype type, const sg_shape *shape);
sg_tensor *sg_constant_over(sg_call call, const sg_array *data); /* it copies nothing */

static inline size_t sg_round_up_to_8(size_t size)
{
    return (size + 7) / 8 * 8;
}

/* The op's attributes: the arguments that are not tensors, such as an axis or a stride. They never
 * change after the node is made. */
static inline const void *sg_attributes(const sg_tensor *y)
{
    return (const sg_tensor_body *)y + 1;
}

/* What the op computes and saves for backward, such as a dropout mask. It starts as zeros. */
static inline void *sg_saved(const sg_tensor *y)
{
    const sg_tensor_op *op = (const sg_tensor_op *)y->node.op;
    return (char *)sg_attributes(y) + sg_round_up_to_8(op->attributes_size);
}

/* The data of y's input i. */
static inline const sg_array *sg_input_array(const sg_tensor *y, int i)
{
    return &((const sg_tensor *)y->node.inputs[i])->data;
}

#endif
