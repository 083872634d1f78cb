/* A GPU has kernels of its own for some sizes of a layer. These tests take sizes on both sides of
 * each such limit. The CPU's results, which other tests hold to PyTorch's, are the expected ones.
 */
#include "gpu/support.h"

enum { MOST_LEAVES = 4 };

typedef struct {
    sg_graph *on;
    sg_dtype type;
    int count;
    sg_tensor *leaves[MOST_LEAVES];
} trial;

static sg_tensor *leaf(trial *t, sg_shape shape)
{
    return t->leaves[t->count++] = sg_var(t->on, sg_randn(t->on, shape, t->type)->data, NULL);
}

/* Compares the result and all the gradients, in both types. */
static void compare(sg_tensor *(*build)(trial *t, int size), int size)
{
    for (sg_dtype type = SG_F32; type <= SG_F64; type++) {
        trial t[] = {{.on = sg_graph_new(), .type = type}, {.on = on_cpu(), .type = type}};
        sg_tensor *y[2];
        for (int i = 0; i < 2; i++) {
            y[i] = build(&t[i], size);
            sg_tensor *dy = sg_rand(t[i].on, y[i]->data.shape, type);
            ck_assert_int_eq(sg_backward_with(y[i], sg_div(sg_sub(dy, 0.5), 8)->data), 0);
        }
        double tolerance = type == SG_F32 ? 2e-5 : 1e-12;
        assert_arrays(y[0]->data, y[1]->data, tolerance, SG_HERE);
        for (int k = 0; k < t[0].count; k++)
            assert_arrays(t[0].leaves[k]->grad, t[1].leaves[k]->grad, tolerance, SG_HERE);
        sg_graph_free(t[0].on), sg_graph_free(t[1].on);
    }
}

/* Transposed heads that are wider than a tile, keys that all heads share, and a trained mask. */
static sg_tensor *attention(trial *t, int length)
{
    sg_tensor *q = sg_transpose(leaf(t, SG_SHAPE(2, length, 2, 35)), 1, 2);
    sg_tensor *k = leaf(t, SG_SHAPE(2, 1, 30, 35)), *v = leaf(t, SG_SHAPE(2, 30, 3));
    sg_tensor *mask = leaf(t, SG_SHAPE(2, 1, 30));
    return sg_transpose(sg_attention_with(q, k, v, .mask = mask, .causal = length % 2 == 0), 1, 2);
}

START_TEST(short_and_long_attention_agree_with_the_cpu)
{
    compare(attention, _i);
}
END_TEST

/* Only the last query sees the last value. */
START_TEST(a_hidden_infinity_reaches_no_earlier_query)
{
    sg_tensor *q = sg_full(g, SG_SHAPE(_i, 1), SG_F32, 0);
    sg_tensor *is_earlier = sg_less(sg_unsqueeze(sg_arange(g, _i, SG_F32), 1), _i - 1);
    sg_tensor *y = sg_attention(q, q, sg_where(is_earlier, 1, INFINITY), true);
    assert_close(element_of(y->data, _i - 2), 1, 1e-6);
    ck_assert(isinf(element_of(y->data, _i - 1)));
}
END_TEST

/* A group has 2 * 2 * 3 * out weights, so 21 is the last size that is convolved directly. */
static sg_tensor *convolution(trial *t, int out)
{
    sg_tensor *x = leaf(t, SG_SHAPE(3, 4, 6, 7)),
              *weight = leaf(t, SG_SHAPE((int64_t)2 * out, 2, 2, 3));
    return sg_conv(x, weight, leaf(t, SG_SHAPE((int64_t)2 * out)), .stride = SG_SHAPE(2, 1),
                   .padding = SG_SHAPE(1, 2), .dilation = SG_SHAPE(1, 2), .groups = 2);
}

START_TEST(direct_and_unfolded_convolutions_agree_with_the_cpu)
{
    compare(convolution, _i);
}
END_TEST

/* From 8,192 numbers on, several blocks share a row. x also has an earlier contribution. */
static sg_tensor *norm_and_residual(trial *t, int width)
{
    sg_tensor *x = sg_tanh(leaf(t, SG_SHAPE(2, width))), *weight = leaf(t, SG_SHAPE(width));
    return sg_add(x, sg_layer_norm(x, weight, leaf(t, SG_SHAPE(width)), 1e-5));
}

START_TEST(short_and_long_rows_are_normalized_as_on_the_cpu)
{
    compare(norm_and_residual, _i ? 9001 : 70);
}
END_TEST

/* The sums for a bias wait for one launch. Here they add to one gradient, beside other ops. */
static sg_tensor *one_bias_for_all(trial *t, int rows)
{
    sg_tensor *x = leaf(t, SG_SHAPE(rows, 5)), *weight = leaf(t, SG_SHAPE(5, 5)),
              *bias = leaf(t, SG_SHAPE(5));
    for (int i = 0; i < 3; i++)
        x = sg_tanh(sg_linear(i == 1 ? sg_mul(x, bias) : sg_add(x, bias), weight, bias));
    return x;
}

START_TEST(a_shared_bias_gets_every_contribution)
{
    compare(one_bias_for_all, _i ? 1100 : 3);
}
END_TEST

START_TEST(more_biases_than_one_launch_takes_all_get_their_gradients)
{
    enum { BIASES = 70 };
    sg_tensor *x = sg_full(g, SG_SHAPE(3, 1), SG_F32, 0), *biases[BIASES];
    for (int i = 0; i < BIASES; i++)
        x = sg_add(
            x, sg_mul(sg_add(sg_full(g, x->data.shape, SG_F32, 0), biases[i] = F32(SG_SHAPE(1), 0)),
                      i));
    sg_backward(sg_sum(x, SG_ALL));
    for (int i = 0; i < BIASES; i++)
        assert_elements(biases[i]->grad, 0, 3.0 * i);
}
END_TEST

/* One id fills the batch, except at its two ends. Each level of the tree of sums has 32 ways. */
START_TEST(an_id_that_fills_the_batch_gets_every_gradient)
{
    enum { COUNT = 2100 };
    sg_tensor *table = sg_var(g, sg_full(g, SG_SHAPE(3, 1), SG_F32, 0)->data, NULL);
    sg_tensor *place = sg_arange(g, COUNT, SG_F32);
    sg_tensor *ids = sg_add(sg_less(4.5, place), sg_less(COUNT - 2.5, place));
    sg_backward_with(sg_embedding(table, sg_cast(ids, SG_I64)), sg_unsqueeze(place, 1)->data);
    assert_elements(table->grad, 0, 10, 2097.0 * 2098 / 2 - 10, 2098 + 2099);
}
END_TEST

/* In float32, 2^24 + 1 is 2^24, and 3e38 + 3e38 is infinite. */
START_TEST(a_float32_sum_loses_no_small_term_and_does_not_overflow_on_the_way)
{
    assert_elements(sg_sum(F32(SG_SHAPE(3), 0x1p24F, 1, -0x1p24F), 0)->data, 0, 1);
    assert_elements(sg_sum(F32(SG_SHAPE(3), 3e38F, 3e38F, -3e38F), 0)->data, 0, 3e38F);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, short_and_long_attention_agree_with_the_cpu, 31, 35);
    tcase_add_loop_test(tests, a_hidden_infinity_reaches_no_earlier_query, 32, 34);
    tcase_add_loop_test(tests, direct_and_unfolded_convolutions_agree_with_the_cpu, 21, 23);
    tcase_add_loop_test(tests, short_and_long_rows_are_normalized_as_on_the_cpu, 0, 2);
    tcase_add_loop_test(tests, a_shared_bias_gets_every_contribution, 0, 2);
    tcase_add_test(tests, more_biases_than_one_launch_takes_all_get_their_gradients);
    tcase_add_test(tests, an_id_that_fills_the_batch_gets_every_gradient);
    tcase_add_test(tests, a_float32_sum_loses_no_small_term_and_does_not_overflow_on_the_way);
}
