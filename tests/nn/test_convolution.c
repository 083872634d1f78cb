/* The ops of stepgrad/convolution.h, against PyTorch, and their errors. */
#include "support/derivatives.h"

static sg_tensor *in_type(sg_array x, sg_dtype type)
{
    return sg_cast(sg_const(g, x), type);
}

/* The same numbers, with gaps between them. */
static sg_tensor *strided(sg_tensor *x)
{
    sg_tensor *junk = sg_full(g, x->data.shape, x->data.dtype, 77);
    return sg_squeeze(sg_slice(sg_stack((sg_tensor *[]){junk, x}, 2, -1), -1, 1, 2), -1);
}

/* The first backward writes each gradient, and the second adds to it. */
static void check(const reference *c, sg_dtype type, bool use_views)
{
    double tolerance = type == SG_F32 ? 2e-6 : 1e-14;
    sg_tensor *leaves[MOST_INPUTS] = {NULL}, *x[MOST_INPUTS] = {NULL};
    for (int i = 0; i < c->input_count; i++) {
        leaves[i] = variable(in_type(c->in[i], type));
        x[i] = use_views ? strided(leaves[i]) : leaves[i];
    }
    sg_tensor *y = reference_op(c, x);
    ck_assert_msg(y, "%s: %.500s", c->where, last_error());
    ck_assert_int_eq(y->data.dtype, type);
    assert_arrays(y->data, c->out, tolerance, c->where);
    for (int times = 1; times <= 2; times++) {
        ck_assert_int_eq(sg_backward_with(y, in_type(c->up, type)->data), 0);
        for (int i = 0; i < MOST_INPUTS && leaves[i]; i++)
            assert_arrays(leaves[i]->grad, sg_mul(sg_const(g, c->grad[i]), times)->data, tolerance,
                          c->where);
    }
    assert_vjps(c, y, leaves, tolerance);
    assert_higher_derivatives(c, y, leaves);
    sg_set(leaves[0], 0); /* a replay forgets what came between */
    sg_forward(y);
    sg_set(leaves[0], in_type(c->in[0], type)->data);
    sg_forward(y);
    assert_arrays(y->data, c->out, tolerance, c->where);
}

START_TEST(results_and_gradients_agree_with_pytorch)
{
    const reference *c = reference_case("convolution.txt", _i);
    for (int use_views = 0; use_views <= 1; use_views++) {
        check(c, SG_F64, use_views);
        check(c, SG_F32, use_views);
    }
}
END_TEST

/* <conv(x, w), u> = <x, conv_transpose(u, w)>. The batch is large enough for several tiles. */
START_TEST(a_transposed_convolution_is_the_adjoint_of_a_convolution)
{
    sg_tensor *x = variable(sg_randn(g, SG_SHAPE(9, 4, 16, 16), SG_F64));
    sg_tensor *w = variable(sg_randn(g, SG_SHAPE(6, 2, 5, 5), SG_F64)), *v = variable(w);
    sg_tensor *u = sg_randn(g, SG_SHAPE(9, 6, 12, 12), SG_F64);
    sg_tensor *left = sg_sum(sg_mul(sg_conv(x, w, NULL, .groups = 2), u), SG_ALL);
    sg_tensor *spread = sg_conv_transpose(u, v, NULL, .groups = 2);
    sg_tensor *right = sg_sum(sg_mul(spread, sg_detach(x)), SG_ALL);
    sg_backward(sg_add(left, right));
    assert_close(sg_item(right), sg_item(left), 1e-12);
    assert_arrays(spread->data, x->grad, 1e-12, SG_HERE);
    assert_arrays(v->grad, w->grad, 1e-12, SG_HERE);
}
END_TEST

START_TEST(nearest_upsampling_repeats_integers_too)
{
    sg_tensor *y = sg_upsample(I64(SG_SHAPE(1, 1, 2), 4, 7), .factor = SG_SHAPE(2));
    ck_assert_int_eq(y->data.dtype, SG_I64);
    assert_elements(y->data, 0, 4, 4, 7, 7);
}
END_TEST

START_TEST(a_convolution_refuses_what_does_not_fit)
{
    sg_tensor *x = ones(SG_SHAPE(1, 4, 5)), *w = ones(SG_SHAPE(6, 2, 3)), *two = ones(SG_SHAPE(2));
    assert_error(!sg_conv(x, two, NULL), "must be (out, in / groups, size) or");
    assert_error(!sg_conv(two, w, NULL), "(batch, channels, length), or one signal");
    assert_error(!sg_conv(x, w, NULL), "their channels, 4 and 2, differ in (batch, in, length)");
    assert_error(!sg_conv(x, w, NULL, .groups = 3),
                 "4 and 6, differ in (batch, in, length) and (out, in / groups, size)");
    assert_error(!sg_conv(x, w, NULL, .groups = 4), "weight (6, 2, 3) cannot have 4 groups");
    assert_error(!sg_conv(x, w, NULL, .groups = -2), "cannot have -2 groups");
    assert_error(!sg_conv(x, ones(SG_SHAPE(0, 2, 3)), NULL, .groups = INT64_MAX), "too large");
    assert_error(!sg_conv(x, w, two, .groups = 2), "the bias must be (6,)");
    assert_error(!sg_conv(x, w, NULL, .groups = 2, .stride = SG_SHAPE(1, 2)),
                 "the stride has 2 numbers, but the input has one spatial axis");
    assert_error(!sg_conv(x, w, NULL, .groups = 2, .padding = SG_SHAPE(-1)), "the padding -1");
    assert_error(!sg_conv(x, w, NULL, .groups = 2, .dilation = SG_SHAPE(0)), "the dilation is 0");
    assert_error(
        !sg_conv(x, w, NULL, .groups = 2, .dilation = SG_SHAPE(3)),
        "a window of 3 with its dilation does not fit the signals of (1, 4, 5), which are 5 long");
    assert_error(!sg_conv(x, sg_cast(w, SG_F64), NULL, .groups = 2), "float32 and float64 differ");
}
END_TEST

START_TEST(a_transposed_convolution_refuses_what_does_not_fit)
{
    sg_tensor *x = ones(SG_SHAPE(1, 4, 5)), *w = ones(SG_SHAPE(4, 3, 2)), *four = ones(SG_SHAPE(4));
    assert_error(!sg_conv_transpose(x, four, NULL), "must be (in, out / groups, size) or");
    assert_error(!sg_conv_transpose(x, sg_transpose(w, 0, 1), NULL),
                 "their channels, 4 and 3, differ in (batch, in, length) and (in, out, size)");
    assert_error(!sg_conv_transpose(x, w, four, .groups = 2), "the bias must be (6,)");
    assert_error(!sg_conv_transpose(x, w, NULL, .output_padding = SG_SHAPE(1)),
                 "the output padding is 1");
    assert_error(!sg_conv_transpose(x, w, NULL, .output_padding = SG_SHAPE(0, 0)),
                 "the output padding has 2 numbers");
    assert_error(!sg_conv_transpose(x, w, NULL, .padding = SG_SHAPE(3)),
                 "a padding of 3 at each end leaves nothing of an output of length 6");
    assert_error(!sg_conv_transpose(ones(SG_SHAPE(1, 4, 0)), w, NULL), "size 0 in the input");
    sg_tensor *endless = sg_expand(ones(SG_SCALAR), SG_SHAPE(1, 4, INT64_C(1) << 40));
    assert_error(!sg_conv_transpose(endless, w, NULL, .stride = SG_SHAPE(INT32_MAX)), "too large");
}
END_TEST

START_TEST(pooling_refuses_what_does_not_fit)
{
    sg_tensor *x = ones(SG_SHAPE(1, 1, 4, 5));
    assert_error(!sg_max_pool(x), "the size of the window is missing");
    assert_error(!sg_max_pool(ones(SG_SHAPE(4, 5)), .size = SG_SHAPE(2)),
                 "must be (batch, channels, length) or");
    assert_error(!sg_max_pool(x, .size = SG_SHAPE(2, 2, 2)), "the size has 3 numbers");
    assert_error(!sg_max_pool(x, .size = SG_SHAPE(0)), "the size of the window is 0");
    assert_error(!sg_avg_pool(x, .size = SG_SHAPE(5, 2)), "a window of 5 x 2 does not fit");
    assert_error(!sg_avg_pool(x, .size = SG_SHAPE(3), .padding = SG_SHAPE(1, 2)),
                 "the padding is 2, and may be at most half of the window's size, 3");
    assert_error(!sg_max_pool(ones(SG_SHAPE(1, 1, 0)), .size = SG_SHAPE(2), .padding = SG_SHAPE(1)),
                 "hold only padding");
    assert_error(!sg_max_pool(x, .size = SG_SHAPE(INT32_MAX), .padding = SG_SHAPE(INT32_MAX / 2)),
                 "span 2^31 elements");
}
END_TEST

START_TEST(upsampling_refuses_what_does_not_fit)
{
    sg_tensor *x = ones(SG_SHAPE(1, 1, 4, 5));
    assert_error(!sg_upsample(x), "the factor is missing");
    assert_error(!sg_upsample(x, .factor = SG_SHAPE(2, 0)), "the factor is 0");
    assert_error(!sg_upsample(x, .factor = SG_SHAPE(2, 2, 2)), "the factor has 3 numbers");
    assert_error(!sg_upsample(x, .factor = SG_SHAPE(INT32_MAX / 2)), "too large");
    assert_error(!sg_upsample(ones(SG_SHAPE(4, 5)), .factor = SG_SHAPE(2)), "must be (batch,");
    assert_error(!sg_upsample(ones(SG_SHAPE(1, 1, 0)), .factor = SG_SHAPE(2)),
                 "empty spatial axis");
    assert_error(!sg_upsample(sg_cast(x, SG_I32), .factor = SG_SHAPE(2), .linear = true), "int32");
}
END_TEST

START_TEST(each_op_refuses_null)
{
    sg_tensor *x = ones(SG_SHAPE(1, 1, 2)), *none = NULL;
    assert_error(!sg_conv(x, none, NULL), "NULL");
    assert_error(!sg_conv(none, x, NULL), "NULL");
    assert_error(!sg_conv_transpose(x, none, NULL), "NULL");
    assert_error(!sg_conv_transpose(none, x, NULL), "NULL");
    assert_error(!sg_max_pool(none, .size = SG_SHAPE(2)), "NULL");
    assert_error(!sg_avg_pool(none, .size = SG_SHAPE(2)), "NULL");
    assert_error(!sg_upsample(none, .factor = SG_SHAPE(2)), "NULL");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, results_and_gradients_agree_with_pytorch, 0,
                        reference_count("convolution.txt"));
    tcase_add_test(tests, a_transposed_convolution_is_the_adjoint_of_a_convolution);
    tcase_add_test(tests, nearest_upsampling_repeats_integers_too);
    tcase_add_test(tests, a_convolution_refuses_what_does_not_fit);
    tcase_add_test(tests, a_transposed_convolution_refuses_what_does_not_fit);
    tcase_add_test(tests, pooling_refuses_what_does_not_fit);
    tcase_add_test(tests, upsampling_refuses_what_does_not_fit);
    tcase_add_test(tests, each_op_refuses_null);
}
