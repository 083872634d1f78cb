/* Turns each rule of rules.h into an op on values: forward, the chain rule, backward, the
 * descriptor that holds them, and the public function. sums.c writes the same parts out by hand. */
#include "scalar/value.h"

typedef double real;
#include "scalar/rule_math.h"

/* clang-format off */
#define UNARY(id, formula, result, dx)                                                             \
    static bool id##_forward(sg_node *node)                                                        \
    {                                                                                              \
        double x = sg_input_data(node, 0);                                                         \
        return sg_set_result(node, result);                                                        \
    }                                                                                              \
    static inline double id##_chain(const sg_node *node, int i, double dy)                         \
    {                                                                                              \
        __attribute__((unused)) double x = sg_input_data(node, i),                                 \
                                       y = ((const sg_value *)node)->data;                         \
        return dx;                                                                                 \
    }                                                                                              \
    static bool id##_backward(sg_node *node)                                                       \
    {                                                                                              \
        return sg_pass_back(node, 1, id##_chain);                                                  \
    }                                                                                              \
    static const sg_value_op id##_op = SG_VALUE_OP(id, formula);                                   \
    sg_value *sg_value_##id(sg_value *x, sg_site site)                                             \
    {                                                                                              \
        return sg_value_apply(&id##_op.op, &x, 1, site);                                           \
    }

#define BINARY(id, formula, result, da, db)                                                        \
    static bool id##_forward(sg_node *node)                                                        \
    {                                                                                              \
        double a = sg_input_data(node, 0), b = sg_input_data(node, 1);                             \
        return sg_set_result(node, result);                                                        \
    }                                                                                              \
    static inline double id##_chain(const sg_node *node, int i, double dy)                         \
    {                                                                                              \
        __attribute__((unused)) double a = sg_input_data(node, 0), b = sg_input_data(node, 1),     \
                                       y = ((const sg_value *)node)->data;                         \
        (void)dy;                                                                                  \
        return i == 0 ? (da) : (db); /* NOLINT(bugprone-branch-clone): as in a + b */              \
    }                                                                                              \
    static bool id##_backward(sg_node *node)                                                       \
    {                                                                                              \
        return sg_pass_back(node, 2, id##_chain);                                                  \
    }                                                                                              \
    static const sg_value_op id##_op = SG_VALUE_OP(id, formula);                                   \
    sg_value *sg_value_##id(sg_value *a, sg_value *b, sg_site site)                                \
    {                                                                                              \
        return sg_value_apply(&id##_op.op, (sg_value *[]){a, b}, 2, site);                         \
    }
/* clang-format on */

#include "scalar/rules.h"

/* y = x, with no backward: the gradient stops here. */
static bool detach_forward(sg_node *y)
{
    return sg_set_result(y, sg_input_data(y, 0));
}

sg_value *sg_value_detach(sg_value *x, sg_site site)
{
    static const sg_op detach_op = {
        .name = "detach", .formula = "y = x", .kind = &sg_value_kind, .forward = detach_forward};
    return sg_value_apply(&detach_op, &x, 1, site);
}
