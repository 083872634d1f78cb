/* Every op on tensors, forward, backward and as derivatives, against PyTorch. */
#include "support/derivatives.h"

static bool is_float(sg_array x)
{
    return x.dtype == SG_F32 || x.dtype == SG_F64;
}

static sg_tensor *in_type(sg_array x, sg_dtype type)
{
    return sg_cast(sg_const(g, x), type);
}

/* The same numbers, as the transpose of a slice from the middle of a larger tensor. */
static sg_tensor *strided(sg_tensor *x)
{
    if (x->data.shape.rank == 0)
        return x;
    sg_tensor *t = sg_transpose(x, 0, -1);
    sg_tensor *junk = sg_full(g, t->data.shape, t->data.dtype, 77);
    int64_t width = x->data.shape.dim[0];
    return sg_transpose(
        sg_slice(sg_concat((sg_tensor *[]){junk, t, junk}, 3, -1), -1, width, 2 * width), 0, -1);
}

static void check_grads(const reference *c, sg_tensor **leaves, double times, double tolerance)
{
    for (int i = 0, k = 0; i < c->input_count; i++)
        if (is_float(c->in[i]))
            assert_arrays(leaves[i]->grad, sg_mul(sg_const(g, c->grad[k++]), times)->data,
                          tolerance, c->where);
}

/* The first backward writes each gradient over garbage, and the second adds to it. */
static void check(const reference *c, sg_dtype type, bool use_views)
{
    double tolerance = type == SG_F32 ? 2e-6 : 1e-14;
    sg_tensor *leaves[MOST_INPUTS] = {NULL}, *x[MOST_INPUTS] = {NULL};
    for (int i = 0; i < c->input_count; i++) {
        leaves[i] = is_float(c->in[i]) ? variable(in_type(c->in[i], type)) : sg_const(g, c->in[i]);
        x[i] = use_views ? strided(leaves[i]) : leaves[i];
        if (is_float(c->in[i]) && strcmp(c->name, "where") != 0 && sg_array_ok(c->up) &&
            sg_graph_device(g) == SG_CPU)
            memset(leaves[i]->grad.data, 0x7f, sg_count(c->in[i]) * sg_dtype_size(type));
    }
    sg_tensor *y = reference_op(c, x);
    ck_assert_int_eq(y->data.dtype, is_float(c->out) ? type : c->out.dtype);
    assert_arrays(y->data, c->out, tolerance, c->where);
    for (int times = 1; times <= 2 && sg_array_ok(c->up); times++) {
        ck_assert_int_eq(sg_backward_with(y, in_type(c->up, type)->data), 0);
        check_grads(c, leaves, times, tolerance);
    }
    sg_zero_grad(g); /* which on a GPU leaves the old numbers where they are */
    if (sg_array_ok(c->up) && sg_backward_with(y, in_type(c->up, type)->data) == 0)
        check_grads(c, leaves, 1, tolerance);
    assert_vjps(c, y, leaves, tolerance);
    assert_higher_derivatives(c, y, leaves);

    for (int i = 0; i < c->input_count; i++) /* a replay forgets what came between */
        sg_set(leaves[i], 0);
    sg_forward(y);
    for (int i = 0; i < c->input_count; i++)
        sg_set(leaves[i], in_type(c->in[i], leaves[i]->data.dtype)->data);
    sg_forward(y);
    assert_arrays(y->data, c->out, tolerance, c->where);
}

START_TEST(ops_agree_with_pytorch_in_both_types_and_through_views)
{
    const reference *c = reference_case("ops.txt", _i);
    for (int use_views = 0; use_views <= 1; use_views++) {
        check(c, SG_F64, use_views);
        check(c, SG_F32, use_views);
    }
}
END_TEST

START_TEST(zeros_infinities_and_nan_agree_with_pytorch)
{
    const reference *c = reference_case("edges.txt", _i);
    check(c, c->in[0].dtype, false);
    check(c, c->in[0].dtype, true);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, ops_agree_with_pytorch_in_both_types_and_through_views, 0,
                        reference_count("ops.txt"));
    tcase_add_loop_test(tests, zeros_infinities_and_nan_agree_with_pytorch, 0,
                        reference_count("edges.txt"));
}
