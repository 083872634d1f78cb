/* Sums and maxima along one axis, and the sums that give the gradient of a bias. */
#include "gpu/reduce.cuh"

/* The state of a maximum. A tie gives the first index, and NaN counts as larger than every
 * number. */
template <class real> struct largest {
    real value;
    int64_t index;

    static constexpr float nothing = -INFINITY;
    static __device__ largest none()
    {
        return {nothing, INT64_MAX};
    }
    static __device__ largest merge(largest a, largest b)
    {
        if (a.value == b.value || (isnan(a.value) && isnan(b.value)))
            return a.index < b.index ? a : b;
        return a.value > b.value || isnan(a.value) ? a : b;
    }
    static __device__ largest of(const real (&terms)[UNROLL], int64_t first, int64_t step)
    {
        largest state = none();
        for (int k = 0; k < UNROLL; k++)
            state = merge(state, {terms[k], first + k * step});
        return state;
    }
};

/* x is (outer, length, inner), and has a line for each element of the result (outer, inner). */
template <class State, class real, class Put>
static __device__ void reduce_axis(const line_plan &p, const real *x, int64_t inner, Put put)
{
    auto terms_of = [&](int64_t line) {
        const real *first = x + line + quotient(line, inner) * (p.length - 1) * inner;
        return [=](int64_t k) { return first[k * inner]; };
    };
    reduce_lines<State>(p, terms_of, put);
}

template <class real>
static __global__ void sum(line_plan p, real *out, const real *x, int64_t inner, double divisor,
                           sg_mode mode)
{
    reduce_axis<total>(p, x, inner, [&](int64_t i, total t) {
        store(out + i, (real)(divisor == 1 ? t.sum : t.sum / divisor), mode);
    });
}

template <class real>
static __global__ void maximum(line_plan p, real *values, int64_t *indices, const real *x,
                               int64_t inner)
{
    reduce_axis<largest<real>>(p, x, inner, [&](int64_t i, largest<real> l) {
        if (indices)
            indices[i] = l.index;
        if (values)
            values[i] = l.value;
    });
}

bool gpu_sum(sg_call call, const sg_array *out, const sg_array *x, sg_split split, double divisor,
             sg_mode mode)
{
    line_plan p;
    return plan_lines<total>(call, &p, split.outer * split.inner, split.length, split.inner > 1) &&
           with_real(x->dtype, [&](auto zero) {
               return launch(call, sum<decltype(zero)>, blocks_for_lines(call, p), BLOCK, p,
                             data_of(out, zero), data_of(x, zero), split.inner, divisor, mode);
           });
}

bool gpu_max(sg_call call, const sg_array *values, const sg_array *indices, const sg_array *x,
             sg_split split)
{
    return with_real(x->dtype, [&](auto zero) {
        typedef decltype(zero) real;
        line_plan p;
        return plan_lines<largest<real>>(call, &p, split.outer * split.inner, split.length,
                                         split.inner > 1) &&
               launch(call, maximum<real>, blocks_for_lines(call, p), BLOCK, p,
                      data_of(values, zero), data_of(indices, int64_t{}), data_of(x, zero),
                      split.inner);
    });
}

struct planned_sum {
    sg_grad_sum sum;
    line_plan plan;
};

template <class real> static __device__ void run_sum(const sg_grad_sum &s, const line_plan &p)
{
    const real *terms = static_cast<const real *>(s.terms),
               *factors = static_cast<const real *>(s.factors);
    int64_t inner = s.split.inner, gap = (s.split.length - 1) * inner;
    auto terms_of = [=](int64_t line) {
        return [=](int64_t k) {
            int64_t at = line * inner + k + (inner == 1 ? k : quotient(k, inner)) * gap;
            return factors ? terms[at] * factors[at] : terms[at];
        };
    };
    reduce_lines<total>(p, terms_of, [&](int64_t line, total t) {
        store(static_cast<real *>(s.out) + line, (real)t.sum, s.mode);
    });
}

/* blockIdx.y selects one of the sums. */
static __global__ void sums(const planned_sum *all)
{
    planned_sum own = all[blockIdx.y];
    if (own.sum.dtype == SG_F32)
        run_sum<float>(own.sum, own.plan);
    else
        run_sum<double>(own.sum, own.plan);
}

bool gpu_sums(sg_call call, const sg_grad_sum *list, int count)
{
    planned_sum all[SG_MOST_SUMS];
    unsigned blocks = 0;
    for (int i = 0; i < count; i++) {
        sg_split s = list[i].split;
        all[i].sum = list[i];
        if (!plan_lines<total>(call, &all[i].plan, s.length, s.outer * s.inner, s.inner == 1, i))
            return false;
        unsigned own = blocks_for_lines(call, all[i].plan);
        blocks = own > blocks ? own : blocks;
    }
    const void *staged = stage_bytes(call, all, count * sizeof *all);
    return staged && launch(call, sums, {blocks, (unsigned)count}, BLOCK,
                            static_cast<const planned_sum *>(staged));
}
