/* Cross-entropy with class weights w and label smoothing s. For the target probabilities t of C
 * classes, the loss of one row is
 *
 *     -sum over the classes of  w ((1 - s) t + s / C) log_softmax(logits)
 *
 * A label stands for a one-hot t. This loss is built from other ops, so it needs no backward. */
#include "tensor/ops/losses.h"

static bool check_class_weights(sg_call call, const sg_array *logits, const sg_tensor *weights)
{
    sg_shape classes = SG_SHAPE(sg_size_from_end(&logits->shape, 1));
    if (!weights && sg_returned_null)
        sg_record_error(call, "class_weights is NULL, and may be the result of a call that failed");
    return !weights ||
           (weights->data.dtype == logits->dtype &&
            sg_same_shape(&weights->data.shape, &classes)) ||
           SG_FAIL(call, "logits %s need class_weights of %s and shape %s, not %s and %s",
                   sg_shape_text(&logits->shape).text, sg_dtype_name(logits->dtype),
                   sg_shape_text(&classes).text, sg_dtype_name(weights->data.dtype),
                   sg_shape_text(&weights->data.shape).text);
}

/* On a GPU, and in a replay, it is gather that finds a label out of range. */
static bool check_target_elements(sg_call call, const sg_array *logits, sg_array targets)
{
    if (sg_is_float(targets.dtype))
        return targets.dtype == logits->dtype ||
               SG_FAIL(call, "the types %s and %s differ: convert one with sg_cast",
                       sg_dtype_name(logits->dtype), sg_dtype_name(targets.dtype));
    sg_scratch_reset(call.graph);
    return targets.home_ || (sg_make_readable(call, &targets, SG_I64) &&
                             sg_check_labels(call, targets.data, sg_shape_count(&targets.shape),
                                             sg_size_from_end(&logits->shape, 1)));
}

static bool check_loss_arguments(sg_call call, const sg_tensor *logits, const sg_tensor *targets,
                                 const sg_cross_entropy_options *options)
{
    if (!sg_check_node(call, (const sg_node *)logits) ||
        !sg_check_node(call, (const sg_node *)targets))
        return false;
    if (!(options->label_smoothing >= 0 && options->label_smoothing <= 1))
        return SG_FAIL(call, "label_smoothing is %s, and must be from 0 to 1",
                       sg_number_text('g', 6, options->label_smoothing).text);
    return sg_check_arithmetic(call, logits->data.dtype) &&
           sg_check_targets(call, &logits->data, &targets->data) &&
           check_class_weights(call, &logits->data, options->class_weights) &&
           check_target_elements(call, &logits->data, targets->data);
}

static sg_tensor *times_number(sg_tensor *x, double number, sg_site site)
{
    return sg_tensor_mul(x, sg_tensor_number(number, x, site), site);
}

static sg_tensor *zero_unless(sg_tensor *mask, sg_tensor *x, sg_site site)
{
    return sg_tensor_where(mask, x, sg_tensor_number(0, x, site), site);
}

/* -sum(share * log_p) along the last axis. Where a share is 0, log_p is kept finite, because
 * 0 * -infinity would be NaN. */
static sg_tensor *weighted_nll(sg_tensor *log_p, sg_tensor *share, sg_site site)
{
    sg_tensor *finite = sg_tensor_clamp_min(log_p, sg_tensor_number(-FLT_MAX, log_p, site), site);
    sg_tensor *terms = sg_tensor_mul(sg_tensor_where(share, log_p, finite, site), share, site);
    return sg_tensor_neg(sg_tensor_sum(terms, -1, site), site);
}

static sg_tensor *loss_of_probabilities(sg_tensor *log_p, sg_tensor *targets,
                                        const sg_cross_entropy_options *options, sg_site site)
{
    double s = options->label_smoothing, classes = (double)sg_size_from_end(&log_p->data.shape, 1);
    sg_tensor *uniform = sg_tensor_number(s / classes, targets, site);
    sg_tensor *smoothed = sg_tensor_add(times_number(targets, 1 - s, site), uniform, site);
    sg_tensor *rows =
        weighted_nll(log_p, sg_tensor_mul(smoothed, options->class_weights, site), site);
    return options->per_row ? rows : sg_tensor_mean(rows, SG_ALL, site);
}

/* The mean is weighted: it divides by the sum of the weights of the labels, as PyTorch does. */
static sg_tensor *loss_of_labels(sg_tensor *log_p, sg_tensor *labels,
                                 const sg_cross_entropy_options *options, sg_site site)
{
    double s = options->label_smoothing, classes = (double)sg_size_from_end(&log_p->data.shape, 1);
    sg_tensor *numbers = sg_tensor_cast(labels, SG_F32, site);
    sg_tensor *counted = sg_tensor_sub(numbers, sg_tensor_number(SG_IGNORE, numbers, site), site);
    sg_tensor *ids =
        sg_tensor_unsqueeze(zero_unless(counted, labels, site), -1, site); /* (..., 1) */
    sg_tensor *picked = sg_tensor_gather(log_p, -1, ids, site);
    sg_tensor *all_weights = sg_tensor_expand(options->class_weights, log_p->data.shape, site);
    sg_tensor *weights = sg_tensor_gather(all_weights, -1, ids, site);

    sg_tensor *rows = weighted_nll(picked, times_number(weights, 1 - s, site), site);
    if (s > 0) {
        sg_tensor *shares = times_number(options->class_weights, s / classes, site);
        rows = sg_tensor_add(rows, weighted_nll(log_p, shares, site), site);
    }
    rows = zero_unless(counted, rows, site);
    if (options->per_row)
        return rows;
    weights = zero_unless(counted, sg_tensor_squeeze(weights, -1, site), site);
    sg_tensor *total = sg_tensor_sum(rows, SG_ALL, site);
    return sg_tensor_div(total, sg_tensor_sum(weights, SG_ALL, site), site);
}

sg_tensor *sg_tensor_cross_entropy_with(sg_tensor *logits, sg_tensor *targets,
                                        sg_cross_entropy_options options, sg_site site)
{
    sg_graph *g = sg_graph_of_tensors((sg_tensor *[]){logits, targets}, 2);
    if (!check_loss_arguments((sg_call){g, site, "cross_entropy_with"}, logits, targets, &options))
        return NULL;
    if (!options.class_weights && options.label_smoothing == 0 && !options.per_row)
        return sg_tensor_cross_entropy(logits, targets, site);
    if (!options.class_weights)
        options.class_weights = sg_tensor_number(1, logits, site);
    sg_tensor *log_p = sg_tensor_log_softmax(logits, -1, site);
    if (!log_p)
        return NULL;
    return sg_is_float(targets->data.dtype) ? loss_of_probabilities(log_p, targets, &options, site)
                                            : loss_of_labels(log_p, targets, &options, site);
}
