/* sg_derivative, sg_vjp, sg_jvp, sg_jacobian and sg_hessian. The expected values are worked by
 * hand. tensor/test_reference.c compares each op with PyTorch. */
#include "support/harness.h"

static void assert_shape(const sg_tensor *t, sg_shape shape)
{
    ck_assert_int_eq(t->data.shape.rank, shape.rank);
    for (int i = 0; i < shape.rank; i++)
        ck_assert_int_eq(t->data.shape.dim[i], shape.dim[i]);
}

/* The first Jacobian is built by reverse mode, and the second by forward mode. */
START_TEST(a_jacobian_has_the_axes_of_y_and_then_those_of_x)
{
    sg_tensor *w = F64(SG_SHAPE(3, 2), 1, 2, 3, 4, 5, 6), *x = F64(SG_SHAPE(2), 10, 20);
    sg_tensor *y = sg_matmul(w, x), *by_w = sg_jacobian(y, w), *by_x = sg_jacobian(y, x);
    assert_shape(by_w, SG_SHAPE(3, 3, 2));
    assert_elements(by_w->data, 0, 10, 20, 0, 0, 0, 0, 0, 0, 10, 20, 0, 0, 0, 0, 0, 0, 10, 20);
    assert_shape(by_x, SG_SHAPE(3, 2));
    assert_elements(by_x->data, 0, 1, 2, 3, 4, 5, 6);
    assert_elements(w->grad, 0, 0, 0, 0, 0, 0, 0);
    assert_elements(sg_derivative(sg_sum(sg_square(by_x), SG_ALL), w)->data, 0, 2, 4, 6, 8, 10, 12);
}
END_TEST

/* f = (1 - a)^2 + 100 (b - a^2)^2 */
START_TEST(the_hessian_of_rosenbrocks_function_replays)
{
    sg_tensor *x = F64(SG_SHAPE(2), 1, 1), *a = sg_slice(x, 0, 0, 1), *b = sg_slice(x, 0, 1, 2);
    sg_tensor *f = sg_add(sg_square(sg_sub(1, a)), sg_mul(100, sg_square(sg_sub(b, sg_square(a)))));
    sg_grad_enabled(g, _i == 0);
    sg_tensor *hessian = sg_hessian(f, x);
    ck_assert(sg_wants_grad(hessian) == (_i == 0));
    assert_elements(hessian->data, 0, 802, -400, -400, 200);
    sg_set(x, sg_view((double[]){2, 3}, SG_SHAPE(2)));
    sg_forward(hessian);
    assert_elements(hessian->data, 0, 3602, -800, -800, 200);
}
END_TEST

/* y = (w0 a^2 + w1 a)^2 */
START_TEST(a_path_may_cross_between_values_and_tensors)
{
    sg_value *a = sg_var(g, 2, "a");
    sg_tensor *w = F32(SG_SHAPE(2), 1, 3);
    sg_tensor *powers = sg_to_tensor((sg_value *[]){sg_square(a), a}, SG_SHAPE(2), SG_F32);
    sg_value *y = sg_square(sg_to_value(sg_dot(w, powers)));
    ck_assert_double_eq(sg_derivative(y, a)->data, 140);
    assert_elements(sg_derivative(y, w)->data, 0, 80, 40);
    assert_elements(sg_derivative(sg_derivative(y, a), w)->data, 0, 136, 48);
    assert_elements(sg_hessian(y, a)->data, 0, 138);
    assert_elements(sg_jacobian(powers, a)->data, 0, 4, 1);
    assert_elements(sg_jvp(powers, a, sg_const(g, 10))->data, 0, 40, 10);
    ck_assert_double_eq(sg_jvp(y, w, F32(SG_SHAPE(2), 1, 10))->data, 480);
    ck_assert_double_eq(sg_vjp(powers, a, F32(SG_SHAPE(2), 1, 10))->data, 14);
}
END_TEST

START_TEST(what_does_not_depend_on_x_gives_zeros)
{
    sg_tensor *x = F32(SG_SHAPE(2), 1, 2), *y = sg_detach(sg_concat((sg_tensor *[]){x, x}, 2, 0));
    sg_tensor *slope = sg_derivative(sg_sum(y, 0), x);
    assert_elements(slope->data, 0, 0, 0);
    ck_assert_int_eq(slope->data.stride[0], 1);
    assert_elements(sg_jvp(y, x, x)->data, 0, 0, 0, 0, 0);
    assert_elements(sg_jacobian(sg_add(y, ones(SG_SCALAR)), x)->data, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    assert_elements(sg_hessian(sg_sum(x, 0), x)->data, 0, 0, 0, 0, 0);
    assert_shape(sg_jacobian(sg_slice(x, 0, 0, 0), x), SG_SHAPE(0, 2));
    ck_assert_ptr_ne(sg_vjp(x, x, slope), slope);
}
END_TEST

static int count_ops(sg_node *root, const char *name)
{
    enum { MOST = 4096 };
    static sg_node *seen[MOST];
    int count = 1, found = 0;
    seen[0] = root;
    for (int at = 0; at < count; at++) {
        found += !name || strcmp(sg_op_name(seen[at]), name) == 0;
        for (int i = 0; i < sg_input_count(seen[at]); i++) {
            int k = 0;
            while (k < count && seen[k] != sg_input(seen[at], i))
                k++;
            ck_assert_int_lt(k, MOST);
            if (k == count)
                seen[count++] = sg_input(seen[at], i);
        }
    }
    return found;
}

START_TEST(multiplying_by_1_and_adding_0_make_no_node)
{
    sg_tensor *x = F64(SG_SHAPE(2), 1, 2), *other = F64(SG_SHAPE(2), 3, 4);
    sg_tensor *y = sg_add(sg_add(sg_exp(x), sg_less(x, 0)), sg_tanh(sg_mul(other, other)));
    sg_value *a = sg_var(g, 1, "a"), *b = sg_add(sg_exp(a), sg_less(a, 0));
    for (int order = 0; order < 4; order++)
        y = sg_derivative(sg_sum(y, 0), x);
    assert_elements(y->data, 1e-15, exp(1), exp(2));
    ck_assert_int_eq(count_ops(&y->node, NULL), count_ops(&y->node, "reshape") + 2); /* x and exp */
    ck_assert_int_eq(count_ops(&sg_derivative(b, a)->node, "add"), 0);
}
END_TEST

/* A constant of the program may change, so it is not simplified. */
START_TEST(a_constant_1_of_the_program_stays_in_the_derivative)
{
    sg_tensor *x = F64(SG_SCALAR, 5), *factor = sg_full(g, SG_SCALAR, SG_F64, 1);
    sg_value *a = sg_var(g, 5, "a"), *constant = sg_const(g, 1);
    sg_tensor *dx = sg_derivative(sg_square(sg_mul(x, factor)), x);
    sg_value *da = sg_derivative(sg_square(sg_mul(a, constant)), a);
    sg_set(factor, 3), sg_set(constant, 3);
    sg_forward(dx), sg_forward(da);
    ck_assert_double_eq(sg_item(dx), 90);
    ck_assert_double_eq(sg_item(da), 90);
}
END_TEST

START_TEST(a_derivative_after_a_replay_uses_the_new_numbers)
{
    sg_tensor *x = F64(SG_SCALAR, 1), *y = sg_sin(x);
    assert_close(sg_item(sg_derivative(y, x)), cos(1), 1e-15);
    sg_set(x, 2);
    assert_error(!sg_derivative(y, x), "call sg_forward");
    sg_forward(y);
    assert_close(sg_item(sg_derivative(y, x)), cos(2), 1e-15);
}
END_TEST

START_TEST(dropout_uses_the_mask_that_forward_drew)
{
    sg_tensor *x = ones(SG_SHAPE(64)), *y = sg_dropout(x, 0.5);
    sg_tensor *ways[] = {sg_derivative(sg_sum(y, 0), x), sg_jvp(y, x, x)};
    for (int turn = 0; turn < 3; turn++) {
        assert_arrays(ways[_i]->data, y->data, 0, SG_HERE);
        sg_training(g, turn == 0);
        sg_forward(ways[_i]);
    }
}
END_TEST

START_TEST(the_derivative_of_batch_norm_follows_the_mode_of_a_replay)
{
    sg_tensor *x = F64(SG_SHAPE(3, 1), 1, 2, 6);
    sg_tensor *y = sg_apply(sg_batch_norm_layer(g, "norm", 1, .dtype = SG_F64), x);
    sg_tensor *loss = sg_sum(sg_exp(y), SG_ALL), *dx = sg_derivative(loss, x);
    for (int turn = 0; turn < 3; turn++) {
        sg_training(g, turn == 1);
        sg_forward(dx);
        sg_zero_grad(g);
        sg_backward_with(y, sg_exp(y)->data);
        assert_arrays(dx->data, x->grad, 1e-14, SG_HERE);
    }
}
END_TEST

/* A query that sees no key has the result 0. The mask and the batch axes are broadcast. */
START_TEST(masked_attention_has_the_gradients_of_backward_and_can_be_checked)
{
    sg_tensor *mask = F64(SG_SHAPE(3, 3), -INFINITY, 0, 0, 1, -INFINITY, 2, 0.5, -1, 0);
    sg_tensor *x[] = {variable(sg_randn(g, SG_SHAPE(2, 3, 4), SG_F64)),
                      variable(sg_randn(g, SG_SHAPE(3, 4), SG_F64)),
                      variable(sg_randn(g, SG_SHAPE(2, 1, 3, 2), SG_F64)), mask};
    sg_tensor *y = sg_attention_with(x[0], x[1], x[2], .mask = mask, .causal = _i, .scale = 0.7);
    sg_tensor *loss = sg_sum(sg_sin(y), SG_ALL);
    sg_backward(loss);
    for (int i = 0; i < COUNT(x); i++)
        assert_arrays(sg_derivative(loss, x[i])->data, x[i]->grad, 1e-14, SG_HERE);
    sg_set(mask, 0.5);
    sg_forward(loss);
    ck_assert_int_eq(sg_gradcheck(sg_sum(sg_square(sg_derivative(loss, mask)), SG_ALL), NULL), 0);
}
END_TEST

START_TEST(a_replay_checks_the_indices_of_a_derivative)
{
    sg_tensor *x = F32(SG_SHAPE(3, 1), 1, 2, 3), *ids = I64(SG_SHAPE(1), 2);
    sg_tensor *ys[] = {sg_embedding(x, ids), sg_gather(x, 0, sg_unsqueeze(ids, 1)),
                       sg_cross_entropy(sg_transpose(x, 0, 1), ids)};
    sg_tensor *dx = sg_derivative(ys[_i], x);
    sg_set(ids, 1000000);
    assert_error(fails_in_time(sg_forward(dx) != 0), "1000000");
}
END_TEST

static void assert_in_all_modes(sg_tensor *y, sg_tensor *x, double expected)
{
    sg_zero_grad(g);
    sg_backward(y);
    assert_close(element_of(x->grad, 0), expected, 0);
    assert_close(sg_item(sg_derivative(y, x)), expected, 0);
    assert_close(sg_item(sg_jvp(y, x, sg_full(g, SG_SCALAR, SG_F64, 1))), expected, 0);
    assert_close(sg_item(sg_jacobian(y, x)), expected, 0);
}

START_TEST(the_edges_are_the_same_in_all_modes)
{
    sg_tensor *zero = F64(SG_SCALAR, 0), *two = F64(SG_SCALAR, 2), *three = F64(SG_SCALAR, 3);
    assert_in_all_modes(sg_mul(0, sg_sqrt(zero)), zero, NAN);
    assert_in_all_modes(sg_pow(zero, 0), zero, 0);
    assert_in_all_modes(sg_pow(zero, two), two, 0);
    assert_in_all_modes(sg_pow(sg_neg(two), three), two, -12);
    assert_in_all_modes(sg_pow(sg_neg(two), three), three, NAN);
    assert_in_all_modes(sg_maximum(two, 2), two, 0.5);
    assert_in_all_modes(sg_add(sg_relu(zero), sg_abs(zero)), zero, 0);
    assert_in_all_modes(sg_gelu(sg_mul(two, 500)), two, 500);
    assert_in_all_modes(sg_softplus(sg_mul(two, -500)), two, 0);
    assert_close(sg_item(sg_vjp(sg_div(two, 49), two, F64(SG_SCALAR, 49))), 1, 0);

    sg_value *x = sg_var(g, 0, "x"), *y = sg_mul(0, sg_sqrt(x)), *many = sg_const(g, 49);
    assert_close(sg_derivative(y, x)->data, NAN, 0);
    assert_close(sg_jvp(y, x, many)->data, NAN, 0);
    assert_close(sg_jvp(sg_div(x, 49), x, many)->data, 1, 0);
}
END_TEST

START_TEST(an_input_that_is_not_selected_stops_an_infinite_gradient)
{
    sg_tensor *x = F32(SG_SHAPE(2), -1, 4);
    assert_elements(sg_derivative(sg_sum(sg_sqrt(sg_relu(x)), 0), x)->data, 0, 0, 0.25);
}
END_TEST

/* The gradient is p - 1 and 1 - p, for p = 1 / (1 + e^-30). */
START_TEST(a_confident_answer_keeps_its_tiny_gradient)
{
    sg_tensor *x = F32(SG_SHAPE(2), 30, 0);
    sg_tensor *losses[] = {sg_cross_entropy(x, I64(SG_SCALAR, 0)),
                           sg_cross_entropy(x, F32(SG_SHAPE(2), 1, 0)),
                           sg_binary_cross_entropy(sg_slice(x, 0, 0, 1), F32(SG_SHAPE(1), 1))};
    assert_close(element_of(sg_derivative(losses[_i], x)->data, 0) / -exp(-30), 1, 1e-5);
}
END_TEST

START_TEST(float16_contributions_add_up)
{
    sg_tensor *x = variable(sg_cast(F32(SG_SHAPE(2), 1, 2), SG_F16));
    sg_tensor *dx = sg_derivative(sg_dot(sg_cast(x, SG_F32), sg_cast(x, SG_F32)), x);
    ck_assert_int_eq(dx->data.dtype, SG_F16);
    assert_elements(dx->data, 0, 2, 4);
}
END_TEST

static void cube_forward(const sg_tensor_call *call)
{
    *(double *)call->y.data = pow(*(const double *)call->x[0].data, 3);
}

static void cube_backward(const sg_tensor_call *call)
{
    *(double *)call->dx.data =
        *(const double *)call->dy.data * 3 * pow(*(const double *)call->x[0].data, 2);
}

static sg_tensor *cube_vjp(const sg_tensor_call *call)
{
    return sg_mul(call->upstream, sg_div(sg_mul(3, call->result), call->inputs[call->input]));
}

static sg_tensor *wrong_vjp(const sg_tensor_call *call)
{
    return call->user ? sg_unsqueeze(call->upstream, 0) : NULL;
}

START_TEST(an_op_of_the_user_takes_part_if_it_has_a_vjp)
{
    sg_custom_tensor cube = {.name = "cube", .forward = cube_forward, .backward = cube_backward};
    sg_tensor *x = F64(SG_SCALAR, 2), *y = sg_custom(&cube, &x, 1);
    assert_error(!sg_derivative(y, x),
                 "cube has no vjp: add one to its sg_custom_tensor. It was applied at " __FILE__);
    cube.vjp = cube_vjp;
    assert_close(sg_item(sg_hessian(sg_custom(&cube, &x, 1), x)), 12, 0);
    assert_close(sg_item(sg_jvp(sg_custom(&cube, &x, 1), x, x)), 24, 0);
    cube.vjp = wrong_vjp;
    assert_error(!sg_derivative(sg_custom(&cube, &x, 1), x), "must return a tensor");
    cube.user = &cube;
    assert_error(!sg_derivative(sg_custom(&cube, &x, 1), x), "its vjp is float64 of shape (1,)");
}
END_TEST

START_TEST(what_does_not_fit_is_named)
{
    sg_tensor *x = ones(SG_SHAPE(2)), *y = sg_exp(x), *deep = ones(SG_SHAPE(1, 1, 1, 1, 1));
    assert_error(!sg_derivative(y, x),
                 "y must hold one number, and has shape (2,): use sg_jacobian");
    assert_error(!sg_hessian(y, x), "y must hold one number");
    assert_error(!sg_vjp(y, x, deep),
                 "the upstream gradient is float32 of shape (1, 1, 1, 1, 1), but y");
    assert_error(!sg_jvp(y, x, F64(SG_SHAPE(2), 1, 1)), "the direction is float64");
    assert_error(!sg_jvp(y, x, sg_const(g, 1)), "x is a tensor, so the direction must be one too");
    assert_error(!sg_jvp(sg_argmax(y, 0), x, x), "y is int64");
    assert_error(!sg_jacobian(deep, deep), "10 axes");
    assert_error(!sg_jacobian(y, sg_detach(x)), "make it with sg_var");
}
END_TEST

START_TEST(a_derivative_can_be_traced_and_drawn)
{
    sg_tensor *x = ones(SG_SHAPE(1, 1, 4)), *w = ones(SG_SHAPE(1, 1, 2));
    sg_tensor *y = sg_max_pool(sg_relu(sg_conv(x, w, NULL)), .size = SG_SHAPE(2));
    sg_tensor *penalty = sg_sum(sg_square(sg_derivative(sg_square(y), x)), SG_ALL);
    FILE *trace = capture();
    ck_assert_int_eq(sg_trace(penalty, trace), 0);
    assert_contains(captured(trace), "conv_grad(");
    ck_assert_int_eq(sg_save_dot(penalty, scratch_path("penalty.dot")), 0);
    assert_contains(contents_of(scratch_path("penalty.dot")), "scatter_add");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_jacobian_has_the_axes_of_y_and_then_those_of_x);
    tcase_add_loop_test(tests, the_hessian_of_rosenbrocks_function_replays, 0, 2);
    tcase_add_test(tests, a_path_may_cross_between_values_and_tensors);
    tcase_add_test(tests, what_does_not_depend_on_x_gives_zeros);
    tcase_add_test(tests, multiplying_by_1_and_adding_0_make_no_node);
    tcase_add_test(tests, a_constant_1_of_the_program_stays_in_the_derivative);
    tcase_add_test(tests, a_derivative_after_a_replay_uses_the_new_numbers);
    tcase_add_loop_test(tests, dropout_uses_the_mask_that_forward_drew, 0, 2);
    tcase_add_test(tests, the_derivative_of_batch_norm_follows_the_mode_of_a_replay);
    tcase_add_loop_test(tests, masked_attention_has_the_gradients_of_backward_and_can_be_checked, 0,
                        2);
    tcase_add_loop_test(tests, a_replay_checks_the_indices_of_a_derivative, 0, 3);
    tcase_add_test(tests, the_edges_are_the_same_in_all_modes);
    tcase_add_test(tests, an_input_that_is_not_selected_stops_an_infinite_gradient);
    tcase_add_loop_test(tests, a_confident_answer_keeps_its_tiny_gradient, 0, 3);
    tcase_add_test(tests, float16_contributions_add_up);
    tcase_add_test(tests, an_op_of_the_user_takes_part_if_it_has_a_vjp);
    tcase_add_test(tests, what_does_not_fit_is_named);
    tcase_add_test(tests, a_derivative_can_be_traced_and_drawn);
}
