/* Layers, initializers and accuracy. */
#include "support/harness.h"

/* The mean and the variance, to 2% of the spread, which is many standard errors at these sizes. */
static void assert_spread(sg_tensor *x, double mean, double variance)
{
    ck_assert_double_eq_tol(sg_item(sg_mean(x, SG_ALL)), mean, 0.02 * sqrt(variance));
    ck_assert_double_eq_tol(sg_item(sg_mean(sg_square(sg_sub(x, mean)), SG_ALL)), variance,
                            0.02 * variance);
}

static double largest(sg_tensor *x)
{
    return sg_item(sg_max(sg_abs(x), SG_ALL));
}

START_TEST(a_linear_layer_has_pytorchs_names_shapes_and_ranges)
{
    sg_layer *layer = sg_linear_layer(g, "fc1", 400, 300);
    ck_assert_ptr_eq(sg_find_param(g, "fc1.weight"), layer->weight);
    ck_assert_ptr_eq(sg_find_param(g, "fc1.bias"), layer->bias);
    sg_array weight = layer->weight->data;
    ck_assert(weight.dtype == SG_F32 && weight.shape.dim[0] == 300 && weight.shape.dim[1] == 400);
    ck_assert_int_eq(sg_count(layer->bias->data), 300);
    assert_spread(layer->weight, 0, 1.0 / 400 / 3);
    ck_assert(largest(layer->weight) <= 0.05F && largest(layer->bias) <= 0.05F);
    ck_assert_double_gt(largest(layer->bias), 0.045);
}
END_TEST

START_TEST(a_layer_applies_its_weight_and_any_bias)
{
    sg_layer *with = sg_linear_layer(g, NULL, 2, 1),
             *without = sg_linear_layer_no_bias(g, "head", 2, 1);
    sg_set(with->weight, sg_view((float[]){2, 3}, SG_SHAPE(1, 2)));
    sg_set(with->bias, 1);
    sg_set(without->weight, with->weight->data);
    sg_tensor *x = F32(SG_SHAPE(2, 2), 1, 0, 10, 100);
    assert_elements(sg_apply(with, x)->data, 0, 3, 321);
    assert_elements(sg_apply(without, x)->data, 0, 2, 320);
    ck_assert(!without->bias && sg_param_count(g) == 3);
}
END_TEST

START_TEST(a_failed_layer_leaves_no_parameter)
{
    sg_param(g, 0, "fc.bias");
    assert_error(!sg_linear_layer(g, "fc", 2, 2), "\"fc.bias\" already");
    assert_error(!sg_linear_layer(g, "other", -2, 2), "negative size");
    ck_assert_int_eq(sg_param_count(g), 1);
}
END_TEST

START_TEST(initializers_have_their_stated_spread)
{
    sg_tensor *w = ones(SG_SHAPE(200, 100, 5));
    sg_init_uniform(w, 1, 4);
    assert_spread(w, 2.5, 9.0 / 12);
    sg_init_normal(w, -1, 3);
    assert_spread(w, -1, 9);
    sg_init_xavier_uniform(w);
    assert_spread(w, 0, 2.0 / (500 + 1000));
    sg_init_kaiming_normal(w);
    assert_spread(w, 0, 2.0 / 500);
}
END_TEST

START_TEST(initializers_follow_the_seed_and_count_as_a_change)
{
    sg_tensor *a = ones(SG_SHAPE(3)), *b = ones(SG_SHAPE(3)), *y = sg_dot(a, b);
    sg_seed(g, 7), sg_init_normal(a, 0, 1);
    sg_seed(g, 7), sg_init_normal(b, 0, 1);
    assert_arrays(a->data, b->data, 0, SG_HERE);
    assert_error(sg_backward(y), "call sg_forward");
    assert_error(sg_init_uniform(a, 1, 0), "low must not exceed high");
    assert_error(sg_init_normal(a, 0, -1), "std must be at least 0");
    assert_error(sg_init_kaiming_normal(a), "a weight must have shape (out, in, ...)");
    assert_error(sg_init_normal(y, 0, 1), "only a leaf");
}
END_TEST

START_TEST(accuracy_counts_rows_that_are_not_ignored)
{
    sg_tensor *logits = F32(SG_SHAPE(2, 2, 2), 1, 2, 5, 5, 9, 0, 0, 1);
    ck_assert_double_eq(sg_accuracy(logits, I64(SG_SHAPE(2, 2), 1, 0, 1, 1)), 0.75);
    ck_assert_double_eq(sg_accuracy(logits, I64(SG_SHAPE(2, 2), 1, 1, SG_IGNORE, SG_IGNORE)), 0.5);
    assert_error(isnan(sg_accuracy(logits, I64(SG_SHAPE(2, 2), 0, 0, 2, 0))), "label 2 in row 2");
    assert_error(isnan(sg_accuracy(logits, I64(SG_SHAPE(4), 0, 0, 0, 0))), "labels (2, 2)");
    assert_error(isnan(sg_accuracy(logits, ones(SG_SHAPE(2, 2)))), "not float32");
}
END_TEST

START_TEST(a_small_network_learns_xor)
{
    sg_layer *hidden = sg_linear_layer(g, "hidden", 2, 16),
             *output = sg_linear_layer(g, "output", 16, 2);
    sg_optimizer *opt = sg_adam(g, 0.05);
    sg_tensor *x = F32(SG_SHAPE(4, 2), 0, 0, 0, 1, 1, 0, 1, 1),
              *labels = I64(SG_SHAPE(4), 0, 1, 1, 0);
    sg_tensor *logits = sg_apply(output, sg_tanh(sg_apply(hidden, x)));
    sg_tensor *loss = sg_cross_entropy(logits, labels);
    for (int step = 0; step < 200; step++) {
        sg_zero_grad(g);
        sg_backward(loss);
        sg_update(opt);
        sg_forward(loss);
    }
    ck_assert(sg_accuracy(logits, labels) == 1 && sg_item(loss) < 0.01);
}
END_TEST

START_TEST(nothing_is_copied_from_a_graph_with_an_error)
{
    sg_graph *other = sg_graph_new();
    sg_value *mine = sg_param(g, 1, "w");
    sg_param(other, 2, "w");
    assert_error(!sg_param(other, 3, "w"), "already");
    ck_assert_int_ne(sg_copy_params(g, "", other, ""), 0);
    assert_contains(sg_error(g), "the graph to copy from has an error");
    ck_assert_double_eq(mine->data, 1);
    sg_graph_free(other);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_linear_layer_has_pytorchs_names_shapes_and_ranges);
    tcase_add_test(tests, a_layer_applies_its_weight_and_any_bias);
    tcase_add_test(tests, a_failed_layer_leaves_no_parameter);
    tcase_add_test(tests, initializers_have_their_stated_spread);
    tcase_add_test(tests, initializers_follow_the_seed_and_count_as_a_change);
    tcase_add_test(tests, accuracy_counts_rows_that_are_not_ignored);
    tcase_add_test(tests, a_small_network_learns_xor);
    tcase_add_test(tests, nothing_is_copied_from_a_graph_with_an_error);
}
