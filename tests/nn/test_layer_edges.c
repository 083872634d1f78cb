/* Layers and norms: their defaults, empty inputs, and the arguments that they refuse. */
#include "support/harness.h"

static void assert_shape(const sg_tensor *t, sg_shape shape)
{
    ck_assert_msg(t, "%.500s", last_error());
    ck_assert_int_eq(t->data.shape.rank, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        ck_assert_int_eq(t->data.shape.dim[i], shape.dim[i]);
}

START_TEST(a_wrong_option_leaves_no_parameter)
{
    assert_error(!sg_linear_layer(g, "a", 2, 2, .dtype = SG_I32), ".dtype is int32, and must be");
    assert_error(!sg_embedding_layer(g, "a", 2, 2, .dtype = SG_F16), ".dtype is float16");
    assert_error(!sg_gru_layer(g, "a", 2, 2, .dtype = (sg_dtype)99), "99 is not an element type");
    assert_error(!sg_layer_norm_layer(g, "a", 2, .eps = -1), "sg_layer_norm_layer: eps is -1");
    assert_error(!sg_rms_norm_layer(g, "a", 2, .eps = INFINITY), "sg_rms_norm_layer: eps is inf");
    assert_error(!sg_group_norm_layer(g, "a", 4, 6), "6 channels cannot be divided into 4");
    assert_error(!sg_group_norm_layer(g, "a", 0, 6), "into 0 equal groups");
    assert_error(!sg_lstm_layer(g, "a", 2, 0), "the hidden size is 0");
    assert_error(!sg_lstm_layer(g, "a", 2, INT64_MAX), "below 2^31");
    assert_error(!sg_lstm_layer(g, "a", -1, 2), "negative size");
    ck_assert_int_eq(sg_param_count(g), 0);
    sg_param(g, 0, "a.bias_hh_l0");
    assert_error(!sg_lstm_layer(g, "a", 2, 2), "\"a.bias_hh_l0\" already");
    ck_assert_int_eq(sg_param_count(g), 1);
}
END_TEST

START_TEST(a_convolutional_layer_is_checked_when_it_is_made)
{
    const sg_shape k = SG_SHAPE(3, 3), two = SG_SHAPE(2);
    assert_error(!sg_conv_layer(g, "a", 2, 2, SG_SCALAR), "the kernel is ()");
    assert_error(!sg_conv_layer(g, "a", 2, 2, SG_SHAPE(3, 3, 3)), "the kernel is (3, 3, 3)");
    assert_error(!sg_conv_layer(g, "a", 2, 2, SG_SHAPE(3, 0)), "kernel is (3, 0)");
    assert_error(!sg_conv_layer(g, "a", 2, 2, k, .stride = SG_SHAPE(0)), "the stride is 0");
    assert_error(!sg_conv_layer(g, "a", 2, 2, k, .padding = SG_SHAPE(-1)), "the padding -1");
    assert_error(!sg_conv_layer(g, "a", 2, 2, two, .dilation = k), "the dilation has 2 numbers");
    assert_error(!sg_conv_layer(g, "a", 2, 2, k, .output_padding = two), "only a transposed");
    assert_error(!sg_conv_layer(g, "a", 3, 2, k, .groups = 2), "3 input and 2 output channels");
    assert_error(!sg_conv_transpose_layer(g, "a", 2, 3, k, .groups = 2), "into 2 equal groups");
    assert_error(!sg_conv_layer(g, "a", 2, 2, k, .groups = -1), "into -1 equal groups");
    assert_error(!sg_conv_transpose_layer(g, "a", 2, 2, two, .output_padding = k),
                 "the output padding has 2 numbers");
    ck_assert_int_eq(sg_param_count(g), 0);
}
END_TEST

START_TEST(the_general_convolutional_layer_draws_the_same_weights_as_conv2d)
{
    sg_layer *square = sg_conv2d_layer(g, "a", 2, 3, 3, 1, 0);
    sg_seed(g, 0);
    sg_layer *general = sg_conv_layer(g, "b", 2, 3, SG_SHAPE(3, 3));
    assert_arrays(general->weight->data, square->weight->data, 0, SG_HERE);
    assert_arrays(general->bias->data, square->bias->data, 0, SG_HERE);
}
END_TEST

START_TEST(null_is_refused)
{
    sg_graph *none = NULL;
    sg_tensor *nothing = NULL, *x = ones(SG_SHAPE(1, 1, 1));
    assert_error(!sg_conv_layer(none, "a", 1, 1, SG_SHAPE(1)), "the graph is NULL");
    assert_error(!sg_conv_transpose_layer(none, "a", 1, 1, SG_SHAPE(1)), "the graph is NULL");
    assert_error(!sg_rms_norm_layer(none, "a", 1), "the graph is NULL");
    assert_error(!sg_group_norm_layer(none, "a", 1, 1), "the graph is NULL");
    assert_error(!sg_lstm_layer(none, "a", 1, 1), "the graph is NULL");
    assert_error(!sg_gru_layer(none, "a", 1, 1), "the graph is NULL");
    assert_error(!sg_rms_norm(nothing, NULL, 0), "is NULL");
    assert_error(!sg_group_norm(nothing, 1, NULL, NULL, 0), "is NULL");
    assert_error(!sg_recur(NULL, x, NULL, NULL), "the layer is NULL");
    assert_error(!sg_recur(sg_gru_layer(g, NULL, 1, 1), nothing, NULL, NULL), "is NULL");
    assert_error(sg_batches_drop_last(NULL, true), "the batches is NULL");
}
END_TEST

START_TEST(the_null_from_a_failed_call_does_not_mean_no_weight)
{
    sg_tensor *nothing = NULL, *x = ones(SG_SHAPE(2)), *failed = sg_tanh(nothing);
    ck_assert_int_eq(take_errors(), 1);
    sg_rms_norm(x, failed, 0);
    assert_contains(sg_error(g), "may be the result of a call that failed");
}
END_TEST

/* x / sqrt(x^2 + eps) is 1 / sqrt(2) if x^2 = eps. */
START_TEST(the_default_eps_of_each_norm_is_pytorchs)
{
    sg_tensor *y = sg_apply(sg_rms_norm_layer(g, NULL, 1), F32(SG_SHAPE(1), sqrtf(0x1p-23F)));
    assert_close(sg_item(y), sqrt(0.5), 1e-6);
    y = sg_apply(sg_rms_norm_layer(g, NULL, 1, .dtype = SG_F64), F64(SG_SHAPE(1), 0x1p-26));
    assert_close(sg_item(y), sqrt(0.5), 1e-15);
    y = sg_apply(sg_group_norm_layer(g, NULL, 1, 2, .dtype = SG_F64),
                 F64(SG_SHAPE(1, 2), sqrt(1e-5), -sqrt(1e-5)));
    assert_elements(y->data, 1e-15, sqrt(0.5), -sqrt(0.5));
}
END_TEST

START_TEST(batch_norm_without_a_bias_keeps_its_running_averages)
{
    sg_layer *norm = sg_batch_norm_layer(g, "n", 1, .no_bias = true, .eps = 3);
    ck_assert_ptr_null(norm->bias);
    assert_elements(sg_apply(norm, F32(SG_SHAPE(2, 1), 4, 6))->data, 1e-6, -0.5, 0.5);
    assert_close(sg_item(sg_tensor_named(g, "n.running_mean")), 0.5, 1e-6);
}
END_TEST

START_TEST(a_norm_names_itself_when_its_arguments_do_not_fit)
{
    sg_tensor *x = ones(SG_SHAPE(2, 4, 3)), *three = ones(SG_SHAPE(3)), *four = ones(SG_SHAPE(4));
    assert_error(!sg_rms_norm(x, four, 0), "sg_rms_norm: input (2, 4, 3) and weight (4,)");
    assert_error(!sg_rms_norm(ones(SG_SCALAR), NULL, 0), "sg_rms_norm: axis -1");
    assert_error(!sg_rms_norm(x, three, NAN), "sg_rms_norm: eps is nan");
    assert_error(!sg_rms_norm(I64(SG_SHAPE(1), 1), NULL, 0), "sg_rms_norm: this needs float32");
    assert_error(!sg_rms_norm(x, sg_cast(three, SG_F64), 0), "the weight is float64");
    assert_error(!sg_group_norm(four, 2, NULL, NULL, 0), "must be (batch, channels, ...)");
    assert_error(!sg_group_norm(x, 3, NULL, NULL, 0), "sg_group_norm: 4 channels cannot");
    assert_error(!sg_group_norm(x, 2, three, NULL, 0), "the weight must be (4,)");
    assert_error(!sg_group_norm(x, 2, four, three, 0), "the bias must be (4,)");
    sg_graph *other = sg_graph_new();
    assert_error(!sg_group_norm(x, 2, NULL, sg_full(other, SG_SHAPE(4), SG_F32, 0), 0),
                 "the bias belongs to a different graph");
    sg_graph_free(other);
}
END_TEST

START_TEST(a_norm_of_an_empty_input_is_empty)
{
    const sg_shape shapes[] = {SG_SHAPE(0, 2, 2), SG_SHAPE(2, 2, 0)};
    sg_tensor *x = ones(shapes[_i]), *weight = ones(SG_SHAPE(2));
    sg_tensor *grouped = sg_group_norm(x, 2, weight, weight, 1e-5), *y = sg_rms_norm(x, NULL, 1e-5);
    assert_shape(grouped, shapes[_i]);
    assert_shape(y, shapes[_i]);
    ck_assert_int_eq(sg_backward(sg_sum(sg_add(grouped, y), SG_ALL)), 0);
    assert_elements(weight->grad, 0, 0, 0);
}
END_TEST

START_TEST(a_refused_sequence_leaves_the_states_alone)
{
    sg_layer *lstm = sg_lstm_layer(g, "lstm", 3, 2), *gru = sg_gru_layer(g, "gru", 3, 2);
    sg_tensor *x = ones(SG_SHAPE(4, 5, 3)), *first = ones(SG_SHAPE(4, 2));
    sg_tensor *h = first, *c = ones(SG_SHAPE(1, 2)), *wide = sg_cast(first, SG_F64);
    assert_error(!sg_recur(lstm, x, &h, &c), "the state c is (1, 2), and must be (batch, hidden)");
    assert_error(!sg_recur(gru, x, &wide, NULL), "the state h is float64");
    assert_error(!sg_recur(lstm, x, &h, NULL), "pass both &h and &c");
    assert_error(!sg_recur(lstm, x, &h, &h), "pass both &h and &c");
    assert_error(!sg_recur(gru, x, &h, &c), "a GRU has no cell state");
    assert_error(!sg_recur(gru, ones(SG_SHAPE(5, 3)), &h, NULL), "must be (batch, steps, 3)");
    assert_error(!sg_recur(gru, ones(SG_SHAPE(4, 5, 2)), &h, NULL), "the input is (4, 5, 2)");
    assert_error(!sg_recur(gru, sg_cast(x, SG_F64), &h, NULL), "the layer is float32");
    assert_error(!sg_recur(sg_linear_layer(g, NULL, 3, 2), x, &h, NULL), "use sg_apply");
    assert_error(!sg_apply(lstm, x), "use sg_recur");
    ck_assert_ptr_eq(h, first);
}
END_TEST

START_TEST(a_state_that_a_reset_dropped_is_refused)
{
    sg_layer *gru = sg_gru_layer(g, "gru", 1, 2);
    sg_tensor *h = NULL;
    sg_recur(gru, ones(SG_SHAPE(1, 3, 1)), &h, NULL);
    sg_graph_reset(g);
    assert_error(!sg_recur(gru, ones(SG_SHAPE(1, 3, 1)), &h, NULL), "sg_graph_reset dropped it");
}
END_TEST

START_TEST(a_sequence_gives_the_same_outputs_whole_and_in_parts)
{
    sg_layer *lstm = sg_lstm_layer(g, "lstm", 3, 2, .dtype = SG_F64);
    ck_assert_ptr_eq(lstm->weight, sg_tensor_named(g, "lstm.weight_ih_l0"));
    ck_assert_ptr_eq(lstm->bias, sg_tensor_named(g, "lstm.bias_ih_l0"));
    sg_tensor *x = sg_randn(g, SG_SHAPE(2, 5, 3), SG_F64), *h = NULL, *c = NULL, *parts[4];
    const int64_t cuts[] = {0, 0, 2, 2, 5}; /* two of the parts have no steps */
    for (int i = 0; i < COUNT(parts); i++)
        parts[i] = sg_recur(lstm, sg_slice(x, 1, cuts[i], cuts[i + 1]), &h, &c);
    assert_arrays(sg_concat(parts, COUNT(parts), 1)->data, sg_recur(lstm, x, NULL, NULL)->data,
                  1e-15, SG_HERE);
    sg_tensor *empty = sg_recur(lstm, sg_slice(x, 0, 0, 0), NULL, NULL);
    assert_shape(empty, SG_SHAPE(0, 5, 2));
    ck_assert_int_eq(sg_backward(sg_sum(empty, SG_ALL)), 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_wrong_option_leaves_no_parameter);
    tcase_add_test(tests, a_convolutional_layer_is_checked_when_it_is_made);
    tcase_add_test(tests, the_general_convolutional_layer_draws_the_same_weights_as_conv2d);
    tcase_add_test(tests, null_is_refused);
    tcase_add_test(tests, the_null_from_a_failed_call_does_not_mean_no_weight);
    tcase_add_test(tests, the_default_eps_of_each_norm_is_pytorchs);
    tcase_add_test(tests, batch_norm_without_a_bias_keeps_its_running_averages);
    tcase_add_test(tests, a_norm_names_itself_when_its_arguments_do_not_fit);
    tcase_add_loop_test(tests, a_norm_of_an_empty_input_is_empty, 0, 2);
    tcase_add_test(tests, a_refused_sequence_leaves_the_states_alone);
    tcase_add_test(tests, a_state_that_a_reset_dropped_is_refused);
    tcase_add_test(tests, a_sequence_gives_the_same_outputs_whole_and_in_parts);
}
