/* What the reference values do not show about the shape ops: other types, views and errors. */
#include "support/harness.h"

START_TEST(arange_counts_from_zero_in_any_type)
{
    const sg_dtype types[] = {SG_F16, SG_BF16, SG_F32, SG_F64, SG_U8, SG_I32, SG_I64};
    for (int i = 0; i < COUNT(types); i++) {
        sg_tensor *t = sg_arange(g, 4, types[i]);
        ck_assert_int_eq(t->data.dtype, types[i]);
        assert_elements(t->data, 0, 0, 1, 2, 3);
    }
    ck_assert_int_eq(sg_count(sg_arange(g, 0, SG_F32)->data), 0);
    assert_close(element_of(sg_arange(g, 256, SG_U8)->data, 255), 255, 0);
}
END_TEST

START_TEST(shape_ops_take_integers)
{
    sg_tensor *ids = I64(SG_SHAPE(1, 2), 5, 6);
    assert_elements(sg_pad(ids, 1, 1, 0, SG_IGNORE)->data, 0, -100, 5, 6);
    assert_elements(sg_flip(sg_squeeze(ids, 0), 0)->data, 0, 6, 5);
    assert_elements(sg_permute(sg_expand(ids, SG_SHAPE(2, 2)), SG_SHAPE(1, 0))->data, 0, 5, 5, 6,
                    6);
    assert_elements(sg_stack((sg_tensor *[]){ids, ids}, 2, -1)->data, 0, 5, 5, 6, 6);
}
END_TEST

/* Each op has one input of shape (2, 40, 40), which is large enough for the BLAS. */
static sg_tensor *use(int op, sg_tensor *x)
{
    sg_tensor *vector = sg_arange(g, 40, SG_F64);
    sg_tensor *matrix = sg_sin(sg_reshape(sg_arange(g, 1600, SG_F64), SG_SHAPE(40, 40)));
    sg_tensor *ids = sg_expand(I64(SG_SHAPE(1), 1), SG_SHAPE(2, 40));
    sg_tensor *results[] = {
        sg_matmul(x, x),
        sg_matmul(matrix, x),
        sg_linear(x, matrix, vector),
        sg_linear(matrix, sg_squeeze(sg_slice(x, 0, 0, 1), 0), NULL),
        sg_attention(x, x, x, true),
        sg_softmax(x, 1),
        sg_layer_norm(x, vector, NULL, 1),
        sg_cross_entropy(x, ids),
        sg_gather(x, 2, sg_unsqueeze(ids, 2)),
        sg_max_pool2d(x, 2, 2),
        sg_conv2d(x, sg_unsqueeze(x, 0), NULL, 1, 1),
        sg_reshape(x, SG_SHAPE(-1)),
        sg_max(x, 2),
    };
    return op < COUNT(results) ? results[op] : NULL;
}

/* The result of expand is the only view that has a stride of 0. */
START_TEST(an_expanded_input_acts_as_its_copy)
{
    sg_shape small = SG_SHAPE(2, 40, 40);
    small.dim[_i] = 1;
    sg_tensor *x = sg_expand(sg_randn(g, small, SG_F64), SG_SHAPE(2, 40, 40));
    sg_tensor *copy = sg_const(g, x->data);
    ck_assert_int_eq(x->data.stride[_i], 0);
    for (int op = 0; use(op, x); op++)
        assert_arrays(use(op, x)->data, use(op, copy)->data, 1e-13, SG_HERE);
}
END_TEST

START_TEST(wrong_axes_and_shapes_are_refused)
{
    sg_tensor *x = ones(SG_SHAPE(2, 3));
    assert_error(!sg_squeeze(x, -1), "axis 1 of shape (2, 3) has size 3, and must have size 1");
    assert_error(!sg_squeeze(x, SG_ALL), "axis SG_ALL is out of range");
    assert_error(!sg_flip(x, 2), "axis 2 is out of range for shape (2, 3)");
    assert_error(!sg_expand(x, SG_SHAPE(4, 3)), "shape (2, 3) cannot expand to (4, 3)");
    assert_error(!sg_expand(x, SG_SHAPE(1, 3)), "cannot expand to (1, 3)");
    assert_error(!sg_expand(x, SG_SHAPE(3)), "cannot expand to (3,)");
    assert_error(!sg_expand(x, SG_SHAPE(-1, 2, 3)), "negative size");
    assert_error(!sg_expand(x, SG_SHAPE(INT64_MAX, 2, 3)), "too large");
    assert_error(!sg_expand(x, (sg_shape){.rank = 99}), "rank 99");
    assert_error(!sg_permute(x, SG_SHAPE(1, -1)),
                 "the order (1, -1) must name each of the 2 axes of shape (2, 3) once");
    assert_error(!sg_permute(x, SG_SHAPE(0, 3)), "the order (0, 3)");
    assert_error(!sg_permute(x, SG_SHAPE(1, 0, 2)), "the order (1, 0, 2)");
    assert_error(!sg_pad(x, -3, 1, 1, 0), "axis -3 is out of range");
    assert_error(!sg_pad(x, 0, 1, -1, 0), "the padding is 1 and -1, and must not be negative");
    assert_error(!sg_pad(x, 0, INT64_MAX, INT64_MAX, 0), "too large");
    assert_error(!sg_pad(x, 0, 0, INT64_MAX / 2, 0), "too large");
}
END_TEST

START_TEST(wrong_lists_and_counts_are_refused)
{
    sg_tensor *x = ones(SG_SHAPE(2, 3)), *deep = ones(SG_SHAPE(1, 1, 1, 1, 1, 1, 1, 1));
    assert_error(!sg_stack((sg_tensor *[]){x, x, ones(SG_SHAPE(2))}, 3, 0),
                 "input 0 is (2, 3) and input 2 is (2,): they must have the same shape");
    assert_error(!sg_stack((sg_tensor *[]){x, sg_cast(x, SG_F64)}, 2, 0), "types float32 and");
    assert_error(!sg_stack(&x, 1, 3), "axis 3 is out of range for a new axis");
    assert_error(!sg_stack(&deep, 1, 0), "highest rank");
    assert_error(!sg_stack(&x, 0, 0), "there are 0 inputs");
    assert_error(!sg_arange(g, -1, SG_F32), "the count is -1");
    assert_error(!sg_arange(g, 257, SG_U8), "uint8 cannot hold 256");
    assert_error(!sg_arange(g, INT64_MAX, SG_I64), "too large");
    assert_error(!sg_arange(g, 3, 99), "type");
}
END_TEST

START_TEST(null_is_refused)
{
    sg_tensor *none = NULL;
    assert_error(!sg_squeeze(none, 0), "NULL");
    assert_error(!sg_expand(none, SG_SHAPE(1)), "NULL");
    assert_error(!sg_permute(none, SG_SHAPE(0)), "NULL");
    assert_error(!sg_flip(none, 0), "NULL");
    assert_error(!sg_pad(none, 0, 1, 1, 0), "NULL");
    assert_error(!sg_stack((sg_tensor *[]){ones(SG_SCALAR), none}, 2, 0), "NULL");
    assert_error(!sg_arange(NULL, 3, SG_F32), "NULL");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, arange_counts_from_zero_in_any_type);
    tcase_add_test(tests, shape_ops_take_integers);
    tcase_add_loop_test(tests, an_expanded_input_acts_as_its_copy, 0, 3);
    tcase_add_test(tests, wrong_axes_and_shapes_are_refused);
    tcase_add_test(tests, wrong_lists_and_counts_are_refused);
    tcase_add_test(tests, null_is_refused);
}
