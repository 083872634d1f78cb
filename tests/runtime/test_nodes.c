/* Leaves, names, labels, and walking from a node to its inputs. */
#include "support/harness.h"

START_TEST(each_op_is_one_node_that_knows_its_inputs)
{
    sg_value *a = sg_var(g, 6, "a"), *y = sg_div(a, 2);
    ck_assert_str_eq(sg_op_name(y), "div");
    ck_assert_int_eq(sg_input_count(y), 2);
    ck_assert_ptr_eq(sg_as_value(sg_input(y, 0)), a);
    ck_assert_ptr_null(sg_as_tensor(sg_input(y, 0)));
    ck_assert_str_eq(sg_op_name(sg_input(y, 1)), "const");
    ck_assert_double_eq(sg_item(sg_input(y, 1)), 2);
    ck_assert_int_eq(sg_input_count(a), 0);
    assert_error(!sg_input(y, 2), "no input 2: this div has 2");
    assert_error(!sg_input(y, -1), "no input -1");
}
END_TEST

START_TEST(labels_are_copied)
{
    char name[] = "first";
    sg_value *x = sg_var(g, 1, name), *y = sg_exp(x);
    ck_assert_ptr_null(sg_label_of(y));
    name[0] = 'F';
    ck_assert_ptr_eq(sg_label(y, name), y);
    name[0] = '?';
    ck_assert_str_eq(sg_label_of(x), "first");
    ck_assert_str_eq(sg_label_of(y), "First");
    ck_assert_ptr_null(sg_label_of(sg_label(y, NULL)));
}
END_TEST

START_TEST(parameters_and_buffers_survive_a_reset)
{
    sg_value *w = sg_label(sg_param(g, 3, "w"), "shown"), *count = sg_buffer(g, 7, NULL);
    sg_tensor *t = sg_param(g, sg_view((float[]){1, 2}, SG_SHAPE(2)), "t");
    sg_tensor *state = sg_buffer(g, sg_view((float[]){3, 4}, SG_SHAPE(2)), "state");
    sg_backward(sg_dot(t, state));
    sg_graph_reset(g);
    for (int i = 0; i < 1000; i++) /* over whatever the reset let go of */
        sg_label(sg_full(g, SG_SHAPE(9), SG_F32, -1), "scribble");
    ck_assert(w->data == 3 && count->data == 7);
    ck_assert_str_eq(sg_label_of(w), "shown");
    assert_elements(t->grad, 0, 3, 4);
    assert_elements(state->data, 0, 3, 4);
    assert_elements(state->grad, 0, 0, 0);
    ck_assert_int_eq(sg_param_count(g), 2);
    ck_assert_ptr_eq(sg_find_param(g, "w"), w);
    ck_assert_ptr_eq(sg_find_param(g, "state"), state);
    ck_assert_ptr_eq(sg_as_tensor(sg_param_at(g, 1)), t);
    assert_error(!sg_param_at(g, 2), "no parameter 2: the graph has 2");
}
END_TEST

START_TEST(many_parameters_are_numbered_and_found_by_name)
{
    enum { MANY = 100000 };
    for (int i = 0; i < MANY; i++)
        sg_param(g, i, NULL);
    int found = 0;
    for (int i = 0; i < MANY; i++) {
        char name[32];
        snprintf(name, sizeof name, "param.%d", i);
        found += sg_item(sg_find_param(g, name)) == i;
    }
    ck_assert_int_eq(found, MANY);
    ck_assert_ptr_null(sg_find_param(g, "param."));
}
END_TEST

START_TEST(a_name_can_be_taken_once)
{
    sg_value *w = sg_param(g, 1, "w");
    assert_error(!sg_param(g, 2, "w"), "named \"w\" already");
    assert_error(!sg_buffer(g, sg_view((float[]){1}, SG_SCALAR), "w"), "named \"w\" already");
    ck_assert_ptr_nonnull(sg_var(g, 3, "w")); /* that is only a label */
    ck_assert_int_eq(sg_param_count(g), 1);
    ck_assert_ptr_eq(sg_find_param(g, "w"), w);
}
END_TEST

START_TEST(a_tensor_leaf_is_a_copy_with_a_gradient_of_zeros)
{
    float numbers[] = {1, 2};
    sg_tensor *x = sg_var(g, sg_view(numbers, SG_SHAPE(2)), "x");
    numbers[0] = 9;
    assert_elements(x->data, 0, 1, 2);
    assert_elements(x->grad, 0, 0, 0);
    assert_elements(sg_exp(x)->grad, 0, 0, 0);
    assert_error(!sg_var(g, sg_view((int32_t[]){1}, SG_SCALAR), "i"), "int32 can have no gradient");
}
END_TEST

START_TEST(a_graph_starts_in_training_mode)
{
    ck_assert(sg_is_training(g));
    sg_training(g, false);
    ck_assert(!sg_is_training(g));
}
END_TEST

static int next_number;

static sg_value *counted(void)
{
    return sg_const(g, ++next_number);
}

static sg_tensor *counted_tensor(void)
{
    return sg_full(g, SG_SHAPE(1), SG_F64, ++next_number);
}

START_TEST(short_names_evaluate_each_argument_once_from_left_to_right)
{
    ck_assert_double_eq(sg_sub(counted(), sg_neg(counted()))->data, 1 + 2);
    ck_assert_double_eq(sg_div(++next_number, counted())->data, 3.0 / 4);
    sg_tensor *y = sg_matmul(counted_tensor(), counted_tensor());
    ck_assert(sg_item(sg_input(y, 0)) == 5 && sg_item(sg_input(y, 1)) == 6);
    y = sg_where(counted_tensor(), counted_tensor(), ++next_number);
    ck_assert(sg_item(sg_input(y, 1)) == 8 && sg_item(sg_input(y, 2)) == 9);
    sg_value *dot = sg_dot_of((sg_value *[]){counted()}, (sg_value *[]){counted()}, 1);
    ck_assert(sg_item(sg_input(dot, 0)) == 10 && sg_item(sg_input(dot, 1)) == 11);
    ck_assert_double_eq(sg_var(g, ++next_number, NULL)->data, 12);
    ck_assert_int_eq(next_number, 12);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_op_is_one_node_that_knows_its_inputs);
    tcase_add_test(tests, labels_are_copied);
    tcase_add_test(tests, parameters_and_buffers_survive_a_reset);
    tcase_add_test(tests, many_parameters_are_numbered_and_found_by_name);
    tcase_add_test(tests, a_name_can_be_taken_once);
    tcase_add_test(tests, a_tensor_leaf_is_a_copy_with_a_gradient_of_zeros);
    tcase_add_test(tests, a_graph_starts_in_training_mode);
    tcase_add_test(tests, short_names_evaluate_each_argument_once_from_left_to_right);
}
