/* The options of cross-entropy, and the L1 and Huber losses: their edges, and their errors. */
#include "support/harness.h"

START_TEST(without_options_it_is_the_plain_cross_entropy)
{
    sg_tensor *loss = sg_cross_entropy_with(F64(SG_SHAPE(2), 3, 3), I64(SG_SCALAR, 1));
    ck_assert_str_eq(sg_op_name(loss), "cross_entropy");
    assert_close(sg_item(loss), log(2), 1e-15);
}
END_TEST

/* The masked class has the probability 0 in the first loss, and the weight 0 in the second. */
START_TEST(a_masked_class_that_does_not_count_adds_no_loss)
{
    sg_tensor *x = F64(SG_SHAPE(3), -INFINITY, 0, 0);
    sg_tensor *weights = sg_detach(F64(SG_SHAPE(3), 0, 1, 1));
    sg_tensor *loss =
        _i == 0 ? sg_cross_entropy_with(x, F64(SG_SHAPE(3), 0, 0.875, 0.125), .per_row = true)
                : sg_cross_entropy_with(x, I64(SG_SCALAR, 1), .class_weights = weights,
                                        .label_smoothing = 0.375);
    sg_backward(loss);
    assert_close(sg_item(loss), (_i == 0 ? 1 : 0.875) * log(2), 1e-15);
    double gradient = _i == 0 ? 0.375 : 0.3125;
    assert_elements(x->grad, 1e-15, 0, -gradient, gradient);
}
END_TEST

START_TEST(an_ignored_row_adds_nothing_even_if_its_first_class_is_masked)
{
    sg_tensor *x = F64(SG_SHAPE(2, 2), -INFINITY, 0, 0, 0);
    sg_tensor *loss =
        sg_cross_entropy_with(x, I64(SG_SHAPE(2), SG_IGNORE, 0), .label_smoothing = 0.5);
    sg_backward(loss);
    assert_close(sg_item(loss), log(2), 1e-15);
    assert_elements(x->grad, 1e-15, 0, 0, -0.25, 0.25);
}
END_TEST

START_TEST(a_label_out_of_range_is_reported_with_its_row)
{
    sg_tensor *x = ones(SG_SHAPE(2, 3)), *labels = I64(SG_SHAPE(2), 0, _i ? -1 : 3);
    assert_error(fails_in_time(!sg_cross_entropy_with(x, labels, .per_row = true)),
                 _i ? "-1 in row 1 is out of range" : "3 in row 1 is out of range");
    sg_set(labels, 0);
    sg_tensor *loss = sg_cross_entropy_with(x, labels, .per_row = true);
    sg_set(labels, 7);
    assert_error(fails_in_time(sg_forward(loss) != 0), "7 in row 0 is out of range");
}
END_TEST

START_TEST(wrong_arguments_of_cross_entropy_are_refused)
{
    sg_tensor *x = ones(SG_SHAPE(2, 3)), *labels = I64(SG_SHAPE(2), 0, 1), *none = NULL;
    assert_error(!sg_cross_entropy_with(none, labels, .per_row = true), "NULL");
    assert_error(!sg_cross_entropy_with(x, none, .per_row = true), "NULL");
    assert_error(!sg_cross_entropy_with(x, labels, .label_smoothing = 1.5),
                 "sg_cross_entropy_with: label_smoothing is 1.5, and must be from 0 to 1");
    assert_error(!sg_cross_entropy_with(x, labels, .label_smoothing = NAN), "label_smoothing is");
    assert_error(
        !sg_cross_entropy_with(x, labels, .class_weights = ones(SG_SHAPE(2))),
        "logits (2, 3) need class_weights of float32 and shape (3,), not float32 and (2,)");
    assert_error(!sg_cross_entropy_with(x, labels, .class_weights = I64(SG_SHAPE(3), 1, 1, 1)),
                 "not int64 and (3,)");
    assert_error(!sg_cross_entropy_with(x, ones(SG_SHAPE(2)), .per_row = true),
                 "need integer labels (2,) or probabilities (2, 3)");
    assert_error(!sg_cross_entropy_with(x, sg_cast(x, SG_F64), .per_row = true),
                 "types float32 and");
    assert_error(!sg_cross_entropy_with(ones(SG_SCALAR), labels, .per_row = true), "rank 0");
    assert_error(!sg_cross_entropy_with(labels, labels, .per_row = true), "int64");
}
END_TEST

START_TEST(weights_that_failed_are_not_taken_for_no_weights)
{
    sg_tensor *x = ones(SG_SHAPE(2)), *label = I64(SG_SCALAR, 0), *none = NULL;
    sg_tensor *loss = sg_cross_entropy_with(x, label, .class_weights = sg_sqrt(none));
    ck_assert_int_ne(sg_backward(loss), 0);
    assert_contains(sg_error(g), "class_weights is NULL");
    ck_assert_int_eq(take_errors(), 1);
}
END_TEST

START_TEST(wrong_arguments_of_l1_and_huber_are_refused)
{
    sg_tensor *x = ones(SG_SHAPE(2)), *column = ones(SG_SHAPE(2, 1)), *none = NULL;
    assert_error(!sg_l1(column, x), "(2, 1) and (2,) differ, and a loss never broadcasts");
    assert_error(!sg_huber(x, column, 1), "a loss never broadcasts");
    assert_error(!sg_huber(x, x, 0), "sg_huber: delta is 0, and must be above 0");
    assert_error(!sg_huber(x, x, NAN), "delta is");
    assert_error(!sg_l1(x, sg_cast(x, SG_F64)), "types float32 and float64 differ");
    assert_error(!sg_l1(x, none), "NULL");
    assert_error(!sg_huber(none, x, 1), "NULL");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, without_options_it_is_the_plain_cross_entropy);
    tcase_add_loop_test(tests, a_masked_class_that_does_not_count_adds_no_loss, 0, 2);
    tcase_add_test(tests, an_ignored_row_adds_nothing_even_if_its_first_class_is_masked);
    tcase_add_loop_test(tests, a_label_out_of_range_is_reported_with_its_row, 0, 2);
    tcase_add_test(tests, wrong_arguments_of_cross_entropy_are_refused);
    tcase_add_test(tests, weights_that_failed_are_not_taken_for_no_weights);
    tcase_add_test(tests, wrong_arguments_of_l1_and_huber_are_refused);
}
