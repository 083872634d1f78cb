/* STEPGRAD_CHECK. */
#include "support/harness.h"

static sg_value *number(double x)
{
    return sg_var(g, x, "x");
}

START_TEST(the_first_bad_number_is_named_with_its_cause)
{
    use_graph_with("STEPGRAD_CHECK");
    assert_error(!sg_exp(sg_log(number(-1))),
                 "sg_log: log(-1) is NaN: the log of a negative number");
    assert_error(!sg_log(number(0)), "log(0) is infinite: the log of zero");
    assert_error(!sg_sqrt(number(-4)), "square root of a negative number");
    assert_error(!sg_div(1, number(0)), "div(1, 0) is infinite: division by zero");
    assert_error(!sg_div(number(0), 0), "0 divided by 0");
    assert_error(!sg_pow(number(-8), 0.5), "negative base");
    assert_error(!sg_exp(number(710)), "exp overflows");
    assert_error(!sg_mul(number(1e200), 1e200), "overflows");
    assert_error(!sg_mul(number(INFINITY), 0), "an input is infinite");
    sg_value *huge[] = {number(1e308), number(1e308), number(1)};
    assert_error(!sg_sum_of(huge, 3), "sg_sum_of: the result is infinite");
}
END_TEST

static double always_nan(const sg_value_call *call)
{
    (void)call;
    return NAN;
}

START_TEST(a_users_op_does_not_get_the_causes_of_a_built_in_op_of_the_same_name)
{
    use_graph_with("STEPGRAD_CHECK");
    sg_value *x = number(1);
    sg_custom_value op = {.name = "log", .forward = always_nan};
    assert_error(!sg_custom(&op, &x, 1), "log(1) is NaN: the op is undefined for these inputs");
}
END_TEST

START_TEST(in_a_tensor_the_element_is_named)
{
    use_graph_with("STEPGRAD_CHECK");
    sg_tensor *x = F32(SG_SHAPE(2, 2), NAN, 1, 100, 2);
    assert_error(!sg_div(x, F32(SG_SHAPE(2), 1, 0)), "div(1, 0), at element 1, is infinite");
    assert_error(!sg_exp(x), "exp(100), at element 2, is infinite");
    assert_error(!sg_softmax(F32(SG_SHAPE(2), -INFINITY, -INFINITY), 0), "every score of a row");
    assert_error(!sg_mean(ones(SG_SHAPE(0)), 0), "the mean of no numbers");
    assert_error(!sg_cast(F32(SG_SHAPE(1), 1e6F), SG_F16), "too large for its type");
}
END_TEST

START_TEST(a_replay_blames_the_line_that_built_the_node)
{
    use_graph_with("STEPGRAD_CHECK");
    sg_value *x = number(1), *y = sg_value_log(x, __FILE__ ":1234");
    sg_set(x, -2);
    assert_error(sg_forward(y), ":1234: sg_log: log(-2)");
}
END_TEST

START_TEST(a_gradient_that_goes_bad_is_named_too)
{
    use_graph_with("STEPGRAD_CHECK");
    assert_error(sg_backward(sg_exp(sg_sqrt(number(0)))),
                 "sg_sqrt: in backward, sqrt(0) gives input 0 (x) a gradient that is infinite");
    assert_error(sg_backward(sg_pow(-2, number(3))), "takes the log of the base");
    sg_tensor *t = F32(SG_SHAPE(2), 4, 0);
    assert_error(sg_backward(sg_sum(sg_mul(0, sg_sqrt(t)), 0)),
                 "sqrt(0), at element 1, gives input 0 a gradient that is NaN");
}
END_TEST

START_TEST(a_mask_of_infinities_is_meant)
{
    use_graph_with("STEPGRAD_CHECK");
    sg_tensor *x = F32(SG_SHAPE(3), 1, 2, 3);
    sg_tensor *masked = sg_mul(sg_where(I64(SG_SHAPE(3), 1, 0, 1), x, -INFINITY), 0.5);
    ck_assert_int_eq(sg_backward(sg_cross_entropy(sg_log_softmax(masked, 0), I64(SG_SCALAR, 0))),
                     0);
    ck_assert_double_nan(sg_exp(number(NAN))->data);
}
END_TEST

START_TEST(a_node_used_after_a_reset_is_caught_for_some_steps)
{
    use_graph_with("STEPGRAD_CHECK");
    sg_value *old = sg_value_const(g, 1, "made.c:7"), *w = sg_param(g, 2, "w");
    sg_tensor *old_tensor = ones(SG_SHAPE(2)), *state = sg_buffer(g, old_tensor->data, NULL);
    for (int step = 0; step < 8; step++) {
        sg_graph_reset(g);
        ck_assert_double_eq(sg_exp(sg_mul(w, 0))->data, 1);
        assert_error(!sg_mul(w, old), "after sg_graph_reset dropped it: the const from made.c:7");
        assert_error(isnan(sg_item(old)), "after sg_graph_reset");
        assert_error(sg_backward(old_tensor), "after sg_graph_reset");
        assert_error(!sg_add(state, old_tensor), "after sg_graph_reset");
        assert_error(sg_set(state, old_tensor->data), "after sg_graph_reset");
    }
}
END_TEST

enum { NOTHING, ZERO_GRAD, ZERO_BY_HAND, RESET = 4, REPLAY = 8 };

/* Gives how many of 30 steps, each of two backward passes, went through. */
static int train(int habits)
{
    use_graph_with("STEPGRAD_CHECK");
    sg_value *w = sg_param(g, 1, "w"), *loss = sg_square(w);
    sg_optimizer *opt = sg_sgd(g, 0.01), *second = sg_adam(g, 0.01);
    int step = 0;
    for (; step < 30; step++) {
        if (habits & REPLAY)
            sg_forward(loss);
        else
            loss = sg_square(w);
        if (sg_backward(loss) || sg_backward(loss) || sg_update(opt) || sg_update(second))
            break;
        if (habits & ZERO_GRAD)
            sg_zero_grad(g);
        if (habits & ZERO_BY_HAND)
            w->grad = 0;
        if (habits & RESET)
            sg_graph_reset(g);
    }
    return step;
}

START_TEST(sound_training_loops_are_left_in_peace)
{
    ck_assert_int_eq(train(ZERO_GRAD | RESET), 30);
    ck_assert_int_eq(train(ZERO_BY_HAND | RESET), 30);
    ck_assert_int_eq(train(ZERO_GRAD | REPLAY), 30);
}
END_TEST

START_TEST(a_missing_zero_grad_or_reset_is_caught)
{
    assert_error(train(RESET) == 1, "sg_update: the gradients have not been cleared");
    assert_error(train(ZERO_GRAD) == 10, "grown in each of 10 steps");
}
END_TEST

START_TEST(a_loop_with_no_backward_is_caught)
{
    use_graph_with("STEPGRAD_CHECK");
    sg_param(g, 1, "w");
    sg_optimizer *first = sg_sgd(g, 0.1), *second = sg_sgd(g, 0.1);
    for (int step = 0; step < 9; step++)
        ck_assert(sg_update(first) == 0 && sg_update(second) == 0);
    assert_error(sg_update(first), "10 updates have had no gradient to follow: call sg_backward");
}
END_TEST

static double trained_loss(void)
{
    sg_layer *layer = sg_linear_layer(g, "fc", 30, 4);
    sg_optimizer *opt = sg_adam(g, 0.1);
    double loss = NAN;
    for (int step = 0; step < 20; step++, sg_graph_reset(g)) {
        sg_tensor *y = sg_mse(sg_gelu(sg_apply(layer, sg_randn(g, SG_SHAPE(9, 30), SG_F32))),
                              sg_rand(g, SG_SHAPE(9, 4), SG_F32));
        sg_zero_grad(g), sg_backward(y), sg_update(opt);
        loss = sg_item(y);
    }
    return loss;
}

START_TEST(checking_changes_no_result)
{
    double unchecked = trained_loss();
    use_graph_with("STEPGRAD_CHECK");
    ck_assert_double_eq(trained_loss(), unchecked);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_first_bad_number_is_named_with_its_cause);
    tcase_add_test(tests, a_users_op_does_not_get_the_causes_of_a_built_in_op_of_the_same_name);
    tcase_add_test(tests, in_a_tensor_the_element_is_named);
    tcase_add_test(tests, a_replay_blames_the_line_that_built_the_node);
    tcase_add_test(tests, a_gradient_that_goes_bad_is_named_too);
    tcase_add_test(tests, a_mask_of_infinities_is_meant);
    tcase_add_test(tests, a_node_used_after_a_reset_is_caught_for_some_steps);
    tcase_add_test(tests, sound_training_loops_are_left_in_peace);
    tcase_add_test(tests, a_missing_zero_grad_or_reset_is_caught);
    tcase_add_test(tests, a_loop_with_no_backward_is_caught);
    tcase_add_test(tests, checking_changes_no_result);
}
