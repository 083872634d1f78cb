/* Whole networks, exported and compiled with optimization, against the library. */
#include "support/exported.h"
#include "support/fits.h"
#include "support/networks.h"

static sg_tensor *random_input(sg_shape shape)
{
    return sg_const(g, sg_randn(g, shape, SG_F32)->data);
}

static long header_number(const char *name)
{
    const char *found = strstr(contents_of(scratch_path("m0.h")), name);
    ck_assert_ptr_nonnull(found);
    return strtol(found + strlen(name), NULL, 10);
}

START_TEST(a_cnn_and_a_gpt_agree)
{
    network net = {_i, .batch = 2, .size = 8, .width = 8, .classes = 5, .heads = 2, .depth = 1};
    network_start(&net, g, SG_F32);
    sg_tensor *x, *labels;
    network_batch(&net, g, &x, &labels);
    x = sg_const(g, x->data), labels = sg_const(g, sg_cast(labels, SG_I32)->data);
    sg_tensor *logits = network_logits(&net, x);
    add_model("inference", &(sg_export_options){.inputs = {x}, .outputs = {logits}}, 2e-5);
    sg_export_options o = {
        {x}, {logits}, .loss = sg_cross_entropy(logits, labels), {labels}, sg_sgd(g, 0.01)};
    add_model("training", &o, 2e-5);
    assert_models_agree("-O2");
}
END_TEST

START_TEST(the_cnn_of_the_examples_needs_less_than_100_kb)
{
    network net = {.batch = 1, .size = 28, .width = 16, .classes = 10};
    network_start(&net, g, SG_F32);
    sg_tensor *x = random_input(SG_SHAPE(1, 1, 28, 28));
    add_model("cnn", &(sg_export_options){{x}, .outputs = {network_logits(&net, x)}}, 2e-5);
    ck_assert_int_lt(header_number("M0_RAM_BYTES "), 100000);
    ck_assert_int_eq(header_number("M0_ROM_BYTES "),
                     4 * (sg_flat_count(g) + 784 + 10)); /* with the self-test */
    assert_models_agree("-O2");
}
END_TEST

/* The last layer is trained, by an optimizer that has taken a step already. */
START_TEST(a_recurrent_network_carries_its_state)
{
    sg_layer *layer = _i ? sg_lstm_layer(g, "rnn", 3, 40) : sg_gru_layer(g, "rnn", 3, 40);
    sg_layer *head = sg_linear_layer(g, "head", 40, 1);
    sg_tensor *x = random_input(SG_SHAPE(1, 1, 3)), *target = random_input(SG_SHAPE(1, 1, 1));
    sg_tensor *h = random_input(SG_SHAPE(1, 40)), *c = sg_full(g, h->data.shape, SG_F32, 0),
              *next_h = h, *next_c = c;
    sg_tensor *y = sg_apply(head, sg_recur(layer, x, &next_h, _i ? &next_c : NULL));
    sg_export_options o = {{x}, {y, h}, .state = {{h, next_h}, {c, next_c}}};
    add_model("inference", &o, 2e-5);
    o.loss = sg_mse(y, target), o.targets[0] = target, o.optimizer = sg_adam(g, 0.01);
    sg_optimizer_only(o.optimizer, "head");
    sg_forward((sg_tensor *)o.loss);
    sg_backward((sg_tensor *)o.loss);
    sg_update(o.optimizer);
    add_model("training", &o, 2e-5);
    assert_contains(contents_of(scratch_path("m1.c")), "static const float m1_rnn_weight_hh");
    ck_assert_ptr_null(strstr(contents_of(scratch_path("m1.h")), "rnn"));
    assert_models_agree("-O2");
}
END_TEST

START_TEST(two_states_can_exchange_their_numbers)
{
    sg_value *a = sg_const(g, 1), *b = sg_const(g, 2);
    add_model("swap", &(sg_export_options){.outputs = {a, sg_sub(a, b)}, .state = {{a, b}, {b, a}}},
              0);
    assert_models_agree("");
}
END_TEST

START_TEST(dropout_and_batch_norm_are_in_training_mode_only_for_training)
{
    sg_tensor *x = random_input(SG_SHAPE(8, 3)), *h = sg_apply(sg_linear_layer(g, "fc", 3, 4), x);
    sg_tensor *y = sg_dropout(sg_apply(sg_batch_norm_layer(g, "norm", 4), h), 0.25);
    sg_tensor *noisy = sg_add(y, sg_randn(g, y->data.shape, SG_F32)),
              *slope = sg_derivative(sg_sum(sg_sin(y), SG_ALL), h);
    sg_training(g, _i == 0);
    sg_export_options o = {
        {x}, {y, slope}, .loss = sg_mean(sg_square(noisy), SG_ALL), .optimizer = sg_sgd(g, 0.05)};
    add_model("modes", &o, 2e-5);
    assert_models_agree("");
}
END_TEST

START_TEST(samples_continue_the_graphs_random_numbers)
{
    sg_tensor *logits = random_input(SG_SHAPE(30, 12));
    sg_export_options o = {
        {logits},
        .outputs = {sg_sample(logits, 0), sg_sample(logits, 2), sg_rand(g, SG_SHAPE(3), SG_F32),
                    sg_sample_with(logits, .top_k = 3), sg_sample_with(logits, .top_p = 0.6),
                    sg_sample_with(logits, .temperature = 3, .top_k = 5, .top_p = 0.7)}};
    add_model("samples", &o, 0);
    assert_models_agree("");
}
END_TEST

/* It has more ops than one function of exported code takes. */
START_TEST(a_graph_of_values_agrees_with_its_derivative)
{
    enum { WIDTH = 24 };
    sg_value *x = sg_var(g, 0.3, "x"), *target = sg_const(g, 2), *hidden[WIDTH], *weights[WIDTH];
    for (int i = 0; i < WIDTH; i++) {
        sg_value *w = sg_param(g, sg_random(g), NULL);
        hidden[i] = sg_tanh(sg_relu(sg_add(sg_mul(w, x), 0.1 * i - 1)));
        weights[i] = sg_param(g, sg_random(g), NULL);
    }
    sg_value *y = sg_dot_of(hidden, weights, WIDTH), *slope = sg_derivative(y, x);
    sg_tensor *pair =
        sg_to_tensor((sg_value *[]){y, sg_sum_of(hidden, WIDTH)}, SG_SHAPE(2, 1), SG_F64);
    sg_value *loss = sg_add(sg_to_value(sg_mean(sg_square(pair), 0)),
                            sg_pow(sg_sub(slope, sg_detach(target)), 2));
    add_model("values",
              &(sg_export_options){{x}, {y, slope}, .loss = loss, {target}, sg_adam(g, 0.01)},
              1e-11);
    assert_contains(contents_of(scratch_path("m0.c")), "m0_train_part_2");
    assert_models_agree("");
}
END_TEST

START_TEST(a_vectorized_graph_agrees)
{
    sg_value *loss = mixture_loss(g, 100), *fast = sg_vectorize(loss);
    ck_assert_ptr_ne(fast, loss);
    add_model("mixture",
              &(sg_export_options){.outputs = {fast}, .loss = fast, .optimizer = sg_adam(g, 0.01)},
              1e-11);
    assert_models_agree("");
}
END_TEST

START_TEST(masked_attention_and_long_sums_agree)
{
    sg_tensor *q = sg_param(g, sg_randn(g, SG_SHAPE(2, 3, 8), SG_F32)->data, "q");
    sg_tensor *mask = F32(SG_SHAPE(3), -INFINITY, 0, 1),
              *many = sg_expand(sg_slice(mask, 0, 2, 3), SG_SHAPE(20000));
    sg_tensor *y = sg_attention_with(q, q, q, .mask = mask, .causal = true);
    sg_export_options o = {{mask},
                           {y, sg_sum(sg_mul(many, 0.1), 0)},
                           .loss = sg_mean(sg_sin(y), SG_ALL),
                           .optimizer = sg_sgd(g, 0.1)};
    add_model("attention", &o, 2e-6);
    assert_models_agree("");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_cnn_and_a_gpt_agree, 0, 2);
    tcase_add_test(tests, the_cnn_of_the_examples_needs_less_than_100_kb);
    tcase_add_loop_test(tests, a_recurrent_network_carries_its_state, 0, 2);
    tcase_add_test(tests, two_states_can_exchange_their_numbers);
    tcase_add_loop_test(tests, dropout_and_batch_norm_are_in_training_mode_only_for_training, 0, 2);
    tcase_add_test(tests, samples_continue_the_graphs_random_numbers);
    tcase_add_test(tests, a_graph_of_values_agrees_with_its_derivative);
    tcase_add_test(tests, a_vectorized_graph_agrees);
    tcase_add_test(tests, masked_attention_and_long_sums_agree);
}
