/* Sizes that are large enough to use blocks, BLAS and threads, compared with plain loops. */
#include "support/harness.h"

/* Whole numbers from 0 to 7: their products and sums are exact, in any order. */
static sg_tensor *small_integers(sg_shape shape, sg_dtype type)
{
    return variable(sg_cast(sg_cast(sg_mul(sg_rand(g, shape, SG_F64), 8), SG_U8), type));
}

static void assert_product(sg_array got, sg_tensor *left, sg_tensor *right, double times)
{
    double *a = doubles_of(left->data), *b = doubles_of(right->data), *c = doubles_of(got);
    int64_t m = left->data.shape.dim[0], k = left->data.shape.dim[1], n = right->data.shape.dim[1];
    for (int64_t i = 0; i < m; i++)
        for (int64_t j = 0; j < n; j++) {
            c[i * n + j] = 0;
            for (int64_t p = 0; p < k; p++)
                c[i * n + j] += times * a[i * k + p] * b[p * n + j];
        }
    assert_elements_at(got, c, m * n, 0, SG_HERE);
    free(a), free(b), free(c);
}

/* The last has over ten million multiplications, so every CPU gives it to BLAS. */
static const int64_t products[][3] = {{3, 300, 33},  {65, 130, 47},  {150, 140, 130}, {7, 781, 400},
                                      {1, 50257, 1}, {1025, 64, 1},  {1, 64, 1025},   {300, 1, 300},
                                      {1, 203, 77},  {160, 272, 240}};

START_TEST(large_products_are_exact_in_every_layout)
{
    int64_t m = products[_i / 4][0], k = products[_i / 4][1], n = products[_i / 4][2];
    sg_dtype type = _i & 1 ? SG_F32 : SG_F64;
    sg_graph_threads(g, _i & 2 ? 3 : 1);
    sg_tensor *a = small_integers(SG_SHAPE(m, k), type), *b = small_integers(SG_SHAPE(k, n), type);
    sg_tensor *y = sg_matmul(a, b), *dy = small_integers(SG_SHAPE(m, n), type);
    assert_product(y->data, a, b, 1);
    for (int times = 1; times <= 2; times++) {
        sg_backward_with(y, dy->data);
        assert_product(a->grad, dy, sg_transpose(b, 0, 1), times);
        assert_product(b->grad, sg_transpose(a, 0, 1), dy, times);
    }
    sg_tensor *padded = sg_slice(small_integers(SG_SHAPE(m, k + 3), type), 1, 1, k + 1);
    sg_tensor *transposed = sg_transpose(small_integers(SG_SHAPE(n, k), type), 0, 1);
    assert_product(sg_matmul(padded, transposed)->data, padded, transposed, 1);
}
END_TEST

START_TEST(a_batch_with_no_contiguous_axis_is_multiplied_matrix_by_matrix)
{
    enum { BATCH = 3, N = 90 };
    sg_graph_threads(g, 2);
    sg_tensor *a = sg_transpose(small_integers(SG_SHAPE(N, N, BATCH), SG_F32), 0, 2);
    sg_tensor *b = small_integers(SG_SHAPE(BATCH, N, N), SG_F32), *y = sg_matmul(a, b);
    for (int i = 0; i < BATCH; i++)
        assert_product(sg_rows(y->data, i, 1), sg_reshape(sg_slice(a, 0, i, i + 1), SG_SHAPE(N, N)),
                       sg_reshape(sg_slice(b, 0, i, i + 1), SG_SHAPE(N, N)), 1);
}
END_TEST

START_TEST(broadcasts_and_reductions_cross_blocks_and_threads)
{
    enum { A = 13, B = 31, C = 781 };
    sg_graph_threads(g, 3);
    sg_tensor *x = small_integers(SG_SHAPE(C, B, A), SG_F32),
              *w = small_integers(SG_SHAPE(B, 1), SG_F32);
    sg_tensor *y = sg_mul(sg_transpose(x, 0, 2), w), *sums = sg_sum(y, 1),
              *places = sg_argmax(y, 1);
    sg_backward(sg_sum(sums, SG_ALL));

    static double sum[A * C], place[A * C], top[A * C], dw[B], dx[C * B * A];
    double *xs = doubles_of(x->data), *ws = doubles_of(w->data);
    for (int i = 0; i < A * B * C; i++) {
        int a = i % A, b = i / A % B, c = i / (A * B);
        double product = xs[i] * ws[b];
        sum[a * C + c] += product, dw[b] += xs[i], dx[i] = ws[b];
        if (product > top[a * C + c])
            top[a * C + c] = product, place[a * C + c] = b;
    }
    assert_elements_at(sums->data, sum, COUNT(sum), 0, SG_HERE);
    assert_elements_at(places->data, place, COUNT(place), 0, SG_HERE);
    assert_elements_at(w->grad, dw, COUNT(dw), 0, SG_HERE);
    assert_elements_at(x->grad, dx, COUNT(dx), 0, SG_HERE);
    free(xs), free(ws);
}
END_TEST

static const int64_t widths[] = {1, 2, 31, 33, 781, 1025, 50257};

START_TEST(softmax_and_cross_entropy_hold_for_any_width)
{
    int64_t width = widths[_i], rows = 3 + 100000 / width;
    sg_graph_threads(g, 3);
    sg_tensor *x = variable(sg_randn(g, SG_SHAPE(rows, width), SG_F64));
    sg_tensor *labels = sg_cast(sg_mul(sg_rand(g, SG_SHAPE(rows), SG_F64), width), SG_I32);
    sg_tensor *loss = sg_cross_entropy(x, labels);
    sg_backward(loss);

    double *p = doubles_of(x->data), *dx = doubles_of(x->data), *label = doubles_of(labels->data);
    double expected = 0;
    for (int64_t r = 0; r < rows; r++) {
        double *row = p + r * width, total = 0;
        for (int64_t i = 0; i < width; i++)
            total += row[i] = exp(row[i]);
        for (int64_t i = 0; i < width; i++) {
            row[i] /= total;
            dx[r * width + i] = (row[i] - ((double)i == label[r])) / (double)rows;
        }
        expected -= log(row[(int64_t)label[r]]) / (double)rows;
    }
    assert_close(sg_item(loss), expected, 1e-12);
    assert_elements_at(sg_softmax(x, -1)->data, p, rows * width, 1e-14, SG_HERE);
    assert_elements_at(x->grad, dx, rows * width, 1e-14, SG_HERE);
    free(p), free(dx), free(label);
}
END_TEST

START_TEST(a_long_masked_run_does_not_disturb_the_other_probabilities)
{
    sg_tensor *parts[] = {sg_full(g, SG_SHAPE(5000), SG_F32, -INFINITY),
                          sg_full(g, SG_SHAPE(2), SG_F32, 0)};
    sg_tensor *p = sg_softmax(sg_concat(parts, 2, 0), 0);
    assert_elements(sg_rows(p->data, 4998, 4), 0, 0, 0, 0.5, 0.5);
    ck_assert_double_eq(sg_item(sg_sum(p, 0)), 1);
}
END_TEST

/* A float32 running sum would stop at 2^24, which is about 16.8 million. */
START_TEST(twenty_million_ones_add_up_exactly)
{
    enum { N = 20000000 };
    sg_tensor *x = sg_full(g, SG_SHAPE(N, 2), SG_F32, 1);
    assert_elements(sg_mean(x, SG_ALL)->data, 0, 1);
    assert_elements(sg_mean(x, 0)->data, 0, 1, 1);
    assert_elements(sg_mean(sg_reshape(x, SG_SHAPE(2, N)), 1)->data, 0, 1, 1);

    sg_tensor *column = sg_slice(x, 1, 0, 1), *bias = ones(SG_SHAPE(1)), *offset = ones(SG_SCALAR);
    sg_backward(sg_sum(sg_linear(column, sg_full(g, SG_SHAPE(1, 1), SG_F32, 1), bias), SG_ALL));
    sg_backward(sg_sum(sg_add(column, offset), SG_ALL));
    assert_elements(bias->grad, 0, N);
    assert_elements(offset->grad, 0, N);
}
END_TEST

START_TEST(a_view_and_a_copy_give_the_same_bits_on_any_number_of_threads)
{
    sg_tensor *view = sg_transpose(sg_randn(g, SG_SHAPE(517, 523), SG_F32), 0, 1);
    sg_graph_threads(g, 1);
    sg_tensor *expected = sg_gelu(sg_const(g, view->data));
    sg_graph_threads(g, 3);
    assert_arrays(sg_gelu(view)->data, expected->data, 0, SG_HERE);
}
END_TEST

/* Our own loop adds the bias itself. For BLAS, the bias is copied first. */
static const int64_t layers[][3] = {{200, 64, 201}, {3, 300, 200}};

START_TEST(a_linear_layer_adds_its_bias_to_every_row)
{
    int64_t m = layers[_i][0], k = layers[_i][1], n = layers[_i][2];
    sg_tensor *x = small_integers(SG_SHAPE(m, k), SG_F32),
              *w = small_integers(SG_SHAPE(n, k), SG_F32);
    sg_tensor *bias = small_integers(SG_SHAPE(n), SG_F32);
    sg_graph_threads(g, 3);
    assert_product(sg_sub(sg_linear(x, w, bias), bias)->data, x, sg_transpose(w, 0, 1), 1);
}
END_TEST

/* 13 images do not divide evenly into chunks for the threads, or into tiles. */
enum { PICTURES = 13, IN = 3, OUT = 9, SIDE = 22, WINDOW = 3, TAPS = IN * WINDOW * WINDOW };
enum { AREA = SIDE * SIDE, X_COUNT = PICTURES * IN * AREA, Y_COUNT = PICTURES * OUT * AREA };

START_TEST(a_convolution_is_the_plain_loop_on_any_number_of_threads)
{
    sg_tensor *x = small_integers(SG_SHAPE(PICTURES, IN, SIDE, SIDE), SG_F32);
    sg_tensor *w = small_integers(SG_SHAPE(OUT, IN, WINDOW, WINDOW), SG_F32);
    sg_tensor *b = small_integers(SG_SHAPE(OUT), SG_F32);
    sg_tensor *up = small_integers(SG_SHAPE(PICTURES, OUT, SIDE, SIDE), SG_F32);
    double *xs = doubles_of(x->data), *ws = doubles_of(w->data), *bs = doubles_of(b->data);
    double *dy = doubles_of(up->data), dw[OUT * TAPS] = {0};
    static double ys[Y_COUNT], dx[X_COUNT];
    memset(dx, 0, sizeof dx);
    for (int at = 0; at < Y_COUNT; at++) {
        int image = at / AREA / OUT, out = at / AREA % OUT;
        ys[at] = bs[out];
        for (int tap = 0; tap < TAPS; tap++) {
            int i = at / SIDE % SIDE + tap / WINDOW % WINDOW - 1, j = at % SIDE + tap % WINDOW - 1;
            if (i < 0 || i >= SIDE || j < 0 || j >= SIDE)
                continue;
            int pixel = (image * IN + tap / WINDOW / WINDOW) * AREA + i * SIDE + j;
            ys[at] += ws[out * TAPS + tap] * xs[pixel];
            dx[pixel] += ws[out * TAPS + tap] * dy[at];
            dw[out * TAPS + tap] += xs[pixel] * dy[at];
        }
    }
    sg_graph_threads(g, _i);
    sg_tensor *y = sg_conv2d(x, w, b, 1, 1);
    sg_backward_with(y, up->data);
    assert_elements_at(y->data, ys, Y_COUNT, 0, SG_HERE);
    assert_elements_at(x->grad, dx, X_COUNT, 0, SG_HERE);
    assert_elements_at(w->grad, dw, COUNT(dw), 0, SG_HERE);
    free(xs), free(ws), free(bs), free(dy);
}
END_TEST

/* The threads' parts end inside parameters. d sum(p^2) / dp = 2p, so lr = 1/4 halves p. */
START_TEST(an_update_on_several_threads_moves_each_element_once)
{
    static const int64_t counts[] = {100001, 0, 7, 250000, 1, 33333};
    sg_tensor *starts[COUNT(counts)], *params[COUNT(counts)];
    sg_graph_threads(g, 3);
    for (int i = 0; i < COUNT(counts); i++) {
        starts[i] = small_integers(SG_SHAPE(counts[i]), i % 2 ? SG_F32 : SG_F64);
        params[i] = sg_param(g, starts[i]->data, NULL);
        sg_backward(sg_sum(sg_square(params[i]), SG_ALL));
    }
    sg_update(sg_sgd(g, 0.25));
    for (int i = 0; i < COUNT(counts); i++)
        assert_arrays(params[i]->data, sg_div(starts[i], 2)->data, 0, SG_HERE);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, large_products_are_exact_in_every_layout, 0, 4 * COUNT(products));
    tcase_add_test(tests, a_batch_with_no_contiguous_axis_is_multiplied_matrix_by_matrix);
    tcase_add_test(tests, broadcasts_and_reductions_cross_blocks_and_threads);
    tcase_add_loop_test(tests, softmax_and_cross_entropy_hold_for_any_width, 0, COUNT(widths));
    tcase_add_test(tests, a_long_masked_run_does_not_disturb_the_other_probabilities);
    tcase_add_test(tests, twenty_million_ones_add_up_exactly);
    tcase_add_test(tests, a_view_and_a_copy_give_the_same_bits_on_any_number_of_threads);
    tcase_add_loop_test(tests, a_linear_layer_adds_its_bias_to_every_row, 0, COUNT(layers));
    tcase_add_loop_test(tests, a_convolution_is_the_plain_loop_on_any_number_of_threads, 1, 4);
    tcase_add_test(tests, an_update_on_several_threads_moves_each_element_once);
}
