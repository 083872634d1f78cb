/* sg_graph_reset_except, and gradients that wait for backward. */
#include "support/harness.h"

/* The state doubles in each step, and the cache grows by one element. */
START_TEST(carried_tensors_keep_their_numbers_through_many_resets)
{
    if (_i)
        use_graph_with("STEPGRAD_CHECK");
    sg_tensor *h = F64(SG_SHAPE(2), 1, 3), *cache = I64(SG_SHAPE(1), 0), *none = NULL;
    for (int64_t step = 1; step <= 6; step++) {
        h = sg_mul(h, 2);
        cache = sg_concat((sg_tensor *[]){cache, I64(SG_SHAPE(1), step)}, 2, 0);
        ck_assert_int_eq(sg_graph_reset_except(g, &h, &none, &cache), 0);
        sg_full(g, SG_SHAPE(100), SG_F64, -1); /* overwrites the memory of the last step */
    }
    assert_elements(h->data, 0, 64, 192);
    assert_elements(cache->data, 0, 0, 1, 2, 3, 4, 5, 6);
    ck_assert_ptr_null(none);
}
END_TEST

START_TEST(a_constant_or_its_view_can_be_carried_again)
{
    sg_tensor *x = F32(SG_SHAPE(2, 2), 1, 2, 3, 4), *transposed = x;
    for (int i = 0; i < 3; i++) {
        transposed = sg_transpose(transposed, 0, 1);
        sg_graph_reset_except(g, &transposed, &x, &x);
    }
    assert_elements(x->data, 0, 1, 2, 3, 4);
    assert_elements(transposed->data, 0, 1, 3, 2, 4);
}
END_TEST

START_TEST(the_gradient_stops_at_a_carried_tensor_but_not_at_a_parameter)
{
    sg_tensor *w = sg_param(g, sg_view((float[]){3}, SG_SHAPE(1)), "w"), *h = sg_mul(w, w);
    sg_graph_reset_except(g, &h, &w);
    ck_assert_ptr_eq(w, sg_tensor_named(g, "w"));
    ck_assert_str_eq(sg_op_name(h), "const");
    sg_backward(sg_mul(h, w));
    assert_elements(w->grad, 0, 9);
    assert_elements(h->grad, 0, 0);
}
END_TEST

START_TEST(a_refused_reset_drops_nothing)
{
    sg_graph *other = sg_graph_new();
    sg_tensor *dropped = ones(SG_SHAPE(1)), *foreign = sg_full(other, SG_SHAPE(1), SG_F32, 1);
    sg_graph_reset(g);
    sg_tensor *h = F32(SG_SHAPE(1), 5), *before = h;
    assert_error(sg_graph_reset_except(g, &h, &foreign) != 0, "tensor 1 belongs to another graph");
    assert_error(sg_graph_reset_except(g, &h, &dropped) != 0, "used after sg_graph_reset");
    assert_error(sg_graph_reset_except(g, &h, NULL) != 0, "pointer 1 is NULL");
    assert_error(sg_graph_reset_except_list(g, NULL, 1, SG_HERE) != 0, "NULL");
    sg_tensor *failed = sg_reshape(h, SG_SHAPE(7));
    assert_error(sg_graph_reset_except(g, &h, &failed) != 0, "sg_reshape");
    ck_assert_ptr_eq(h, before);
    assert_elements(sg_add(h, 1)->data, 0, 6);
    sg_graph_free(other);
}
END_TEST

START_TEST(a_parameter_made_with_gradients_off_can_learn_later)
{
    sg_grad_enabled(g, false);
    sg_tensor *w = sg_param(g, sg_view((float[]){1, 2}, SG_SHAPE(2)), "w");
    sg_zero_grad(g);
    assert_elements(w->grad, 0, 0, 0);
    sg_grad_enabled(g, true);
    sg_backward(sg_dot(w, w));
    assert_elements(w->grad, 0, 2, 4);
    sg_zero_grad(g);
    assert_elements(w->grad, 0, 0, 0);
}
END_TEST

START_TEST(the_address_of_a_gradient_is_usable_from_the_start)
{
    sg_graph_use(g, "cpu");
    sg_tensor *w = sg_param(g, sg_view((float[]){1, 2, 3}, SG_SHAPE(3)), "w");
    float *grad = w->grad.data;
    ck_assert_float_eq(grad[2], 0);
    grad[2] = 7;
    sg_zero_grad(g);
    ck_assert_float_eq(grad[2], 0);
    sg_backward(sg_dot(w, w));
    ck_assert_float_eq(grad[2], 6);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, carried_tensors_keep_their_numbers_through_many_resets, 0, 2);
    tcase_add_test(tests, a_constant_or_its_view_can_be_carried_again);
    tcase_add_test(tests, the_gradient_stops_at_a_carried_tensor_but_not_at_a_parameter);
    tcase_add_test(tests, a_refused_reset_drops_nothing);
    tcase_add_test(tests, a_parameter_made_with_gradients_off_can_learn_later);
    tcase_add_test(tests, the_address_of_a_gradient_is_usable_from_the_start);
}
