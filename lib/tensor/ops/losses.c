/* Loss functions. Each is a single node, and takes a mean, so that it does not grow with the batch
 * size. */
#include "tensor/ops/losses.h"

#include "tensor/vjp.h"

enum { PREDICTION, TARGET };

/* y = sum(rule(a, b)) / n */
static bool mean_of_rule(sg_call call, sg_tensor *y, sg_rule rule, const sg_array *a, int64_t n)
{
    sg_array terms;
    sg_split all = sg_split_at(&a->shape, 0, a->shape.rank);
    return sg_scratch(call, &terms, a->dtype, &a->shape) &&
           sg_map_binary(call, &terms, rule, a, sg_input_array(y, TARGET), SG_WRITE) &&
           sg_kernels_for(call)->sum(call, &y->data, &terms, all, (double)n, SG_WRITE);
}

/* Each term gets the gradient dy / n, and the rule passes that on to a or b. */
static bool mean_of_rule_grad(sg_call call, const sg_tensor *y, sg_rule rule, const sg_array *a,
                              int64_t n, sg_edge edge)
{
    sg_array dy = y->grad;
    sg_operands in = {.a = a, .b = sg_input_array(y, TARGET), .dy = &dy};
    return sg_divide(call, &dy, (double)n) &&
           sg_kernels_for(call)->map(call, edge.dx, rule, sg_grad_part(edge.input), &in, edge.mode);
}

/* Broadcasting predictions (n, 1) against targets (n) would compare every pair, and the model would
 * silently learn the wrong thing. So the shapes must be equal. */
static bool paired_infer(sg_call call, sg_tensor *y)
{
    const sg_array *x = sg_input_array(y, PREDICTION), *target = sg_input_array(y, TARGET);
    if (!sg_same_shape(&x->shape, &target->shape))
        return SG_FAIL(call, "shapes %s and %s differ, and a loss never broadcasts: use sg_reshape",
                       sg_shape_text(&x->shape).text, sg_shape_text(&target->shape).text);
    return sg_check_operands(call, y) && sg_result(call, y, x->dtype, &SG_SCALAR);
}

static bool paired_forward(sg_call call, sg_tensor *y)
{
    const sg_rule *rule = sg_attributes(y);
    const sg_array *x = sg_input_array(y, PREDICTION);
    return mean_of_rule(call, y, *rule, x, sg_shape_count(&x->shape));
}

static bool paired_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_rule *rule = sg_attributes(y);
    const sg_array *x = sg_input_array(y, PREDICTION);
    return mean_of_rule_grad(call, y, *rule, x, sg_shape_count(&x->shape), edge);
}

/* Input i minus the other input. */
static sg_tensor *error_of(const sg_tensor *y, int i, sg_site site)
{
    return OP(sub, sg_input_tensor(y, i), sg_input_tensor(y, 1 - i));
}

/* The gradient of each term of the mean. */
static sg_tensor *per_element(const sg_tensor *y, sg_tensor *dy, sg_site site)
{
    return OP(div, dy, NUM((double)sg_count(*sg_input_array(y, TARGET))));
}

static sg_tensor *mse_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    return OP(mul, error_of(y, i, site), OP(mul, NUM(2), per_element(y, dy, site)));
}

sg_tensor *sg_tensor_mse(sg_tensor *x, sg_tensor *y, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("mse", "y = mean of (x - t)^2, dx = dy * 2 * (x - t) / n")},
        .attributes_size = sizeof(sg_rule),
        .infer = paired_infer,
        .forward = paired_forward,
        .backward = paired_backward,
        .vjp = mse_vjp,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){x, y}, 2, &(sg_rule){SG_RULE_squared_error}, site);
}

/* sigmoid(x) - t = (1 - t) sigmoid(x) - t sigmoid(-x), which keeps its digits where it is tiny. */
static sg_tensor *binary_cross_entropy_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_tensor *x = sg_input_tensor(y, PREDICTION), *t = sg_input_tensor(y, TARGET);
    sg_tensor *local = OP(neg, x);
    if (i == PREDICTION)
        local =
            OP(sub, OP(mul, OP(sub, NUM(1), t), OP(sigmoid, x)), OP(mul, t, OP(sigmoid, local)));
    return OP(mul, local, per_element(y, dy, site));
}

sg_tensor *sg_tensor_binary_cross_entropy(sg_tensor *logits, sg_tensor *y, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("binary_cross_entropy",
                            "y = mean of softplus(x) - x * t, dx = dy * (sigmoid(x) - t) / n")},
        .attributes_size = sizeof(sg_rule),
        .infer = paired_infer,
        .forward = paired_forward,
        .backward = paired_backward,
        .vjp = binary_cross_entropy_vjp,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){logits, y}, 2, &(sg_rule){SG_RULE_logistic_loss},
                           site);
}

/* The L1 loss and Huber's loss are the mean of rule(error, delta), for the error x - t. */
typedef struct {
    sg_rule rule;
    double delta;
} error_loss;

static bool huber_infer(sg_call call, sg_tensor *y)
{
    const error_loss *loss = sg_attributes(y);
    if (!(loss->delta > 0))
        return SG_FAIL(call, "delta is %s, and must be above 0",
                       sg_number_text('g', 6, loss->delta).text);
    return paired_infer(call, y);
}

/* The error is input i minus the other input. Both rules give the same loss for either sign. */
static bool error_operands(sg_call call, const sg_tensor *y, int i, sg_array *error,
                           sg_array *delta)
{
    const error_loss *loss = sg_attributes(y);
    const sg_array *x = sg_input_array(y, i);
    return sg_scratch_number(call, delta, x->dtype, loss->delta) &&
           sg_scratch(call, error, x->dtype, &x->shape) &&
           sg_map_binary(call, error, SG_RULE_sub, x, sg_input_array(y, 1 - i), SG_WRITE);
}

static bool error_loss_forward(sg_call call, sg_tensor *y)
{
    const error_loss *loss = sg_attributes(y);
    sg_split all = {1, sg_shape_count(&sg_input_array(y, TARGET)->shape), 1};
    sg_array terms, delta;
    return error_operands(call, y, PREDICTION, &terms, &delta) &&
           sg_map_binary(call, &terms, loss->rule, &terms, &delta, SG_WRITE) &&
           sg_kernels_for(call)->sum(call, &y->data, &terms, all, (double)all.length, SG_WRITE);
}

static bool error_loss_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const error_loss *loss = sg_attributes(y);
    sg_array error, delta, dy = y->grad;
    sg_operands in = {.a = &error, .b = &delta, .dy = &dy};
    return error_operands(call, y, edge.input, &error, &delta) &&
           sg_divide(call, &dy, (double)sg_shape_count(&error.shape)) &&
           sg_kernels_for(call)->map(call, edge.dx, loss->rule, SG_GRAD_A, &in, edge.mode);
}

static sg_tensor *error_loss_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const error_loss *loss = sg_attributes(y);
    sg_tensor *error = error_of(y, i, site);
    sg_tensor *local =
        loss->rule == SG_RULE_abs
            ? OP(detach, OP(sub, OP(less, NUM(0), error), OP(less, error, NUM(0))))
            : OP(clamp_max, OP(clamp_min, error, NUM(-loss->delta)), NUM(loss->delta));
    return OP(mul, local, per_element(y, dy, site));
}

sg_tensor *sg_tensor_l1(sg_tensor *x, sg_tensor *y, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("l1", "y = mean of |x - t|, dx = dy * sign(x - t) / n")},
        .attributes_size = sizeof(error_loss),
        .infer = paired_infer,
        .forward = error_loss_forward,
        .backward = error_loss_backward,
        .vjp = error_loss_vjp,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){x, y}, 2, &(error_loss){SG_RULE_abs, 0}, site);
}

sg_tensor *sg_tensor_huber(sg_tensor *x, sg_tensor *y, double delta, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("huber", "y = mean of c * (x - t - c / 2), dx = dy * c / n, "
                                     "where c = clamp(x - t, -delta, delta)")},
        .attributes_size = sizeof(error_loss),
        .infer = huber_infer,
        .forward = error_loss_forward,
        .backward = error_loss_backward,
        .vjp = error_loss_vjp,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){x, y}, 2, &(error_loss){SG_RULE_huber, delta},
                           site);
}

/* Cross-entropy is the negative log-likelihood: -log of the probability that softmax gives to the
 * correct class. As a single op, it never takes the log of a probability that has rounded to 0. Its
 * gradient is simple: the predicted probabilities minus the true ones. */

static sg_split rows_of(const sg_tensor *y)
{
    const sg_shape *logits = &sg_input_array(y, PREDICTION)->shape;
    return sg_split_at(logits, logits->rank - 1, logits->rank);
}

bool sg_check_targets(sg_call call, const sg_array *logits, const sg_array *targets)
{
    if (logits->shape.rank == 0)
        return SG_FAIL(call, "the logits have rank 0, and need an axis of classes");
    sg_shape labels = sg_without_axis(logits->shape, logits->shape.rank - 1);
    return sg_same_shape(&targets->shape, sg_is_float(targets->dtype) ? &logits->shape : &labels) ||
           SG_FAIL(call,
                   "logits %s need integer labels %s or probabilities %s, not %s of shape %s%s",
                   sg_shape_text(&logits->shape).text, sg_shape_text(&labels).text,
                   sg_shape_text(&logits->shape).text, sg_dtype_name(targets->dtype),
                   sg_shape_text(&targets->shape).text,
                   sg_same_shape(&targets->shape, &labels) ? ": convert with sg_cast" : "");
}

static bool labels_infer(sg_call call, sg_tensor *y)
{
    sg_cross_entropy_saved *saved = sg_saved(y);
    const sg_array *logits = sg_input_array(y, PREDICTION);
    if (!sg_check_targets(call, logits, sg_input_array(y, TARGET)))
        return false;
    sg_shape labels = sg_input_array(y, TARGET)->shape;
    bool saves_exps = sg_kernels_for(call)->saves_exps;
    saved->logits = *logits;
    return sg_check_arithmetic(call, logits->dtype) &&
           (sg_is_contiguous(logits) ||
            sg_allocate(call, SG_FOR_STEP, &saved->logits, logits->dtype, &logits->shape)) &&
           (!saves_exps ||
            sg_allocate(call, SG_FOR_STEP, &saved->exps, logits->dtype, &logits->shape)) &&
           (saves_exps || sg_allocate(call, SG_FOR_STEP, &saved->maxima, logits->dtype, &labels)) &&
           sg_allocate(call, SG_FOR_STEP, &saved->labels, SG_I64, &labels) &&
           sg_allocate(call, SG_FOR_STEP, &saved->rests, logits->dtype, &labels) &&
           sg_allocate(call, SG_FOR_STEP, &saved->counted, SG_I64, &SG_SCALAR) &&
           sg_result(call, y, logits->dtype, &SG_SCALAR);
}

static bool labels_forward(sg_call call, sg_tensor *y)
{
    const sg_cross_entropy_saved *saved = sg_saved(y);
    const sg_array *logits = sg_input_array(y, PREDICTION);
    return (sg_is_contiguous(logits) || sg_copy(call, &saved->logits, logits, SG_WRITE)) &&
           sg_copy(call, &saved->labels, sg_input_array(y, TARGET), SG_WRITE) &&
           sg_kernels_for(call)->cross_entropy(call, &y->data, saved);
}

static bool labels_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    return sg_kernels_for(call)->cross_entropy_grad(call, edge.dx, sg_saved(y), &y->grad,
                                                    edge.mode);
}

static sg_tensor *labels_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const sg_cross_entropy_saved *saved = sg_saved(y);
    sg_dtype type = y->data.dtype;
    sg_tensor *labels =
        OP(unsqueeze, OP(saved_by, y, &saved->labels, SG_F64, &saved->labels.shape), -1);
    sg_tensor *classes = OP(arange, y->node.graph, rows_of(y).length, SG_F64);
    sg_tensor *one_hot = OP(cast, OP(equal, labels, classes), type); /* zeros for SG_IGNORE */
    sg_tensor *counted = OP(unsqueeze, OP(sum, one_hot, -1), -1);
    sg_tensor *d_log_p =
        OP(scale, one_hot, OP(div, OP(neg, dy), OP(maximum, OP(sum, counted, SG_ALL), NUM(1))));
    sg_tensor *log_p = OP(log_softmax, OP(where, counted, sg_input_tensor(y, i), NUM(0)), -1);
    return OP(log_softmax_grad, log_p, d_log_p, -1);
}

/* When the targets t are probabilities, y is the mean over the rows of sum(-t * log_softmax(x)). */
static bool probabilities_infer(sg_call call, sg_tensor *y)
{
    sg_array *log_p = sg_saved(y);
    const sg_array *logits = sg_input_array(y, PREDICTION);
    return sg_check_targets(call, logits, sg_input_array(y, TARGET)) && paired_infer(call, y) &&
           sg_allocate(call, SG_FOR_STEP, log_p, logits->dtype, &logits->shape);
}

static bool probabilities_forward(sg_call call, sg_tensor *y)
{
    const sg_array *log_p = sg_saved(y);
    sg_array logits = *sg_input_array(y, PREDICTION);
    return sg_make_contiguous(call, &logits, logits.dtype) &&
           sg_kernels_for(call)->softmax(call, log_p, &logits, true) &&
           mean_of_rule(call, y, SG_RULE_nll, log_p, rows_of(y).outer);
}

static bool probabilities_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_array *log_p = sg_saved(y);
    int64_t rows = rows_of(y).outer;
    if (edge.input == TARGET)
        return mean_of_rule_grad(call, y, SG_RULE_nll, log_p, rows, edge);
    sg_array d_log_p;
    return sg_scratch(call, &d_log_p, log_p->dtype, &log_p->shape) &&
           mean_of_rule_grad(call, y, SG_RULE_nll, log_p, rows,
                             (sg_edge){.input = PREDICTION, .dx = &d_log_p, .mode = SG_WRITE}) &&
           sg_kernels_for(call)->softmax_grad(call, edge.dx, log_p, &d_log_p, true, edge.mode);
}

static sg_tensor *probabilities_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_tensor *log_p = OP(log_softmax, sg_input_tensor(y, PREDICTION), -1);
    sg_tensor *per_row = OP(div, dy, NUM(-(double)rows_of(y).outer));
    if (i == TARGET)
        return OP(mul, log_p, per_row);
    return OP(log_softmax_grad, log_p, OP(mul, sg_input_tensor(y, TARGET), per_row), -1);
}

static const sg_causes cross_entropy_causes = {
    .nan = "no row counts, or all the logits of a row are -infinity, or one is +infinity"};

sg_tensor *sg_tensor_cross_entropy(sg_tensor *logits, sg_tensor *targets, sg_site site)
{
    static const sg_tensor_op with_labels = {
        .op = {SG_TENSOR_OP(
            "cross_entropy",
            "y = mean of -log_softmax(x)[label], dx = dy * (softmax(x) - one_hot) / n")},
        .causes = &cross_entropy_causes,
        .saved_size = sizeof(sg_cross_entropy_saved),
        .infer = labels_infer,
        .forward = labels_forward,
        .backward = labels_backward,
        .vjp = labels_vjp,
    };
    static const sg_tensor_op with_probabilities = {
        .op = {SG_TENSOR_OP(
            "cross_entropy",
            "y = mean of -sum(t * log_softmax(x)), dx = dy * (softmax(x) - t) / n")},
        .causes = &cross_entropy_causes,
        .saved_size = sizeof(sg_array),
        .infer = probabilities_infer,
        .forward = probabilities_forward,
        .backward = probabilities_backward,
        .vjp = probabilities_vjp,
    };
    bool soft = targets && sg_is_float(targets->data.dtype);
    return sg_tensor_apply(soft ? &with_probabilities : &with_labels,
                           (sg_tensor *[]){logits, targets}, 2, NULL, site);
}
