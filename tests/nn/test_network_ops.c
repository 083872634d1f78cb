/* What PyTorch's numbers in test_reference cannot show: modes, randomness, edges and errors. */
#include "support/harness.h"

START_TEST(a_strided_convolution_leaves_out_what_no_window_reaches)
{
    sg_tensor *x = F32(SG_SHAPE(1, 1, 1, 6), 1, 2, 3, 4, 5, 6),
              *w = F32(SG_SHAPE(1, 1, 1, 3), 1, 2, 3);
    sg_tensor *y = sg_conv2d(x, w, NULL, 2, 0);
    sg_backward(sg_sum(y, SG_ALL));
    assert_elements(y->data, 0, 14, 26);
    assert_elements(x->grad, 0, 1, 2, 4, 2, 3, 0);
    assert_elements(w->grad, 0, 4, 6, 8);
}
END_TEST

START_TEST(layer_norm_keeps_small_differences_between_large_numbers)
{
    sg_tensor *x = F32(SG_SHAPE(4), 40000, 40001, 40002, 40003);
    assert_elements(sg_apply(sg_layer_norm_layer(g, "norm", 4), x)->data, 3e-6, -1.34164, -0.44721,
                    0.44721, 1.34164);
}
END_TEST

START_TEST(a_row_that_is_picked_twice_gets_both_gradients)
{
    sg_layer *table = sg_embedding_layer(g, "table", 4, 1);
    sg_backward_with(sg_apply(table, I64(SG_SHAPE(3), 0, 0, 2)),
                     sg_view((float[]){1, 10, 100}, SG_SHAPE(3, 1)));
    assert_elements(table->weight->grad, 0, 11, 0, 100, 0);
    assert_error(fails_in_time(!sg_apply(table, I64(SG_SHAPE(2, 2), 0, 1, 4, 0))),
                 "index 4 in row 1 is out of range for axis 0 of shape (4, 1)");
}
END_TEST

static double fraction_of_zeros(sg_tensor *y)
{
    return sg_item(sg_mean(sg_less(sg_abs(y), 1e-30), SG_ALL));
}

/* 0.011 is five standard deviations of the fraction. */
START_TEST(dropout_drops_in_training_only_and_a_replay_draws_anew)
{
    sg_tensor *x = ones(SG_SHAPE(40000)), *y = sg_dropout(x, 0.25), *first = sg_const(g, y->data);
    ck_assert_double_eq_tol(fraction_of_zeros(y), 0.25, 0.011);
    assert_close(sg_item(sg_max(y, 0)), 4.0 / 3, 1e-7);
    sg_backward(sg_sum(y, 0));
    assert_arrays(x->grad, y->data, 0, SG_HERE);
    sg_forward(y);
    ck_assert_double_eq_tol(fraction_of_zeros(sg_add(y, first)), 0.25 * 0.25, 0.011);

    sg_training(g, false);
    sg_forward(y);
    sg_training(g, true); /* backward goes by what forward did */
    sg_zero_grad(g);
    sg_backward(sg_sum(y, 0));
    assert_arrays(y->data, x->data, 0, SG_HERE);
    assert_arrays(x->grad, x->data, 0, SG_HERE);
    ck_assert(fraction_of_zeros(sg_dropout(x, 0)) == 0 && fraction_of_zeros(sg_dropout(x, 1)) == 1);
}
END_TEST

static double buffer(const char *name)
{
    return sg_item(sg_find_param(g, name));
}

/* 1, 2, 3 and 6 have the mean 3, and a variance of 14 / 4, or as a sample, of 14 / 3. */
START_TEST(batch_norm_learns_its_averages_in_training_and_uses_them_in_evaluation)
{
    sg_tensor *y = sg_apply(sg_batch_norm_layer(g, "bn", 1), F32(SG_SHAPE(2, 1, 2), 1, 2, 3, 6));
    assert_close(element_of(y->data, 3), 3 / sqrt(3.5 + 1e-5), 1e-7);
    sg_forward(y);
    double mean = 0.19 * 3, variance = 0.81 + 0.19 * 14 / 3;
    sg_training(g, false);
    sg_forward(y);
    assert_close(buffer("bn.running_mean"), mean, 1e-7);
    assert_close(buffer("bn.running_var"), variance, 1e-7);
    assert_close(buffer("bn.num_batches_tracked"), 2, 0);
    assert_close(element_of(y->data, 3), (6 - mean) / sqrt(variance + 1e-5), 2e-7);
}
END_TEST

START_TEST(a_replay_makes_other_roots_stale_only_if_the_numbers_can_differ)
{
    sg_tensor *x = F32(SG_SHAPE(2, 1), 1, 3);
    sg_tensor *y = _i ? sg_dropout(x, 0.5) : sg_apply(sg_batch_norm_layer(g, "bn", 1), x);
    sg_tensor *a = sg_sum(y, SG_ALL), *b = sg_mean(y, SG_ALL);
    sg_training(g, false);
    sg_forward(b);
    assert_error(sg_backward(a), "call sg_forward");
    sg_forward(a);
    sg_forward(b);
    ck_assert_int_eq(sg_backward(a), 0);
}
END_TEST

/* Batch norm changes its averages during the replay, ahead of an op that notes the time. */
START_TEST(a_replay_through_batch_norm_leaves_its_own_root_fresh)
{
    sg_tensor *h = sg_apply(sg_batch_norm_layer(g, "first", 1), F32(SG_SHAPE(3, 1), 1, 3, 8));
    h = _i ? sg_dropout(h, 0.5) : sg_apply(sg_batch_norm_layer(g, "second", 1), h);
    sg_tensor *loss = sg_mean(sg_square(h), SG_ALL);
    sg_optimizer *opt = sg_sgd(g, 0.1);
    for (int step = 0; step < 6; step++) {
        sg_training(g, step % 3 < 2);
        sg_forward(loss);
        ck_assert_int_eq(sg_backward(loss), 0);
        sg_update(opt);
    }
}
END_TEST

START_TEST(a_bad_index_leaves_the_running_averages_alone)
{
    sg_layer *table = sg_embedding_layer(g, "table", 3, 1), *norm = sg_batch_norm_layer(g, "bn", 1);
    assert_error(fails_in_time(!sg_apply(norm, sg_apply(table, I64(SG_SHAPE(2), 7, 8)))),
                 "index 7");
    ck_assert(buffer("bn.running_var") == 1 && buffer("bn.num_batches_tracked") == 0);
}
END_TEST

START_TEST(gradcheck_keeps_masks_samples_and_averages_fixed)
{
    sg_tensor *x = variable(sg_randn(g, SG_SHAPE(6, 1), SG_F32));
    sg_tensor *y = sg_dropout(sg_apply(sg_batch_norm_layer(g, "bn", 1), x), 0.5);
    sg_tensor *loss = sg_sum(
        sg_mul(sg_exp(y), sg_cast(sg_sample(sg_concat((sg_tensor *[]){x, x, x}, 3, 1), 1), SG_F32)),
        SG_ALL);
    double before = sg_item(loss), mean = buffer("bn.running_mean");
    ck_assert_int_eq(sg_gradcheck(loss, NULL), 0);
    ck_assert(sg_item(loss) == before && buffer("bn.running_mean") == mean &&
              buffer("bn.num_batches_tracked") == 1);
    ck_assert_int_eq(sg_backward(loss), 0);
}
END_TEST

/* Logits log(1), log(2), -inf, log(3). At the temperature 1/2 the odds are squared. */
START_TEST(samples_follow_the_softmax_at_their_temperature)
{
    enum { DRAWS = 20000 };
    sg_tensor *logits =
        sg_add(sg_full(g, SG_SHAPE(DRAWS, 1), SG_F32, 0), sg_log(F32(SG_SHAPE(4), 1, 2, 0, 3)));
    const double temperatures[] = {1, 0.5, 0},
                 probabilities[][4] = {{1 / 6.0, 2 / 6.0, 0, 3 / 6.0},
                                       {1 / 14.0, 4 / 14.0, 0, 9 / 14.0},
                                       {0, 0, 0, 1}};
    sg_tensor *classes = sg_cast(sg_sample(logits, temperatures[_i]), SG_F32);
    for (int k = 0; k < 4; k++) {
        double p = probabilities[_i][k];
        ck_assert_double_le(fabs(fraction_of_zeros(sg_sub(classes, k)) - p),
                            5 * sqrt(p * (1 - p) / DRAWS));
    }
}
END_TEST

START_TEST(layers_start_as_pytorchs_do)
{
    sg_layer *conv = sg_conv2d_layer(g, "conv", 4, 300, 5, 2, 1),
             *table = sg_embedding_layer(g, "table", 300, 100);
    ck_assert_double_eq_tol(sg_item(sg_max(sg_abs(conv->weight), SG_ALL)), 0.0995, 0.0005);
    ck_assert_double_eq_tol(sg_item(sg_max(sg_abs(conv->bias), SG_ALL)), 0.095, 0.005);
    ck_assert_double_eq_tol(sg_item(sg_mean(sg_square(table->weight), SG_ALL)), 1, 0.04);
    ck_assert(!table->bias && sg_find_param(g, "table.weight") && sg_find_param(g, "conv.bias"));
    sg_shape shape = sg_apply(conv, ones(SG_SHAPE(4, 9, 6)))->data.shape;
    ck_assert(shape.rank == 3 && shape.dim[0] == 300 && shape.dim[1] == 4 && shape.dim[2] == 2);
}
END_TEST

START_TEST(what_does_not_fit_is_named)
{
    sg_tensor *x = ones(SG_SHAPE(1, 2, 4, 5)), *w = ones(SG_SHAPE(3, 2, 5, 5)),
              *two = ones(SG_SHAPE(2)), *matrix = ones(SG_SHAPE(1, 2));
    assert_error(!sg_conv2d(x, w, NULL, 1, 0),
                 "a window of 5 x 5 does not fit the images of (1, 2, 4, 5), which are 4 x 5");
    assert_error(!sg_conv2d(x, w, two, 1, 1), "the bias must be (3,)");
    assert_error(!sg_conv2d(x, sg_transpose(w, 0, 1), NULL, 1, 1),
                 "input (1, 2, 4, 5) and weight (2, 3, 5, 5) do not fit");
    assert_error(!sg_conv2d(x, w, NULL, 0, 1), "the stride is 0");
    assert_error(!sg_conv2d(x, w, NULL, 1, INT64_MAX), "the padding 9223372036854775807");
    assert_error(!sg_conv2d(x, w, NULL, 1, INT32_MAX), "too large");
    assert_error(!sg_conv2d_layer(g, "c", 1, 1, 0, 1, 0), "the size is 0");
    assert_error(!sg_max_pool2d(matrix, 1, 1), "must be (batch, channels, height, width)");
    assert_error(!sg_avg_pool2d(x, 0, 1), "a window of 0 x 0");
    assert_error(!sg_embedding(two, I64(SG_SHAPE(1), 0)), "must be (rows, width)");
    assert_error(!sg_embedding(matrix, two), "must be integers");
    assert_error(!sg_layer_norm(x, two, NULL, 1e-5),
                 "input (1, 2, 4, 5) and weight (2,) do not fit");
    assert_error(!sg_layer_norm(matrix, two, matrix, 1e-5), "must have the same shape");
    assert_error(!sg_layer_norm(matrix, two, two, -1), "eps is -1");
    assert_error(!sg_batch_norm(x, two, two, two, two, 0.1, 1e-5),
                 "the running mean must be an sg_buffer");
    assert_error(!sg_apply(sg_batch_norm_layer(g, "three", 3), x),
                 "(batch, channels, ...) and (channels,)");
    assert_error(!sg_apply(sg_batch_norm_layer(g, "two", 2), matrix),
                 "more than one number for each channel");
    assert_error(!sg_batch_norm_layer(g, NULL, 2), "needed to save the running averages");
    assert_error(!sg_dropout(x, 1.5), "the probability is 1.5");
    assert_error(!sg_sample(x, -1), "the temperature is -1");
    assert_error(!sg_sample(ones(SG_SHAPE(2, 0)), 1), "no classes");
}
END_TEST

START_TEST(integers_and_sizes_past_the_limits_are_errors)
{
    sg_tensor *whole = sg_full(g, SG_SHAPE(1, 1, 2, 2), SG_I32, 1),
              *image = ones(SG_SHAPE(1, 1, 2, 2));
    sg_tensor *deep = sg_full(g, SG_SHAPE(1, 1, 1, 1, 1, 1, 1, 1), SG_I64, 0);
    assert_error(!sg_conv2d(whole, whole, NULL, 1, 0), "int32");
    assert_error(!sg_layer_norm(whole, whole, NULL, 1), "int32");
    assert_error(!sg_matmul(whole, whole), "int32");
    assert_error(!sg_conv2d(image, image, NULL, INT64_MAX, 0), "below 2^31");
    assert_error(!sg_conv2d(image, image, NULL, 1, INT64_MAX), "below 2^31");
    assert_error(!sg_conv2d(image, image, NULL, 1, INT32_MAX), "too large");
    assert_error(!sg_embedding(ones(SG_SHAPE(1, 1)), deep), "highest rank already");
    assert_error(isnan(sg_accuracy(ones(SG_SCALAR), whole)), "have no classes");
}
END_TEST

START_TEST(dropout_drops_an_infinity_or_a_nan_too)
{
    sg_tensor *x = F32(SG_SHAPE(3), INFINITY, -INFINITY, NAN), *y = sg_dropout(x, 1);
    sg_backward_with(y, x->data);
    assert_elements(y->data, 0, 0, 0, 0);
    assert_elements(x->grad, 0, 0, 0, 0);
}
END_TEST

/* A copy of x (2, 3, length, width), in which one position has another number. */
static sg_tensor *with_position(sg_tensor *x, int64_t position, double number)
{
    sg_shape one = x->data.shape;
    one.dim[2] = 1;
    sg_tensor *parts[] = {sg_slice(x, 2, 0, position), sg_full(g, one, x->data.dtype, number),
                          sg_slice(x, 2, position + 1, x->data.shape.dim[2])};
    /* The heads are not evenly spaced, as in a transformer. */
    return sg_transpose(variable(sg_transpose(sg_concat(parts, 3, 2), 1, 2)), 1, 2);
}

/* A later key or value cannot change the earlier results, or the gradients of their queries. An
 * earlier query cannot change the gradients of the later keys and values. */
START_TEST(causal_attention_ignores_whatever_is_masked)
{
    enum { Q, K, V };
    const int which = _i % 3;
    const int64_t length = _i / 3 % 2 ? 40 : 4, at = 2;
    const double bad = _i / 6 ? INFINITY : NAN;
    sg_tensor *random[3], *results[2][4]; /* without and with the bad number: dq, dk, dv and y */
    for (int i = 0; i < 3; i++)
        random[i] = sg_randn(g, SG_SHAPE(2, 3, length, 5), _i / 6 ? SG_F64 : SG_F32);
    for (int run = 0; run < 2; run++) {
        sg_tensor *x[3];
        for (int i = 0; i < 3; i++)
            x[i] = with_position(random[i], at, run == 1 && i == which ? bad : 0.5);
        results[run][3] = sg_attention(x[Q], x[K], x[V], true);
        sg_backward(sg_sum(sg_square(results[run][3]), SG_ALL));
        for (int i = 0; i < 3; i++)
            results[run][i] = sg_const(g, x[i]->grad);
    }
    for (int i = 0; i < 4; i++) {
        if (which != Q && (i == K || i == V))
            continue; /* the later queries see every key, and pass their NaN to it */
        int64_t start = which == Q ? at + 1 : 0, stop = which == Q ? length : at;
        assert_arrays(sg_slice(results[1][i], 2, start, stop)->data,
                      sg_slice(results[0][i], 2, start, stop)->data, 1e-5, SG_HERE);
    }
    ck_assert(!isfinite(sg_item(sg_sum(sg_slice(results[1][3], 2, at, at + 1), SG_ALL))));
}
END_TEST

START_TEST(causal_attention_may_have_more_queries_than_keys_or_fewer)
{
    sg_tensor *q = F32(SG_SHAPE(3, 1), 0, 0, 0), *k = F32(SG_SHAPE(2, 1), 0, 0);
    assert_elements(sg_attention(q, k, F32(SG_SHAPE(2, 1), 2, NAN), true)->data, 0, 2, NAN, NAN);
    assert_elements(sg_attention(q, k, F32(SG_SHAPE(2, 1), 2, INFINITY), true)->data, 0, 2,
                    INFINITY, INFINITY);
    sg_tensor *v = F32(SG_SHAPE(3, 1), 2, 4, NAN), *y = sg_attention(k, q, v, true);
    sg_backward_with(y, sg_view((float[]){1, INFINITY}, SG_SHAPE(2, 1)));
    assert_elements(y->data, 0, 2, 3);
    assert_elements(v->grad, 0, INFINITY, INFINITY, 0);
}
END_TEST

START_TEST(a_row_without_probabilities_gives_no_sample)
{
    double temperature = _i;
    assert_error(!sg_sample(F32(SG_SHAPE(2, 3), 1, 2, 3, 0, NAN, 50), temperature),
                 "row 1, because a logit is NaN");
    assert_error(!sg_sample(F64(SG_SHAPE(2), -INFINITY, -INFINITY), temperature),
                 "row 0, because every logit is -infinity");
    assert_error(!sg_sample(F32(SG_SHAPE(3), INFINITY, 0, INFINITY), temperature),
                 "several logits are +infinity");
    sg_tensor *x = F32(SG_SHAPE(2, 2), -INFINITY, 0, INFINITY, 0), *y = sg_sample(x, temperature);
    assert_elements(y->data, 0, 1, 0);
    sg_set(x, sg_view((float[]){NAN, 0, 0, 0}, SG_SHAPE(2, 2)));
    assert_error(sg_forward(y) != 0, "row 0, because a logit is NaN");
}
END_TEST

START_TEST(a_row_with_a_nan_has_no_accuracy_unless_it_is_ignored)
{
    sg_tensor *logits = F32(SG_SHAPE(2, 2), NAN, NAN, 0, 1);
    assert_close(sg_accuracy(logits, I64(SG_SHAPE(2), 0, 1)), NAN, 0);
    assert_close(sg_accuracy(logits, I64(SG_SHAPE(2), SG_IGNORE, 1)), 1, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_strided_convolution_leaves_out_what_no_window_reaches);
    tcase_add_test(tests, layer_norm_keeps_small_differences_between_large_numbers);
    tcase_add_test(tests, a_row_that_is_picked_twice_gets_both_gradients);
    tcase_add_test(tests, dropout_drops_in_training_only_and_a_replay_draws_anew);
    tcase_add_test(tests, batch_norm_learns_its_averages_in_training_and_uses_them_in_evaluation);
    tcase_add_loop_test(tests, a_replay_makes_other_roots_stale_only_if_the_numbers_can_differ, 0,
                        2);
    tcase_add_loop_test(tests, a_replay_through_batch_norm_leaves_its_own_root_fresh, 0, 2);
    tcase_add_test(tests, a_bad_index_leaves_the_running_averages_alone);
    tcase_add_test(tests, gradcheck_keeps_masks_samples_and_averages_fixed);
    tcase_add_loop_test(tests, samples_follow_the_softmax_at_their_temperature, 0, 3);
    tcase_add_test(tests, layers_start_as_pytorchs_do);
    tcase_add_test(tests, what_does_not_fit_is_named);
    tcase_add_test(tests, integers_and_sizes_past_the_limits_are_errors);
    tcase_add_test(tests, dropout_drops_an_infinity_or_a_nan_too);
    tcase_add_loop_test(tests, causal_attention_ignores_whatever_is_masked, 0, 12);
    tcase_add_test(tests, causal_attention_may_have_more_queries_than_keys_or_fewer);
    tcase_add_loop_test(tests, a_row_without_probabilities_gives_no_sample, 0, 2);
    tcase_add_test(tests, a_row_with_a_nan_has_no_accuracy_unless_it_is_ignored);
}
