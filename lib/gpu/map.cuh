/* Elementwise kernels, made from the same rules as the ops on values. This is compiled twice,
 * for a type called `real`: by map_float32.cu and by map_float64.cu. */
#include "gpu/walk.cuh"

#include "kernels/rules.h" /* after the GPU's own exp and log */

namespace
{

enum { A, B, Y, DY, OPERANDS };

/* One thread for each element. The compiler drops the loads that a rule does not use. */
template <class Rule>
__global__ void map_strided(real *out, const real *a, const real *b, const real *y, const real *dy,
                            walk<OPERANDS> w, sg_mode mode)
{
    for (int64_t i = first_item(); i < w.count; i += grid_size()) {
        int64_t at[OPERANDS];
        w.locate(i, at);
        store(out + i, Rule::of(a[at[A]], b[at[B]], y[at[Y]], dy[at[DY]]), mode);
    }
}

/* To keep the memory busy, a thread must load 16 bytes with one instruction. That needs elements
 * that are neighbours, at an address that is a multiple of 16. */
enum { WIDE = 16 / sizeof(real) };
struct alignas(16) pack {
    real at[WIDE];
};

/* Pack i of an operand whose stride is 1, or 0 for one number that is repeated. */
__device__ pack load_pack(const real *x, int64_t stride, int64_t i)
{
    if (stride == 1)
        return reinterpret_cast<const pack *>(x)[i];
    pack repeated;
    for (real &element : repeated.at)
        element = *x;
    return repeated;
}

template <class Rule>
__global__ void map_wide(real *out, const real *a, const real *b, const real *y, const real *dy,
                         walk<OPERANDS> w, sg_mode mode)
{
    int64_t of_a = w.stride[A][0], of_b = w.stride[B][0], of_y = w.stride[Y][0],
            of_dy = w.stride[DY][0];
    for (int64_t i = first_item(); i < w.count / WIDE; i += grid_size()) {
        pack as = load_pack(a, of_a, i), bs = load_pack(b, of_b, i), ys = load_pack(y, of_y, i),
             dys = load_pack(dy, of_dy, i), result = mode == SG_ADD ? load_pack(out, 1, i) : pack{};
        for (int k = 0; k < WIDE; k++)
            store(&result.at[k], Rule::of(as.at[k], bs.at[k], ys.at[k], dys.at[k]), mode);
        reinterpret_cast<pack *>(out)[i] = result;
    }
    int64_t i = w.count / WIDE * WIDE + first_item(); /* the few that do not fill a pack */
    if (i < w.count)
        store(out + i, Rule::of(a[i * of_a], b[i * of_b], y[i * of_y], dy[i * of_dy]), mode);
}

typedef void map_kernel(real *, const real *, const real *, const real *, const real *,
                        walk<OPERANDS>, sg_mode);
struct both_kernels {
    map_kernel *strided, *wide;
};

/* clang-format off */
#define RULE(name, expression)                                                                     \
    struct name {                                                                                  \
        static __device__ real of([[maybe_unused]] real a, [[maybe_unused]] real b,                \
                                  [[maybe_unused]] real y, [[maybe_unused]] real dy)               \
        {                                                                                          \
            return expression;                                                                     \
        }                                                                                          \
    };
#define FORWARD_ONLY(id) RULE(id##_result, id##_forward(a, b))
#define UNARY(id, ...)                                                                             \
    RULE(id##_result, id##_forward(a))                                                             \
    RULE(id##_grad_a, id##_backward(a, y, dy))
#define BINARY(id, ...)                                                                            \
    RULE(id##_result, id##_forward(a, b))                                                          \
    RULE(id##_grad_a, id##_backward(0, a, b, y, dy))                                               \
    RULE(id##_grad_b, id##_backward(1, a, b, y, dy))
#include "kernels/rules.h"

#define BOTH(rule) {map_strided<rule>, map_wide<rule>}
const both_kernels kernels[SG_RULE_COUNT][SG_PART_COUNT] = {
#define FORWARD_ONLY(id) {BOTH(id##_result)},
#define UNARY(id, ...) {BOTH(id##_result), BOTH(id##_grad_a)},
#define BINARY(id, ...) {BOTH(id##_result), BOTH(id##_grad_a), BOTH(id##_grad_b)},
#include "kernels/rules.h"
};
/* clang-format on */

bool is_aligned(const sg_array *x)
{
    return reinterpret_cast<uintptr_t>(x->data) % sizeof(pack) == 0;
}

} // namespace

bool MAP(sg_call call, const sg_array *out, sg_rule rule, sg_part part, const sg_operands *in,
         sg_mode mode)
{
    /* a stands in for any operand that the rule does not read. */
    const sg_array *x[OPERANDS] = {in->a, in->b ? in->b : in->a, in->y ? in->y : in->a,
                                   in->dy ? in->dy : in->a};
    walk<OPERANDS> w = walk_over(out->shape, x);
    bool wide = w.rank == 1 && is_aligned(out);
    for (int k = 0; k < OPERANDS; k++)
        wide = wide && (w.stride[k][0] == 0 || (w.stride[k][0] == 1 && is_aligned(x[k])));
    const real zero = 0;
    return launch(call, wide ? kernels[rule][part].wide : kernels[rule][part].strided,
                  blocks_for(call, w.count, wide ? BLOCK * WIDE : BLOCK), BLOCK, data_of(out, zero),
                  data_of(x[A], zero), data_of(x[B], zero), data_of(x[Y], zero),
                  data_of(x[DY], zero), w, mode);
}
