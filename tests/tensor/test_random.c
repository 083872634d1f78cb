/* Random numbers: repeatable, and with the right distribution. */
#include "support/harness.h"

enum { N = 300000 };

static double mean_of(sg_tensor *x)
{
    return sg_item(sg_mean(x, SG_ALL));
}

/* Five standard errors of a mean of N draws, each with this variance. */
static double slack(double variance)
{
    return 5 * sqrt(variance / N);
}

START_TEST(uniform_numbers_have_the_moments_of_their_interval)
{
    sg_tensor *x = sg_rand(g, SG_SHAPE(N), _i ? SG_F32 : SG_F64);
    ck_assert(sg_item(sg_max(x, 0)) < 1 && sg_item(sg_max(sg_neg(x), 0)) <= 0);
    ck_assert_double_eq_tol(mean_of(x), 1.0 / 2, slack(1.0 / 12));
    ck_assert_double_eq_tol(mean_of(sg_square(x)), 1.0 / 3, slack(4.0 / 45));
    sg_tensor *centred = sg_sub(x, 0.5);
    sg_tensor *neighbours = sg_mul(sg_slice(centred, 0, 1, N), sg_slice(centred, 0, 0, -1));
    ck_assert_double_eq_tol(mean_of(neighbours), 0, slack(1.0 / 144));
}
END_TEST

START_TEST(normal_numbers_have_the_moments_of_the_bell_curve)
{
    sg_tensor *x = sg_randn(g, SG_SHAPE(N), SG_F32);
    ck_assert_double_eq_tol(mean_of(x), 0, slack(1));
    ck_assert_double_eq_tol(mean_of(sg_square(x)), 1, slack(2));
    ck_assert_double_eq_tol(mean_of(sg_pow(x, 4)), 3, slack(96));
    ck_assert_double_eq_tol(mean_of(sg_less(sg_abs(x), 1)), erf(1 / sqrt(2)), slack(0.25));
}
END_TEST

START_TEST(a_seed_fixes_the_numbers_on_any_number_of_threads)
{
    sg_graph_threads(g, 1);
    sg_tensor *first = sg_randn(g, SG_SHAPE(N), SG_F32);
    double next = sg_random(g);
    sg_seed(g, 0); /* which a new graph has */
    sg_graph_threads(g, 3);
    assert_arrays(sg_randn(g, SG_SHAPE(N), SG_F32)->data, first->data, 0, SG_HERE);
    ck_assert_double_eq(sg_random(g), next);
    sg_seed(g, 1);
    ck_assert_double_eq_tol(mean_of(sg_mul(first, sg_randn(g, SG_SHAPE(N), SG_F32))), 0, slack(1));
}
END_TEST

START_TEST(a_reset_does_not_repeat_the_numbers)
{
    double first = sg_random(g);
    sg_graph_reset(g);
    ck_assert_double_ne(sg_item(sg_rand(g, SG_SCALAR, SG_F64)), first);
}
END_TEST

/* Seed 0 starts SplitMix64 from its own first output, 0xe220a8397b1dcdaf. Programs count on a seed
 * giving the same run in every release. The number is from the published algorithm, in Python. */
START_TEST(the_sequence_is_splitmix64)
{
    ck_assert_double_eq(sg_random(g), 0.6524484863740322);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, uniform_numbers_have_the_moments_of_their_interval, 0, 2);
    tcase_add_test(tests, normal_numbers_have_the_moments_of_the_bell_curve);
    tcase_add_test(tests, a_seed_fixes_the_numbers_on_any_number_of_threads);
    tcase_add_test(tests, a_reset_does_not_repeat_the_numbers);
    tcase_add_test(tests, the_sequence_is_splitmix64);
}
