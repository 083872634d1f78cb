/* A loop for each function of each rule. The compiler inlines the rule, vectorises the loop, and
 * drops the loads that the rule does not use. */
/* clang-format off */

/* A loop's name includes that of its table, as in sg_float32_loops_exp_result. */
#define TYPED(name) JOIN_EXPANDED(LOOPS, name)
#define JOIN_EXPANDED(table, name) JOIN(table, name)
#define JOIN(table, name) table##_##name

#define LOOP(name, expression)                                                                     \
    SG_VECTORISED static void TYPED(name)(void *out, const void *const in[SG_OPERAND_COUNT],       \
                                          int64_t n)                                               \
    {                                                                                              \
        const real *as = in[0], *bs = in[1], *ys = in[2], *dys = in[3];                            \
        _Pragma("omp simd")                                                                        \
        for (int64_t i = 0; i < n; i++) {                                                          \
            __attribute__((unused)) real a = as[i], b = bs[i], y = ys[i], dy = dys[i];             \
            ((real *)out)[i] = (expression);                                                       \
        }                                                                                          \
    }

#define FORWARD_ONLY(id) LOOP(id##_result, id##_forward(a, b))
#define UNARY(id, ...)                                                                             \
    LOOP(id##_result, id##_forward(a))                                                             \
    LOOP(id##_grad_a, id##_backward(a, y, dy))
#define BINARY(id, ...)                                                                            \
    LOOP(id##_result, id##_forward(a, b))                                                          \
    LOOP(id##_grad_a, id##_backward(0, a, b, y, dy))                                               \
    LOOP(id##_grad_b, id##_backward(1, a, b, y, dy))
#include "kernels/rules.h"

static sg_map_loop *const map_loops[SG_RULE_COUNT][SG_PART_COUNT] = {
#define FORWARD_ONLY(id) {TYPED(id##_result)},
#define UNARY(id, ...) {TYPED(id##_result), TYPED(id##_grad_a)},
#define BINARY(id, ...) {TYPED(id##_result), TYPED(id##_grad_a), TYPED(id##_grad_b)},
#include "kernels/rules.h"
};
