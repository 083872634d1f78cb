/* Training steps. Each attempt starts from the same seed, so that a second one can match. */
#include "trials.h"

static sg_layer *layers[4];
static sg_optimizer *optimizer;

static bool learn(sg_node *loss)
{
    sg_zero_grad(g);
    return sg_backward(loss) == 0 && note_number(sg_item(loss)) &&
           note_number(sg_clip_grad_norm(optimizer, 0.01)) && sg_update(optimizer) == 0;
}

/* A second step shows whether the optimizer's averages and counts were corrupted. */
static bool update_again(void)
{
    return sg_update(optimizer) == 0;
}

enum { NEURONS = 24 };

static void make_neurons(void)
{
    for (int i = 0; i < 2 * NEURONS; i++)
        sg_param(g, sg_random(g) - 0.5, NULL);
    optimizer = sg_sgd(g, 0.1);
    optimizer->momentum = 0.9;
}

static bool step_with_values(void)
{
    sg_value *x = sg_var(g, 0.5, "x"), *hidden[NEURONS], *weights[NEURONS];
    for (int64_t i = 0; i < NEURONS; i++) {
        hidden[i] = sg_tanh(sg_mul(x, sg_as_value(sg_param_at(g, 2 * i))));
        weights[i] = sg_as_value(sg_param_at(g, 2 * i + 1));
    }
    sg_value *miss = sg_label(sg_sub(sg_dot_of(hidden, weights, NEURONS), 1), "miss");
    return learn((sg_node *)sg_add(sg_square(miss), sg_sum_of(weights, NEURONS)));
}

enum { ROWS = 12, WIDTH = 6, CLASSES = 3 };
static sg_batches *batches;

static void make_perceptron(void)
{
    static float inputs[ROWS * WIDTH];
    static uint8_t labels[ROWS];
    for (int i = 0; i < ROWS * WIDTH; i++) {
        inputs[i] = (float)sg_random(g);
        labels[i / WIDTH] = i / WIDTH % CLASSES;
    }
    layers[0] = sg_linear_layer(g, "hidden", WIDTH, 8);
    layers[1] = sg_linear_layer(g, "output", 8, CLASSES);
    optimizer = sg_adam(g, 0.1);
    batches = sg_batches_new(g, sg_view(inputs, SG_SHAPE(ROWS, WIDTH)),
                             sg_view(labels, SG_SHAPE(ROWS)), ROWS);
}

static bool step_with_layers(void)
{
    sg_tensor *x = NULL, *y = NULL;
    sg_seed(g, 1);
    while (!sg_next_batch(batches, &x, &y)) /* a failed attempt may have used up the epoch */
        if (sg_error(g))
            return false;
    sg_tensor *logits = sg_apply(layers[1], sg_dropout(sg_relu(sg_apply(layers[0], x)), 0.25));
    return note_number(sg_accuracy(logits, y)) && learn((sg_node *)sg_cross_entropy(logits, y));
}

static void make_cnn(void)
{
    layers[0] = sg_conv2d_layer(g, "conv1", 1, 2, 3, 1, 1);
    layers[1] = sg_batch_norm_layer(g, "norm", 2);
    layers[2] = sg_conv2d_layer(g, "conv2", 2, 2, 2, 1, 0);
    optimizer = sg_adam(g, 0.1);
}

static bool step_with_convolutions(void)
{
    sg_seed(g, 1);
    sg_tensor *x =
        sg_apply(layers[1], sg_apply(layers[0], sg_rand(g, SG_SHAPE(2, 1, 6, 6), SG_F32)));
    x = sg_avg_pool2d(sg_apply(layers[2], sg_max_pool2d(x, 2, 2)), 2, 2);
    return learn((sg_node *)sg_mse(x, sg_rand(g, SG_SHAPE(2, 2, 1, 1), SG_F32)));
}

static void make_transformer(void)
{
    layers[0] = sg_embedding_layer(g, "tokens", 5, 12);
    layers[1] = sg_layer_norm_layer(g, "norm", 12);
    layers[2] = sg_linear_layer_no_bias(g, "head", 4, 5);
    optimizer = sg_adam(g, 0.1);
    sg_optimizer_except(optimizer, "*.bias");
}

static bool step_with_attention(void)
{
    sg_seed(g, 1);
    sg_tensor *ids = sg_const(g, sg_view((int32_t[]){0, 4, 2, 2, 1, 3}, SG_SHAPE(2, 3)));
    sg_tensor *x = sg_apply(layers[1], sg_apply(layers[0], ids));
    x = sg_attention(sg_slice(x, 2, 0, 4), sg_slice(x, 2, 4, 8), sg_slice(x, 2, 8, 12), true);
    sg_tensor *logits = sg_apply(layers[2], sg_gelu(x));
    return learn((sg_node *)sg_cross_entropy(logits, sg_sample(logits, 1)));
}

static void make_matrix(void)
{
    sg_param(g, sg_randn(g, SG_SHAPE(2, 3), SG_F64)->data, "w");
    sg_param(g, 2, "scale");
    optimizer = sg_sgd(g, 0.1);
}

static void copy_forward(const sg_tensor_call *call)
{
    memcpy(call->y.data, call->x[0].data, sg_count(call->y) * sizeof(double));
}

static void copy_backward(const sg_tensor_call *call)
{
    memcpy(call->dx.data, call->dy.data, sg_count(call->y) * sizeof(double));
}

/* On transposed inputs, which most ops have to copy. */
static bool step_with_the_other_ops(void)
{
    static const sg_custom_tensor copy = {"copy", .forward = copy_forward,
                                          .backward = copy_backward};
    sg_seed(g, 1);
    sg_tensor *w = sg_as_tensor(sg_param_at(g, 0)), *t = sg_transpose(w, 0, 1);
    sg_value *scale = sg_as_value(sg_param_at(g, 1));
    sg_tensor *parts[] = {
        sg_softmax(t, 0),
        sg_log_softmax(t, 1),
        sg_where(sg_less(t, 0), t, 1),
        sg_custom(&copy, &t, 1),
        sg_matmul(t, sg_matmul(w, t)),
        sg_reshape(t, SG_SHAPE(3, 2)),
        sg_reshape(sg_matmul(sg_unsqueeze(t, 0), sg_matmul(w, t)), SG_SHAPE(3, 2)),
        sg_cast(sg_cast(t, SG_F16), SG_F64),
        sg_gather(t, 1, sg_unsqueeze(sg_argmax(t, 1), 1)),
        sg_mul(t, sg_to_tensor(&scale, SG_SHAPE(1), SG_F64)),
        sg_add(sg_max(t, 0), sg_add(t, sg_mean(t, SG_ALL))),
        sg_add(t, sg_cross_entropy(t, sg_softmax(t, 1))),
        sg_add(t, sg_binary_cross_entropy(t, sg_sigmoid(t))),
    };
    sg_tensor *row = sg_sum(sg_concat(parts, COUNT(parts), 1), 0);
    sg_value *loss = sg_to_value(sg_dot(row, row));
    return sg_forward(loss) == 0 && learn((sg_node *)loss);
}

static void make_matrix_under_checks(void)
{
    use_graph_with("STEPGRAD_CHECK");
    make_matrix();
}

static bool make_a_graph(void)
{
    sg_graph *other = sg_graph_new();
    sg_graph_free(other);
    return other != NULL;
}

static bool make_a_layer(void)
{
    return sg_batch_norm_layer(g, "norm", 2) != NULL;
}

static bool make_a_parameter(void)
{
    return sg_param(g, sg_view((float[]){1, 2}, SG_SHAPE(2)), "w") != NULL;
}

static bool make_an_optimizer_and_batches(void)
{
    static const float x[2];
    return sg_adam(g, 1) && sg_batches_new(g, sg_view(x, SG_SHAPE(2)), SG_NO_ARRAY, 1);
}

static bool copy_a_layer(void)
{
    return sg_copy_params(g, "copy.", g, "model.") == 0;
}

static void make_two_layers(void)
{
    sg_linear_layer(g, "model", 2, 3);
    sg_linear_layer(g, "copy", 2, 3);
}

static const job jobs[] = {
    {"a step with values", step_with_values, make_neurons, .afterwards = update_again},
    {"a step with layers", step_with_layers, make_perceptron, .afterwards = update_again},
    {"a step of a CNN", step_with_convolutions, make_cnn, .afterwards = update_again},
    {"a step of a GPT", step_with_attention, make_transformer, .afterwards = update_again},
    {"a step with the other ops", step_with_the_other_ops, .prepare = make_matrix},
    {"a step under STEPGRAD_CHECK", step_with_the_other_ops, .prepare = make_matrix_under_checks},
    {"making a graph", .attempt = make_a_graph},
    {"making a first layer", .attempt = make_a_layer},
    {"making a later layer", make_a_layer, .prepare = make_two_layers},
    {"making a parameter", .attempt = make_a_parameter},
    {"making an optimizer and batches", .attempt = make_an_optimizer_and_batches},
    {"copying a layer", copy_a_layer, .prepare = make_two_layers},
};

START_TEST(a_step_survives_every_shortage)
{
    try_every_shortage(&jobs[_i]);
}
END_TEST

void add_step_jobs(TCase *tests)
{
    tcase_add_loop_test(tests, a_step_survives_every_shortage, 0, COUNT(jobs));
}
