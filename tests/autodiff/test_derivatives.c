/* sg_derivative and sg_tangent. */
#include "support/reference.h"
#include "support/rules.h"

START_TEST(three_orders_of_every_rule_agree_with_pytorch)
{
    static const char *const ways[] = {"a", "aa", "aaa", "b", "ab", "bb", "bab"};
    ck_assert_int_eq(reference_count("derivatives.txt"), rule_count);
    const reference *c = reference_case("derivatives.txt", _i);
    for (int64_t at = 0, n = c->out.shape.dim[1]; at < sg_count(c->out); at++) {
        sg_value *x[2] = {sg_var(g, sg_element(c->in[0], at % n), "a"),
                          sg_var(g, sg_element(c->in[c->input_count - 1], at % n), "b")};
        sg_value *y = rule_on_values(rule_named(c->name), x[0], x[1]);
        double tangent = NAN;
        for (const char *by = ways[at / n]; *by; by++) {
            tangent = sg_tangent(y, x[*by - 'a']);
            y = sg_derivative(y, x[*by - 'a']);
        }
        assert_close_at(y->data, sg_element(c->out, at), 1e-12, c->where);
        assert_close_at(tangent, sg_element(c->out, at), 1e-12, c->where);
    }
}
END_TEST

START_TEST(a_power_is_differentiated_down_to_zero_at_any_base)
{
    double at = (double[]){-2, 0, 3}[_i];
    const double expected[] = {3 * at * at, 6 * at, 6, 0, 0};
    sg_value *x = sg_var(g, at, "x"), *y = sg_pow(x, 3);
    for (int order = 0; order < COUNT(expected); order++)
        ck_assert_double_eq((y = sg_derivative(y, x))->data, expected[order]);
    sg_value *n = sg_var(g, 2, "n");
    ck_assert_double_eq(sg_derivative(sg_pow(0, n), n)->data, 0);
}
END_TEST

START_TEST(the_eighth_derivative_of_the_bell_curve_is_hermites)
{
    sg_value *x = sg_var(g, 1, "x"), *y = sg_exp(sg_neg(sg_square(x)));
    for (int order = 0; order < 8; order++)
        y = sg_derivative(y, x);
    assert_close(y->data, (256 - 3584 + 13440 - 13440 + 1680) * exp(-1), 1e-13);
}
END_TEST

START_TEST(a_derivative_replays_and_has_gradients_of_its_own)
{
    sg_value *x = sg_var(g, 2, "x"), *w = sg_var(g, 5, "w"),
             *terms[] = {sg_relu(x), sg_square(x), w};
    sg_value *y = sg_add(sg_dot_of(terms, (sg_value *[]){w, x, x}, 3), sg_sum_of(terms, 3));
    sg_value *slope = sg_derivative(y, x); /* (w + 1) [x > 0] + 3x^2 + w + 2x */
    ck_assert(slope->data == 27 && x->grad == 0);
    sg_set(x, -2);
    sg_forward(slope);
    sg_backward(slope);
    ck_assert(slope->data == 13 && x->grad == -10 && w->grad == 1);
}
END_TEST

START_TEST(they_keep_to_what_backward_does_at_the_edges)
{
    sg_value *x = sg_var(g, -1, "x"), *other = sg_var(g, 1, "other"), *inner = sg_mul(x, 3);
    sg_value *ys[] = {sg_sqrt(sg_relu(x)), sg_mul(sg_detach(x), x), x, other, sg_maximum(x, -1)};
    const double expected[] = {0, -1, 1, 0, 0.5};
    for (int i = 0; i < COUNT(ys); i++) {
        ck_assert_double_eq(sg_derivative(ys[i], x)->data, expected[i]);
        assert_close(sg_tangent(ys[i], x), expected[i], 0);
    }
    ck_assert_double_eq(sg_derivative(sg_square(inner), inner)->data, -6);
    ck_assert_double_eq(sg_tangent(sg_square(inner), inner), -6);
    ck_assert_ptr_ne(sg_derivative(sg_mul(x, other), x), other);
}
END_TEST

START_TEST(what_they_cannot_do_is_refused)
{
    sg_value *x = sg_var(g, 1, "x"), *c = sg_const(g, 1), *y = sg_exp(x);
    sg_value *through = sg_to_value(sg_to_tensor(&x, SG_SCALAR, SG_F64));
    assert_error(isnan(sg_tangent(through, x)), "through a tensor");
    ck_assert_double_eq(sg_tangent(sg_mul(x, sg_to_value(ones(SG_SCALAR))), x), 1);
    assert_error(!sg_derivative(y, c), "make it with sg_var");
    sg_set(x, 2);
    assert_error(isnan(sg_tangent(y, x)), "call sg_forward");
}
END_TEST

/* Each function is constant near x = -1, and sqrt or log has an infinite derivative there. */
START_TEST(an_ignored_input_passes_no_derivative_to_an_infinite_one)
{
    sg_value *x = sg_var(g, -1, "x");
    sg_value *ys[] = {sg_sqrt(sg_maximum(x, 0)), sg_log(sg_minimum(0, sg_neg(x))),
                      sg_sqrt(sg_less(0, x)),
                      sg_pow(sg_add(sg_relu(x), sg_mul(sg_relu(x), 3)), 0.5)};
    sg_value *y = sg_add(ys[_i], sg_mul(x, 2));
    sg_backward(y);
    assert_close(x->grad, 2, 0);
    assert_close(sg_derivative(y, x)->data, 2, 0);
    assert_close(sg_tangent(y, x), 2, 0);
}
END_TEST

/* sqrt(x)^2 and sqrt(x^2) both have the derivative 1 just above 0, so 0 would be a wrong answer. */
START_TEST(a_derivative_that_happens_to_be_zero_does_not_hide_an_infinite_one)
{
    sg_value *x = sg_var(g, 0, "x");
    assert_close(sg_tangent(sg_square(sg_sqrt(x)), x), NAN, 0);
    assert_close(sg_tangent(sg_sqrt(sg_square(x)), x), NAN, 0);
}
END_TEST

/* The derivative is 1 / (2 + 2 cosh(x)). */
START_TEST(sigmoid_keeps_its_tiny_derivative_on_both_sides)
{
    double at = (double[]){-700, -40, 4.5, 17, 40, 700}[_i], expected = 1 / (2 + 2 * cosh(at));
    sg_value *x = sg_var(g, at, "x"), *y = sg_sigmoid(x);
    sg_backward(y);
    assert_close(x->grad / expected, 1, 1e-15);
    assert_close(sg_derivative(y, x)->data / expected, 1, 1e-15);
    assert_close(sg_tangent(y, x) / expected, 1, 1e-15);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, three_orders_of_every_rule_agree_with_pytorch, 0,
                        reference_count("derivatives.txt"));
    tcase_add_loop_test(tests, a_power_is_differentiated_down_to_zero_at_any_base, 0, 3);
    tcase_add_test(tests, the_eighth_derivative_of_the_bell_curve_is_hermites);
    tcase_add_test(tests, a_derivative_replays_and_has_gradients_of_its_own);
    tcase_add_test(tests, they_keep_to_what_backward_does_at_the_edges);
    tcase_add_test(tests, what_they_cannot_do_is_refused);
    tcase_add_loop_test(tests, an_ignored_input_passes_no_derivative_to_an_infinite_one, 0, 4);
    tcase_add_test(tests, a_derivative_that_happens_to_be_zero_does_not_hide_an_infinite_one);
    tcase_add_loop_test(tests, sigmoid_keeps_its_tiny_derivative_on_both_sides, 0, 6);
}
