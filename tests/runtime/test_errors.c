/* What happens after an error. */
#include "support/harness.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static sg_tensor *failed_tensor(void)
{
    return sg_reshape(ones(SG_SHAPE(3)), SG_SHAPE(2));
}

START_TEST(a_message_has_the_line_the_op_and_the_cause)
{
    sg_tensor *a = ones(SG_SHAPE(128, 784)), *b = ones(SG_SHAPE(256, 10));
    const char *here = sg_matmul(a, b) ? "it did not fail" : SG_HERE;
    char expected[4096];
    snprintf(expected, sizeof expected,
             "%s: sg_matmul: (128, 784) @ (256, 10): inner sizes 784 and 256 differ", here);
    ck_assert_str_eq(sg_error(g), expected);
    ck_assert_str_eq(last_error(), expected);
    ck_assert_int_eq(take_errors(), 1);
}
END_TEST

START_TEST(the_default_handler_prints_and_ends_the_program)
{
    FILE *file = capture();
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(file), STDERR_FILENO);
        sg_on_error(NULL, NULL);
        failed_tensor();
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == EXIT_FAILURE);
    ck_assert_ptr_nonnull(strstr(captured(file), "sg_reshape: shape (3,) has 3 elements"));
}
END_TEST

START_TEST(null_is_passed_along_quietly)
{
    sg_tensor *good = ones(SG_SHAPE(2));
    sg_tensor *loss = sg_mean(sg_add(good, sg_mul(2, sg_tanh(failed_tensor()))), SG_ALL);
    ck_assert_ptr_null(loss);
    ck_assert_ptr_null(sg_add(sg_exp(sg_label(sg_to_value(loss), "v")), 1));
    ck_assert_double_nan(sg_item(loss));
    ck_assert(sg_backward(loss) && sg_forward(loss) && sg_trace(loss, stdout) && sg_print(loss));
    assert_error(true, "sg_reshape");
}
END_TEST

START_TEST(a_null_that_no_error_explains_is_reported)
{
    sg_value *missing = sg_as_value(sg_find_param(g, "misspelt"));
    assert_error(!sg_tanh(missing), "sg_tanh: an input is NULL");
    assert_error(!sg_add(missing, sg_const(g, 1)), "sg_add: an input is NULL");
    assert_error(!sg_exp(missing), "sg_exp: an input is NULL"); /* the others are cleared */
}
END_TEST

START_TEST(a_failed_bias_cannot_pass_for_no_bias)
{
    sg_tensor *w = sg_param(g, sg_view((float[]){1, 2}, SG_SHAPE(1, 2)), "w");
    sg_optimizer *opt = sg_sgd(g, 1);
    sg_backward(sg_sum(w, SG_ALL));
    sg_tensor *y = sg_linear(ones(SG_SHAPE(2)), w, failed_tensor());
    float out;
    ck_assert(sg_backward(y) && sg_forward(y) && sg_update(opt) && sg_set(w, 0));
    ck_assert(isnan(sg_item(y)) && sg_read_tensor(y, SG_F32, &out, 1));
    ck_assert_int_eq(take_errors(), 1);
    assert_elements(w->data, 0, 1, 2);

    sg_graph_reset(g);
    ck_assert_ptr_null(sg_error(g));
    ck_assert_double_eq(sg_item(sg_linear(ones(SG_SHAPE(2)), w, NULL)), 3);
}
END_TEST

/* None of these failures can tell g of itself. */
static sg_tensor *stray_null(int which, sg_tensor *mine, sg_graph *other)
{
    sg_value *v = sg_const(g, 1);
    switch (which) {
    case 0:
        return sg_concat(&mine, 0, 0);
    case 1:
        return sg_to_tensor(&v, SG_SHAPE(-1), SG_F32);
    case 2:
        return sg_tanh(sg_as_tensor(sg_find_param(g, "misspelt")));
    default:
        return sg_add(sg_full(other, SG_SHAPE(1), SG_F32, 0), mine);
    }
}

START_TEST(nor_can_a_bias_whose_failure_the_graph_never_heard_of)
{
    sg_graph *other = sg_graph_new();
    sg_tensor *x = ones(SG_SHAPE(1)), *w = ones(SG_SHAPE(1, 1));
    for (int which = 0; which < 4; which++) {
        assert_error(sg_backward(sg_linear(x, w, stray_null(which, x, other))), "sg_");
        ck_assert_int_eq(sg_backward(sg_linear(x, w, NULL)), 0);
    }
    sg_load("/no/such/file"); /* which gives no NULL */
    assert_error(sg_backward(sg_linear(x, w, NULL)) == 0, "/no/such/file");
    sg_graph_free(other);
}
END_TEST

START_TEST(a_name_in_a_message_cannot_drive_the_terminal)
{
    sg_param(g, 1, "a\033[2J\n");
    assert_error(!sg_param(g, 1, "a\033[2J\n"), "\"a?[2J?\"");
}
END_TEST

START_TEST(a_failed_array_is_kept_as_the_graphs_error)
{
    sg_array missing = sg_load("/no/such/file");
    ck_assert_ptr_null(sg_const(g, sg_rows(missing, 0, 1)));
    ck_assert_ptr_nonnull(strstr(sg_error(g), "a call that failed"));
    assert_error(true, "/no/such/file");
}
END_TEST

START_TEST(the_graph_keeps_its_first_error)
{
    failed_tensor();
    sg_sum(ones(SG_SHAPE(2)), 5);
    ck_assert_int_eq(take_errors(), 2);
    ck_assert(strstr(sg_error(g), "sg_reshape") && strstr(last_error(), "sg_sum"));
}
END_TEST

START_TEST(two_graphs_cannot_meet_in_one_op)
{
    sg_graph *other = sg_graph_new();
    sg_value *mine = sg_var(g, 1, "a"), *theirs = sg_var(other, 2, "b");
    assert_error(!sg_add(mine, theirs), "different graph");
    assert_error(!sg_dot_of(&mine, &theirs, 1), "different graph");
    assert_error(!sg_to_tensor((sg_value *[]){mine, theirs}, SG_SHAPE(2), SG_F32),
                 "different graph");
    assert_error(!sg_mul(ones(SG_SCALAR), sg_full(other, SG_SCALAR, SG_F32, 1)), "different graph");
    sg_graph_free(other);
}
END_TEST

/* AddressSanitizer would stop these sooner, at the read of the dropped node. */
#ifndef __SANITIZE_ADDRESS__
START_TEST(an_op_that_would_land_on_its_dropped_input_is_refused)
{
    const char *cause = "used after sg_graph_reset dropped it";
    sg_value *w = sg_param(g, 2, "w");
    sg_layer *layer = sg_linear_layer(g, "fc", 2, 1);
    for (int op = 0; op < 3; op++) {
        sg_graph_reset(g);
        sg_value *x = sg_var(g, 3, "x");
        sg_graph_reset(g);
        assert_error(!(op == 0   ? sg_mul(w, x)
                       : op == 1 ? sg_sub(x, 1)
                                 : sg_dot_of(&w, &x, 1)),
                     cause);
        sg_graph_reset(g);
        sg_tensor *t = F32(SG_SHAPE(2), 1, 2);
        sg_graph_reset(g);
        assert_error(!(op == 0 ? sg_apply(layer, t) : op == 1 ? sg_sub(t, 1) : sg_relu(t)), cause);
    }
}
END_TEST
#endif

START_TEST(backward_needs_a_root_of_one_number)
{
    sg_tensor *x = ones(SG_SHAPE(2, 3));
    assert_error(sg_backward(sg_exp(x)), "has shape (2, 3): reduce it with sg_sum");
    assert_error(isnan(sg_item(x)), "must hold one number");
    assert_error(sg_backward(sg_exp(sg_const(g, 1))), "no sg_var or sg_param");
    assert_elements(x->grad, 0, 0, 0, 0, 0, 0, 0);
}
END_TEST

START_TEST(a_list_needs_at_least_one_input)
{
    sg_value *x = sg_var(g, 1, "x");
    assert_error(!sg_sum_of(&x, 0), "there are 0 inputs");
    assert_error(!sg_dot_of(&x, &x, -1), "there are -1 inputs");
    assert_error(!sg_dot_of(&x, NULL, 1), "list of inputs is NULL");
    assert_error(!sg_sum_of((sg_value *[]){NULL, x}, 2), "an input is NULL");
    assert_error(!sg_concat(NULL, 2, 0), "list of inputs is NULL");
}
END_TEST

static void count_error(const char *message, void *user)
{
    *(int *)user += strstr(message, "int8") != NULL;
}

static void *fail_elsewhere(void *count)
{
    sg_on_error(count_error, count);
    sg_dtype_named("int8");
    return NULL;
}

START_TEST(each_thread_has_its_own_handler)
{
    int count = 0;
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, fail_elsewhere, &count), 0);
    pthread_join(thread, NULL);
    assert_error(!failed_tensor(), "sg_reshape");
    ck_assert_int_eq(count, 1);
}
END_TEST

START_TEST(a_device_that_is_not_there_is_refused)
{
    ck_assert_int_eq(sg_graph_use(g, "cpu"), 0);
    assert_error(sg_graph_use(g, "cuda:99999999999999999999"), "9\", but ");
    assert_error(sg_graph_use(g, "cuda:"), "should be \"cpu\"");
    assert_error_without_site((sg_graph_use)(g, "tpu"), "\"tpu\"");
    ones(SG_SCALAR);
    assert_error(sg_graph_use(g, "cpu"), "before the graph's first tensor");
    sg_graph_threads(g, -1);
    assert_error_without_site(true, "the count is -1");
}
END_TEST

START_TEST(two_graphs_cannot_meet_in_a_tool)
{
    sg_graph *other = sg_graph_new();
    sg_tensor *logits = ones(SG_SHAPE(1, 2)), *theirs = sg_full(other, SG_SHAPE(1), SG_I64, 0);
    sg_batches *batches = sg_batches_new(g, sg_view((int64_t[]){1}, SG_SHAPE(1)), SG_NO_ARRAY, 1);
    assert_error(isnan(sg_accuracy(logits, theirs)), "different graphs");
    assert_error(!sg_refill_batch(batches, theirs, NULL), "different graphs");
    assert_error(!sg_derivative(sg_var(g, 1, "y"), sg_var(other, 1, "x")), "different graphs");
    sg_graph_free(other);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_message_has_the_line_the_op_and_the_cause);
    if (!getenv("STEPGRAD_DEVICE")) /* CUDA's exit handlers may hang in a child process */
        tcase_add_test(tests, the_default_handler_prints_and_ends_the_program);
    tcase_add_test(tests, null_is_passed_along_quietly);
    tcase_add_test(tests, a_null_that_no_error_explains_is_reported);
    tcase_add_test(tests, a_failed_bias_cannot_pass_for_no_bias);
    tcase_add_test(tests, nor_can_a_bias_whose_failure_the_graph_never_heard_of);
    tcase_add_test(tests, a_name_in_a_message_cannot_drive_the_terminal);
    tcase_add_test(tests, a_failed_array_is_kept_as_the_graphs_error);
    tcase_add_test(tests, the_graph_keeps_its_first_error);
    tcase_add_test(tests, two_graphs_cannot_meet_in_one_op);
#ifndef __SANITIZE_ADDRESS__
    tcase_add_test(tests, an_op_that_would_land_on_its_dropped_input_is_refused);
#endif
    tcase_add_test(tests, backward_needs_a_root_of_one_number);
    tcase_add_test(tests, a_list_needs_at_least_one_input);
    tcase_add_test(tests, each_thread_has_its_own_handler);
    tcase_add_test(tests, a_device_that_is_not_there_is_refused);
    tcase_add_test(tests, two_graphs_cannot_meet_in_a_tool);
}
