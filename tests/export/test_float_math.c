/* The exp and tanh of exported code, against the C library's in double. */
#include "support/harness.h"

#include <float.h>

#include "export/float_math.h"

/* The largest error, in units of FLT_EPSILON times the result, on every 997th float. */
static double worst_error(float (*function)(float), double (*exact)(double))
{
    double worst = 0;
    for (uint64_t bits = 0; bits <= UINT32_MAX; bits += 997) {
        float x = float_of_bits((uint32_t)bits), got = function(x);
        double expected = exact(x);
        if (isnan(x) || isinf((float)expected))
            worst = is_close(got, (float)expected, 0) ? worst : INFINITY;
        else if (isnan(got))
            return INFINITY;
        else
            worst =
                fmax(worst, fabs(got - expected) / (fmax(fabs(expected), FLT_MIN) * FLT_EPSILON));
    }
    return worst;
}

START_TEST(exp_and_tanh_lose_at_most_two_bits)
{
    ck_assert_double_le(worst_error(exp_float, exp), 1);
    ck_assert_double_le(worst_error(tanh_float, tanh), 4);
}
END_TEST

START_TEST(the_limits_are_exact)
{
    assert_close(exp_float(0), 1, 0);
    assert_close(exp_float(-INFINITY), 0, 0);
    assert_close(exp_float(INFINITY), INFINITY, 0);
    assert_close(tanh_float(0), 0, 0);
    assert_close(tanh_float(INFINITY), 1, 0);
    assert_close(tanh_float(-20), -1, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, exp_and_tanh_lose_at_most_two_bits);
    tcase_add_test(tests, the_limits_are_exact);
}
