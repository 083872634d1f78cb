/* Every op on tensors, forward, backward and as derivatives, against PyTorch. */
#include "support/derivatives.h"
#include "support/rules.h"

/* With the running averages that generate.py gives it. */
static sg_tensor *batch_norm(sg_tensor **x, bool training)
{
    sg_tensor *mean = sg_buffer(g, x[1]->data, NULL), *variance = sg_buffer(g, x[1]->data, NULL);
    sg_set(mean, 0.5);
    sg_set(variance, 2);
    sg_training(g, training);
    return sg_batch_norm(x[0], mean, variance, x[1], x[2], 0.1, 1e-5);
}

/* The arguments are the smoothing, per_row, and then any class weights. */
static sg_tensor *cross_entropy_with(const reference *c, sg_tensor **x)
{
    sg_tensor *weights = sg_const(g, sg_view(c->arguments + 2, SG_SHAPE(c->argument_count - 2)));
    weights = c->argument_count > 2 ? sg_cast(weights, x[0]->data.dtype) : NULL;
    return sg_cross_entropy_with(x[0], x[1], .label_smoothing = c->arguments[0],
                                 .per_row = c->arguments[1] != 0, .class_weights = weights);
}

/* The cases whose result does not have the name of the case. For any other, this gives NULL. */
static sg_tensor *build_composed(const reference *c, sg_tensor **x)
{
    const double *a = c->arguments;
    return strcmp(c->name, "cross_entropy_with") == 0  ? cross_entropy_with(c, x)
           : strcmp(c->name, "clamp") == 0             ? sg_clamp(x[0], a[0], a[1])
           : strcmp(c->name, "leaky_relu_number") == 0 ? sg_leaky_relu(x[0], a[0])
           : strcmp(c->name, "elu_number") == 0        ? sg_elu(x[0], a[0])
                                                       : NULL;
}

static sg_tensor *build(const reference *c, sg_tensor **x)
{
    int a[MOST_ARGUMENTS];
    sg_shape shape = {.rank = c->argument_count};
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        shape.dim[i] = a[i] = isfinite(c->arguments[i]) ? (int)c->arguments[i] : 0;
    if (rule_named(c->name))
        return rule_on_tensors(rule_named(c->name), x[0], x[1]);
#define OP(id, ...)                \
    if (strcmp(c->name, #id) == 0) \
    return sg_##id(__VA_ARGS__)
    OP(dot, x[0], x[1]);
    OP(matmul, x[0], x[1]);
    OP(linear, x[0], x[1], x[2]);
    OP(sum, x[0], a[0]);
    OP(mean, x[0], a[0]);
    OP(max, x[0], a[0]);
    OP(argmax, x[0], a[0]);
    OP(min, x[0], a[0]);
    OP(logsumexp, x[0], a[0]);
    OP(variance, x[0], a[0], c->arguments[1]);
    OP(cumsum, x[0], a[0]);
    OP(softmax, x[0], a[0]);
    OP(log_softmax, x[0], a[0]);
    OP(reshape, x[0], shape);
    OP(unsqueeze, x[0], a[0]);
    OP(transpose, x[0], a[0], a[1]);
    OP(slice, x[0], a[0], a[1], a[2]);
    OP(concat, x, c->input_count, a[0]);
    OP(stack, x, c->input_count, a[0]);
    OP(squeeze, x[0], a[0]);
    OP(expand, x[0], shape);
    OP(permute, x[0], shape);
    OP(flip, x[0], a[0]);
    OP(pad, x[0], a[0], a[1], a[2], c->arguments[3]);
    OP(gather, x[0], a[0], x[1]);
    OP(where, x[0], x[1], x[2]);
    OP(cross_entropy, x[0], x[1]);
    OP(l1, x[0], x[1]);
    OP(huber, x[0], x[1], c->arguments[0]);
    OP(mse, x[0], x[1]);
    OP(binary_cross_entropy, x[0], x[1]);
    OP(conv2d, x[0], x[1], x[2], a[0], a[1]);
    OP(max_pool2d, x[0], a[0], a[1]);
    OP(avg_pool2d, x[0], a[0], a[1]);
    OP(embedding, x[0], x[1]);
    OP(layer_norm, x[0], x[1], x[2], 1e-5);
    OP(attention, x[0], x[1], x[2], a[0]);
    return strcmp(c->name, "batch_norm") == 0 ? batch_norm(x, a[0]) : NULL;
}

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
    sg_tensor *composed = build_composed(c, x), *y = composed ? composed : build(c, x);
    ck_assert_msg(y, "%s: %.500s", c->where, last_error());
    if (!composed)
        ck_assert_str_eq(sg_op_name(y), c->name);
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
