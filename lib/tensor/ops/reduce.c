/* Reductions along one axis of x, or over all of it. Their first attribute is the axis, or
 * SG_ALL. */
#include "tensor/vjp.h"

/* The sizes that infer computes, and saves for forward and backward. */
typedef struct {
    sg_split split;
    sg_shape kept; /* y's shape with the reduced axis kept as size 1, so that it broadcasts to x */
} reduction;

static int axis_of(const sg_tensor *y)
{
    const int *axis = sg_attributes(y);
    return *axis == SG_ALL ? SG_ALL : sg_resolve_axis(&sg_input_array(y, 0)->shape, *axis);
}

static bool reduce_to(sg_call call, sg_tensor *y, sg_dtype type)
{
    const int *given_axis = sg_attributes(y);
    reduction *r = sg_saved(y);
    const sg_shape *x = &sg_input_array(y, 0)->shape;
    if (!sg_check_operands(call, y))
        return false;
    if (*given_axis == SG_ALL) {
        r->split = sg_split_at(x, 0, x->rank);
        r->kept = SG_SCALAR;
        return sg_result(call, y, type, &r->kept);
    }
    if (!sg_check_axis(call, x, *given_axis))
        return false;
    int axis = axis_of(y);
    r->split = sg_split_at(x, axis, axis + 1);
    r->kept = *x;
    r->kept.dim[axis] = 1;
    sg_shape shape = sg_without_axis(*x, axis);
    return sg_result(call, y, type, &shape);
}

static bool reduce_infer(sg_call call, sg_tensor *y)
{
    return reduce_to(call, y, sg_input_array(y, 0)->dtype);
}

static bool sum_and_divide(sg_call call, sg_tensor *y, double divisor)
{
    const reduction *r = sg_saved(y);
    sg_array x = *sg_input_array(y, 0);
    return sg_make_contiguous(call, &x, x.dtype) &&
           sg_kernels_for(call)->sum(call, &y->data, &x, r->split, divisor, SG_WRITE);
}

static bool sum_forward(sg_call call, sg_tensor *y)
{
    return sum_and_divide(call, y, 1);
}

/* The derivative with respect to each term is 1, so the gradient of a sum is a broadcast. In the
 * same way, the gradient of a broadcast is a sum. */
static bool sum_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const reduction *r = sg_saved(y);
    sg_array dy = sg_reshaped(&y->grad, &r->kept);
    return sg_copy(call, edge.dx, &dy, edge.mode);
}

/* Gives t, which has the shape of y, the reduced axis again, with size 1. */
static sg_tensor *with_kept_axis(const sg_tensor *y, sg_tensor *t, sg_site site)
{
    return axis_of(y) == SG_ALL ? t : OP(unsqueeze, t, axis_of(y));
}

static sg_tensor *sum_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    return OP(expand_to, with_kept_axis(y, dy, site), sg_input_shape(y, i));
}

sg_tensor *sg_tensor_sum(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("sum", "y = sum of x[i], dx[i] = dy")},
        .attributes_size = sizeof axis,
        .saved_size = sizeof(reduction),
        .infer = reduce_infer,
        .forward = sum_forward,
        .backward = sum_backward,
        .vjp = sum_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

static bool mean_forward(sg_call call, sg_tensor *y)
{
    const reduction *r = sg_saved(y);
    return sum_and_divide(call, y, (double)r->split.length);
}

static bool mean_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const reduction *r = sg_saved(y);
    sg_array dy = sg_reshaped(&y->grad, &r->kept);
    return sg_divide(call, &dy, (double)r->split.length) && sg_copy(call, edge.dx, &dy, edge.mode);
}

static sg_tensor *mean_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const reduction *r = sg_saved(y);
    return sum_vjp(y, i, OP(div, dy, NUM((double)r->split.length)), site);
}

static const sg_causes mean_causes = {.nan =
                                          "the mean of no numbers, or of infinities of both signs"};

sg_tensor *sg_tensor_mean(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("mean", "y = sum of x[i] / n, dx[i] = dy / n")},
        .causes = &mean_causes,
        .attributes_size = sizeof axis,
        .saved_size = sizeof(reduction),
        .infer = reduce_infer,
        .forward = mean_forward,
        .backward = mean_backward,
        .vjp = mean_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

static bool check_not_empty(sg_call call, const sg_tensor *y, const char *wanted)
{
    const reduction *r = sg_saved(y);
    return r->split.length > 0 || SG_FAIL(call, "shape %s is empty along axis %s, so it has no %s",
                                          sg_shape_text(&sg_input_array(y, 0)->shape).text,
                                          sg_axis_text(axis_of(y)).text, wanted);
}

static bool find_largest(sg_call call, const sg_tensor *y, const sg_array *largest,
                         const sg_array *argmax)
{
    const reduction *r = sg_saved(y);
    sg_array x = *sg_input_array(y, 0);
    return sg_make_contiguous(call, &x, x.dtype) &&
           sg_kernels_for(call)->max(call, largest, argmax, &x, r->split);
}

static bool max_infer(sg_call call, sg_tensor *y)
{
    return reduce_infer(call, y) && check_not_empty(call, y, "maximum");
}

static bool max_forward(sg_call call, sg_tensor *y)
{
    return find_largest(call, y, &y->data, NULL);
}

/* Tied maxima or minima divide dy equally: mask = (x == y), and dx = mask * dy / sum(mask). */
static bool extreme_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const reduction *r = sg_saved(y);
    const sg_array *x = sg_input_array(y, 0);
    sg_array extreme = sg_reshaped(&y->data, &r->kept), dy = sg_reshaped(&y->grad, &r->kept);
    sg_array mask, count;
    return sg_scratch(call, &mask, x->dtype, &x->shape) &&
           sg_scratch(call, &count, x->dtype, &r->kept) &&
           sg_map_binary(call, &mask, SG_RULE_equal, x, &extreme, SG_WRITE) &&
           sg_unbroadcast(call, &count, &mask, SG_WRITE) &&
           sg_map_binary(call, &mask, SG_RULE_weighted, &dy, &mask, SG_WRITE) &&
           sg_map_binary(call, edge.dx, SG_RULE_div, &mask, &count, edge.mode);
}

static sg_tensor *extreme_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const reduction *r = sg_saved(y);
    sg_tensor *mask = OP(equal, sg_input_tensor(y, i), with_kept_axis(y, y, site));
    return OP(div, OP(scale, mask, with_kept_axis(y, dy, site)), OP(sum_to, mask, &r->kept));
}

sg_tensor *sg_tensor_max(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("max", "y = the largest x[i], which gets dy; ties share it")},
        .attributes_size = sizeof axis,
        .saved_size = sizeof(reduction),
        .infer = max_infer,
        .forward = max_forward,
        .backward = extreme_backward,
        .vjp = extreme_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

static bool min_infer(sg_call call, sg_tensor *y)
{
    return reduce_infer(call, y) && check_not_empty(call, y, "minimum");
}

/* min(x) = -max(-x) */
static bool min_forward(sg_call call, sg_tensor *y)
{
    const reduction *r = sg_saved(y);
    const sg_array *x = sg_input_array(y, 0);
    sg_array negated;
    return sg_scratch(call, &negated, x->dtype, &x->shape) &&
           sg_map_binary(call, &negated, SG_RULE_neg, x, NULL, SG_WRITE) &&
           sg_kernels_for(call)->max(call, &y->data, NULL, &negated, r->split) &&
           sg_map_binary(call, &y->data, SG_RULE_neg, &y->data, NULL, SG_WRITE);
}

sg_tensor *sg_tensor_min(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("min", "y = the smallest x[i], which gets dy; ties share it")},
        .attributes_size = sizeof axis,
        .saved_size = sizeof(reduction),
        .infer = min_infer,
        .forward = min_forward,
        .backward = extreme_backward,
        .vjp = extreme_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

static bool argmax_infer(sg_call call, sg_tensor *y)
{
    return reduce_to(call, y, SG_I64) && check_not_empty(call, y, "maximum");
}

static bool argmax_forward(sg_call call, sg_tensor *y)
{
    return find_largest(call, y, NULL, &y->data);
}

sg_tensor *sg_tensor_argmax(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("argmax", "y = the first i with the largest x[i]")},
        .attributes_size = sizeof axis,
        .saved_size = sizeof(reduction),
        .infer = argmax_infer,
        .forward = argmax_forward,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

/* exps = exp(x - largest) cannot overflow, and has the shape of x. The other two have y's. */
typedef struct {
    sg_array exps, largest, sums;
} shifted_exps;

static bool sum_shifted_exps(sg_call call, const sg_tensor *y, shifted_exps *s)
{
    const reduction *r = sg_saved(y);
    const sg_array *x = sg_input_array(y, 0);
    return sg_scratch(call, &s->exps, x->dtype, &x->shape) &&
           sg_scratch(call, &s->largest, x->dtype, &r->kept) &&
           sg_scratch(call, &s->sums, x->dtype, &r->kept) &&
           (r->split.length > 0 ? find_largest(call, y, &s->largest, NULL)
                                : sg_fill(call, &s->largest, -INFINITY)) &&
           sg_map_binary(call, &s->exps, SG_RULE_shifted_exp, x, &s->largest, SG_WRITE) &&
           sg_kernels_for(call)->sum(call, &s->sums, &s->exps, r->split, 1, SG_WRITE);
}

static bool logsumexp_forward(sg_call call, sg_tensor *y)
{
    const reduction *r = sg_saved(y);
    sg_array out = sg_reshaped(&y->data, &r->kept);
    shifted_exps s;
    return sum_shifted_exps(call, y, &s) && sg_copy(call, &out, &s.largest, SG_WRITE) &&
           sg_map_binary(call, &out, SG_RULE_log, &s.sums, NULL, SG_ADD);
}

/* The softmax is exps / sums. It also equals exp(x - y), but a large y has lost too many digits. */
static bool logsumexp_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const reduction *r = sg_saved(y);
    sg_array dy = sg_reshaped(&y->grad, &r->kept);
    shifted_exps s;
    return sum_shifted_exps(call, y, &s) &&
           sg_map_binary(call, &s.sums, SG_RULE_div, &dy, &s.sums, SG_WRITE) &&
           sg_map_binary(call, edge.dx, SG_RULE_mul, &s.exps, &s.sums, edge.mode);
}

/* Any finite shift gives the same softmax, and y is one that prevents overflow. */
static sg_tensor *logsumexp_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const reduction *r = sg_saved(y);
    sg_tensor *shift = OP(detach, OP(where, OP(less, OP(abs, y), NUM(INFINITY)), y, NUM(0)));
    sg_tensor *exps = OP(exp, OP(sub, sg_input_tensor(y, i), with_kept_axis(y, shift, site)));
    return OP(mul, exps, OP(div, with_kept_axis(y, dy, site), OP(sum_to, exps, &r->kept)));
}

sg_tensor *sg_tensor_logsumexp(sg_tensor *x, int axis, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("logsumexp", "y = log(sum of exp(x[i])), dx = dy * softmax(x)")},
        .attributes_size = sizeof axis,
        .saved_size = sizeof(reduction),
        .infer = reduce_infer,
        .forward = logsumexp_forward,
        .backward = logsumexp_backward,
        .vjp = logsumexp_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &axis, site);
}

typedef struct {
    int axis;
    double correction;
} variance_attributes;

static bool variance_infer(sg_call call, sg_tensor *y)
{
    const variance_attributes *given = sg_attributes(y);
    if (!isfinite(given->correction))
        return SG_FAIL(call, "the correction is %s, and must be finite",
                       sg_number_text('g', 6, given->correction).text);
    return reduce_infer(call, y);
}

static double degrees_of_freedom(const sg_tensor *y)
{
    const variance_attributes *given = sg_attributes(y);
    const reduction *r = sg_saved(y);
    return fmax(0, (double)r->split.length - given->correction);
}

/* d = x - mean(x). The second pass removes the error that comes from rounding the mean. */
static bool find_deviations(sg_call call, const sg_tensor *y, sg_array *d)
{
    const reduction *r = sg_saved(y);
    sg_array mean;
    *d = *sg_input_array(y, 0);
    bool done =
        sg_copy_to_scratch(call, d, d->dtype) && sg_scratch(call, &mean, d->dtype, &r->kept);
    for (int pass = 0; done && pass < 2; pass++)
        done = sg_kernels_for(call)->sum(call, &mean, d, r->split, (double)r->split.length,
                                         SG_WRITE) &&
               sg_map_binary(call, d, SG_RULE_sub, d, &mean, SG_WRITE);
    return done;
}

static bool variance_forward(sg_call call, sg_tensor *y)
{
    const reduction *r = sg_saved(y);
    sg_array d;
    return find_deviations(call, y, &d) &&
           sg_map_binary(call, &d, SG_RULE_square, &d, NULL, SG_WRITE) &&
           sg_kernels_for(call)->sum(call, &y->data, &d, r->split, degrees_of_freedom(y), SG_WRITE);
}

/* No gradient passes through the mean, because the deviations add up to 0. */
static bool variance_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const reduction *r = sg_saved(y);
    sg_array d, dy = sg_reshaped(&y->grad, &r->kept);
    return find_deviations(call, y, &d) && sg_divide(call, &dy, degrees_of_freedom(y) / 2) &&
           sg_map_binary(call, edge.dx, SG_RULE_mul, &d, &dy, edge.mode);
}

static sg_tensor *variance_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_tensor *d = sg_input_tensor(y, i);
    for (int pass = 0; pass < 2; pass++)
        d = OP(sub, d, with_kept_axis(y, OP(mean, d, axis_of(y)), site));
    return OP(mul, d, with_kept_axis(y, OP(div, dy, NUM(degrees_of_freedom(y) / 2)), site));
}

static const sg_causes variance_causes = {
    .nan = "there are no more numbers than the correction, or one of them is infinite",
    .infinity = "there are no more numbers than the correction, or a square overflows"};

sg_tensor *sg_tensor_variance(sg_tensor *x, int axis, double correction, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("variance", "y = sum of d[i]^2 / m, dx = dy * 2 * d / m, "
                                        "where d = x - mean(x) and m = n - correction")},
        .causes = &variance_causes,
        .attributes_size = sizeof(variance_attributes),
        .saved_size = sizeof(reduction),
        .infer = variance_infer,
        .forward = variance_forward,
        .backward = variance_backward,
        .vjp = variance_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &(variance_attributes){axis, correction}, site);
}
