/* The tails and the limits of activations, where PyTorch gives 0 or NaN. */
#include "support/rules.h"

typedef struct {
    const char *name;
    sg_dtype type;
    double x, y, derivative;
} point;

/* The tails were worked out with 40 digits, by Python's mpmath. */
static const point points[] = {
    {"gelu_exact", SG_F64, -30, -1.4720141781444561e-196, -4.4160316907084944e-195},
    {"gelu_exact", SG_F32, -12, -2.1317785344932148e-32, -2.5578956616748956e-31},
    {"silu", SG_F64, -700, -6.9017735806318396e-302, -6.8919139040880798e-302},
    {"silu", SG_F32, -80, -1.4438811102763321e-33, -1.425832596397878e-33},
    {"log1p", SG_F32, 1e-20, 1e-20, 1},
    {"expm1", SG_F32, 1e-20, 1e-20, 1},
    {"expm1", SG_F32, -50, -1, 1.9287498479639178e-22},
    {"elu", SG_F32, -1e-20, -1e-20, 1},
    {"elu", SG_F32, -50, -1, 1.9287498479639178e-22},
    {"silu", SG_F32, -INFINITY, 0, 0},
    {"silu", SG_F64, INFINITY, INFINITY, 1},
    {"gelu_exact", SG_F64, -INFINITY, 0, 0},
    {"gelu_exact", SG_F32, INFINITY, INFINITY, 1},
    {"gelu_exact", SG_F32, 3e38, 3e38, 1},
};

static void assert_relative(double got, double expected, double tolerance)
{
    if (expected == 0 || isinf(expected))
        assert_close(got, expected, 0);
    else
        assert_close(got / expected, 1, tolerance);
}

/* At x, the rounding of x^2 / 2 alone makes a relative error of x^2 times the type's precision. */
START_TEST(tails_keep_their_digits_and_limits_are_reached)
{
    const point *p = &points[_i];
    const rule *r = rule_named(p->name);
    sg_value *x = sg_var(g, p->x, NULL), *y = rule_on_values(r, x, sg_const(g, 1));
    sg_backward(y);
    assert_relative(y->data, p->y, 1e-12);
    assert_relative(x->grad, p->derivative, 1e-12);

    sg_tensor *xs = variable(sg_full(g, SG_SHAPE(32), p->type, p->x));
    sg_tensor *ys = rule_on_tensors(r, xs, sg_full(g, SG_SCALAR, p->type, 1));
    sg_backward(sg_sum(ys, SG_ALL));
    assert_relative(element_of(ys->data, 0), p->y, p->type == SG_F32 ? 1e-5 : 1e-12);
    assert_relative(element_of(xs->grad, 0), p->derivative, p->type == SG_F32 ? 1e-5 : 1e-12);
}
END_TEST

/* At 0, PyTorch takes the derivatives of the left side, and clamp has the derivative 0. */
START_TEST(higher_derivatives_keep_to_backward_at_corners)
{
    sg_value *x = sg_var(g, 0, "x"), *elu = sg_derivative(sg_elu(x, 2), x);
    assert_close(elu->data, 2, 0);
    assert_close(sg_derivative(elu, x)->data, 2, 0);
    assert_close(sg_derivative(sg_leaky_relu(x, 0.25), x)->data, 0.25, 0);
    assert_close(sg_derivative(sg_clamp(x, 0, 1), x)->data, 0, 0);
    assert_close(sg_derivative(sg_clamp(x, -1, 0), x)->data, 0, 0);
    assert_close(sg_derivative(sg_clamp(x, -1, 1), x)->data, 1, 0);
    sg_set(x, 1000);
    sg_forward(elu);
    assert_close(elu->data, 1, 0);
}
END_TEST

START_TEST(clamp_shuts_out_even_an_infinite_gradient)
{
    sg_value *x = sg_var(g, -1, "x"), *y = sg_sqrt(sg_clamp(x, 0, 1));
    sg_backward(y);
    assert_close(x->grad, 0, 0);
    assert_close(sg_derivative(y, x)->data, 0, 0);
    assert_close(sg_tangent(y, x), 0, 0);
}
END_TEST

static double twice(const sg_value_call *call)
{
    return 2 * call->x[0];
}

static double two(const sg_value_call *call)
{
    (void)call;
    return 2;
}

START_TEST(a_custom_op_may_have_the_name_of_a_built_in_one)
{
    sg_custom_value op = {.name = "silu", .forward = twice, .derivative = two};
    sg_value *x = sg_var(g, 3, "x"), *y = sg_custom(&op, &x, 1);
    sg_backward(y);
    assert_close(y->data, 6, 0);
    assert_close(x->grad, 2, 0);
    assert_error(!sg_derivative(y, x), "the op silu has no derivative_node");
}
END_TEST

START_TEST(the_check_explains_a_bad_log1p)
{
    use_graph_with("STEPGRAD_CHECK");
    assert_error(!sg_log1p(sg_var(g, -2, "x")), "x is below -1");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tails_keep_their_digits_and_limits_are_reached, 0, COUNT(points));
    tcase_add_test(tests, higher_derivatives_keep_to_backward_at_corners);
    tcase_add_test(tests, clamp_shuts_out_even_an_infinite_gradient);
    tcase_add_test(tests, a_custom_op_may_have_the_name_of_a_built_in_one);
    tcase_add_test(tests, the_check_explains_a_bad_log1p);
}
