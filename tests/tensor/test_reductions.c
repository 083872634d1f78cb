/* min, logsumexp, variance and cumsum: their precision, and their errors. */
#include "support/harness.h"

START_TEST(logsumexp_of_huge_logits_has_the_gradient_of_softmax)
{
    sg_tensor *x = F32(SG_SHAPE(2), 1e8F, 1e8F);
    sg_backward(sg_logsumexp(x, 0));
    assert_elements(x->grad, 0, 0.5, 0.5);
}
END_TEST

/* The mean, 1e8 + 8 / 3, rounds to 1e8 in float32. */
START_TEST(variance_does_not_depend_on_how_the_mean_rounds)
{
    sg_tensor *x = F32(SG_SHAPE(3), 1e8F, 1e8F, 1e8F + 8), *y = sg_variance(x, 0, 1);
    sg_backward(y);
    assert_close(sg_item(y), 64.0 / 3, 2e-7);
    assert_elements(x->grad, 2e-7, -8.0 / 3, -8.0 / 3, 16.0 / 3);
    assert_close(sg_item(sg_variance(x, 0, 5)), INFINITY, 0);
    assert_close(sg_item(sg_variance(F32(SG_SHAPE(2), INFINITY, 0), 0, 0)), NAN, 0);
}
END_TEST

/* 0 + 1 + ... + i = i (i + 1) / 2, and x[i] is a term of n - i results. */
START_TEST(cumsum_is_right_for_every_length)
{
    int64_t n = _i < 34 ? _i + 1 : 5000;
    sg_tensor *i = sg_arange(g, n, SG_F64), *x = variable(i), *y = sg_cumsum(x, 0);
    sg_backward(sg_sum(y, SG_ALL));
    assert_arrays(y->data, sg_div(sg_mul(i, sg_add(i, 1)), 2)->data, 0, SG_HERE);
    assert_arrays(x->grad, sg_sub(n, i)->data, 0, SG_HERE);
}
END_TEST

/* A float32 running total would stay at 2^24. */
START_TEST(cumsum_rounds_each_result_once)
{
    sg_tensor *x = F32(SG_SHAPE(5), 16777216, 1, 1, 1, 1);
    assert_elements(sg_cumsum(x, 0)->data, 0, 16777216, 16777216, 16777218, 16777220, 16777220);
}
END_TEST

START_TEST(wrong_arguments_are_refused)
{
    sg_tensor *x = ones(SG_SHAPE(2, 0)), *ids = I64(SG_SHAPE(1), 1), *none = NULL;
    assert_error(!sg_min(x, 1), "sg_min: shape (2, 0) is empty along axis 1, so it has no minimum");
    assert_error(!sg_min(x, 2), "axis 2 is out of range");
    assert_error(!sg_logsumexp(x, -3), "axis -3 is out of range");
    assert_error(!sg_variance(x, 2, 1), "axis 2 is out of range");
    assert_error(!sg_variance(x, 0, NAN), "the correction is");
    assert_error(!sg_cumsum(x, SG_ALL), "axis SG_ALL is out of range");
    assert_error(!sg_min(ids, 0), "int64");
    assert_error(!sg_logsumexp(ids, 0), "int64");
    assert_error(!sg_variance(ids, 0, 0), "int64");
    assert_error(!sg_cumsum(ids, 0), "int64");
    assert_error(!sg_min(none, 0), "NULL");
    assert_error(!sg_logsumexp(none, 0), "NULL");
    assert_error(!sg_variance(none, 0, 0), "NULL");
    assert_error(!sg_cumsum(none, 0), "NULL");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, logsumexp_of_huge_logits_has_the_gradient_of_softmax);
    tcase_add_test(tests, variance_does_not_depend_on_how_the_mean_rounds);
    tcase_add_loop_test(tests, cumsum_is_right_for_every_length, 0, 35);
    tcase_add_test(tests, cumsum_rounds_each_result_once);
    tcase_add_test(tests, wrong_arguments_are_refused);
}
