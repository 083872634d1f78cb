/* How much the peak resident memory grows. Each test has a process of its own. */
#include "support/harness.h"

#include <sys/resource.h>

#include "base/arena.h"

static double peak_megabytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
    return (double)usage.ru_maxrss / 1e6;
#else
    return (double)usage.ru_maxrss * 1024 / 1e6;
#endif
}

/* AddressSanitizer needs one more byte for every 8, even of memory that is never used. */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
enum { EXTRA = 25 };
#else
enum { EXTRA = 0 };
#endif

START_TEST(parameters_have_no_gradient_memory_until_backward)
{
    sg_array row = sg_array_new(SG_F32, SG_SHAPE(5000, 1000)); /* 20 MB, of untouched zeros */
    double before = peak_megabytes();
    for (int i = 0; i < 3; i++)
        sg_param(g, row, NULL);
    sg_zero_grad(g);
    ck_assert_double_lt(peak_megabytes() - before, 1.25 * 60 + 2 * EXTRA);
    sg_array_free(row);
}
END_TEST

/* All the scores would take 64 MB. */
START_TEST(attention_never_holds_all_its_scores)
{
    sg_graph_threads(g, 1);
    sg_tensor *x = ones(SG_SHAPE(4000, 2));
    double before = peak_megabytes();
    sg_backward(sg_sum(sg_attention(x, x, x, true), SG_ALL));
    ck_assert_double_lt(peak_megabytes() - before, 32 + EXTRA);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, parameters_have_no_gradient_memory_until_backward);
    tcase_add_test(tests, attention_never_holds_all_its_scores);
}
