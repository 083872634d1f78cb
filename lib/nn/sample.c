/* Sampling a class from logits with the Gumbel-max trick. Add the noise -log(-log(u)) to each
 * logit, where u is uniform, and take the largest. Each class is then chosen with exactly its
 * softmax probability, and no cumulative sum is needed. */
#include "kernels/random.h"
#include "nn/top_classes.h"
#include "tensor/tensor.h"

static bool check_sample_options(sg_call call, const sg_sample_options *options)
{
    if (!(options->temperature >= 0 && options->temperature < INFINITY))
        return SG_FAIL(call, "the temperature is %s, and must be finite and at least 0",
                       sg_number_text('g', 6, options->temperature).text);
    if (options->top_k < 0)
        return SG_FAIL(call, "top_k is %" PRId64 ", and must be at least 0", options->top_k);
    return (options->top_p >= 0 && options->top_p <= 1) ||
           SG_FAIL(call, "top_p is %s, and must be from 0 to 1",
                   sg_number_text('g', 6, options->top_p).text);
}

static bool sample_infer(sg_call call, sg_tensor *y)
{
    const sg_shape *logits = &sg_input_array(y, 0)->shape;
    if (!check_sample_options(call, sg_attributes(y)))
        return false;
    if (logits->rank == 0 || logits->dim[logits->rank - 1] == 0)
        return SG_FAIL(call, "logits of shape %s have no classes", sg_shape_text(logits).text);
    sg_shape rows = sg_without_axis(*logits, logits->rank - 1);
    return sg_check_operands(call, y) && sg_result(call, y, SG_I64, &rows);
}

/* Softmax gives no probabilities for a row that has a NaN, or in which every logit is -infinity. A
 * logit of +infinity makes its class certain, so a row can have only one. */
static bool check_rows(sg_call call, sg_array largest, sg_array scores, sg_split split)
{
    if (!sg_make_readable(call, &largest, SG_F64))
        return false;
    for (int64_t r = 0; r < split.outer; r++) {
        double maximum = ((const double *)largest.data)[r];
        if (isfinite(maximum))
            continue;
        if (!sg_make_readable(call, &scores, SG_F64))
            return false;
        int64_t ties = 0;
        for (int64_t i = r * split.length; i < (r + 1) * split.length; i++)
            ties += ((const double *)scores.data)[i] == maximum;
        const char *cause = isnan(maximum) ? "a logit is NaN"
                            : maximum < 0  ? "every logit is -infinity"
                            : ties > 1     ? "several logits are +infinity"
                                           : NULL;
        if (cause)
            return SG_FAIL(call, "no class can be drawn for row %" PRId64 ", because %s", r, cause);
    }
    return true;
}

/* A device with keep_top cannot be read, so its rows are not checked.
 *
 * Multiplying the noise by the temperature is equivalent to dividing the logits by it, and also
 * works for a temperature of 0. */
static bool sample_forward(sg_call call, sg_tensor *y)
{
    const sg_sample_options *options = sg_attributes(y);
    if (call.graph->random_frozen)
        return true;
    sg_array scores = *sg_input_array(y, 0), uniform, scale, largest;
    if (!sg_copy_to_scratch(call, &scores, SG_F64))
        return false;
    if (options->temperature > 0 &&
        !(sg_keep_top_classes(call, &scores, options) &&
          sg_scratch(call, &uniform, SG_F64, &scores.shape) &&
          sg_fill_random(call, &uniform, (sg_draw){.scale = 1}) &&
          sg_scratch_number(call, &scale, SG_F64, options->temperature) &&
          sg_map_binary(call, &scores, SG_RULE_gumbel, &uniform, &scale, SG_ADD)))
        return false;
    sg_split split = sg_split_at(&scores.shape, scores.shape.rank - 1, scores.shape.rank);
    return sg_scratch(call, &largest, SG_F64, &y->data.shape) &&
           sg_kernels_for(call)->max(call, &largest, &y->data, &scores, split) &&
           (sg_kernels_for(call)->keep_top || check_rows(call, largest, scores, split));
}

sg_tensor *sg_tensor_sample(sg_tensor *logits, double temperature, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("sample", "y = i, with the probability softmax(x / temperature)[i]"),
               .random = true},
        .attributes_size = sizeof(sg_sample_options),
        .infer = sample_infer,
        .forward = sample_forward,
    };
    return sg_tensor_apply(&op, &logits, 1, &(sg_sample_options){temperature, 0, 0}, site);
}

sg_tensor *sg_tensor_sample_with(sg_tensor *logits, sg_sample_options options, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("sample_with",
                             "y = i, drawn from the top classes of softmax(x / temperature)"),
               .random = true},
        .attributes_size = sizeof options,
        .infer = sample_infer,
        .forward = sample_forward,
    };
    return sg_tensor_apply(&op, &logits, 1, &options, site);
}
