/* sg_trace. */
#include "support/harness.h"

START_TEST(a_line_tells_each_contribution_and_the_running_total)
{
    sg_value *a = sg_var(g, 3, "a"), *y = sg_label(sg_div(sg_mul(a, a), 2), "y");
    FILE *file = capture();
    ck_assert_int_eq(sg_trace(y, file), 0);
    ck_assert_str_eq(captured(file),
                     "y = div(#1, 2) = 4.5    [y = a / b, dy/da = 1 / b, dy/db = -y / b]\n"
                     "    #1.grad += 1 * 0.5 = 0.5    now 0.5\n"
                     "#1 = mul(a, a) = 9    [y = a * b, dy/da = b, dy/db = a]\n"
                     "    a.grad += 0.5 * 3 = 1.5    now 1.5\n"
                     "    a.grad += 0.5 * 3 = 1.5    now 3\n");
}
END_TEST

START_TEST(tensors_show_their_elements_or_a_summary)
{
    sg_tensor *x = sg_label(F32(SG_SHAPE(4, 2), 1, 2, 3, 4, 5, 6, 7, 8), "x");
    sg_tensor *w = sg_label(F32(SG_SHAPE(2), -1, 3), "w");
    FILE *file = capture();
    sg_trace(sg_sum(sg_mul(x, w), SG_ALL), file);
    const char *text = captured(file);
    assert_contains(text, "x.grad += (4, 2) [-1 3; -1 3; -1 3; -1 3]\n");
    assert_contains(text, "w.grad += (2,) [16 20], summed over axis 0\n"
                          "        local (4, 2) [1 2; 3 4; 5 6; 7 8]\n"
                          "        now (2,) [16 20]\n");
    sg_tensor *many[] = {x, x, sg_label(F32(SG_SHAPE(1, 2), NAN, 13), "rest")};
    file = capture();
    sg_trace(sg_sum(sg_concat(many, 3, 0), SG_ALL), file);
    assert_contains(captured(file),
                    "concat(x, x, rest) = (9, 2) [from 1 to 13, mean 5, and 1 nan]");
}
END_TEST

START_TEST(it_gives_the_same_bits_as_backward)
{
    sg_value *a = sg_var(g, 0.7, "a");
    sg_tensor *w = variable(sg_randn(g, SG_SHAPE(3, 2), SG_F32));
    sg_tensor *x = sg_to_tensor((sg_value *[]){a, sg_tanh(a)}, SG_SHAPE(2), SG_F32);
    sg_tensor *h = sg_linear(x, sg_mul(w, w), NULL);
    sg_value *loss = sg_to_value(sg_cross_entropy(h, I64(SG_SCALAR, 1)));
    sg_value *y = sg_dot_of((sg_value *[]){loss, a}, (sg_value *[]){a, a}, 2);
    sg_backward(y);
    double da = a->grad;
    sg_tensor *dw = sg_const(g, w->grad);
    sg_zero_grad(g);
    FILE *file = capture();
    sg_trace(y, file);
    fclose(file);
    ck_assert_double_eq(a->grad, da);
    assert_arrays(w->grad, dw->data, 0, SG_HERE);
}
END_TEST

START_TEST(labels_stay_text)
{
    FILE *file = capture();
    sg_trace(sg_exp(sg_var(g, 0, "\xce\xb8%s\n\033[2J\xc2\x9b\xff")), file);
    ck_assert_ptr_nonnull(strstr(captured(file), "exp(\xce\xb8%s\\x0a\\x1b[2J\\xc2\\x9b\\xff)"));
}
END_TEST

START_TEST(it_refuses_what_backward_refuses_and_reports_a_failed_write)
{
    sg_value *x = sg_var(g, 1, "x"), *y = sg_exp(x);
    FILE *read_only = fopen("/dev/null", "r");
    assert_error(sg_trace(y, read_only), "sg_trace: cannot write");
    assert_error(sg_fprint(read_only, y), "sg_print: cannot write");
    fclose(read_only);
    sg_set(x, 2);
    assert_error(sg_trace(y, stdout), "sg_trace: a leaf has changed");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_line_tells_each_contribution_and_the_running_total);
    tcase_add_test(tests, tensors_show_their_elements_or_a_summary);
    tcase_add_test(tests, it_gives_the_same_bits_as_backward);
    tcase_add_test(tests, labels_stay_text);
    tcase_add_test(tests, it_refuses_what_backward_refuses_and_reports_a_failed_write);
}
