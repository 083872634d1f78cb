/* sg_vectorize. The expected numbers come from the graph of values that it is given. */
#include "support/fits.h"
#include "support/harness.h"

enum { MOST_PARAMS = 300, POINTS = 96 };

/* The two roots give the same number and the same gradients, also after the parameters move. */
static void assert_same_function(sg_value *root, sg_value *fast)
{
    for (int round = 0; round < 2; round++) {
        double grads[MOST_PARAMS] = {0};
        assert_close(fast->data, root->data, 1e-11);
        sg_zero_grad(g);
        sg_backward(root);
        for (int64_t i = 0; i < sg_param_count(g); i++)
            grads[i] = sg_as_value(sg_param_at(g, i))->grad;
        sg_zero_grad(g);
        sg_backward(fast);
        for (int64_t i = 0; i < sg_param_count(g); i++) {
            sg_value *param = sg_as_value(sg_param_at(g, i));
            assert_close(param->grad, grads[i], 1e-10);
            sg_set(param, 0.9 * param->data);
        }
        sg_forward(root);
        sg_forward(fast);
    }
}

static sg_value *vectorized(sg_value *root)
{
    sg_value *fast = sg_vectorize(root);
    ck_assert_ptr_ne(fast, root);
    assert_same_function(root, fast);
    return fast;
}

static int times_in_trace(sg_value *root, const char *text)
{
    FILE *trace = capture();
    sg_trace(root, trace);
    int count = 0;
    for (const char *at = captured(trace); (at = strstr(at, text)); at++)
        count++;
    return count;
}

static int below(int limit)
{
    return (int)(sg_random(g) * limit);
}

static sg_value *random_param(void)
{
    return sg_param(g, 2 * sg_random(g) - 1, NULL);
}

START_TEST(graphs_that_are_no_network_become_a_few_ops)
{
    ck_assert_int_eq(times_in_trace(vectorized(mixture_loss(g, 300)), "= log(#"), 1);
    ck_assert_int_eq(times_in_trace(vectorized(ode_loss(g, POINTS, 2)), "= square(#"), 2);
}
END_TEST

/* The batch is shorter than a layer or longer, and the first output to be used varies. */
START_TEST(layers_become_matrix_products)
{
    enum { WIDTH = 12 };
    int points = _i ? POINTS : 10;
    sg_value *w[2][WIDTH][WIDTH], *loss = sg_const(g, 0);
    for (int i = 0; i < 2 * WIDTH * WIDTH; i++)
        w[i / WIDTH / WIDTH][i / WIDTH % WIDTH][i % WIDTH] = random_param();
    for (int p = 0; p < points; p++) {
        sg_value *x[3][WIDTH];
        for (int j = 0; j < WIDTH; j++)
            x[0][j] = sg_const(g, sg_random(g));
        for (int layer = 0; layer < 2; layer++)
            for (int j = 0; j < WIDTH; j++) {
                sg_value *sum = sg_mul(w[layer][j][0], x[layer][0]);
                for (int k = 1; k < WIDTH; k++)
                    sum = sg_add(sum, sg_mul(w[layer][j][k], x[layer][k]));
                x[layer + 1][j] = sg_sigmoid(sum);
            }
        loss = sg_sub(loss, sg_log(sg_div(x[2][below(WIDTH)], sg_sum_of(x[2], WIDTH))));
    }
    ck_assert_int_eq(times_in_trace(vectorized(loss), "= matmul(#"), 2);
}
END_TEST

static double cube(const sg_value_call *call)
{
    return call->x[0] * call->x[0] * call->x[0];
}

static double slope_of_cube(const sg_value_call *call)
{
    return 3 * call->x[0] * call->x[0];
}

/* It has the name of a built-in op. */
static sg_value *own_op(sg_value *x)
{
    static const sg_custom_value op = {"exp", .forward = cube, .derivative = slope_of_cube};
    return sg_custom(&op, &x, 1);
}

static sg_value *random_op(int op, sg_value **x, int n)
{
    sg_grad_enabled(g, op != 0);
    sg_value *y = op <= 1    ? sg_sum_of(x, n)
                  : op == 2  ? sg_add(x[0], x[1])
                  : op == 3  ? sg_sub(x[0], x[1])
                  : op == 4  ? sg_mul(x[0], x[1])
                  : op == 5  ? sg_dot_of(x, x + n, n)
                  : op == 6  ? sg_tanh(x[0])
                  : op == 7  ? sg_div(x[0], sg_add(sg_square(x[1]), 1))
                  : op == 8  ? sg_sub(sg_mul(x[0], 0.5), sg_sub(x[1], sg_mul(x[2], x[3])))
                  : op == 9  ? sg_detach(x[0])
                  : op == 10 ? sg_softplus(x[0])
                             : sg_sin(x[0]);
    sg_grad_enabled(g, true);
    return y;
}

/* Each stage is a grid of like nodes. An input comes from an earlier stage: from the same place,
 * from the same row or column, transposed, or from anywhere. */
enum { STAGES = 12, ROWS = 6, COLUMNS = 200, CELLS = ROWS * COLUMNS, FIRST_STAGE = 3, INPUTS = 8 };

static int cell_of_input(int pattern, int cell, int k)
{
    int row = cell / COLUMNS, column = cell % COLUMNS;
    const int cells[] = {cell,
                         cell,
                         k % ROWS * COLUMNS + column,
                         row * COLUMNS + k,
                         k,
                         cell % ROWS * COLUMNS + cell / ROWS,
                         (cell + COLUMNS) % CELLS,
                         below(CELLS)};
    return cells[pattern];
}

static sg_value *random_graph(void)
{
    static sg_value *stages[STAGES][CELLS];
    for (int cell = 0; cell < CELLS; cell++) {
        stages[0][cell] = cell < COLUMNS ? random_param() : stages[0][cell % COLUMNS];
        stages[1][cell] = sg_const(g, sg_random(g));
        stages[2][cell] = sg_mul(stages[0][cell % COLUMNS], below(3));
    }
    for (int s = FIRST_STAGE; s < STAGES; s++) {
        int op = below(12), n = (op == 5 ? 1 : 2) + below(3), from[2] = {s - 1, 0}, pattern[2];
        from[1] = below(s), pattern[0] = below(8), pattern[1] = below(8);
        for (int cell = 0; cell < CELLS; cell++) {
            sg_value *x[INPUTS];
            for (int k = 0; k < INPUTS; k++) {
                int side = op == 5 ? k >= n : k % 2;
                x[k] = stages[from[side]][cell_of_input(pattern[side], cell, k % n)];
            }
            stages[s][cell] = random_op(op, x, n);
        }
    }
    sg_value *root = own_op(stages[STAGES / 2][7]);
    for (int s = STAGES - 1; s >= FIRST_STAGE; s -= 1 + below(2))
        root = sg_add(root, sg_dot_of(stages[s], stages[2], CELLS));
    return root;
}

START_TEST(random_graphs_keep_their_numbers)
{
    int changed = 0;
    for (int seed = 0; seed < 20; seed++) {
        sg_graph_free(g);
        sg_seed(g = sg_graph_new(), 20 * _i + seed);
        sg_value *root = random_graph(), *fast = sg_vectorize(root);
        assert_same_function(root, fast);
        changed += fast != root;
    }
    ck_assert_int_gt(changed, 5);
}
END_TEST

START_TEST(infinities_and_nan_stay_where_they_were)
{
    static const double special[] = {1, INFINITY, -INFINITY, NAN, 0};
    sg_value *a = sg_param(g, 2, NULL), *b = sg_param(g, 3, NULL), *terms[1000];
    for (int i = 0; i < COUNT(terms); i++) {
        sg_value *x = sg_const(g, i == 5 ? special[_i] : 1 + i);
        terms[i] = sg_mul(b, sg_cos(sg_tanh(sg_sqrt(sg_mul(a, x)))));
    }
    vectorized(sg_sum_of(terms, COUNT(terms)));
}
END_TEST

/* The first square root has an infinite derivative, but backward does not reach it. */
START_TEST(an_unreached_parameter_gets_no_gradient)
{
    sg_value *used = sg_param(g, 1, NULL), *detached = sg_param(g, 0, NULL), *terms[2000];
    for (int i = 0; i < COUNT(terms); i++) {
        sg_value *y = sg_sin(sg_cos(sg_sqrt(sg_mul(i ? used : detached, i + 1))));
        terms[i] = i ? y : sg_detach(y);
    }
    sg_value *fast = vectorized(sg_sum_of(terms, COUNT(terms)));
    sg_backward(fast);
    ck_assert(isfinite(used->grad) && detached->grad == 0 && !detached->node.has_grad);
}
END_TEST

/* sum of (w x[i])^2, with x[i] = i */
START_TEST(constants_can_be_set_and_the_result_can_be_differentiated)
{
    enum { N = 1000 };
    sg_value *w = sg_param(g, 2, NULL), *x[N], *squares[N];
    for (int i = 0; i < N; i++)
        squares[i] = sg_square(sg_neg(sg_abs(sg_mul(w, x[i] = sg_const(g, i)))));
    sg_value *fast = vectorized(sg_sum_of(squares, N));
    double sum = (N - 1.0) * N * (2 * N - 1) / 6 + 9;
    sg_set(x[0], 3);
    sg_set(w, 2);
    assert_error(sg_vectorize(fast) == NULL, "call sg_forward first");
    sg_forward(fast);
    assert_close(fast->data, 4 * sum, 1e-14);
    assert_close(sg_derivative(sg_derivative(fast, w), w)->data, 2 * sum, 1e-14);
    assert_close(sg_vectorize(fast)->data, 4 * sum, 1e-14);
}
END_TEST

START_TEST(an_op_of_the_users_stays_a_value_between_tensors)
{
    sg_value *w = sg_param(g, 0.5, NULL), *losses[POINTS];
    for (int p = 0; p < POINTS; p++) {
        sg_value *y = sg_const(g, sg_random(g));
        for (int i = 0; i < 60; i++)
            y = sg_tanh(sg_add(sg_mul(y, w), 1));
        losses[p] = sg_square(own_op(y));
    }
    ck_assert_int_eq(times_in_trace(vectorized(sg_sum_of(losses, POINTS)), "= tanh(#"), 60);
}
END_TEST

START_TEST(a_chain_is_left_alone_or_becomes_one_sum)
{
    sg_value *x = sg_param(g, 0.5, NULL), *y = x, *sum = x;
    ck_assert_ptr_eq(sg_vectorize(x), x);
    for (int i = 0; i < 1000; i++)
        y = sg_sin(sg_mul(y, x));
    ck_assert_ptr_eq(sg_vectorize(y), y);
    for (int i = 0; i < 200000; i++)
        sum = sg_add(sum, x);
    ck_assert_str_eq(sg_op_name(vectorized(sum)), "sum_of");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, graphs_that_are_no_network_become_a_few_ops);
    tcase_add_loop_test(tests, layers_become_matrix_products, 0, 2);
    tcase_add_loop_test(tests, random_graphs_keep_their_numbers, 0, 5);
    tcase_add_loop_test(tests, infinities_and_nan_stay_where_they_were, 0, 5);
    tcase_add_test(tests, an_unreached_parameter_gets_no_gradient);
    tcase_add_test(tests, constants_can_be_set_and_the_result_can_be_differentiated);
    tcase_add_test(tests, an_op_of_the_users_stays_a_value_between_tensors);
    tcase_add_test(tests, a_chain_is_left_alone_or_becomes_one_sum);
}
