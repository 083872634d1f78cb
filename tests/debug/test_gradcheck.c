/* sg_gradcheck must find what is wrong, and only that. */
#include "support/rules.h"

static void copy_forward(const sg_tensor_call *call)
{
    sg_read(call->x[0], call->y.dtype, call->y.data);
}

static int64_t spoilt_element;
static double spoilt_by;

/* y = x, but one element's gradient is off by a factor. */
static void spoilt_backward(const sg_tensor_call *call)
{
    sg_read(call->dy, call->dx.dtype, call->dx.data);
    if (call->dx.dtype == SG_F32)
        ((float *)call->dx.data)[spoilt_element] *= (float)spoilt_by;
    else
        ((double *)call->dx.data)[spoilt_element] *= spoilt_by;
}

static sg_tensor *spoilt(sg_tensor *x, int64_t element, double factor)
{
    static const sg_custom_tensor op = {
        .name = "spoilt", .forward = copy_forward, .backward = spoilt_backward};
    spoilt_element = element, spoilt_by = factor;
    return sg_custom(&op, &x, 1);
}

START_TEST(a_small_fault_in_one_element_is_found_and_named)
{
    sg_dtype type = _i ? SG_F32 : SG_F64;
    sg_tensor *x = sg_label(variable(sg_add(sg_rand(g, SG_SHAPE(3, 4), type), 0.5)), "x");
    sg_tensor *y = sg_sum(sg_square(spoilt(x, 6, _i ? 1.02 : 1.0001)), SG_ALL);
    FILE *file = capture();
    ck_assert_int_eq(sg_gradcheck(y, file), 1);
    assert_contains(
        captured(file),
        "FAILED: 1 of 12 gradients differ from finite differences.\n  The worst is x[1, 2]");
}
END_TEST

static sg_tensor *network_loss(double fault)
{
    sg_layer *first = sg_linear_layer(g, NULL, 6, 12), *second = sg_linear_layer(g, NULL, 12, 3);
    sg_tensor *h = sg_relu(sg_apply(first, sg_randn(g, SG_SHAPE(32, 6), SG_F32)));
    sg_tensor *labels = sg_cast(sg_mul(sg_rand(g, SG_SHAPE(32), SG_F64), 3), SG_I64);
    sg_tensor *bias = sg_mul(spoilt(second->bias, 0, fault), 10);
    return sg_cross_entropy(sg_linear(h, second->weight, bias), labels);
}

START_TEST(a_float32_network_with_relu_and_random_inputs_passes_unless_it_is_wrong)
{
    sg_seed(g, _i);
    ck_assert_int_eq(sg_gradcheck(network_loss(1), NULL), 0);
    ck_assert_int_eq(sg_gradcheck(network_loss(1.5), NULL), 1);
}
END_TEST

START_TEST(every_rule_passes_at_kinks_ties_and_any_scale)
{
    static const double places[] = {0, 1e-7, 1e-3, 0.5, 1, 20, -1e-7, -1, -20};
    int passed = 0;
    for (int i = 0; i < COUNT(places) * COUNT(places); i++) {
        sg_dtype type = _i % 2 ? SG_F32 : SG_F64;
        sg_tensor *a = variable(sg_full(g, SG_SCALAR, type, places[i % COUNT(places)]));
        sg_tensor *b = variable(sg_full(g, SG_SCALAR, type, places[i / COUNT(places)]));
        sg_tensor *y = rule_on_tensors(&rules[_i / 2], a, b);
        sg_backward(y);
        if (!isfinite(sg_item(y) + sg_element(a->grad, 0) + sg_element(b->grad, 0)))
            continue;
        FILE *file = capture();
        int status = sg_gradcheck(y, file);
        const char *report = captured(file);
        ck_assert_msg(status == 0, "%s(%g, %g): %s", sg_op_name(y), sg_item(a), sg_item(b), report);
        passed++;
    }
    ck_assert_int_ge(passed, 36);
}
END_TEST

START_TEST(it_leaves_data_gradients_and_other_roots_as_they_were)
{
    sg_value *v = sg_var(g, 0.3, "v"), *other = sg_exp(v);
    sg_tensor *t = F32(SG_SHAPE(2), 1, 2), *noise = sg_randn(g, SG_SHAPE(2), SG_F32);
    sg_value *y = sg_mul(other, sg_to_value(sg_dot(t, noise)));
    double before = y->data;
    sg_backward(sg_sum(t, 0));
    ck_assert_int_eq(sg_gradcheck(y, NULL), 0);
    ck_assert(y->data == before && v->data == 0.3 && v->grad == 0);
    assert_elements(t->grad, 0, 1, 1);
    ck_assert_int_eq(sg_backward(other), 0);
    sg_forward(y);
    ck_assert_double_ne(y->data, before); /* random nodes are no longer frozen */
}
END_TEST

START_TEST(a_detach_and_an_infinite_gradient_are_disagreements)
{
    sg_value *x = sg_var(g, 3, "x"), *zero = sg_var(g, 0, "zero");
    FILE *file = capture();
    ck_assert_int_eq(sg_gradcheck(sg_mul(x, sg_detach(x)), file), 1);
    const char *report = captured(file);
    assert_contains(report, "The worst is x: backward gives 3, and finite differences 6.");
    assert_contains(report, "sg_detach");
    ck_assert_int_eq(sg_gradcheck(sg_sqrt(sg_square(zero)), NULL), 1);
    ck_assert_int_eq(sg_gradcheck(sg_sqrt(zero), NULL), 1);
    assert_error(sg_gradcheck(sg_log(zero), NULL) == -1, "the root is -inf");
    assert_error(sg_gradcheck(ones(SG_SHAPE(2)), NULL) == -1, "one number");
}
END_TEST

START_TEST(a_large_leaf_is_sampled_and_the_report_says_so)
{
    sg_tensor *x = variable(sg_randn(g, SG_SHAPE(500000), SG_F64));
    FILE *file = capture();
    ck_assert_int_eq(sg_gradcheck(sg_dot(x, x), file), 0);
    assert_contains(captured(file), "a sample: the leaves have 500000 elements");
}
END_TEST

START_TEST(a_pass_at_a_kink_says_why_the_numbers_differ)
{
    sg_value *x = sg_var(g, 0, "x");
    FILE *file = capture();
    ck_assert_int_eq(sg_gradcheck(sg_relu(x), file), 0);
    assert_contains(captured(file),
                    "gives 0, and finite differences 0.5.\n  There the left and right derivatives");
    file = capture();
    ck_assert_int_eq(sg_gradcheck(sg_exp(x), file), 0);
    ck_assert_ptr_null(strstr(captured(file), "There the slopes"));
}
END_TEST

START_TEST(checking_nothing_is_no_pass)
{
    sg_value *edge = sg_pow(sg_var(g, 0, "x"), 1.5); /* NaN to the left of 0 */
    assert_error(sg_gradcheck(edge, NULL) == -1, "no gradient could be checked");
    FILE *file = capture();
    ck_assert_int_eq(sg_gradcheck(sg_add(edge, sg_var(g, 1, "y")), file), 0);
    assert_contains(captured(file), "1 could not be checked");
}
END_TEST

START_TEST(the_rounding_of_a_16_bit_cast_is_allowed_for)
{
    sg_tensor *x = F64(SG_SHAPE(2), 0.3, 1.7);
    sg_tensor *rounded = sg_cast(sg_cast(x, SG_F16), SG_F64);
    ck_assert_int_eq(sg_gradcheck(sg_dot(rounded, rounded), NULL), 0);
    ck_assert_int_eq(sg_gradcheck(sg_dot(rounded, sg_detach(rounded)), NULL), 1);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_small_fault_in_one_element_is_found_and_named, 0, 2);
    tcase_add_loop_test(
        tests, a_float32_network_with_relu_and_random_inputs_passes_unless_it_is_wrong, 0, 40);
    tcase_add_loop_test(tests, every_rule_passes_at_kinks_ties_and_any_scale, 0, 2 * rule_count);
    tcase_add_test(tests, it_leaves_data_gradients_and_other_roots_as_they_were);
    tcase_add_test(tests, a_detach_and_an_infinite_gradient_are_disagreements);
    if (!getenv("SLOW_MACHINE")) /* under qemu it takes minutes */
        tcase_add_test(tests, a_large_leaf_is_sampled_and_the_report_says_so);
    tcase_add_test(tests, a_pass_at_a_kink_says_why_the_numbers_differ);
    tcase_add_test(tests, checking_nothing_is_no_pass);
    tcase_add_test(tests, the_rounding_of_a_16_bit_cast_is_allowed_for);
}
