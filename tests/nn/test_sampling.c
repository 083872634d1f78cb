/* Top-k and top-p sampling. */
#include "support/reference.h"

/* Draws many times from one row. The caller frees the share of the draws that each class got. */
static double *shares_of(sg_tensor *row, int64_t draws, sg_sample_options options)
{
    int64_t classes = sg_count(row->data);
    sg_tensor *rows = sg_expand(row, SG_SHAPE(draws, classes));
    double *drawn = doubles_of(sg_tensor_sample_with(rows, options, SG_HERE)->data);
    double *shares = calloc(classes, sizeof *shares);
    ck_assert_ptr_nonnull(shares);
    for (int64_t i = 0; i < draws; i++)
        shares[(int64_t)drawn[i]] += 1.0 / (double)draws;
    free(drawn);
    return shares;
}

/* Within 5 standard deviations, so a class of probability 0 must never be drawn. */
START_TEST(classes_are_drawn_with_pytorchs_probabilities)
{
    enum { DRAWS = 4000 };
    const reference *c = reference_case("sampling.txt", _i);
    sg_sample_options options = {c->arguments[0], (int64_t)c->arguments[1], c->arguments[2]};
    for (int64_t r = 0, classes = c->out.shape.dim[1]; r < 2; r++) {
        double *shares = shares_of(sg_const(g, sg_rows(c->in[0], r, 1)), DRAWS, options);
        for (int64_t i = 0; i < classes; i++) {
            double p = element_of(c->out, r * classes + i);
            ck_assert_double_le(fabs(shares[i] - p), 5 * sqrt(p * (1 - p) / DRAWS) + 1e-9);
        }
        free(shares);
    }
}
END_TEST

START_TEST(without_options_the_draws_are_those_of_sample)
{
    sg_tensor *logits = sg_randn(g, SG_SHAPE(50, 7), SG_F32);
    sg_seed(g, 3);
    sg_tensor *plain = sg_sample(logits, 1);
    sg_seed(g, 3);
    assert_arrays(sg_sample_with(logits)->data, plain->data, 0, SG_HERE);
    assert_arrays(sg_sample_with(logits, .temperature = 0, .top_p = 0.5)->data,
                  sg_argmax(logits, 1)->data, 0, SG_HERE);
}
END_TEST

START_TEST(of_equal_logits_the_first_are_kept)
{
    sg_tensor *equal = sg_expand(F32(SG_SHAPE(1), 7), SG_SHAPE(100, 8));
    assert_elements(sg_max(sg_cast(sg_sample_with(equal, .top_k = 3), SG_F32), 0)->data, 0, 2);
    assert_elements(sg_max(sg_cast(sg_sample_with(equal, .top_p = 0.5), SG_F32), 0)->data, 0, 3);
}
END_TEST

/* The logit of class i is -|i - 40000|, so the top 5 are from 39998 to 40002. They have 93% of the
 * probability, and the top 4 have 86%. */
START_TEST(the_top_of_a_large_vocabulary_is_found)
{
    sg_tensor *logits = sg_neg(sg_abs(sg_sub(sg_arange(g, 50257, SG_F32), 40000)));
    sg_sample_options options[] = {{1e6, 5, 0}, {1, 0, 0.9}};
    double *shares = shares_of(logits, 8, options[_i]), top = 0;
    for (int i = 39998; i <= 40002; i++)
        top += shares[i];
    assert_close(top, 1, 0);
    free(shares);
}
END_TEST

START_TEST(a_replay_ranks_the_new_logits)
{
    sg_tensor *logits = F64(SG_SHAPE(3, 2), 1, 0, 2, 9, 3, 0);
    sg_tensor *drawn = sg_sample_with(sg_transpose(logits, 0, 1), .top_k = 1);
    assert_elements(drawn->data, 0, 2, 1);
    assert_elements(logits->data, 0, 1, 0, 2, 9, 3, 0);
    sg_set(logits, sg_view((double[]){5, 0, 2, 0, 3, INFINITY}, SG_SHAPE(3, 2)));
    sg_forward(drawn);
    assert_elements(drawn->data, 0, 0, 2);
    ck_assert_int_eq(sg_count(sg_sample_with(ones(SG_SHAPE(0, 3)), .top_k = 1)->data), 0);
}
END_TEST

START_TEST(bad_options_and_logits_are_refused)
{
    sg_tensor *x = ones(SG_SHAPE(3)), *none = NULL;
    assert_error(!sg_sample_with(none, .top_k = 1), "NULL");
    assert_error(!sg_sample_with(x, .temperature = -1), "sg_sample_with: the temperature is -1");
    assert_error(!sg_sample_with(x, .top_k = -2), "top_k is -2");
    assert_error(!sg_sample_with(x, .top_p = 90), "top_p is 90, and must be from 0 to 1");
    assert_error(!sg_sample_with(x, .top_p = NAN), "top_p is");
    assert_error(!sg_sample_with(F32(SG_SHAPE(3), 5, 1, NAN), .top_k = 1), "a logit is NaN");
    assert_error(!sg_sample_with(F32(SG_SHAPE(2), -INFINITY, -INFINITY), .top_p = 0.5),
                 "every logit is -infinity");
    assert_error(!sg_sample_with(F32(SG_SHAPE(2), INFINITY, INFINITY), .top_k = 1),
                 "several logits are +infinity");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, classes_are_drawn_with_pytorchs_probabilities, 0,
                        reference_count("sampling.txt"));
    tcase_add_test(tests, without_options_the_draws_are_those_of_sample);
    tcase_add_test(tests, of_equal_logits_the_first_are_kept);
    tcase_add_loop_test(tests, the_top_of_a_large_vocabulary_is_found, 0, 2);
    tcase_add_test(tests, a_replay_ranks_the_new_logits);
    tcase_add_test(tests, bad_options_and_logits_are_refused);
}
