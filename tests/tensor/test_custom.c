/* Users' own ops. */
#include "support/harness.h"

static double hypot_forward(const sg_value_call *call)
{
    return hypot(call->x[0], call->x[1]);
}

static double hypot_derivative(const sg_value_call *call)
{
    return call->x[call->input] / call->y;
}

static sg_value *hypot_derivative_node(const sg_value_call *call)
{
    return sg_div(call->inputs[call->input], call->result);
}

static const sg_custom_value hypot_op = {
    .name = "hypot",
    .formula = "y = sqrt(a^2 + b^2)",
    .inputs = 2,
    .forward = hypot_forward,
    .derivative = hypot_derivative,
    .derivative_node = hypot_derivative_node,
};

START_TEST(an_op_on_values_does_all_that_a_built_in_one_does)
{
    sg_value *a = sg_var(g, 6, "a"), *b = sg_var(g, 8, "b");
    sg_value *y = sg_custom(&hypot_op, (sg_value *[]){a, b}, 2);
    ck_assert_double_eq(y->data, 10);
    sg_set(a, 3), sg_set(b, 4);
    sg_forward(y);
    FILE *file = capture();
    sg_trace(y, file);
    assert_contains(captured(file),
                    "hypot(a, b) = 5    [y = sqrt(a^2 + b^2)]\n    a.grad += 1 * 0.6 = 0.6");
    ck_assert(b->grad == 0.8 && sg_tangent(y, a) == 0.6 && sg_gradcheck(y, NULL) == 0);
    assert_close(sg_derivative(sg_derivative(y, a), a)->data, 16.0 / 125, 1e-15);
    sg_save_html(y, scratch_path("page"));
    assert_contains(contents_of(scratch_path("page")), "\"call\":\"hypot(a, b)\"");
}
END_TEST

START_TEST(the_optional_parts_may_be_left_out)
{
    sg_value *x[] = {sg_var(g, 3, "a"), sg_var(g, 4, "b")};
    sg_custom_value op = hypot_op;
    op.derivative_node = NULL;
    assert_error(!sg_derivative(sg_custom(&op, x, 2), x[0]), "hypot has no derivative_node");
    op.derivative = NULL;
    ck_assert(!sg_wants_grad(sg_custom(&op, x, 2)));
    assert_error(sg_backward(sg_custom(&op, x, 2)), "an op with no derivative");
    assert_error(!sg_custom(&op, x, 1), "hypot takes 2 inputs, and was given 1");
    op.forward = NULL;
    assert_error(!sg_custom(&op, x, 2), "needs a name and a forward");
}
END_TEST

/* y (n, m) = scale * a (n) b (m) */
static const char *outer_infer(sg_tensor_call *call)
{
    if (call->x[0].dtype != SG_F64 || call->x[1].dtype != SG_F64)
        return "it takes float64";
    call->y.shape = SG_SHAPE(sg_count(call->x[0]), sg_count(call->x[1]));
    return NULL;
}

static void outer_forward(const sg_tensor_call *call)
{
    const double *a = call->x[0].data, *b = call->x[1].data, *scale = call->user;
    for (int64_t i = 0, m = sg_count(call->x[1]); i < sg_count(call->y); i++)
        ((double *)call->y.data)[i] += *scale * a[i / m] * b[i % m];
}

static void outer_backward(const sg_tensor_call *call)
{
    const double *other = call->x[1 - call->input].data, *dy = call->dy.data, *scale = call->user;
    for (int64_t i = 0, m = sg_count(call->x[1]); i < sg_count(call->y); i++) {
        int64_t place[] = {i / m, i % m};
        ((double *)call->dx.data)[place[call->input]] +=
            *scale * dy[i] * other[place[1 - call->input]];
    }
}

START_TEST(an_op_on_tensors_sees_plain_arrays_even_of_views)
{
    double scale = 2;
    sg_custom_tensor op = {.name = "outer",
                           .inputs = 2,
                           .user = &scale,
                           .infer = outer_infer,
                           .forward = outer_forward,
                           .backward = outer_backward};
    sg_tensor *x = F64(SG_SHAPE(2, 2), 1, 2, 3, 4), *column = sg_slice(x, 1, 1, 2);
    sg_tensor *y = sg_custom(&op, (sg_tensor *[]){column, column}, 2), *total = sg_sum(y, SG_ALL);
    sg_forward(total);
    sg_backward(total);
    assert_elements(y->data, 0, 8, 16, 16, 32);
    assert_elements(x->grad, 0, 0, 24, 0, 24);
    ck_assert_int_eq(sg_gradcheck(total, NULL), 0);
    FILE *file = capture();
    sg_trace(total, file);
    assert_contains(captured(file), "#2.grad += (2, 1) [12; 12]\n        now (2, 1) [24; 24]");

    assert_error(!sg_custom(&op, (sg_tensor *[]){x, ones(SG_SCALAR)}, 2),
                 "sg_outer: it takes float64");
    op.infer = NULL;
    assert_error(!sg_custom(&op, (sg_tensor *[]){x, column}, 2), "shape (2, 1), but");
}
END_TEST

static void double_forward(const sg_tensor_call *call)
{
    *(double *)call->y.data = 2 * *(const double *)call->x[0].data;
}

static void double_backward_in_place(const sg_tensor_call *call)
{
    *(double *)call->dx.data = *(double *)call->dy.data *= 2;
}

START_TEST(a_backward_that_overwrites_dy_harms_no_other_node)
{
    sg_custom_tensor op = {
        .name = "double", .forward = double_forward, .backward = double_backward_in_place};
    sg_tensor *a = F64(SG_SHAPE(1), 1), *b = F64(SG_SHAPE(1), 1);
    sg_backward(sg_add(sg_neg(b), sg_custom(&op, &a, 1)));
    assert_elements(a->grad, 0, 2);
    assert_elements(b->grad, 0, -1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_op_on_values_does_all_that_a_built_in_one_does);
    tcase_add_test(tests, a_backward_that_overwrites_dy_harms_no_other_node);
    tcase_add_test(tests, the_optional_parts_may_be_left_out);
    tcase_add_test(tests, an_op_on_tensors_sees_plain_arrays_even_of_views);
}
