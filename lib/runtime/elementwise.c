/* Makes an op on values from each rule of scalar/rules.h. For the five ops of the core, the same
 * lines are written out by hand, in scalar/value.c and calls.c. */
#include <string.h>

#include "runtime/values.h"

typedef double real;
#include "scalar/rules.h"

/* clang-format off */

/* For each op, such as exp: the descriptor sg_exp_op, and the public function sg_value_exp. */
#define DESCRIPTOR(id, forward_of, backward_of)                                                    \
    static bool id##_node_forward(sg_node *y) { return forward_of(y, id##_forward); }              \
    static bool id##_node_backward(sg_node *y) { return backward_of(y, id##_backward); }           \
    static const sg_op sg_##id##_op = {                                                            \
        #id, id##_formula, id##_node_forward, .backward = id##_node_backward};
#define UNARY(id, ...)                                                                             \
    DESCRIPTOR(id, sg_unary_forward, sg_unary_backward)                                            \
    sg_value *sg_value_##id(sg_value *x, sg_site site)                                             \
    {                                                                                              \
        return sg_apply_unary(&sg_##id##_op, x, site);                                             \
    }
#define BINARY(id, ...)                                                                            \
    DESCRIPTOR(id, sg_binary_forward, sg_binary_backward)                                          \
    sg_value *sg_value_##id(sg_value *a, sg_value *b, sg_site site)                                \
    {                                                                                              \
        return sg_apply_binary(&sg_##id##_op, a, b, site);                                         \
    }
#define WITHOUT_CORE_OPS
#include "scalar/rules.h"
#undef WITHOUT_CORE_OPS
#undef UNARY
#undef BINARY

/* For each op, its local derivative as a node. The new nodes get the line of the user's call. */
static sg_value *elementwise_derivative(sg_value *y, int i, sg_site site)
{
    sg_value *x = (sg_value *)y->node.inputs[i], *a = (sg_value *)y->node.inputs[0],
             *b = (sg_value *)y->node.inputs[y->node.input_count - 1];
#define OP(id, ...) sg_value_##id(__VA_ARGS__, site)
#define NUM(number) sg_value_literal(number, y->node.graph, site)
#define UNARY(id, derivative) if (y->node.op == &sg_##id##_op) return derivative;
#define BINARY UNARY
#include "scalar/rules.h"
#undef UNARY
#undef BINARY
#undef OP
#undef NUM
    sg_report(sg_call_on(&y->node, "derivative", site), "the op %s is not in the list of "
              "lib/scalar/rules.h: add it there, or use sg_tangent", y->node.op->name);
    return NULL;
}

sg_derivative_rule *sg_derivative_rule_of(const sg_op *op)
{
    return op->rules ? op->rules->derivative : elementwise_derivative;
}

const sg_causes *sg_elementwise_causes(const char *name)
{
#define UNARY(...)
#define BINARY(...)
#define CAUSES(id, ...)                                                                            \
    static const sg_causes id##_causes = {__VA_ARGS__};                                            \
    if (strcmp(name, #id) == 0)                                                                    \
        return &id##_causes;
#include "scalar/rules.h"
    return NULL;
}
/* clang-format on */
