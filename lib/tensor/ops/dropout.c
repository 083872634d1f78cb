/* In training, dropout sets each element to 0 with probability p, so that no neuron can rely on
 * another. It divides the other elements by 1 - p, which keeps the expected value the same. In
 * evaluation it only copies its input. */
#include "kernels/random.h"
#include "tensor/vjp.h"

typedef struct {
    bool has_mask; /* whether the last forward pass used the mask */
    sg_array mask;
    sg_array factors; /* the mask, or the number 1 if it was not used */
} dropout_saved;

static bool dropout_infer(sg_call call, sg_tensor *y)
{
    const double *p = sg_attributes(y);
    const sg_array *x = sg_input_array(y, 0);
    if (!(*p >= 0 && *p <= 1))
        return SG_FAIL(call, "the probability is %s, and must be from 0 to 1",
                       sg_number_text('g', 6, *p).text);
    return sg_check_operands(call, y) && sg_result(call, y, x->dtype, &x->shape);
}

static bool draw_mask(sg_call call, const sg_tensor *y)
{
    const double *p = sg_attributes(y);
    dropout_saved *saved = sg_saved(y);
    const sg_array *x = sg_input_array(y, 0);
    sg_array *mask = &saved->mask, threshold;
    saved->has_mask = call.graph->training && *p > 0;
    return !saved->has_mask ||
           ((mask->data || sg_allocate(call, SG_FOR_STEP, mask, x->dtype, &x->shape)) &&
            sg_fill_random(call, mask, (sg_draw){.scale = 1}) &&
            sg_scratch_number(call, &threshold, x->dtype, *p) &&
            sg_map_binary(call, mask, SG_RULE_keep, mask, &threshold, SG_WRITE));
}

static bool apply_mask(sg_call call, const dropout_saved *saved, const sg_array *out,
                       const sg_array *x, sg_mode mode)
{
    return saved->has_mask ? sg_map_binary(call, out, SG_RULE_weighted, x, &saved->mask, mode)
                           : sg_copy(call, out, x, mode);
}

static bool dropout_forward(sg_call call, sg_tensor *y)
{
    dropout_saved *saved = sg_saved(y);
    if (!call.graph->random_frozen) {
        bool had_mask = saved->has_mask;
        if (!draw_mask(call, y))
            return false;
        if (had_mask || saved->has_mask)
            sg_result_changed(&y->node);
    }
    static const double one = 1;
    saved->factors = saved->has_mask ? saved->mask : sg_row_major(&one, SG_F64, &SG_SCALAR);
    return apply_mask(call, saved, &y->data, sg_input_array(y, 0), SG_WRITE);
}

static bool dropout_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    return apply_mask(call, sg_saved(y), edge.dx, &y->grad, edge.mode);
}

static sg_tensor *dropout_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const dropout_saved *saved = sg_saved(y);
    return OP(scale, OP(saved_by, y, &saved->factors, y->data.dtype, sg_input_shape(y, i)), dy);
}

sg_tensor *sg_tensor_dropout(sg_tensor *x, double p, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP(
            "dropout", "y = x * mask, dx = dy * mask, for a random mask of 0 and 1 / (1 - p)")},
        .attributes_size = sizeof p,
        .saved_size = sizeof(dropout_saved),
        .infer = dropout_infer,
        .forward = dropout_forward,
        .backward = dropout_backward,
        .vjp = dropout_vjp,
    };
    return sg_tensor_apply(&op, &x, 1, &p, site);
}
