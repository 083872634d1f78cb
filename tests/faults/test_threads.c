/* Graphs on different threads must not affect each other. Each test is a new process, so the
 * threads also race to use everything that the library sets up once. races.sh runs this under
 * ThreadSanitizer. Check is not thread-safe, so the threads only collect their results. */
#include "support/files.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { THREADS = 4, PATH_SIZE = 4096 };

typedef struct worker {
    int number, errors;
    double (*work)(struct worker *w, sg_graph *own);
    char path[PATH_SIZE]; /* a file of its own */
    char message[200];
    double result;
} worker;

static char common[PATH_SIZE]; /* a file for all */

static void keep_error(const char *message, void *user)
{
    worker *w = user;
    w->errors++;
    snprintf(w->message, sizeof w->message, "%s", message);
}

static void *run(void *argument)
{
    worker *w = argument;
    sg_on_error(keep_error, w);
    sg_graph *own = sg_graph_new();
    sg_seed(own, w->number);
    w->result = w->work(w, own);
    sg_graph_free(own);
    return NULL;
}

static atomic_int waiting;

static void *run_with_the_others(void *argument)
{
    waiting--;
    while (waiting > 0)
        sched_yield();
    return run(argument);
}

/* All at once, and then each alone: the results must be the same to the bit. */
static void race(double (*work)(worker *w, sg_graph *own), int errors)
{
    worker workers[THREADS];
    pthread_t threads[THREADS];
    snprintf(common, sizeof common, "%s", scratch_path("common"));
    waiting = THREADS;
    for (int i = 0; i < THREADS; i++) {
        workers[i] = (worker){.number = i, .work = work};
        snprintf(workers[i].path, PATH_SIZE, "%s%d", scratch_path("own"), i);
        ck_assert_int_eq(pthread_create(&threads[i], NULL, run_with_the_others, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_join(threads[i], NULL), 0);
    for (worker *w = workers; w < workers + THREADS; w++) {
        ck_assert_msg(w->errors == errors, "%d errors, the last \"%s\"", w->errors, w->message);
        double together = w->result;
        ck_assert(pthread_create(threads, NULL, run, w) == 0 && pthread_join(*threads, NULL) == 0);
        ck_assert_double_eq(together, w->result);
    }
}

/* The linear layer is large enough for BLAS. */
static sg_tensor *loss_of_every_layer(sg_graph *own, sg_layer **layers)
{
    sg_tensor *x = sg_apply(layers[0], sg_randn(own, SG_SHAPE(4, 1, 16, 16), SG_F32));
    x = sg_reshape(sg_max_pool2d(sg_apply(layers[1], x), 2, 2), SG_SHAPE(4, 8, 64));
    x = sg_dropout(sg_gelu(sg_apply(layers[3], sg_apply(layers[2], x))), 0.1);
    x = sg_attention(x, x, x, true);
    return sg_cross_entropy(x, sg_sample(x, 1));
}

static double train_a_network(worker *w, sg_graph *own)
{
    (void)w;
    sg_layer *layers[4] = {0};
    layers[0] = sg_conv2d_layer(own, "conv", 1, 8, 3, 1, 1);
    layers[1] = sg_batch_norm_layer(own, "batch", 8);
    layers[2] = sg_layer_norm_layer(own, "norm", 64);
    layers[3] = sg_linear_layer(own, "fc", 64, 64);
    sg_optimizer *adam = sg_adam(own, 0.01);
    double loss = NAN;
    for (int step = 0; step < 3; step++) {
        sg_tensor *root = loss_of_every_layer(own, layers);
        sg_zero_grad(own);
        sg_backward(root);
        sg_clip_grad_norm(adam, 1);
        sg_update(adam);
        loss = sg_item(root);
        sg_graph_reset(own);
    }
    return loss;
}

START_TEST(networks_train_side_by_side)
{
    race(train_a_network, 0);
}
END_TEST

static double use_the_tools(worker *w, sg_graph *own)
{
    FILE *file = tmpfile();
    sg_value *x = sg_var(own, sg_random(own), "x"), *y = sg_tanh(sg_mul(x, sg_exp(x)));
    sg_print_info(file);
    sg_gradcheck(y, file);
    sg_trace(y, file);
    sg_print_summary(own, file);
    sg_fprint(file, sg_rand(own, SG_SHAPE(2, 2), SG_F32));
    sg_save_dot(y, w->path);
    sg_save_html(y, w->path);
    sg_plot *plot = sg_plot_new("tanh", "x", "y");
    sg_plot_dot(plot, "here", x->data, y->data);
    sg_plot_save(plot, w->path);
    sg_plot_free(plot);
    double length = (double)ftell(file);
    fclose(file);
    return length + x->grad + sg_tangent(sg_derivative(y, x), x) + sg_gpu_count();
}

START_TEST(the_tools_work_side_by_side)
{
    race(use_the_tools, 0);
}
END_TEST

/* Odd threads leave an error uncleared. That must not make an even thread reject its NULL bias. */
static double fail_or_succeed(worker *w, sg_graph *own)
{
    char name[] = {'t', (char)('0' + w->number), '\0'};
    double sum = 0;
    for (int turn = 0; turn < 50; turn++) {
        sg_dtype_named(name);
        sum += strstr(w->message, name) != NULL;
        if (w->number % 2)
            sg_exp((sg_tensor *)NULL);
        else
            sg_clear_error(own);
        sg_tensor *x = sg_full(own, SG_SHAPE(1, 1), SG_F32, 2);
        sg_linear(x, x, NULL);
        sum += (sg_error(own) != NULL) == w->number % 2;
    }
    return sum == 100 ? sum : NAN;
}

START_TEST(an_error_stays_on_its_thread)
{
    race(fail_or_succeed, 50);
}
END_TEST

static double sum_and_free(sg_array x)
{
    double sum = 0;
    for (int64_t i = 0; i < sg_count(x); i++)
        sum += sg_element(x, i);
    sg_array_free(x);
    return sum;
}

/* Whoever saved last, the file is one thread's whole: its elements are all alike. */
static double share_a_file(worker *w, sg_graph *own)
{
    enum { SIZE = 3000 };
    sg_save(common, sg_full(own, SG_SHAPE(SIZE), SG_F32, w->number)->data);
    sg_array x = sg_load(common);
    double first = sg_element(x, 0);
    return sum_and_free(x) == SIZE * first ? 1 : NAN;
}

START_TEST(saves_to_one_path_never_mix)
{
    race(share_a_file, 0);
}
END_TEST

static double use_every_format(worker *w, sg_graph *own)
{
    sg_tensor *x = sg_param(own, sg_rand(own, SG_SHAPE(3), SG_F32)->data, "x");
    sg_save(w->path, x->data);
    double sum = sum_and_free(sg_load(w->path));
#if HAVE_JANSSON
    sg_save_checkpoint(own, w->path);
    sg_load_checkpoint(own, w->path);
    sum += sum_and_free(sg_load_named(w->path, "x"));
#endif
#if HAVE_LIBZIP
    sum += sum_and_free(sg_load_named(TESTS_FOLDER "/data/files/types.npz", "<f4"));
#endif
#if HAVE_LIBCSV
    FILE *file = fopen(w->path, "w");
    fputs("caf\xe9;b\n1,5;2\n", file);
    fclose(file);
    sg_table *table = sg_table_load(w->path, 0);
    sum += sg_table_number(table, 0, sg_table_find(table, "CAFé"));
    sg_table_free(table);
#endif
    return sum;
}

START_TEST(files_are_read_and_written_side_by_side)
{
    race(use_every_format, 0);
}
END_TEST

static void *go_on(void *loss)
{
    sg_backward((sg_tensor *)loss);
    return NULL;
}

START_TEST(a_graph_may_pass_from_one_thread_to_another)
{
    sg_tensor *x = F32(SG_SHAPE(2), 3, 4);
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, go_on, sg_dot(x, x)), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    assert_elements(x->grad, 0, 6, 8);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, networks_train_side_by_side);
    tcase_add_test(tests, the_tools_work_side_by_side);
    tcase_add_test(tests, an_error_stays_on_its_thread);
    tcase_add_test(tests, saves_to_one_path_never_mix);
    tcase_add_test(tests, files_are_read_and_written_side_by_side);
    tcase_add_test(tests, a_graph_may_pass_from_one_thread_to_another);
}
