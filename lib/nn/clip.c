/* Gradient clipping. One batch with a huge gradient can undo a lot of training. Clipping keeps the
 * gradient's direction and limits its L2 norm: the square root of the sum of squares over all of an
 * optimizer's parameters. */
#include "nn/optimizer.h"
#include "tensor/tensor.h"

/* The squares of the tensors are summed on their device, so that the host waits only once. */
static double grad_norm(sg_call call, const sg_optimizer_body *opt)
{
    sg_array total = SG_NO_ARRAY;
    double of_values = 0, of_tensors = 0;
    for (int64_t i = 0; i < opt->graph->params.count; i++) {
        sg_node *param = opt->graph->params.nodes[i];
        const sg_tensor *t = sg_as_tensor(param);
        if (!sg_will_update(opt, i))
            continue;
        if (!t) {
            of_values += ((sg_value *)param)->grad * ((sg_value *)param)->grad;
            continue;
        }
        sg_array x = t->grad; /* in float64, where a float32's square cannot overflow */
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
    sg_array multiplier;
    if (!t)
        ((sg_value *)param)->grad *= factor;
    return !t || (sg_scratch_number(call, &multiplier, t->grad.dtype, factor) &&
                  sg_map_binary(call, &t->grad, SG_RULE_mul, &t->grad, &multiplier, SG_WRITE));
}

double sg_optimizer_clip_grad_norm(sg_optimizer *opt, double max, sg_site site)
{
    sg_optimizer_body *body = (sg_optimizer_body *)opt;
    sg_call call = {body ? body->graph : NULL, site, "clip_grad_norm"};
    if (!sg_not_null(call, body, "the optimizer") || sg_error(call.graph))
        return NAN;
    if (!(max >= 0)) {
        sg_report(call, "the limit is %s, and must be at least 0",
                  sg_number_text('g', 6, max).text);
        return NAN;
    }
    sg_scratch_reset(call.graph);
    double norm = sg_choose_params(call, body) ? grad_norm(call, body) : NAN;
    double factor = max / (norm + 1e-6); /* as in PyTorch */
    for (int64_t i = 0; isfinite(norm) && factor < 1 && i < call.graph->params.count; i++)
        if (sg_will_update(body, i) && !scale(call, call.graph->params.nodes[i], factor))
            return NAN;
    return norm;
}
