/* Turns each rule of rules.h into an op on values: forward, the chain rule, backward, the
 * descriptor that holds them, and the public function. sums.c writes the same parts out by hand. */
#include "scalar/value.h"

typedef double real;
#include "base/rule_math.h"

/* clang-format off */
#define DESCRIPTOR(id, formula, input_count)                                                       \
    static bool id##_backward(sg_node *node)                                                       \
    {                                                                                              \
        return sg_pass_back(node, input_count, id##_chain);                                        \
    }                                                                                              \
    static sg_value *id##_slope_of(sg_value *y, int i, sg_site site);                              \
    static const sg_causes id##_trouble; /* empty, unless TROUBLE fills it in */                  \
    static const sg_value_op id##_op = {{SG_VALUE_OP(#id, formula), .trouble = &id##_trouble,      \
                                         .forward = id##_forward, .backward = id##_backward},      \
                                        id##_chain, id##_slope_of};

#define UNARY(id, formula, result, dx)                                                             \
    static inline bool id##_forward(sg_node *node)                                                 \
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
    DESCRIPTOR(id, formula, 1)                                                                     \
    sg_value *sg_value_##id(sg_value *x, sg_site site)                                             \
    {                                                                                              \
        return sg_value_apply(&id##_op.op, &x, 1, site);                                           \
    }

#define BINARY(id, formula, result, da, db)                                                        \
    static inline bool id##_forward(sg_node *node)                                                 \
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
    DESCRIPTOR(id, formula, 2)                                                                     \
    sg_value *sg_value_##id(sg_value *a, sg_value *b, sg_site site)                                \
    {                                                                                              \
        return sg_value_apply(&id##_op.op, (sg_value *[]){a, b}, 2, site);                         \
    }

#define OP(id, ...) sg_value_##id(__VA_ARGS__, site)
#define NUM(number) sg_value_number(number, y, site)
#define SLOPE(id, slope)                                                                           \
    static sg_value *id##_slope_of(sg_value *y, int i, sg_site site)                               \
    {                                                                                              \
        __attribute__((unused)) sg_value *x = (sg_value *)y->node.inputs[i],                       \
                                         *a = (sg_value *)y->node.inputs[0],                       \
                                         *b = (sg_value *)y->node.inputs[y->node.input_count - 1]; \
        (void)site;                                                                                \
        return slope;                                                                              \
    }
#define TROUBLE(id, ...) static const sg_causes id##_trouble = {__VA_ARGS__};
/* clang-format on */

#include "scalar/rules.h"

/* y = x, with no backward: the gradient stops here. */
static bool detach_forward(sg_node *y)
{
    return sg_set_result(y, sg_input_data(y, 0));
}

sg_value *sg_value_detach(sg_value *x, sg_site site)
{
    static const sg_op detach_op = {SG_VALUE_OP("detach", "y = x"), .forward = detach_forward};
    return sg_value_apply(&detach_op, &x, 1, site);
}
