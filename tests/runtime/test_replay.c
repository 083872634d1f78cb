/* sg_set and sg_forward, and the refusal to differentiate what is out of date. */
#include "support/harness.h"

START_TEST(forward_recomputes_from_the_leaves)
{
    sg_value *x = sg_var(g, 2, "x"), *c = sg_const(g, 3), *y = sg_mul(sg_square(x), c);
    sg_set(x, 5);
    sg_set(c, 2);
    ck_assert_double_eq(y->data, 12);
    ck_assert_int_eq(sg_forward(y), 0);
    sg_backward(y);
    ck_assert(y->data == 50 && x->grad == 20);
}
END_TEST

START_TEST(backward_after_a_change_is_refused_and_harms_nothing)
{
    sg_value *x = sg_var(g, 2, "x"), *y = sg_exp(sg_square(x));
    sg_backward(y);
    double before = x->grad;
    sg_set(x, 1);
    assert_error(sg_backward(y), "call sg_forward");
    assert_error(sg_backward(y), "call sg_forward");
    ck_assert_double_eq(x->grad, before);
}
END_TEST

START_TEST(an_update_and_a_changed_constant_count_as_changes)
{
    sg_value *w = sg_param(g, 2, "w"), *c = sg_const(g, 1), *y = sg_mul(w, sg_exp(c));
    sg_backward(y);
    sg_update(sg_sgd(g, 0.1));
    assert_error(sg_backward(y), "call sg_forward");
    sg_forward(y);
    sg_set(c, 0);
    assert_error(sg_backward(y), "call sg_forward");
}
END_TEST

START_TEST(a_new_node_on_top_of_a_stale_one_is_refused_too)
{
    sg_value *x = sg_var(g, 2, "x"), *inner = sg_square(x);
    sg_set(x, 3);
    sg_value *outer = sg_square(inner), *unnoticed = sg_exp(inner);
    assert_error(sg_backward(outer), "call sg_forward");
    sg_forward(inner);
    assert_error(sg_backward(unnoticed), "call sg_forward");
    sg_forward(outer);
    sg_backward(outer);
    ck_assert_double_eq(x->grad, 108);
}
END_TEST

START_TEST(changing_and_replaying_an_unrelated_part_is_fine)
{
    sg_value *x = sg_var(g, 2, "x"), *other = sg_var(g, 1, "other"), *trunk = sg_square(x);
    sg_value *first = sg_mul(trunk, 3), *second = sg_mul(trunk, other);
    sg_set(other, 7);
    sg_forward(second);
    ck_assert_int_eq(sg_backward(first), 0);
    ck_assert_double_eq(x->grad, 12);
}
END_TEST

START_TEST(forward_recomputes_through_a_detach)
{
    sg_value *x = sg_var(g, 2, "x"), *w = sg_var(g, 1, "w"),
             *y = sg_mul(sg_detach(sg_square(x)), w);
    sg_set(x, 3);
    assert_error(sg_backward(y), "call sg_forward");
    sg_forward(y);
    sg_backward(y);
    ck_assert(w->grad == 9 && x->grad == 0);
}
END_TEST

/* As a recurrent network does between one window and the next. */
START_TEST(a_detached_state_may_outlive_an_update)
{
    sg_value *w = sg_param(g, 3, "w"), *state = sg_square(w);
    sg_backward(state);
    state = sg_detach(state);
    sg_update(sg_sgd(g, 0.1));
    sg_zero_grad(g);
    ck_assert_int_eq(sg_backward(sg_mul(state, w)), 0);
    ck_assert_double_eq(w->grad, 9);
}
END_TEST

START_TEST(tensors_replay_into_the_same_buffers)
{
    sg_tensor *x = F64(SG_SHAPE(2, 2), 1, 2, 3, 4);
    sg_tensor *flat = sg_reshape(sg_transpose(x, 0, 1), SG_SHAPE(4)), *y = sg_dot(flat, flat);
    sg_backward(y);
    const void *data = flat->data.data, *grad = flat->grad.data;
    sg_set(x, sg_view((double[]){5, 6, 7, 8}, SG_SHAPE(2, 2)));
    assert_error(sg_backward(y), "call sg_forward");
    sg_forward(y);
    sg_zero_grad(g);
    sg_backward(y);
    assert_elements(flat->data, 0, 5, 7, 6, 8);
    assert_elements(x->grad, 0, 10, 12, 14, 16);
    ck_assert(flat->data.data == data && flat->grad.data == grad);
}
END_TEST

START_TEST(forward_draws_random_nodes_anew_and_other_roots_notice)
{
    sg_tensor *w = F64(SG_SCALAR, 1), *noise = sg_randn(g, SG_SCALAR, SG_F64);
    sg_tensor *y = sg_mul(w, noise), *other = sg_div(w, noise);
    double first = sg_item(y);
    sg_forward(y);
    ck_assert_double_ne(sg_item(y), first);
    sg_backward(y);
    assert_elements(w->grad, 0, sg_item(noise));
    assert_error(sg_backward(other), "call sg_forward");
}
END_TEST

START_TEST(a_leaf_can_be_set_from_a_view_of_itself)
{
    enum { N = 50 }; /* more elements than one block of the copy */
    sg_tensor *x = variable(sg_rand(g, SG_SHAPE(N, N), SG_F32));
    double *before = doubles_of(x->data);
    sg_set(x, sg_transpose(x, 0, 1)->data);
    assert_elements_at(sg_transpose(x, 0, 1)->data, before, (int64_t)N * N, 0, SG_HERE);
    free(before);
}
END_TEST

START_TEST(a_number_fills_a_tensor_leaf)
{
    sg_tensor *x = F32(SG_SHAPE(2), 1, 2);
    sg_set(x, 7);
    assert_elements(x->data, 0, 7, 7);
}
END_TEST

START_TEST(only_a_leaf_can_be_set_and_only_to_its_own_shape_and_type)
{
    sg_tensor *x = F32(SG_SHAPE(2), 1, 2);
    assert_error(sg_set(sg_exp(sg_var(g, 1, "v")), 2), "computed by sg_exp");
    assert_error(sg_set(sg_exp(x), x->data), "only a leaf");
    assert_error(sg_set(x, sg_view((float[]){1, 2}, SG_SHAPE(1, 2))), "shape (1, 2), but");
    assert_error(sg_set(x, sg_view((double[]){1, 2}, SG_SHAPE(2))), "is float64");
    assert_error(sg_set((sg_node *)sg_var(g, 1, "v"), x->data), "holds a number");
    assert_elements(x->data, 0, 1, 2);
}
END_TEST

START_TEST(a_label_that_goes_bad_is_caught_by_the_replay)
{
    sg_tensor *logits = F32(SG_SHAPE(1, 2), 0, 0), *labels = I64(SG_SHAPE(1), 0);
    sg_tensor *loss = sg_cross_entropy(logits, labels);
    sg_set(labels, 1000);
    assert_error(fails_in_time(sg_forward(loss)), "label 1000 in row 0");
    if (sg_graph_device(g) == SG_CPU)
        assert_error(sg_backward(loss), "call sg_forward");
    sg_set(labels, 1);
    sg_forward(loss);
    sg_backward(loss);
    assert_elements(logits->grad, 0, 0.5, -0.5);
}
END_TEST

/* Backward lets nodes share the memory of a gradient. With a = 2 x, c = (a + b) + 3 a has dc/da =
 * 4, and the 4 must not show in the gradients of b and of the sum. */
START_TEST(each_inner_gradient_is_its_own_in_every_replay)
{
    sg_tensor *x = F32(SG_SHAPE(2), 1, 2), *a = sg_mul(x, 2), *b = sg_neg(x);
    sg_tensor *triple = sg_mul(a, 3), *sum = sg_add(a, b),
              *column = sg_reshape(sum, SG_SHAPE(2, 1));
    sg_tensor *loss = sg_sum(sg_add(sg_unsqueeze(triple, 1), column), SG_ALL);
    for (int pass = 1; pass <= 2; pass++, sg_forward(loss)) {
        sg_backward(loss);
        assert_elements(a->grad, 0, 4, 4);
        assert_elements(b->grad, 0, 1, 1);
        assert_elements(sum->grad, 0, 1, 1);
        assert_elements(column->grad, 0, 1, 1);
        assert_elements(x->grad, 0, 7.0 * pass, 7.0 * pass);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, forward_recomputes_from_the_leaves);
    tcase_add_test(tests, backward_after_a_change_is_refused_and_harms_nothing);
    tcase_add_test(tests, an_update_and_a_changed_constant_count_as_changes);
    tcase_add_test(tests, a_new_node_on_top_of_a_stale_one_is_refused_too);
    tcase_add_test(tests, changing_and_replaying_an_unrelated_part_is_fine);
    tcase_add_test(tests, forward_recomputes_through_a_detach);
    tcase_add_test(tests, a_detached_state_may_outlive_an_update);
    tcase_add_test(tests, each_inner_gradient_is_its_own_in_every_replay);
    tcase_add_test(tests, tensors_replay_into_the_same_buffers);
    tcase_add_test(tests, forward_draws_random_nodes_anew_and_other_roots_notice);
    tcase_add_test(tests, a_leaf_can_be_set_from_a_view_of_itself);
    tcase_add_test(tests, a_number_fills_a_tensor_leaf);
    tcase_add_test(tests, only_a_leaf_can_be_set_and_only_to_its_own_shape_and_type);
    tcase_add_test(tests, a_label_that_goes_bad_is_caught_by_the_replay);
}
