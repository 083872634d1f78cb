/* Bad shapes, axes, types and labels. After each, the graph must still work. */
#include "support/harness.h"

static sg_tensor *matrix, *vector, *bytes;

static void begin(void)
{
    matrix = ones(SG_SHAPE(2, 3));
    vector = ones(SG_SHAPE(2));
    bytes = sg_full(g, SG_SHAPE(2, 3), SG_U8, 1);
}

static void assert_graph_works_after_reset(void)
{
    sg_graph_reset(g);
    sg_tensor *x = F32(SG_SHAPE(2), 3, 4);
    ck_assert_int_eq(sg_backward(sg_dot(x, x)), 0);
    assert_elements(x->grad, 0, 6, 8);
}

START_TEST(shapes_that_do_not_fit_are_named)
{
    begin();
    sg_tensor *batch = ones(SG_SHAPE(4, 2, 3));
    assert_error(!sg_add(matrix, vector), "shapes (2, 3) and (2,) do not broadcast");
    assert_error(!sg_where(vector, matrix, 0), "shapes (2,) and (2, 3) do not broadcast");
    assert_error(!sg_matmul(matrix, vector), "(2, 3) @ (2,): inner sizes 3 and 2 differ");
    assert_error(!sg_matmul(batch, ones(SG_SHAPE(5, 3, 1))), "batch sizes do not broadcast");
    assert_error(!sg_matmul(matrix, ones(SG_SCALAR)), "rank 0");
    assert_error(!sg_dot(matrix, vector), "must both be vectors");
    assert_error(!sg_linear(vector, matrix, NULL), "input (2,) and weight (2, 3) do not fit");
    assert_error(!sg_linear(batch, matrix, ones(SG_SHAPE(1))), "bias (1,) do not fit");
    assert_error(!sg_concat((sg_tensor *[]){matrix, ones(SG_SHAPE(3, 3))}, 2, 1),
                 "input 1 is (3, 3)");
    assert_error(!sg_concat((sg_tensor *[]){matrix, vector}, 2, 0), "input 1 is (2,)");
    assert_error(!sg_gather(matrix, 0, sg_full(g, SG_SHAPE(1, 4), SG_I64, 0)),
                 "indices (1, 4) do not fit");
    assert_error(!sg_gather(matrix, 0, I64(SG_SHAPE(1), 0)), "need its rank");
    assert_error(!sg_to_value(vector), "one number, and has shape (2,)");
    assert_error(sg_backward_with(matrix, vector->data),
                 "upstream gradient is float32 of shape (2,)");
    assert_graph_works_after_reset();
}
END_TEST

START_TEST(a_loss_never_broadcasts)
{
    begin();
    assert_error(!sg_mse(ones(SG_SHAPE(2, 1)), vector), "(2, 1) and (2,) differ");
    assert_error(!sg_binary_cross_entropy(vector, ones(SG_SCALAR)), "(2,) and () differ");
    assert_error(!sg_cross_entropy(matrix, I64(SG_SHAPE(2, 1), 0, 0)), "need integer labels (2,)");
    assert_error(!sg_cross_entropy(matrix, vector),
                 "not float32 of shape (2,): convert with sg_cast");
    assert_error(!sg_cross_entropy(ones(SG_SCALAR), I64(SG_SCALAR, 0)), "axis of classes");
    assert_graph_works_after_reset();
}
END_TEST

START_TEST(impossible_shapes_are_named)
{
    begin();
    assert_error(!sg_reshape(matrix, SG_SHAPE(4, -1)), "has 6 elements, and cannot become (4, -1)");
    assert_error(!sg_reshape(matrix, SG_SHAPE(-1, -1)), "only one size");
    assert_error(!sg_reshape(matrix, SG_SHAPE(-2, -3)), "negative size");
    assert_error(!sg_reshape(ones(SG_SHAPE(0)), SG_SHAPE(0, -1)), "cannot become (0, -1)");
    assert_error(!sg_reshape(matrix, (sg_shape){.rank = 9}), "rank 9");
    assert_error(!sg_unsqueeze(ones(SG_SHAPE(1, 1, 1, 1, 1, 1, 1, 1)), 0), "highest rank");
    assert_error(!sg_full(g, SG_SHAPE(2, -1), SG_F32, 0), "(2, -1) has a negative size");
    assert_graph_works_after_reset();
}
END_TEST

START_TEST(axes_and_ranges_are_checked)
{
    begin();
    assert_error(!sg_sum(matrix, 2), "axis 2 is out of range for shape (2, 3)");
    assert_error(!sg_mean(matrix, -3), "axis -3");
    assert_error(!sg_softmax(matrix, SG_ALL), "axis SG_ALL");
    assert_error(!sg_transpose(vector, 0, 1), "axis 1");
    assert_error(!sg_unsqueeze(matrix, 3), "axis 3");
    assert_error(!sg_concat(&matrix, 1, 2), "axis 2");
    assert_error(!sg_slice(matrix, 1, 1, 4), "1:4 is out of range for axis 1 of shape (2, 3)");
    assert_error(!sg_slice(matrix, 0, 2, 1), "2:1");
    assert_error(!sg_slice(matrix, 0, INT64_MIN, 1), "out of range");
    assert_graph_works_after_reset();
}
END_TEST

START_TEST(wrong_types_suggest_a_cast)
{
    begin();
    sg_tensor *wide = sg_cast(matrix, SG_F64);
    assert_error(!sg_div(bytes, 255), "not uint8: convert with sg_cast");
    assert_error(!sg_exp(sg_cast(matrix, SG_F16)), "not float16: convert with sg_cast");
    assert_error(!sg_add(matrix, wide), "float32 and float64 differ: convert one with sg_cast");
    assert_error(!sg_linear(wide, matrix, NULL), "sg_cast");
    assert_error(!sg_sum(bytes, 0), "sg_cast");
    assert_error(!sg_where(bytes, matrix, wide), "sg_cast");
    assert_error(!sg_concat((sg_tensor *[]){matrix, bytes}, 2, 0), "sg_cast");
    assert_error(!sg_cross_entropy(bytes, I64(SG_SHAPE(2), 0, 0)), "sg_cast");
    assert_error(!sg_gather(matrix, 0, matrix), "must be integers");
    assert_error(!sg_rand(g, SG_SHAPE(2), SG_I32), "sg_cast");
    assert_error(!sg_cast(matrix, (sg_dtype)42), "42 is not an element type");
    assert_graph_works_after_reset();
}
END_TEST

START_TEST(a_bad_label_or_index_is_given_with_its_row)
{
    begin();
    assert_error(fails_in_time(!sg_cross_entropy(matrix, I64(SG_SHAPE(2), 0, 3))),
                 "label 3 in row 1 is out of range for 3 classes");
    assert_error(fails_in_time(!sg_cross_entropy(matrix, I64(SG_SHAPE(2), -1, 0))),
                 "label -1 in row 0");
    assert_error(fails_in_time(!sg_cross_entropy(matrix, I64(SG_SHAPE(2), 0, 4294967296))),
                 "label 4294967296");
    assert_error(fails_in_time(!sg_gather(matrix, 1, I64(SG_SHAPE(2, 2), 0, 1, 3, 0))),
                 "index 3 in row 1");
    assert_error(fails_in_time(!sg_gather(vector, 0, I64(SG_SHAPE(1), -1))), "index -1 in row 0");
    assert_graph_works_after_reset();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, shapes_that_do_not_fit_are_named);
    tcase_add_test(tests, a_loss_never_broadcasts);
    tcase_add_test(tests, impossible_shapes_are_named);
    tcase_add_test(tests, axes_and_ranges_are_checked);
    tcase_add_test(tests, wrong_types_suggest_a_cast);
    tcase_add_test(tests, a_bad_label_or_index_is_given_with_its_row);
}
