/* How much work goes to the GPU, and how often the host waits for it. Only the emulator can count
 * that. */
#include "gpu/support.h"

#include "../../bench/trainer.h"

static struct emulated_counts mark;

static void start_counting(sg_graph *on)
{
    sg_graph_wait(on);
    mark = *emulation();
}

#define COUNTED(what) (emulation()->what - mark.what)

static const struct {
    const char *name;
    long kernels_and_products;
} steps[] = {{"mlp", 12}, {"cnn", 26}, {"gpt", 120}};

START_TEST(a_training_step_needs_few_launches)
{
    trainer t;
    ck_assert(trainer_start(&t, steps[_i].name));
    trainer_step(&t);
    start_counting(t.graph);
    trainer_step(&t);
    printf("%s: %ld kernels, %ld calls of cuBLAS, %ld copies\n", steps[_i].name, COUNTED(launches),
           COUNTED(products), COUNTED(copies));
    ck_assert_int_gt(COUNTED(products), 0);
    ck_assert_int_le(COUNTED(launches) + COUNTED(products), steps[_i].kernels_and_products);
    ck_assert_int_le(COUNTED(copies), 2); /* the staging buffer, and the labels */
    ck_assert_int_eq(COUNTED(waits), 0);
    sg_graph_free(t.graph);
}
END_TEST

START_TEST(the_checks_read_a_masked_array_whole)
{
    setenv("STEPGRAD_CHECK", "1", 1);
    sg_graph *on = sg_graph_new();
    unsetenv("STEPGRAD_CHECK");
    sg_tensor *scores = sg_full(on, SG_SHAPE(128, 256), SG_F32, 1),
              *mask = sg_full(on, SG_SHAPE(256), SG_F32, -INFINITY);
    start_counting(on);
    ck_assert_ptr_nonnull(sg_add(scores, mask));
    ck_assert_int_gt(COUNTED(copies), 0);
    ck_assert_int_le(COUNTED(copies), 4); /* the result, then the result and its two inputs */
    sg_graph_free(on);
}
END_TEST

/* The one element of the leaf needs a few replays. The 5,000 elements above it need no reads. */
START_TEST(gradcheck_reads_each_node_whole)
{
    sg_tensor *loss = sg_mean(sg_tanh(sg_expand(F64(SG_SHAPE(1), 0.5), SG_SHAPE(5000))), 0);
    start_counting(g);
    ck_assert_int_eq(sg_gradcheck(loss, NULL), 0);
    ck_assert_int_le(COUNTED(copies), 30);
}
END_TEST

START_TEST(a_printed_step_reads_each_array_whole)
{
    sg_tensor *loss = sg_sum(sg_var(g, sg_full(g, SG_SHAPE(16, 16), SG_F32, 1)->data, "x"), SG_ALL);
    start_counting(g);
    ck_assert_int_eq(sg_save_html(loss, scratch_path("page.html")), 0);
    ck_assert_int_le(COUNTED(copies), 30);
}
END_TEST

START_TEST(batches_of_data_on_the_gpu_become_a_cuda_graph)
{
    enum { ROWS = 640, BATCH = 64 };
    sg_tensor *x = sg_buffer(g, sg_rand(g, SG_SHAPE(ROWS, 3), SG_F32)->data, "x"),
              *y = sg_buffer(g, sg_full(g, SG_SHAPE(ROWS), SG_U8, 1)->data, "y");
    sg_batches *batches = sg_batches_new(g, x->data, y->data, BATCH);
    sg_layer *layer = sg_linear_layer(g, "layer", 3, 2);
    sg_optimizer *opt = sg_sgd(g, 0.1);
    for (int epoch = 0; epoch < 2; epoch++) {
        start_counting(g);
        for (; sg_next_batch(batches, &x, &y); sg_graph_reset(g)) {
            sg_zero_grad(g);
            sg_backward(sg_cross_entropy(sg_apply(layer, x), y));
            sg_update(opt);
        }
    }
    ck_assert_int_eq(COUNTED(graphs), ROWS / BATCH);
    ck_assert_int_eq(COUNTED(copies), ROWS / BATCH);
    ck_assert_int_eq(COUNTED(launches) + COUNTED(waits), 0);
}
END_TEST

/* compute-sanitizer knows only the bounds of each cudaMalloc. */
START_TEST(without_arenas_each_array_has_its_own_allocation)
{
    setenv("STEPGRAD_CUDA_ARENAS", "0", 1);
    sg_graph *on = sg_graph_new();
    unsetenv("STEPGRAD_CUDA_ARENAS");
    for (int step = 0; step < 2; step++, sg_graph_reset(on)) {
        sg_tensor *x = sg_full(on, SG_SHAPE(33), SG_F32, 2);
        start_counting(on);
        for (int i = 0; i < 5; i++)
            x = sg_neg(x);
        ck_assert_int_eq(COUNTED(allocations), step == 0 ? 5 : 0);
        assert_close(element_of(x->data, 32), -2, 0);
    }
    sg_graph_free(on);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_training_step_needs_few_launches, 0, COUNT(steps));
    tcase_add_test(tests, the_checks_read_a_masked_array_whole);
    tcase_add_test(tests, gradcheck_reads_each_node_whole);
    tcase_add_test(tests, a_printed_step_reads_each_array_whole);
    tcase_add_test(tests, batches_of_data_on_the_gpu_become_a_cuda_graph);
    tcase_add_test(tests, without_arenas_each_array_has_its_own_allocation);
}
