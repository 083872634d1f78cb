/* RMS norm and group norm. Both are built from other ops, so they need no backward of their own. */
#include "stepgrad/elementwise.h"
#include "tensor/ops/norm.h"
#include "tensor/optional.h"

static bool check_norm_input(sg_call call, const sg_tensor *x, const sg_tensor *weight, double eps)
{
    return sg_check_node(call, (const sg_node *)x) && sg_check_arithmetic(call, x->data.dtype) &&
           sg_check_optional(call, weight, x, "the weight") && sg_check_eps(call, eps);
}

/* y = x / sqrt(mean(x^2) + eps) * weight. This is layer norm without subtracting the mean. */
sg_tensor *sg_tensor_rms_norm(sg_tensor *x, sg_tensor *weight, double eps, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)x, "rms_norm", site);
    if (!check_norm_input(call, x, weight, eps) ||
        !(weight ? sg_check_norm_weight(call, &x->data.shape, &weight->data.shape)
                 : sg_check_axis(call, &x->data.shape, -1)))
        return NULL;
    sg_tensor *mean = sg_tensor_square(x, site);
    for (int axis = weight ? -weight->data.shape.rank : -1; axis < 0; axis++)
        mean = sg_tensor_unsqueeze(sg_tensor_mean(mean, axis, site), axis, site);
    mean = sg_tensor_add(mean, sg_tensor_number(eps, mean, site), site);
    sg_tensor *y = sg_tensor_div(x, sg_tensor_sqrt(mean, site), site);
    return weight ? sg_tensor_mul(y, weight, site) : y;
}

bool sg_check_norm_groups(sg_call call, int64_t groups, int64_t channels)
{
    return (groups >= 1 && channels % groups == 0) ||
           SG_FAIL(call, "%" PRId64 " channels cannot be divided into %" PRId64 " equal groups",
                   channels, groups);
}

static bool check_per_channel(sg_call call, const sg_tensor *t, const sg_shape *x, const char *what)
{
    return !t || sg_same_shape(&t->data.shape, &SG_SHAPE(x->dim[1])) ||
           SG_FAIL(call, "input %s and %s %s do not fit: the %s must be (%" PRId64 ",)",
                   sg_shape_text(x).text, what, sg_shape_text(&t->data.shape).text, what,
                   x->dim[1]);
}

static bool check_channels(sg_call call, const sg_shape *x, int64_t groups, const sg_tensor *weight,
                           const sg_tensor *bias)
{
    if (x->rank < 2)
        return SG_FAIL(call, "the input is %s, and must be (batch, channels, ...)",
                       sg_shape_text(x).text);
    return sg_check_norm_groups(call, groups, x->dim[1]) &&
           check_per_channel(call, weight, x, "weight") && check_per_channel(call, bias, x, "bias");
}

/* The channels of a group are adjacent. So x (batch, channels, ...) can be seen as one row for each
 * group of each example, and layer norm normalizes those rows. */
sg_tensor *sg_tensor_group_norm(sg_tensor *x, int64_t groups, sg_tensor *weight, sg_tensor *bias,
                                double eps, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)x, "group_norm", site);
    if (!check_norm_input(call, x, weight, eps) || !sg_check_optional(call, bias, x, "the bias") ||
        !check_channels(call, &x->data.shape, groups, weight, bias))
        return NULL;
    sg_split split = sg_split_at(&x->data.shape, 1, 2);
    int64_t width = split.length / groups * split.inner;
    sg_tensor *rows = sg_tensor_reshape(x, SG_SHAPE(split.outer, groups, width), site);
    sg_tensor *ones = sg_tensor_full(call.graph, SG_SHAPE(width), x->data.dtype, 1, site);
    sg_tensor *y = sg_tensor_layer_norm(rows, ones, NULL, eps, site);

    y = sg_tensor_reshape(y, SG_SHAPE(split.outer, split.length, split.inner), site);
    if (weight)
        y = sg_tensor_mul(y, sg_tensor_unsqueeze(weight, 1, site), site);
    if (bias)
        y = sg_tensor_add(y, sg_tensor_unsqueeze(bias, 1, site), site);
    return sg_tensor_reshape(y, x->data.shape, site);
}
