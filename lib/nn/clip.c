/* One steep batch can undo much training. Clipping keeps the gradient's direction, and limits its
 * length: the root of the sum of squares, over all of an optimizer's parameters. */
#include "nn/optimizer.h"
#include "tensor/tensor.h"

/* The tensors' squares are added up on their device, so that the host has to wait only once. */
static double length_of(sg_call call, const sg_whole_optimizer *opt)
{
    sg_array total = SG_NO_ARRAY;
    double of_values = 0, of_tensors = 0;
    for (int64_t i = 0; i < opt->graph->params.count; i++) {
        sg_node *param = opt->graph->params.nodes[i];
        const sg_tensor *t = sg_as_tensor(param);
        if (!sg_will_move(opt, i))
            continue;
        if (!t) {
            of_values += ((sg_value *)param)->grad * ((sg_value *)param)->grad;
            continue;
        }
        sg_array x = t->grad; /* in float64, where no float32's square overflows */
        if ((!total.data && !sg_scratch_number(call, &total, SG_F64, 0)) ||
            !sg_copy_to_scratch(call, &x, SG_F64) ||
            !sg_map_binary(call, &x, SG_RULE_square, &x, NULL, SG_WRITE) ||
            !sg_kernels_for(call)->sum(call, &total, &x, (sg_split){1, sg_count(x), 1}, 1, SG_ADD))
            return NAN;
    }
    return !total.data || sg_read_array(call, &total, SG_F64, &of_tensors)
               ? sqrt(of_values + of_tensors)
               : NAN;
}

static bool scale(sg_call call, sg_node *param, double factor)
{
    const sg_tensor *t = sg_as_tensor(param);
    sg_array by;
    if (!t)
        ((sg_value *)param)->grad *= factor;
    return !t || (sg_scratch_number(call, &by, t->grad.dtype, factor) &&
                  sg_map_binary(call, &t->grad, SG_RULE_mul, &t->grad, &by, SG_WRITE));
}

double sg_optimizer_clip_grad_norm(sg_optimizer *opt, double max, sg_site site)
{
    sg_whole_optimizer *whole = (sg_whole_optimizer *)opt;
    sg_call call = {whole ? whole->graph : NULL, site, "clip_grad_norm"};
    if (!sg_not_null(call, whole, "the optimizer") || sg_error(call.graph))
        return NAN;
    if (!(max >= 0)) {
        sg_report(call, "the limit is %s, and must be at least 0",
                  sg_number_text('g', 6, max).text);
        return NAN;
    }
    sg_scratch_reset(call.graph);
    double length = sg_choose_params(call, whole) ? length_of(call, whole) : NAN;
    double factor = max / (length + 1e-6); /* as in PyTorch */
    for (int64_t i = 0; isfinite(length) && factor < 1 && i < call.graph->params.count; i++)
        if (sg_will_move(whole, i) && !scale(call, call.graph->params.nodes[i], factor))
            return NAN;
    return length;
}
