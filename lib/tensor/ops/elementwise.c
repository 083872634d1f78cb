/* Turns each rule of scalar/rules.h into an op on tensors. One forward and one backward serve
 * them all, since the map kernel knows the rules. */
#include <string.h>

#include "tensor/vjp.h"

typedef struct {
    sg_tensor_op op;
    sg_rule rule;
} elementwise_op;

static sg_rule rule_of(const sg_tensor *y)
{
    return ((const elementwise_op *)y->node.op)->rule;
}

static const sg_array *second_input(const sg_tensor *y)
{
    return y->node.input_count == 2 ? sg_input_array(y, 1) : NULL;
}

bool sg_elementwise_infer(sg_call call, sg_tensor *y)
{
    sg_shape shape;
    return sg_check_operands(call, y) && sg_broadcast_inputs(call, y, &shape) &&
           sg_result(call, y, sg_input_array(y, 0)->dtype, &shape);
}

static bool elementwise_forward(sg_call call, sg_tensor *y)
{
    return sg_map_binary(call, &y->data, rule_of(y), sg_input_array(y, 0), second_input(y),
                         SG_WRITE);
}

/* The rule gives a contribution for each element of y. For an input that was broadcast, the
 * contributions of its copies are summed. */
static bool elementwise_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    if (rule_of(y) == SG_RULE_add || (rule_of(y) == SG_RULE_sub && edge.input == 0))
        return sg_pass_as_is(call, edge, &y->grad); /* the local derivative is 1 */
    const sg_kernels *kernels = sg_kernels_for(call);
    sg_operands in = {sg_input_array(y, 0), second_input(y), &y->data, &y->grad};
    sg_part part = sg_grad_part(edge.input);
    if (sg_same_shape(&edge.dx->shape, &y->data.shape))
        return kernels->map(call, edge.dx, rule_of(y), part, &in, edge.mode);
    sg_array contributions;
    return sg_scratch(call, &contributions, y->data.dtype, &y->data.shape) &&
           kernels->map(call, &contributions, rule_of(y), part, &in, SG_WRITE) &&
           sg_unbroadcast(call, edge.dx, &contributions, edge.mode);
}

/* With dy = 1, the chain rule leaves the local derivative. */
static bool elementwise_local(sg_call call, const sg_tensor *y, int i, const sg_array *out)
{
    sg_array one;
    sg_operands in = {sg_input_array(y, 0), second_input(y), &y->data, &one};
    return sg_scratch_number(call, &one, out->dtype, 1) &&
           sg_kernels_for(call)->map(call, out, rule_of(y), sg_grad_part(i), &in, SG_WRITE);
}

/* The rules themselves run in the kernels. This file needs only their formulas. */
typedef double real;
#include "scalar/rules.h"

static sg_tensor *elementwise_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site);

/* For each op, such as exp: a descriptor, and the public function sg_tensor_exp. */
/* clang-format off */
#define DESCRIPTOR(id)                                                                             \
    static const elementwise_op id##_tensor_op = {                                                 \
        {.op = {SG_TENSOR_OP(#id, id##_formula)},                                                  \
         .saved_size = 2 * sizeof(sg_memo), /* the local derivatives that a vjp has built */       \
         .infer = sg_elementwise_infer, .forward = elementwise_forward,                            \
         .backward = elementwise_backward, .vjp = elementwise_vjp, .local = elementwise_local,     \
         .summed_axes = sg_broadcast_axes},                                                        \
        SG_RULE_##id};

#define UNARY(id, ...)                                                                             \
    DESCRIPTOR(id)                                                                                 \
    sg_tensor *sg_tensor_##id(sg_tensor *x, sg_site site)                                          \
    {                                                                                              \
        return sg_tensor_apply(&id##_tensor_op.op, &x, 1, NULL, site);                             \
    }

#define BINARY(id, ...)                                                                            \
    DESCRIPTOR(id)                                                                                 \
    sg_tensor *sg_tensor_##id(sg_tensor *a, sg_tensor *b, sg_site site)                            \
    {                                                                                              \
        return sg_tensor_apply(&id##_tensor_op.op, (sg_tensor *[]){a, b}, 2, NULL, site);          \
    }
#include "scalar/rules.h"
#undef UNARY
#undef BINARY

/* A user's op may have any name, but it also has `rules`. */
const sg_tensor_op *sg_tensor_op_like(const sg_op *op)
{
#define UNARY(id, ...) if (!op->rules && strcmp(op->name, #id) == 0) return &id##_tensor_op.op;
#define BINARY UNARY
#include "scalar/rules.h"
#undef UNARY
#undef BINARY
    return NULL;
}

/* The local derivative with respect to input i, from the same list as for values. */
static sg_tensor *local_derivative(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_tensor *x = sg_input_tensor(y, i), *a = sg_input_tensor(y, 0),
              *b = sg_input_tensor(y, y->node.input_count - 1);
#define UNARY(id, derivative) if (rule_of(y) == SG_RULE_##id) return derivative;
#define BINARY UNARY
#include "scalar/rules.h"
#undef UNARY
#undef BINARY
    return NULL;
}
/* clang-format on */

/* dy * local. A local derivative that is constant may be a mask, as for relu. Its zeros must remove
 * even an infinite dy, as they do in backward. */
static sg_tensor *times_local(const sg_tensor *y, sg_tensor *local, sg_tensor *dy, sg_site site)
{
    if (sg_is_literal(local, 1))
        return dy;
    if (sg_is_literal(dy, 1))
        return OP(expand_to, local, &y->data.shape);
    if (rule_of(y) == SG_RULE_mul || local == y)
        return OP(mul, dy, local);
    if (local->node.op == &div_tensor_op.op.op && sg_is_literal(sg_input_tensor(local, 0), 1))
        return OP(div, dy, sg_input_tensor(local, 1));
    return local->node.wants_grad ? OP(mul, dy, local) : OP(scale, local, dy);
}

static sg_tensor *elementwise_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_memo *memo = (sg_memo *)sg_saved(y) + i;
    sg_tensor *local = sg_recall(memo, y->node.graph);
    if (!local)
        local = sg_remember(memo, y->node.graph, local_derivative(y, i, dy, site));
    if (!local || sg_is_literal(local, 0))
        return NULL;
    return OP(sum_to, times_local(y, local, dy, site), sg_input_shape(y, i));
}
