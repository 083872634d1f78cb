/* More elements than a 32-bit index can count. This needs 20 GB on the GPU. */
#include "support/harness.h"

enum { ROWS = 65537, COLUMNS = 32769 };
static const int64_t count = (int64_t)ROWS * COLUMNS;

START_TEST(a_broadcast_reaches_the_last_element_and_reductions_find_it)
{
    static float down[ROWS], across[COLUMNS];
    down[ROWS - 1] = 100;
    across[COLUMNS - 2] = 3;
    sg_tensor *x = sg_add(sg_const(g, sg_view(down, SG_SHAPE(ROWS, 1))),
                          sg_const(g, sg_view(across, SG_SHAPE(COLUMNS))));
    assert_close(sg_item(sg_sum(x, SG_ALL)), 100.0 * COLUMNS + 3.0 * ROWS, 0);
    assert_close(sg_item(sg_argmax(x, SG_ALL)), (double)(count - 2), 0);
    assert_close(element_of(sg_sum(x, 0)->data, COLUMNS - 2), 100 + 3.0 * ROWS, 0);
    assert_close(element_of(sg_cast(x, SG_U8)->data, count - 2), 103, 0);
}
END_TEST

START_TEST(the_wide_loads_reach_the_last_element)
{
    sg_tensor *y = sg_neg(sg_full(g, SG_SHAPE(count), SG_F32, 2));
    for (int64_t back = 1; back < 10; back++)
        assert_close(element_of(y->data, count - back), -2, 0);
    assert_close(sg_item(sg_mean(y, SG_ALL)), -2, 0);
}
END_TEST

START_TEST(the_loss_reaches_the_last_row)
{
    sg_tensor *logits = sg_full(g, SG_SHAPE(ROWS, COLUMNS), SG_F32, 1);
    sg_tensor *labels = sg_full(g, SG_SHAPE(ROWS), SG_I32, COLUMNS - 1);
    assert_close(sg_item(sg_cross_entropy(logits, labels)), log(COLUMNS), 1e-6);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_broadcast_reaches_the_last_element_and_reductions_find_it);
    tcase_add_test(tests, the_wide_loads_reach_the_last_element);
    tcase_add_test(tests, the_loss_reaches_the_last_row);
}
