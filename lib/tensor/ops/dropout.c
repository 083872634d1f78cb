/* In training, dropout sets each number to 0 with probability p, so that no neuron can lean on
 * another. The rest are divided by 1 - p, which keeps the mean. In evaluation it does nothing. */
#include "kernels/random.h"
#include "tensor/tensor.h"

typedef struct {
    double p;
    bool drops; /* in the last forward */
    sg_array mask;
} dropout;

static bool dropout_infer(sg_call call, sg_tensor *y)
{
    dropout *d = sg_attributes(y);
    const sg_array *x = sg_input_array(y, 0);
    if (!(d->p >= 0 && d->p <= 1))
        return SG_FAIL(call, "the probability is %s, and must be from 0 to 1",
                       sg_number_text('g', 6, d->p).text);
    return sg_check_operands(call, y) && sg_result(call, y, x->dtype, &x->shape);
}

static bool draw_mask(sg_call call, dropout *d, const sg_array *x)
{
    sg_array p;
    d->drops = call.graph->training && d->p > 0;
    return !d->drops ||
           ((d->mask.data || sg_allocate(call, SG_FOR_STEP, &d->mask, x->dtype, &x->shape)) &&
            sg_fill_random(call, &d->mask, (sg_draw){.scale = 1}) &&
            sg_scratch_number(call, &p, x->dtype, d->p) &&
            sg_map_binary(call, &d->mask, SG_RULE_keep, &d->mask, &p, SG_WRITE));
}

static bool apply_mask(sg_call call, const dropout *d, const sg_array *out, const sg_array *x,
                       sg_mode mode)
{
    return d->drops ? sg_map_binary(call, out, SG_RULE_mul, x, &d->mask, mode)
                    : sg_copy(call, out, x, mode);
}

static bool dropout_forward(sg_call call, sg_tensor *y)
{
    dropout *d = sg_attributes(y);
    if (!call.graph->random_frozen) {
        bool dropped = d->drops;
        if (!draw_mask(call, d, sg_input_array(y, 0)))
            return false;
        if (dropped || d->drops) /* so that other roots that use this node will notice */
            y->node.time = call.graph->clock;
    }
    return apply_mask(call, d, &y->data, sg_input_array(y, 0), SG_WRITE);
}

static bool dropout_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    return apply_mask(call, sg_attributes(y), edge.dx, &y->grad, edge.mode);
}

sg_tensor *sg_tensor_dropout(sg_tensor *x, double p, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP(
            "dropout", "y = x * mask, dx = dy * mask, for a random mask of 0 and 1 / (1 - p)")},
        .attributes_size = sizeof(dropout),
        .infer = dropout_infer,
        .forward = dropout_forward,
        .backward = dropout_backward,
    };
    return sg_tensor_apply(&op, &x, 1, &(dropout){.p = p}, site);
}
