/* Masks, broadcasting and tiles in attention. tests/reference/attention.py describes the cases. */
#include "support/harness.h"

enum { CASES = 11, Q = 0, K, V, MASK };

static double next_number(char **text)
{
    char *start = *text;
    double number = strtod(start, text);
    ck_assert_ptr_ne(*text, start);
    return number;
}

static sg_tensor *wave(sg_shape shape, double step)
{
    sg_array a = sg_array_new(SG_F64, shape);
    for (int64_t i = 0; i < sg_count(a); i++)
        ((double *)a.data)[i] = sin(step * (double)i);
    sg_tensor *t = sg_var(g, a, NULL);
    sg_array_free(a);
    return t;
}

static double weighted_sum(sg_array x)
{
    double *numbers = doubles_of(x), sum = 0;
    for (int64_t i = 0; i < sg_count(x); i++)
        sum += numbers[i] * cos(sin(0.11 * (double)i));
    free(numbers);
    return sum;
}

START_TEST(attention_and_its_gradients_agree_with_pytorch)
{
    char *text = (char *)contents_of(tests_path("reference/attention.txt"));
    for (int i = 0; i < _i; i++)
        text = strchr(text, '\n') + 1;
    bool causal = next_number(&text) != 0;
    double scale = next_number(&text);
    sg_tensor *x[4];
    for (int i = Q; i <= MASK; i++) {
        sg_shape shape = {.rank = (int)next_number(&text)};
        for (int axis = 0; axis < shape.rank; axis++)
            shape.dim[axis] = (int64_t)next_number(&text);
        x[i] = shape.rank ? wave(shape, 0.7 + i) : NULL;
    }
    sg_tensor *y =
        sg_attention_with(x[Q], x[K], x[V], .mask = x[MASK], .causal = causal, .scale = scale);
    assert_close(weighted_sum(y->data), next_number(&text), 1e-10);
    for (int pass = 0; pass < 2; pass++) /* the second one must not find the sums of the first */
        sg_backward_with(y, wave(y->data.shape, 0.3)->data);
    for (int i = Q; i <= MASK && x[i]; i++)
        assert_close(weighted_sum(x[i]->grad) / 2, next_number(&text), 1e-10);
}
END_TEST

/* All scores are equal, so each query gets the mean of the values that it sees. */
START_TEST(a_query_that_sees_no_key_gives_zeros)
{
    sg_tensor *q = F32(SG_SHAPE(3, 1), 0, 0, 0), *k = F32(SG_SHAPE(2, 1), 1, 1),
              *v = F32(SG_SHAPE(2, 1), 2, 4);
    sg_tensor *mask = F32(SG_SHAPE(3, 2), 0, 0, -INFINITY, -INFINITY, -INFINITY, 0);
    sg_tensor *y = sg_attention_with(q, k, v, .mask = mask);
    sg_backward(sg_sum(y, SG_ALL));
    assert_elements(y->data, 0, 3, 0, 4);
    assert_elements(v->grad, 0, 0.5, 1.5);
    assert_elements(mask->grad, 0, -0.5, 0.5, 0, 0, 0, 0);
    sg_set(mask, sg_view((float[]){NAN, 0, 0, -INFINITY, 0, 0}, SG_SHAPE(3, 2)));
    sg_forward(y);
    assert_elements(y->data, 0, NAN, 2, 3);
}
END_TEST

START_TEST(without_keys_the_result_is_zeros)
{
    sg_tensor *none = ones(SG_SHAPE(0, 1));
    assert_elements(
        sg_attention_with(ones(SG_SHAPE(2, 1)), none, none, .mask = ones(SG_SCALAR))->data, 0, 0,
        0);
}
END_TEST

START_TEST(only_the_values_may_need_a_gradient)
{
    sg_tensor *zeros = sg_full(g, SG_SHAPE(2, 1), SG_F32, 0), *v = F32(SG_SHAPE(2, 1), 2, 4);
    sg_backward(sg_sum(sg_attention(zeros, zeros, v, true), SG_ALL));
    assert_elements(v->grad, 0, 1.5, 0.5);
}
END_TEST

/* The NaN is in the second of several tiles, whose earlier queries must not see it either. */
START_TEST(a_later_nan_stays_hidden_across_tiles)
{
    enum { LENGTH = 1000, BAD = 700 };
    static float values[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        values[i] = i == BAD ? NAN : 3;
    sg_tensor *zeros = sg_full(g, SG_SHAPE(LENGTH, 1), SG_F32, 0);
    sg_tensor *y =
        sg_attention(zeros, zeros, sg_const(g, sg_view(values, SG_SHAPE(LENGTH, 1))), true);
    assert_close(sg_item(sg_mean(sg_slice(y, 0, 0, BAD), SG_ALL)), 3, 1e-5);
    assert_close(element_of(y->data, BAD), NAN, 0);
}
END_TEST

START_TEST(what_does_not_fit_is_named)
{
    sg_tensor *x = ones(SG_SHAPE(2, 4, 3));
    assert_error(!sg_attention(x, ones(SG_SHAPE(3, 4, 3)), x, true),
                 "q (2, 4, 3), k (3, 4, 3) and v (2, 4, 3) do not fit");
    assert_error(!sg_attention(x, ones(SG_SHAPE(4, 2)), x, true), "do not fit");
    assert_error(!sg_attention(x, x, ones(SG_SHAPE(5, 3)), true), "do not fit");
    assert_error(!sg_attention(ones(SG_SHAPE(3)), x, x, true), "do not fit");
    assert_error(!sg_attention_with(x, x, x, .mask = ones(SG_SHAPE(4, 3))),
                 "the mask (4, 3) does not broadcast to the scores");
    assert_error(!sg_attention_with(x, x, x, .mask = ones(SG_SHAPE(5, 2, 4, 4))),
                 "does not broadcast");
    assert_error(!sg_attention_with(x, x, x, .mask = sg_full(g, SG_SHAPE(4), SG_U8, 1)),
                 "sg_where");
    assert_error(!sg_attention_with(x, x, x, .mask = sg_full(g, SG_SHAPE(4), SG_F64, 1)), "differ");
    assert_error(!sg_attention_with(x, x, x, .scale = NAN), "must be finite");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, attention_and_its_gradients_agree_with_pytorch, 0, CASES);
    tcase_add_test(tests, a_query_that_sees_no_key_gives_zeros);
    tcase_add_test(tests, without_keys_the_result_is_zeros);
    tcase_add_test(tests, only_the_values_may_need_a_gradient);
    tcase_add_test(tests, a_later_nan_stays_hidden_across_tiles);
    tcase_add_test(tests, what_does_not_fit_is_named);
}
