/* Tensor gradients against two references that share no code with them: finite differences, and the
 * same expression built from values. */
#include "support/random_programs.h"
#include "support/rules.h"

static double perturbed(sg_tensor *root, sg_tensor *x, double *numbers, int64_t i, double h)
{
    double original = numbers[i];
    numbers[i] += h;
    sg_set(x, sg_view(numbers, x->data.shape));
    sg_forward(root);
    numbers[i] = original;
    sg_set(x, sg_view(numbers, x->data.shape));
    return sg_item(root);
}

static sg_tensor *random_like(const sg_tensor *t)
{
    return sg_const(g, sg_randn(g, t->data.shape, SG_F64)->data);
}

static void assert_finite_differences(sg_tensor *root, double tolerance)
{
    const double h = 1e-6;
    ck_assert_int_eq(sg_backward(root), 0);
    for (int k = 0; k < leaf_count; k++) {
        sg_tensor *x = leaves[k];
        double *numbers = doubles_of(x->data), *derivatives = doubles_of(x->data);
        for (int64_t i = 0; i < sg_count(x->data); i++)
            derivatives[i] =
                (perturbed(root, x, numbers, i, h) - perturbed(root, x, numbers, i, -h)) / (2 * h);
        assert_elements_at(x->grad, derivatives, sg_count(x->data), tolerance, SG_HERE);
        free(numbers), free(derivatives);
    }
}

START_TEST(random_shapes_and_strides_agree_with_finite_differences)
{
    sg_tensor *y = random_program(_i);
    assert_finite_differences(sg_mean(sg_mul(y, random_like(y)), SG_ALL), 1e-7);
}
END_TEST

/* Both modes build <u, J v>, and its gradient is a second derivative of the program. */
START_TEST(both_modes_agree_and_their_gradients_agree_with_finite_differences)
{
    sg_tensor *y = sg_sin(random_program(1000 + _i)), *x = leaves[_i % leaf_count];
    sg_tensor *u = random_like(y), *v = random_like(x);
    sg_tensor *modes[] = {sg_sum(sg_mul(sg_vjp(y, x, u), v), SG_ALL),
                          sg_sum(sg_mul(u, sg_jvp(y, x, v)), SG_ALL)};
    assert_close(sg_item(modes[0]), sg_item(modes[1]), 1e-12);
    assert_finite_differences(sg_div(modes[_i % 2], sg_count(y->data)), 1e-6);
}
END_TEST

static void values_from(sg_tensor *t, sg_value **values)
{
    double *numbers = doubles_of(t->data);
    for (int64_t i = 0; i < sg_count(t->data); i++)
        values[i] = sg_var(g, numbers[i], NULL);
    free(numbers);
}

static void assert_like_values(sg_array got, sg_value **values, bool grads, double tolerance)
{
    double *expected = doubles_of(got);
    for (int64_t i = 0; i < sg_count(got); i++)
        expected[i] = grads ? values[i]->grad : values[i]->data;
    assert_elements_at(got, expected, sg_count(got), tolerance, SG_HERE);
    free(expected);
}

/* Long enough for the vector code, its leftovers and a second block, with the edges mixed in. */
START_TEST(the_vectorised_loops_agree_with_the_ops_on_values)
{
    enum { N = 1100 };
    static const double edges[] = {0, 1, -1, 2, -2, 0.5, 30, -30, INFINITY, -INFINITY, NAN};
    const rule *r = &rules[_i / 2];
    sg_dtype type = _i % 2 ? SG_F32 : SG_F64;
    double numbers[2][N];
    for (int i = 0; i < N; i++) {
        bool edge = i < COUNT(edges) * COUNT(edges);
        numbers[0][i] = edge ? edges[i % COUNT(edges)] : 6 * sg_random(g) - 3;
        numbers[1][i] = edge ? edges[i / COUNT(edges)] : 6 * sg_random(g) - 3;
        if (edge && fabs(numbers[1][i]) == 30)
            numbers[1][i] /= 10; /* 30^30 is beyond float32 */
    }
    sg_tensor *a = variable(sg_cast(sg_const(g, sg_view(numbers[0], SG_SHAPE(N))), type));
    sg_tensor *b = variable(sg_cast(sg_const(g, sg_view(numbers[1], SG_SHAPE(N))), type));
    sg_tensor *y = rule_on_tensors(r, a, b);
    sg_backward(sg_sum(y, SG_ALL));

    sg_value *as[N], *bs[N], *ys[N];
    values_from(a, as), values_from(b, bs);
    for (int i = 0; i < N; i++)
        ys[i] = rule_on_values(r, as[i], bs[i]);
    sg_backward(sg_sum_of(ys, N));
    double tolerance = type == SG_F32 ? 2e-6 : 1e-14;
    assert_like_values(y->data, ys, false, tolerance);
    assert_like_values(a->grad, as, true, tolerance);
    assert_like_values(b->grad, bs, true, tolerance);
}
END_TEST

START_TEST(a_classifier_of_tensors_agrees_with_one_of_values)
{
    enum { ROWS = 5, IN = 3, OUT = 4 };
    const int64_t labels[ROWS] = {3, 0, 1, 1, 2};
    sg_tensor *x = random_leaf(SG_SHAPE(ROWS, IN)), *w = random_leaf(SG_SHAPE(OUT, IN)),
              *b = random_leaf(SG_SHAPE(OUT));
    sg_tensor *loss =
        sg_cross_entropy(sg_tanh(sg_linear(x, w, b)), sg_const(g, sg_view(labels, SG_SHAPE(ROWS))));
    sg_backward(loss);

    sg_value *xs[ROWS * IN] = {0}, *ws[OUT * IN] = {0}, *bs[OUT] = {0}, *losses[ROWS], *exps[OUT];
    values_from(x, xs), values_from(w, ws), values_from(b, bs);
    for (int64_t r = 0; r < ROWS; r++) {
        for (int64_t j = 0; j < OUT; j++)
            exps[j] = sg_exp(sg_tanh(sg_add(sg_dot_of(xs + r * IN, ws + j * IN, IN), bs[j])));
        losses[r] = sg_neg(sg_log(sg_div(exps[labels[r]], sg_sum_of(exps, OUT))));
    }
    sg_value *mean = sg_div(sg_sum_of(losses, ROWS), ROWS);
    sg_backward(mean);
    assert_close(sg_item(loss), mean->data, 1e-14);
    assert_like_values(x->grad, xs, true, 1e-14);
    assert_like_values(w->grad, ws, true, 1e-14);
    assert_like_values(b->grad, bs, true, 1e-14);
}
END_TEST

START_TEST(one_backward_crosses_the_bridge_both_ways)
{
    sg_value *a = sg_var(g, 2, "a"), *b = sg_var(g, 3, "b");
    sg_tensor *w = F32(SG_SHAPE(3), 10, 20, 30);
    sg_tensor *t =
        sg_to_tensor((sg_value *[]){sg_mul(a, b), a, sg_const(g, 1)}, SG_SHAPE(3), SG_F32);
    sg_value *y = sg_mul(sg_to_value(sg_dot(t, w)), b); /* (10ab + 20a + 30) b */
    sg_backward(y);
    ck_assert(y->data == 390 && a->grad == 150 && b->grad == 190);
    assert_elements(w->grad, 0, 18, 6, 3);
    sg_set(a, 1);
    sg_forward(y);
    ck_assert_double_eq(y->data, 240);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_shapes_and_strides_agree_with_finite_differences, 0, 200);
    tcase_add_loop_test(tests, both_modes_agree_and_their_gradients_agree_with_finite_differences,
                        0, 100);
    tcase_add_loop_test(tests, the_vectorised_loops_agree_with_the_ops_on_values, 0,
                        2 * rule_count);
    tcase_add_test(tests, a_classifier_of_tensors_agrees_with_one_of_values);
    tcase_add_test(tests, one_backward_crosses_the_bridge_both_ways);
}
