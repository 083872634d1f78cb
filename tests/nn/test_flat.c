/* All parameters, and all gradients, as one vector. The expected values are worked by hand. */
#include "support/harness.h"

enum { LENGTH = 8 };

static sg_tensor *w, *b;
static sg_value *scale;

/* The vector is 1 to 8. It has no place for the buffer or the variable. */
static void make_params(void)
{
    w = sg_param(g, sg_view((float[]){1, 2, 3, 4}, SG_SHAPE(2, 2)), "w");
    sg_buffer(g, 9.0, "count"), sg_var(g, 9.0, "x");
    scale = sg_param(g, 5.0, "scale");
    sg_param(g, sg_view((float[]){0}, SG_SHAPE(0, 3)), "empty");
    b = sg_param(g, sg_view((double[]){6, 7, 8}, SG_SHAPE(3)), "b");
}

/* The gradient of scale * sum(w^2) is 2 scale w, and sum(w^2). Backward does not reach b. */
static void run_backward(void)
{
    sg_backward(sg_mul(sg_to_value(sg_sum(sg_square(w), SG_ALL)), scale));
}

static sg_array tens(void)
{
    static const double numbers[LENGTH] = {10, 20, 30, 40, 50, 60, 70, 80};
    return sg_view(numbers, SG_SHAPE(LENGTH));
}

START_TEST(parameters_are_read_in_the_order_they_were_made)
{
    make_params();
    ck_assert_int_eq(sg_flat_count(g), LENGTH);
    sg_array vector = sg_array_new(_i ? SG_F64 : SG_F32, SG_SHAPE(LENGTH));
    ck_assert_int_eq(sg_get_params(g, vector), 0);
    assert_elements(vector, 0, 1, 2, 3, 4, 5, 6, 7, 8);
    sg_array_free(vector);
}
END_TEST

START_TEST(each_parameter_is_set_from_its_segment)
{
    make_params();
    ck_assert_int_eq(sg_set_params(g, tens()), 0);
    assert_elements(w->data, 0, 10, 20, 30, 40);
    assert_close(scale->data, 50, 0);
    assert_elements(b->data, 0, 60, 70, 80);
}
END_TEST

START_TEST(a_row_of_a_matrix_can_be_the_vector)
{
    sg_value *x = sg_param(g, 0.0, "x"), *y = sg_param(g, 0.0, "y");
    sg_array population = sg_view((float[]){1, 2, 3, 4}, SG_SHAPE(2, 2));
    ck_assert_int_eq(sg_set_params(g, sg_rows(population, 1, 1)), 0);
    assert_close(x->data, 3, 0);
    assert_close(y->data, 4, 0);
}
END_TEST

START_TEST(setting_parameters_makes_results_stale_until_a_replay)
{
    make_params();
    sg_tensor *total = sg_sum(w, SG_ALL);
    sg_set_params(g, tens());
    assert_error(sg_backward(total), "sg_forward");
    sg_forward(total);
    assert_close(sg_item(total), 100, 0);
}
END_TEST

START_TEST(a_gradient_that_is_cleared_or_was_not_reached_reads_as_zeros)
{
    make_params();
    sg_array vector = sg_view((double[LENGTH]){9, 9, 9, 9, 9, 9, 9, 9}, SG_SHAPE(LENGTH));
    run_backward();
    ck_assert_int_eq(sg_get_grads(g, vector), 0);
    assert_elements(vector, 0, 10, 20, 30, 40, 30, 0, 0, 0);
    sg_zero_grad(g);
    ck_assert_int_eq(sg_get_grads(g, vector), 0);
    assert_elements(vector, 0, 0, 0, 0, 0, 0, 0, 0, 0);
}
END_TEST

/* _i says what came before: nothing, a backward pass, that and sg_zero_grad, or parameters that
 * were made with gradients off. */
START_TEST(an_optimizer_step_uses_the_gradients_that_were_set)
{
    sg_grad_enabled(g, _i != 3);
    make_params();
    sg_grad_enabled(g, true);
    if (_i == 1 || _i == 2)
        run_backward();
    if (_i == 2)
        sg_zero_grad(g);
    ck_assert_int_eq(sg_set_grads(g, tens()), 0);
    assert_elements(w->grad, 0, 10, 20, 30, 40);
    sg_update(sg_sgd(g, 0.5));
    assert_elements(w->data, 0, -4, -8, -12, -16);
    assert_close(scale->data, -20, 0);
    assert_elements(b->data, 0, -24, -28, -32);
}
END_TEST

START_TEST(backward_adds_to_the_gradients_that_were_set)
{
    make_params();
    sg_set_grads(g, tens());
    run_backward();
    assert_elements(w->grad, 0, 20, 40, 60, 80);
    assert_close(scale->grad, 80, 0);
}
END_TEST

START_TEST(a_frozen_parameter_keeps_its_place_and_gets_no_gradient)
{
    make_params();
    sg_freeze(g, "w", true), sg_freeze(g, "scale", true);
    sg_array vector = sg_view((double[LENGTH]){0}, SG_SHAPE(LENGTH));
    sg_set_grads(g, tens());
    sg_get_grads(g, vector);
    assert_elements(vector, 0, 0, 0, 0, 0, 0, 60, 70, 80);
    sg_update(sg_sgd(g, 0.5));
    sg_get_params(g, vector);
    assert_elements(vector, 0, 1, 2, 3, 4, 5, -24, -28, -32);
    sg_set_params(g, tens());
    assert_elements(w->data, 0, 10, 20, 30, 40);
}
END_TEST

START_TEST(stepgrad_check_accepts_a_loop_that_sets_the_gradients)
{
    use_graph_with("STEPGRAD_CHECK");
    make_params();
    sg_optimizer *opt = sg_sgd(g, 0.5);
    for (int step = 0; step < 30; step++) {
        sg_set_grads(g, tens());
        ck_assert_int_eq(sg_update(opt), 0);
    }
    assert_close(scale->data, 5 - 30 * 25, 0);
    assert_error(sg_update(opt), "have not been cleared");
}
END_TEST

START_TEST(a_graph_without_parameters_has_an_empty_vector)
{
    ck_assert_int_eq(sg_flat_count(g), 0);
    ck_assert_int_eq(sg_get_params(g, sg_view((float[]){0}, SG_SHAPE(0))), 0);
}
END_TEST

START_TEST(a_wrong_vector_is_refused_and_nothing_changes)
{
    int (*const calls[])(sg_graph *, sg_array, sg_site) = {sg_graph_get_params, sg_graph_set_params,
                                                           sg_graph_get_grads, sg_graph_set_grads};
    make_params();
    double numbers[2 * LENGTH] = {0};
    sg_array strided = sg_view(numbers, SG_SHAPE(LENGTH));
    strided.stride[0] = 2;
    assert_error(calls[_i](NULL, tens(), SG_HERE), "the graph is NULL");
    assert_error(calls[_i](g, SG_NO_ARRAY, SG_HERE), "array");
    assert_error(calls[_i](g, sg_view(numbers, SG_SHAPE(7)), SG_HERE),
                 "the vector has 7 elements, and the parameters have 8");
    assert_error(calls[_i](g, sg_view(numbers, SG_SHAPE(9)), SG_HERE), "has 9 elements");
    assert_error(calls[_i](g, sg_view((int32_t[LENGTH]){0}, SG_SHAPE(LENGTH)), SG_HERE),
                 "is int32, and must be float32 or float64");
    assert_error(calls[_i](g, strided, SG_HERE), "contiguous");
    assert_error_without_site(sg_flat_count(NULL) == 0, "the graph is NULL");
    assert_elements(w->data, 0, 1, 2, 3, 4);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, parameters_are_read_in_the_order_they_were_made, 0, 2);
    tcase_add_test(tests, each_parameter_is_set_from_its_segment);
    tcase_add_test(tests, a_row_of_a_matrix_can_be_the_vector);
    tcase_add_test(tests, setting_parameters_makes_results_stale_until_a_replay);
    tcase_add_test(tests, a_gradient_that_is_cleared_or_was_not_reached_reads_as_zeros);
    tcase_add_loop_test(tests, an_optimizer_step_uses_the_gradients_that_were_set, 0, 4);
    tcase_add_test(tests, backward_adds_to_the_gradients_that_were_set);
    tcase_add_test(tests, a_frozen_parameter_keeps_its_place_and_gets_no_gradient);
    tcase_add_test(tests, stepgrad_check_accepts_a_loop_that_sets_the_gradients);
    tcase_add_test(tests, a_graph_without_parameters_has_an_empty_vector);
    tcase_add_loop_test(tests, a_wrong_vector_is_refused_and_nothing_changes, 0, 4);
}
