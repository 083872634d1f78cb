/* Batch norm is layer norm turned on its side. A row is one channel, across the whole batch:
 *
 *     x (batch, channels, ...)   is laid out as   (channels, batch * ...)
 *
 * An example's result then depends on the others in its batch, which would not do in evaluation. So
 * training keeps running averages of the mean and the variance, and evaluation uses those. */
#include "runtime/runtime.h"
#include "tensor/ops/norm.h"

enum { X, WEIGHT, BIAS };

typedef struct {
    sg_running running;
    sg_norm saved;
    bool training;    /* in the last forward */
    sg_array spreads; /* sqrt(running variance + eps), if that was not training */
} batch_norm;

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
    batch_norm *b = sg_attributes(y);
    const sg_array *x = sg_input_array(y, X);
    const sg_shape *weight = &sg_input_array(y, WEIGHT)->shape;
    if (!sg_check_operands(call, y))
        return false;
    if (x->shape.rank < 2 || weight->rank != 1 || weight->dim[0] != x->shape.dim[1])
        return SG_FAIL(call,
                       "input %s and weight %s do not fit: they must be (batch, channels, ...) and "
                       "(channels,)",
                       sg_shape_text(&x->shape).text, sg_shape_text(weight).text);
    if (!(b->running.momentum >= 0 && b->running.momentum <= 1))
        return SG_FAIL(call, "the momentum is %s, and must be from 0 to 1",
                       sg_number_text('g', 6, b->running.momentum).text);
    sg_split split = sg_split_at(&x->shape, 1, 2);
    return sg_check_bias(call, y, BIAS, weight) &&
           check_running(call, b->running.mean, y, "the running mean") &&
           check_running(call, b->running.variance, y, "the running variance") &&
           sg_prepare_norm(call, &b->saved, x->dtype, split.length, split.outer * split.inner) &&
           sg_allocate(call, SG_FOR_STEP, &b->spreads, x->dtype, weight) &&
           sg_result(call, y, x->dtype, &x->shape);
}

/* Views that broadcast against x: of a number for each channel, and of rows that are laid out as z.
 */
static sg_array per_channel(const sg_tensor *y, const sg_array *numbers)
{
    sg_array view = *numbers;
    while (view.shape.rank < y->data.shape.rank - 1)
        view = sg_unsqueezed(&view, 1);
    return view;
}

static sg_array like_x(const sg_tensor *y, const sg_array *rows)
{
    sg_array turned = sg_transposed(&y->data, 0, 1), view = sg_reshaped(rows, &turned.shape);
    return sg_transposed(&view, 0, 1);
}

/* running += momentum (factor measured - running) is a step of SGD with a weight decay of 1. So the
 * optimizers' kernel takes it, which on a GPU holds still after a bad index, as the averages must.
 */
static bool pull(sg_call call, sg_tensor *running, sg_array measured, double factor,
                 sg_param_update *mover)
{
    sg_dtype type = running->data.dtype;
    sg_array by;
    sg_leaf_changed(&running->node);
    if (!sg_copy_to_scratch(call, &measured, type) || !sg_scratch_number(call, &by, type, -factor))
        return false;
    *mover = (sg_param_update){type, sg_count(measured), running->data.data, .grad = measured.data};
    return sg_map_binary(call, &measured, SG_RULE_mul, &measured, &by, SG_WRITE);
}

static bool count_batch(sg_call call, sg_tensor *batches)
{
    sg_array count = batches->data, down;
    sg_leaf_changed(&batches->node);
    return sg_copy_to_scratch(call, &count, SG_F64) && sg_scratch_number(call, &down, SG_F64, -1) &&
           sg_kernels_for(call)->descend(
               call, &(sg_optimizer_rule){.lr = 1},
               &(sg_param_update){SG_F64, 1, count.data, .grad = down.data}, 1) &&
           sg_copy(call, &batches->data, &count, SG_WRITE);
}

/* A sample of n varies less than what it was drawn from, by (n - 1) / n. */
static bool update_running(sg_call call, const batch_norm *b)
{
    const sg_running *r = &b->running;
    double n = (double)b->saved.z.shape.dim[1];
    sg_param_update movers[2];
    return pull(call, r->mean, b->saved.means, 1, &movers[0]) &&
           pull(call, r->variance, b->saved.variances, n / (n - 1), &movers[1]) &&
           sg_kernels_for(call)->descend(
               call, &(sg_optimizer_rule){.lr = r->momentum, .weight_decay = 1}, movers, 2) &&
           (!r->count || count_batch(call, r->count));
}

/* Both of these leave z in y->data, and in b->saved. */
static bool normalize_by_batch(sg_call call, sg_tensor *y, const batch_norm *b)
{
    if (b->saved.z.shape.dim[1] < 2)
        return SG_FAIL(call,
                       "training needs more than one number for each channel, and the input is %s: "
                       "use a larger batch, or sg_training(g, false)",
                       sg_shape_text(&y->data.shape).text);
    sg_array rows = sg_transposed(sg_input_array(y, X), 0, 1), z = like_x(y, &b->saved.z);
    return sg_make_contiguous(call, &rows, rows.dtype) &&
           sg_kernels_for(call)->normalize(call, &b->saved, &rows, NULL, NULL, NULL) &&
           sg_copy(call, &y->data, &z, SG_WRITE) &&
           (call.graph->random_frozen || update_running(call, b));
}

static bool normalize_by_running(sg_call call, sg_tensor *y, const batch_norm *b)
{
    sg_array eps, z = like_x(y, &b->saved.z), means = per_channel(y, &b->running.mean->data),
                  spreads = per_channel(y, &b->spreads);
    return sg_scratch_number(call, &eps, z.dtype, b->saved.eps) &&
           sg_map_binary(call, &b->spreads, SG_RULE_add, &b->running.variance->data, &eps,
                         SG_WRITE) &&
           sg_map_binary(call, &b->spreads, SG_RULE_sqrt, &b->spreads, NULL, SG_WRITE) &&
           sg_map_binary(call, &y->data, SG_RULE_sub, sg_input_array(y, X), &means, SG_WRITE) &&
           sg_map_binary(call, &y->data, SG_RULE_div, &y->data, &spreads, SG_WRITE) &&
           sg_copy(call, &z, &y->data, SG_WRITE);
}

static bool batch_norm_forward(sg_call call, sg_tensor *y)
{
    batch_norm *b = sg_attributes(y);
    bool training = call.graph->random_frozen ? b->training : call.graph->training;
    bool averages_moved =
        b->running.mean->node.time > y->node.time || b->running.variance->node.time > y->node.time;
    if (training != b->training || (!training && averages_moved))
        y->node.time = call.graph->clock; /* so that other roots that use this node will notice */
    b->training = training;
    sg_array weight = per_channel(y, sg_input_array(y, WEIGHT));
    if (!(b->training ? normalize_by_batch : normalize_by_running)(call, y, b) ||
        !sg_map_binary(call, &y->data, SG_RULE_mul, &y->data, &weight, SG_WRITE))
        return false;
    if (y->node.input_count <= BIAS)
        return true;
    sg_array bias = per_channel(y, sg_input_array(y, BIAS));
    return sg_copy(call, &y->data, &bias, SG_ADD);
}

/* The running averages are constants, so in evaluation dx is just dz / spread. */
static bool grad_of_input(sg_call call, const sg_tensor *y, const sg_array *dz, sg_edge edge)
{
    const batch_norm *b = sg_attributes(y);
    sg_array spreads = per_channel(y, &b->spreads), rows = sg_transposed(dz, 0, 1), dx;
    if (!b->training)
        return sg_map_binary(call, edge.dx, SG_RULE_div, dz, &spreads, edge.mode);
    if (!sg_make_contiguous(call, &rows, dz->dtype) ||
        !sg_scratch(call, &dx, dz->dtype, &b->saved.z.shape) ||
        !sg_kernels_for(call)->normalize_grad(call, &dx, &b->saved, &rows, NULL, SG_WRITE))
        return false;
    dx = like_x(y, &dx);
    return sg_copy(call, edge.dx, &dx, edge.mode);
}

static bool batch_norm_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const batch_norm *b = sg_attributes(y);
    sg_array product = y->grad, other = edge.input == X ? per_channel(y, sg_input_array(y, WEIGHT))
                                                        : like_x(y, &b->saved.z);
    if (edge.input != BIAS &&
        !(sg_scratch(call, &product, other.dtype, &y->grad.shape) &&
          sg_map_binary(call, &product, SG_RULE_mul, &y->grad, &other, SG_WRITE)))
        return false;
    if (edge.input == X)
        return grad_of_input(call, y, &product, edge);
    sg_array dx = per_channel(y, edge.dx);
    return sg_unbroadcast(call, &dx, &product, edge.mode);
}

sg_tensor *sg_batch_norm_with(sg_tensor *x, sg_running running, sg_tensor *weight, sg_tensor *bias,
                              double eps, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("batch_norm",
                            "y = W * (x - mean) / sqrt(variance + eps) + b, for each channel")},
        .attributes_size = sizeof(batch_norm),
        .infer = batch_norm_infer,
        .forward = batch_norm_forward,
        .backward = batch_norm_backward,
    };
    return sg_apply_with_bias(&op, x, weight, bias,
                              &(batch_norm){.running = running, .saved.eps = eps}, site);
}

sg_tensor *sg_tensor_batch_norm(sg_tensor *x, sg_tensor *running_mean, sg_tensor *running_var,
                                sg_tensor *weight, sg_tensor *bias, double momentum, double eps,
                                sg_site site)
{
    return sg_batch_norm_with(x, (sg_running){running_mean, running_var, NULL, momentum}, weight,
                              bias, eps, site);
}
