/* Gradient clipping. One batch with a huge gradient can undo a lot of training. Clipping keeps the
 * gradient's direction and limits its L2 norm: the square root of the sum of squares over all of an
 * optimizer's parameters. */
#include "nn/optimizer.h"
#include "tensor/tensor.h"

static bool multiply_array(sg_call call, const sg_array *x, double factor)
{
    sg_array multiplier;
    return sg_scratch_number(call, &multiplier, x->dtype, factor) &&
           sg_map_binary(call, x, SG_RULE_mul, x, &multiplier, SG_WRITE);
}

/* The norm of scale * gradient. The squares of the tensors are summed on their device, so that the
 * host waits only once. */
static double grad_norm(sg_call call, const sg_optimizer_body *opt, double scale)
{
    sg_array total = SG_NO_ARRAY;
    double of_values = 0, of_tensors = 0;
    for (int64_t i = 0; i < opt->graph->params.count; i++) {
        sg_node *param = opt->graph->params.nodes[i];
        const sg_tensor *t = sg_as_tensor(param);
        if (!sg_will_update(opt, i) || !param->has_grad)
            continue;
        if (!t) {
            double scaled = scale * ((sg_value *)param)->grad;
            of_values += scaled * scaled;
            continue;
        }
        sg_array x = t->grad; /* in float64, where a float32's square cannot overflow */
        if ((!total.data && !sg_scratch_number(call, &total, SG_F64, 0)) ||
            !sg_copy_to_scratch(call, &x, SG_F64) ||
            (scale != 1 && !multiply_array(call, &x, scale)) ||
            !sg_map_binary(call, &x, SG_RULE_square, &x, NULL, SG_WRITE) ||
            !sg_kernels_for(call)->sum(call, &total, &x, (sg_split){1, sg_count(x), 1}, 1, SG_ADD))
            return NAN;
    }
    return !total.data || sg_read_array(call, &total, SG_F64, &of_tensors)
               ? sqrt(of_values + of_tensors)
               : NAN;
}

static bool multiply_grads(sg_call call, const sg_optimizer_body *opt, double factor)
{
    for (int64_t i = 0; i < opt->graph->params.count; i++) {
        sg_node *param = opt->graph->params.nodes[i];
        const sg_tensor *t = sg_as_tensor(param);
        if (!sg_will_update(opt, i) || !param->has_grad)
            continue;
        if (!t)
            ((sg_value *)param)->grad *= factor;
        else if (!multiply_array(call, &t->grad, factor))
            return false;
    }
    return true;
}

/* Multiplies the gradient by max / norm, where norm = scaled_norm / scale. */
static bool shorten(sg_call call, const sg_optimizer_body *opt, double max, double scaled_norm,
                    double scale)
{
    /* PyTorch adds 1e-6 to the norm. So do we, unless that would visibly change the result. */
    double norm = scaled_norm / scale, factor = max / (norm > 1e-3 ? norm + 1e-6 : norm);
    if (factor >= FLT_MIN)
        return multiply_grads(call, opt, factor);
    /* The factor would underflow in float32, so its square root is applied twice. */
    double root = sqrt(max) / sqrt(scaled_norm) * sqrt(scale);
    for (int pass = 0; pass < 2; pass++)
        if (!multiply_grads(call, opt, root))
            return false;
    return true;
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
    double scale = 1, scaled_norm = sg_choose_params(call, body) ? grad_norm(call, body, 1) : NAN;

    /* A square overflows above 1e154, and underflows below 1e-154. Then the norm is computed again
     * from scaled numbers. A power of 2 adds no rounding error. */
    if (scaled_norm == INFINITY || scaled_norm < 1e-140) {
        scale = scaled_norm == INFINITY ? 0x1p-600 : 0x1p600;
        sg_scratch_reset(call.graph);
        scaled_norm = grad_norm(call, body, scale);
    }
    double norm = scaled_norm / scale;
    bool too_long = isfinite(scaled_norm) && norm > max;
    return !too_long || shorten(call, body, max, scaled_norm, scale) ? norm : NAN;
}
