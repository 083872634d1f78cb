/* A loop for each expression of each rule. The compiler drops the loads that one does not use. */
/* clang-format off */

#define LOOP(name, expression)                                                                     \
    SG_VECTORISED static void name(void *out, const void *const in[SG_OPERAND_COUNT], int64_t n)   \
    {                                                                                              \
        const real *as = in[0], *bs = in[1], *ys = in[2], *dys = in[3];                            \
        _Pragma("omp simd")                                                                        \
        for (int64_t i = 0; i < n; i++) {                                                          \
            __attribute__((unused)) real a = as[i], x = a, b = bs[i], y = ys[i], dy = dys[i];      \
            ((real *)out)[i] = (expression);                                                       \
        }                                                                                          \
    }

#define UNARY(id, formula, result, dx) LOOP(id##_result, result) LOOP(id##_grad_a, dx)
#define BINARY(id, formula, result, da, db) UNARY(id, formula, result, da) LOOP(id##_grad_b, db)
#include "kernels/rules.h"
#undef UNARY
#undef BINARY

static sg_map_loop *const map_loops[SG_RULE_COUNT][SG_PART_COUNT] = {
#define UNARY(id, ...) [SG_RULE_##id] = {id##_result, id##_grad_a},
#define BINARY(id, ...) [SG_RULE_##id] = {id##_result, id##_grad_a, id##_grad_b},
#include "kernels/rules.h"
};
