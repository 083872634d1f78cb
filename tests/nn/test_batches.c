/* Shuffled batches. Row i of x is (i, 100 + i), and y[i] is i. */
#include "support/harness.h"

enum { ROWS = 10, SIZE = 4 };
static float xs[ROWS * 2];
static uint8_t ys[ROWS];

static sg_batches *batches_of(int64_t rows, int64_t size, bool with_y)
{
    for (int64_t i = 0; i < ROWS; i++)
        xs[2 * i] = (float)i, xs[2 * i + 1] = (float)(100 + i), ys[i] = (uint8_t)i;
    return sg_batches_new(g, sg_view(xs, SG_SHAPE(rows, 2)),
                          with_y ? sg_view(ys, SG_SHAPE(rows)) : SG_NO_ARRAY, size);
}

/* Checks that x and y belong together, and appends their rows to `order` as digits. */
static void note_rows(char *order, sg_tensor *x, sg_tensor *y)
{
    double *pairs = doubles_of(x->data), *rows = doubles_of(y->data);
    for (int64_t i = 0; i < sg_count(y->data); i++) {
        ck_assert(pairs[2 * i] == rows[i] && pairs[2 * i + 1] == 100 + rows[i]);
        ck_assert_ptr_null(strchr(order, '0' + (int)rows[i]));
        order[strlen(order)] = (char)('0' + (int)rows[i]);
    }
    free(pairs), free(rows);
}

static void run_epoch(sg_batches *b, char *order)
{
    sg_tensor *x, *y;
    for (int i = 0; sg_next_batch(b, &x, &y); i++) {
        ck_assert_int_eq(x->data.shape.dim[0], i < 2 ? SIZE : 2);
        ck_assert(x->data.dtype == SG_F32 && y->data.dtype == SG_U8);
        note_rows(order, x, y);
        sg_graph_reset(g);
    }
    ck_assert_int_eq(strlen(order), ROWS);
}

START_TEST(each_epoch_has_every_row_once_in_an_order_that_the_seed_decides)
{
    sg_batches *b = batches_of(ROWS, SIZE, true);
    char first[ROWS + 1] = "", second[ROWS + 1] = "", again[ROWS + 1] = "";
    ck_assert_int_eq(sg_batch_count(b), 3);
    run_epoch(b, first);
    run_epoch(b, second);
    sg_seed(g, 0);
    run_epoch(b, again);
    ck_assert_str_ne(first, second);
    ck_assert_str_eq(first, again);
}
END_TEST

START_TEST(every_order_is_equally_likely)
{
    enum { EPOCHS = 6000 };
    sg_batches *b = batches_of(3, 3, false);
    int seen[3][3] = {{0}};
    sg_tensor *x;
    for (int epoch = 0; epoch < EPOCHS; epoch++)
        while (sg_next_batch(b, &x, NULL))
            seen[(int)element_of(x->data, 0)][(int)element_of(x->data, 2)]++;
    for (int first = 0; first < 3; first++)
        for (int second = 0; second < 3; second++) /* within five standard deviations of 29 */
            ck_assert_int_le(abs(seen[first][second] - (first == second ? 0 : EPOCHS / 6)), 145);
}
END_TEST

START_TEST(refilling_skips_the_short_batch_and_changes_the_leaves)
{
    sg_batches *b = batches_of(ROWS, SIZE, true);
    sg_tensor *x = ones(SG_SHAPE(SIZE, 2)), *y = sg_full(g, SG_SHAPE(SIZE), SG_U8, 0);
    sg_tensor *total = sg_sum(x, SG_ALL);
    for (int epoch = 0; epoch < 2; epoch++) {
        char order[ROWS + 1] = "";
        while (sg_refill_batch(b, x, y))
            note_rows(order, x, y);
        ck_assert_int_eq(strlen(order), 8);
    }
    assert_error(sg_backward(total), "call sg_forward");
}
END_TEST

START_TEST(invalid_batches_are_errors)
{
    sg_array x = sg_view(xs, SG_SHAPE(ROWS, 2));
    assert_error(!sg_batches_new(g, x, sg_view(ys, SG_SHAPE(9)), 2), "x has 10 rows and y has 9");
    assert_error(!sg_batches_new(g, sg_rows(x, 0, 0), SG_NO_ARRAY, 2), "no rows");
    assert_error(!sg_batches_new(g, x, SG_NO_ARRAY, 0), "batch size is 0");
    assert_error(!sg_batches_new(g, x, sg_load("/no/such/labels"), 2), "/no/such/labels");
    sg_tensor *leaf = ones(SG_SHAPE(SIZE, 2));
    assert_error(!sg_refill_batch(batches_of(3, SIZE, false), leaf, NULL), "3 rows cannot fill");
    assert_error(!sg_refill_batch(batches_of(ROWS, 5, false), leaf, NULL), "shape (5, 2), but");
    assert_error(!sg_refill_batch(batches_of(ROWS, SIZE, false), leaf, leaf), "have no y");
    assert_error(!sg_refill_batch(batches_of(ROWS, SIZE, true), leaf, leaf),
                 "a batch of y is uint8");
}
END_TEST

START_TEST(drop_last_leaves_out_only_a_smaller_batch)
{
    sg_batches *b = batches_of(ROWS, SIZE, true), *exact = batches_of(ROWS, ROWS, true);
    ck_assert_int_eq(sg_batches_drop_last(b, true), 0);
    ck_assert_int_eq(sg_batch_count(b), 2);
    for (int epoch = 0; epoch < 2; epoch++) {
        char order[ROWS + 1] = "";
        for (sg_tensor *x, *y; sg_next_batch(b, &x, &y);)
            note_rows(order, x, y);
        ck_assert_int_eq(strlen(order), 8);
    }
    sg_batches_drop_last(b, false);
    run_epoch(b, (char[ROWS + 1]){""});
    ck_assert_int_eq(sg_batches_drop_last(exact, true), 0);
    ck_assert_int_eq(sg_batch_count(exact), 1);

    sg_batches *few = batches_of(3, SIZE, true);
    assert_error(sg_batches_drop_last(few, true), "3 rows cannot fill one batch of 4");
    ck_assert_int_eq(sg_batch_count(few), 1);
}
END_TEST

#if HAVE_JANSSON
START_TEST(a_checkpoint_resumes_an_epoch_that_drops_its_last_batch)
{
    sg_batches *b = batches_of(ROWS, SIZE, true);
    sg_batches_drop_last(b, true);
    sg_tensor *x, *y;
    sg_next_batch(b, &x, &y);
    sg_save_checkpoint(g, scratch_path("checkpoint"));
    char orders[2][ROWS + 1] = {"", ""};
    for (int i = 0; i < 2; i++) {
        while (sg_next_batch(b, &x, &y))
            note_rows(orders[i], x, y);
        sg_next_batch(b, &x, &y); /* shuffles again */
        sg_load_checkpoint(g, scratch_path("checkpoint"));
    }
    ck_assert_int_eq(strlen(orders[0]), SIZE);
    ck_assert_str_eq(orders[1], orders[0]);
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_test(tests, drop_last_leaves_out_only_a_smaller_batch);
#if HAVE_JANSSON
    tcase_add_test(tests, a_checkpoint_resumes_an_epoch_that_drops_its_last_batch);
#endif
    tcase_add_test(tests, each_epoch_has_every_row_once_in_an_order_that_the_seed_decides);
    tcase_add_test(tests, every_order_is_equally_likely);
    tcase_add_test(tests, refilling_skips_the_short_batch_and_changes_the_leaves);
    tcase_add_test(tests, invalid_batches_are_errors);
}
