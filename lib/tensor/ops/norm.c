/* Layer norm gives each row the mean 0 and the variance 1, and then scales and shifts it:
 *
 *     z = (x - mean) / sqrt(variance + eps)        y = z weight + bias
 *
 * Each x also affects the mean and the variance of its row, which gives dx its last two terms:
 *
 *     dz = dy weight        dx = (dz - mean(dz) - z mean(dz z)) / sqrt(variance + eps)
 */
#include "tensor/ops/norm.h"

enum { X, WEIGHT, BIAS };

bool sg_check_eps(sg_call call, double eps)
{
    return (eps >= 0 && eps < INFINITY) ||
           SG_FAIL(call, "eps is %s, and must be finite and at least 0",
                   sg_number_text('g', 6, eps).text);
}

static bool allocate_saved(sg_call call, sg_norm_saved *saved, sg_dtype type, int64_t rows,
                           int64_t width)
{
    return sg_allocate(call, SG_FOR_STEP, &saved->z, type, &SG_SHAPE(rows, width)) &&
           sg_allocate(call, SG_FOR_STEP, &saved->means, SG_F64, &SG_SHAPE(rows)) &&
           sg_allocate(call, SG_FOR_STEP, &saved->variances, SG_F64, &SG_SHAPE(rows));
}

bool sg_check_norm_weight(sg_call call, const sg_shape *x, const sg_shape *weight)
{
    bool fits = weight->rank > 0 && weight->rank <= x->rank;
    for (int place = 1; fits && place <= weight->rank; place++)
        fits = sg_size_from_end(x, place) == sg_size_from_end(weight, place);
    return fits || SG_FAIL(call,
                           "input %s and weight %s do not fit: the weight has the shape of the "
                           "input's last axis, or axes",
                           sg_shape_text(x).text, sg_shape_text(weight).text);
}

static bool layer_norm_infer(sg_call call, sg_tensor *y)
{
    const double *eps = sg_attributes(y);
    const sg_array *x = sg_input_array(y, X);
    const sg_shape *weight = &sg_input_array(y, WEIGHT)->shape;
    if (!sg_check_operands(call, y) || !sg_check_norm_weight(call, &x->shape, weight))
        return false;
    if (y->node.input_count > BIAS && !sg_same_shape(&sg_input_array(y, BIAS)->shape, weight))
        return SG_FAIL(call, "weight %s and bias %s must have the same shape",
                       sg_shape_text(weight).text,
                       sg_shape_text(&sg_input_array(y, BIAS)->shape).text);
    sg_split split = sg_split_at(&x->shape, x->shape.rank - weight->rank, x->shape.rank);
    return sg_check_eps(call, *eps) &&
           allocate_saved(call, sg_saved(y), x->dtype, split.outer, split.length) &&
           sg_result(call, y, x->dtype, &x->shape);
}

static bool layer_norm_forward(sg_call call, sg_tensor *y)
{
    const double *eps = sg_attributes(y);
    bool has_bias = y->node.input_count > BIAS;
    sg_array x = *sg_input_array(y, X), weight = *sg_input_array(y, WEIGHT),
             bias = has_bias ? *sg_input_array(y, BIAS) : weight;
    return sg_make_contiguous(call, &x, x.dtype) && sg_make_contiguous(call, &weight, x.dtype) &&
           sg_make_contiguous(call, &bias, x.dtype) &&
           sg_kernels_for(call)->normalize(call, sg_saved(y), *eps, &x, &y->data, &weight,
                                           has_bias ? &bias : NULL);
}

static bool layer_norm_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const double *eps = sg_attributes(y);
    const sg_norm_saved *saved = sg_saved(y);
    sg_array weight = *sg_input_array(y, WEIGHT), z = sg_reshaped(&saved->z, &y->grad.shape);
    if (edge.input != X)
        return sg_pass_sum(call, edge, &y->grad, edge.input == WEIGHT ? &z : NULL);
    return sg_make_contiguous(call, &weight, z.dtype) &&
           sg_kernels_for(call)->normalize_grad(call, edge.dx, saved, *eps, &y->grad, &weight,
                                                edge.mode == SG_ADD ? edge.earlier : NULL);
}

/* The mean of t over the elements that share their statistics, or 0 if those are constants. */
static sg_tensor *mean_within(sg_tensor *t, const sg_tensor *dy, const sg_norm_nodes *n,
                              sg_site site)
{
    double count = (double)sg_count(dy->data) / (double)sg_count(n->mean->data);
    sg_tensor *mean = OP(div, OP(sum_to, t, &n->mean->data.shape), NUM(count));
    return n->training ? OP(scale, n->training, mean) : mean;
}

/* For dz = weight * dy, dx = (dz - mean(dz) - z mean(dz z)) / stddev. The saved mean is a constant
 * that removes most of a large offset. The second subtraction is the one that depends on x. */
sg_tensor *sg_norm_vjp(sg_tensor *y, int i, sg_tensor *dy, const sg_norm_nodes *n, sg_site site)
{
    if (!n->mean)
        return NULL;
    if (i == BIAS)
        return OP(reshape_to, OP(sum_to, dy, &n->weight), sg_input_shape(y, i));
    sg_tensor *d = OP(sub, sg_input_tensor(y, X), n->mean);
    d = OP(sub, d, mean_within(d, dy, n, site));
    sg_tensor *variance = mean_within(OP(square, d), dy, n, site);
    if (n->training)
        variance = OP(where, n->training, variance, n->variance);
    sg_tensor *stddev = OP(sqrt, OP(add, variance, NUM(n->eps))), *z = OP(div, d, stddev);
    if (i == WEIGHT)
        return OP(reshape_to, OP(sum_to, OP(mul, dy, z), &n->weight), sg_input_shape(y, i));
    sg_tensor *dz = OP(mul, dy, OP(reshape_to, sg_input_tensor(y, WEIGHT), &n->weight));
    sg_tensor *through_statistics =
        OP(add, mean_within(dz, dy, n, site), OP(mul, z, mean_within(OP(mul, dz, z), dy, n, site)));
    return OP(div, OP(sub, dz, through_statistics), stddev);
}

static sg_tensor *layer_norm_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const sg_norm_saved *saved = sg_saved(y);
    sg_norm_nodes n = {.weight = *sg_input_shape(y, WEIGHT),
                       .eps = *(const double *)sg_attributes(y)};
    sg_shape rows = y->data.shape;
    for (int place = 1; place <= n.weight.rank; place++)
        rows.dim[rows.rank - place] = 1;
    n.mean = OP(reshape, OP(saved_by, y, &saved->means, y->data.dtype, &saved->means.shape), rows);
    return sg_norm_vjp(y, i, dy, &n, site);
}

sg_tensor *sg_tensor_layer_norm(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, double eps,
                                sg_site site)
{
    static const sg_causes causes = {.nan = "all the numbers of a row are the same, and eps is 0"};
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("layer_norm",
                            "y = W * (x - mean) / sqrt(variance + eps) + b, along each row")},
        .causes = &causes,
        .attributes_size = sizeof eps,
        .saved_size = sizeof(sg_norm_saved),
        .reads_earlier = true,
        .infer = layer_norm_infer,
        .forward = layer_norm_forward,
        .backward = layer_norm_backward,
        .vjp = layer_norm_vjp,
        .summed_axes = sg_broadcast_axes,
    };
    return sg_apply_with_bias(&op, x, weight, bias, &eps, site);
}
