/* Batch norm normalizes each channel over the whole batch. It uses the kernels of layer norm, with
 * one row for each channel:
 *
 *     x (batch, channels, ...)   is rearranged as   (channels, batch * ...)
 *
 * The result for one example then depends on the others in its batch, which is not acceptable in
 * evaluation. So training keeps running averages of the mean and the variance, and evaluation uses
 * those. */
#include "tensor/ops/norm.h"

enum { X, WEIGHT, BIAS };

typedef struct {
    sg_running running;
    double eps;
} batch_norm_attributes;

typedef struct {
    sg_norm_saved norm;
    bool training;   /* the mode of the last forward pass */
    sg_array mode;   /* the same as a number, on the host */
    sg_array stddev; /* sqrt(running variance + eps), in evaluation mode */
} batch_norm_saved;

static bool check_running(sg_call call, const sg_tensor *t, const sg_tensor *y, const char *what)
{
    if (!sg_not_null(call, t, what))
        return false;
    if (t->node.graph != call.graph || t->node.op->role != SG_BUFFER)
        return SG_FAIL(call, "%s must be an sg_buffer of the input's graph", what);
    return sg_check_fits(call, &t->data, (sg_tensor *)y->node.inputs[WEIGHT], what);
}

static bool batch_norm_infer(sg_call call, sg_tensor *y)
{
    const batch_norm_attributes *a = sg_attributes(y);
    batch_norm_saved *saved = sg_saved(y);
    const sg_array *x = sg_input_array(y, X);
    const sg_shape *weight = &sg_input_array(y, WEIGHT)->shape;
    if (!sg_check_operands(call, y))
        return false;
    if (x->shape.rank < 2 || weight->rank != 1 || weight->dim[0] != x->shape.dim[1])
        return SG_FAIL(call,
                       "input %s and weight %s do not fit: they must be (batch, channels, ...) and "
                       "(channels,)",
                       sg_shape_text(&x->shape).text, sg_shape_text(weight).text);
    if (!(a->running.momentum >= 0 && a->running.momentum <= 1))
        return SG_FAIL(call, "the momentum is %s, and must be from 0 to 1",
                       sg_number_text('g', 6, a->running.momentum).text);
    return sg_check_bias(call, y, BIAS, weight, weight->dim[0]) &&
           check_running(call, a->running.mean, y, "the running mean") &&
           check_running(call, a->running.variance, y, "the running variance") &&
           sg_check_eps(call, a->eps) &&
           sg_allocate(call, SG_FOR_STEP, &saved->norm.means, SG_F64, weight) &&
           sg_allocate(call, SG_FOR_STEP, &saved->norm.variances, SG_F64, weight) &&
           sg_allocate(call, SG_FOR_STEP, &saved->stddev, x->dtype, weight) &&
           sg_result(call, y, x->dtype, &x->shape);
}

/* Two views that broadcast against x. The first is of an array (channels), and the second is of an
 * array (channels, batch * ...). */
static sg_array per_channel(const sg_tensor *y, const sg_array *numbers)
{
    sg_array view = *numbers;
    while (view.shape.rank < y->data.shape.rank - 1)
        view = sg_unsqueezed(&view, 1);
    return view;
}

static sg_array like_x(const sg_tensor *y, const sg_array *rows)
{
    sg_array transposed = sg_transposed(&y->data, 0, 1),
             view = sg_reshaped(rows, &transposed.shape);
    return sg_transposed(&view, 0, 1);
}

/* Prepares the update running += momentum (factor measured - running). That is an SGD step with a
 * weight decay of 1, so the optimizer kernel can do it. On a GPU that kernel also skips its work
 * after a bad index, which keeps the running averages correct. */
static bool prepare_average(sg_call call, sg_tensor *running, sg_array measured, double factor,
                            sg_param_update *update)
{
    sg_dtype type = running->data.dtype;
    sg_array scale;
    sg_leaf_changed(&running->node);
    if (!sg_copy_to_scratch(call, &measured, type) ||
        !sg_scratch_number(call, &scale, type, -factor))
        return false;
    *update =
        (sg_param_update){type, sg_count(measured), running->data.data, .grad = measured.data};
    return sg_map_binary(call, &measured, SG_RULE_mul, &measured, &scale, SG_WRITE);
}

static bool count_batch(sg_call call, sg_tensor *batches)
{
    sg_array count = batches->data, minus_one;
    sg_leaf_changed(&batches->node);
    return sg_copy_to_scratch(call, &count, SG_F64) &&
           sg_scratch_number(call, &minus_one, SG_F64, -1) &&
           sg_kernels_for(call)->optimizer_step(
               call, &(sg_optimizer_rule){.lr = 1},
               &(sg_param_update){SG_F64, 1, count.data, .grad = minus_one.data}, 1) &&
           sg_copy(call, &batches->data, &count, SG_WRITE);
}

/* The variance of n samples underestimates the true variance by a factor of (n - 1) / n, so the
 * running variance uses Bessel's correction. */
static bool update_running(sg_call call, const sg_tensor *y)
{
    const batch_norm_attributes *a = sg_attributes(y);
    const batch_norm_saved *saved = sg_saved(y);
    const sg_running *r = &a->running;
    double n = (double)saved->norm.z.shape.dim[1];
    sg_param_update updates[2];
    return prepare_average(call, r->mean, saved->norm.means, 1, &updates[0]) &&
           prepare_average(call, r->variance, saved->norm.variances, n / (n - 1), &updates[1]) &&
           sg_kernels_for(call)->optimizer_step(
               call, &(sg_optimizer_rule){.lr = r->momentum, .weight_decay = 1}, updates, 2) &&
           (!r->count || count_batch(call, r->count));
}

/* z is as large as x, and inference does not need it. */
static bool allocate_z(sg_call call, const sg_tensor *y)
{
    batch_norm_saved *saved = sg_saved(y);
    sg_split split = sg_split_at(&y->data.shape, 1, 2);
    return saved->norm.z.data || !(saved->training || y->node.wants_grad) ||
           sg_allocate(call, SG_FOR_STEP, &saved->norm.z, y->data.dtype,
                       &SG_SHAPE(split.length, split.outer * split.inner));
}

/* Both of the next two functions put z in y->data. Backward finds it in saved->norm. */
static bool normalize_by_batch(sg_call call, sg_tensor *y)
{
    const batch_norm_attributes *a = sg_attributes(y);
    const batch_norm_saved *saved = sg_saved(y);
    if (saved->norm.z.shape.dim[1] < 2)
        return SG_FAIL(call,
                       "training needs more than one number for each channel, and the input is %s: "
                       "use a larger batch, or sg_training(g, false)",
                       sg_shape_text(&y->data.shape).text);
    sg_array rows = sg_transposed(sg_input_array(y, X), 0, 1), z = like_x(y, &saved->norm.z);
    return sg_make_contiguous(call, &rows, rows.dtype) &&
           sg_kernels_for(call)->normalize(call, &saved->norm, a->eps, &rows, NULL, NULL, NULL) &&
           sg_copy(call, &y->data, &z, SG_WRITE) &&
           (call.graph->random_frozen || update_running(call, y));
}

static bool normalize_by_running(sg_call call, sg_tensor *y)
{
    const batch_norm_attributes *a = sg_attributes(y);
    const batch_norm_saved *saved = sg_saved(y);
    sg_array eps, z = y->node.wants_grad ? like_x(y, &saved->norm.z) : SG_NO_ARRAY;
    sg_array means = per_channel(y, &a->running.mean->data),
             stddev = per_channel(y, &saved->stddev);
    return sg_scratch_number(call, &eps, y->data.dtype, a->eps) &&
           sg_map_binary(call, &saved->stddev, SG_RULE_add, &a->running.variance->data, &eps,
                         SG_WRITE) &&
           sg_map_binary(call, &saved->stddev, SG_RULE_sqrt, &saved->stddev, NULL, SG_WRITE) &&
           sg_map_binary(call, &y->data, SG_RULE_sub, sg_input_array(y, X), &means, SG_WRITE) &&
           sg_map_binary(call, &y->data, SG_RULE_div, &y->data, &stddev, SG_WRITE) &&
           (!y->node.wants_grad || sg_copy(call, &z, &y->data, SG_WRITE)) &&
           sg_copy(call, &saved->norm.means, &a->running.mean->data, SG_WRITE) &&
           sg_copy(call, &saved->norm.variances, &a->running.variance->data, SG_WRITE);
}

static bool batch_norm_forward(sg_call call, sg_tensor *y)
{
    const batch_norm_attributes *a = sg_attributes(y);
    batch_norm_saved *saved = sg_saved(y);
    bool training = call.graph->random_frozen ? saved->training : call.graph->training;
    bool averages_changed = sg_changed_after(&a->running.mean->node, &y->node) ||
                            sg_changed_after(&a->running.variance->node, &y->node);
    if (training != saved->training || (!training && averages_changed))
        sg_result_changed(&y->node);
    saved->training = training;
    static const double modes[] = {0, 1};
    saved->mode = sg_row_major(&modes[training], SG_F64, &SG_SCALAR);
    sg_array weight = per_channel(y, sg_input_array(y, WEIGHT));
    if (!allocate_z(call, y) ||
        !(saved->training ? normalize_by_batch : normalize_by_running)(call, y) ||
        !sg_map_binary(call, &y->data, SG_RULE_mul, &y->data, &weight, SG_WRITE))
        return false;
    if (y->node.input_count <= BIAS)
        return true;
    sg_array bias = per_channel(y, sg_input_array(y, BIAS));
    return sg_copy(call, &y->data, &bias, SG_ADD);
}

/* In evaluation the running averages are constants, so dx = dz / stddev. */
static bool grad_of_input(sg_call call, const sg_tensor *y, const sg_array *dz, sg_edge edge)
{
    const batch_norm_attributes *a = sg_attributes(y);
    const batch_norm_saved *saved = sg_saved(y);
    sg_array stddev = per_channel(y, &saved->stddev), rows = sg_transposed(dz, 0, 1), dx;
    if (!saved->training)
        return sg_map_binary(call, edge.dx, SG_RULE_div, dz, &stddev, edge.mode);
    if (!sg_make_contiguous(call, &rows, dz->dtype) ||
        !sg_scratch(call, &dx, dz->dtype, &saved->norm.z.shape) ||
        !sg_kernels_for(call)->normalize_grad(call, &dx, &saved->norm, a->eps, &rows, NULL, NULL))
        return false;
    dx = like_x(y, &dx);
    return sg_copy(call, edge.dx, &dx, edge.mode);
}

static bool batch_norm_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const batch_norm_saved *saved = sg_saved(y);
    sg_array product = y->grad, other = edge.input == X ? per_channel(y, sg_input_array(y, WEIGHT))
                                                        : like_x(y, &saved->norm.z);
    if (edge.input != BIAS &&
        !(sg_scratch(call, &product, other.dtype, &y->grad.shape) &&
          sg_map_binary(call, &product, SG_RULE_mul, &y->grad, &other, SG_WRITE)))
        return false;
    if (edge.input == X)
        return grad_of_input(call, y, &product, edge);
    sg_array dx = per_channel(y, edge.dx);
    return sg_unbroadcast(call, &dx, &product, edge.mode);
}

/* The mode is a node too, so that the derivative follows it in a replay. */
static sg_tensor *batch_norm_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const batch_norm_attributes *a = sg_attributes(y);
    const batch_norm_saved *saved = sg_saved(y);
    const sg_array *weight = sg_input_array(y, WEIGHT);
    sg_norm_nodes n = {.weight = per_channel(y, weight).shape, .eps = a->eps};
    n.mean =
        OP(reshape, OP(saved_by, y, &saved->norm.means, weight->dtype, &weight->shape), n.weight);
    n.variance = OP(reshape, OP(saved_by, y, &saved->norm.variances, weight->dtype, &weight->shape),
                    n.weight);
    n.training = OP(saved_by, y, &saved->mode, weight->dtype, &SG_SCALAR);
    return sg_norm_vjp(y, i, dy, &n, site);
}

sg_tensor *sg_batch_norm_with(sg_tensor *x, sg_running running, sg_tensor *weight, sg_tensor *bias,
                              double eps, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("batch_norm",
                            "y = W * (x - mean) / sqrt(variance + eps) + b, for each channel")},
        .buffer_count = 3,
        .attributes_size = sizeof(batch_norm_attributes),
        .saved_size = sizeof(batch_norm_saved),
        .infer = batch_norm_infer,
        .forward = batch_norm_forward,
        .backward = batch_norm_backward,
        .vjp = batch_norm_vjp,
    };
    return sg_apply_with_bias(&op, x, weight, bias, &(batch_norm_attributes){running, eps}, site);
}

sg_tensor *sg_tensor_batch_norm(sg_tensor *x, sg_tensor *running_mean, sg_tensor *running_var,
                                sg_tensor *weight, sg_tensor *bias, double momentum, double eps,
                                sg_site site)
{
    return sg_batch_norm_with(x, (sg_running){running_mean, running_var, NULL, momentum}, weight,
                              bias, eps, site);
}
