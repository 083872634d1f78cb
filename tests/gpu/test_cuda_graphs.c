/* Work that repeats is launched as a CUDA graph, and only the module's statistics show it. The
 * expected results come from the CPU. The bits must equal those of the same work without CUDA
 * graphs. */
#include "config.h"

#include "kernels/device.h" /* before there is a global g, which its parameters would hide */

#include "gpu/support.h"

static sg_gpu_stats stats_of(const sg_graph *on)
{
    return on->device->module->stats(on->device->gpu);
}

static int64_t graphs_of(const sg_graph *on)
{
    sg_gpu_stats stats = stats_of(on);
    ck_assert_msg(!stats.graph_error, "a CUDA graph failed: %s", stats.graph_error);
    return stats.graphs;
}

static sg_graph *without_graphs(void)
{
    setenv("STEPGRAD_CUDA_GRAPHS", "0", 1);
    sg_graph *on = sg_graph_new();
    unsetenv("STEPGRAD_CUDA_GRAPHS");
    return on;
}

enum { BATCH = 2, LENGTH = 3, HEADS = 2, WIDTH = 4, WORDS = 5 };

/* A tiny transformer. Its batch, its dropout, a number in it and its learning rate all change. */
typedef struct {
    sg_graph *on;
    bool replays;
    int steps;
    sg_layer *table, *norm, *head; /* norm may be NULL */
    sg_optimizer *opt;
    sg_tensor *ids, *labels, *scale, *loss;
} model;

static model model_on(sg_graph *on, bool replays, bool with_batch_norm)
{
    model m = {.on = on, .replays = replays, .opt = sg_adam(on, 0)};
    m.table = sg_embedding_layer(on, "table", WORDS, WIDTH);
    m.norm = with_batch_norm ? sg_batch_norm_layer(on, "norm", LENGTH) : NULL;
    m.head = sg_linear_layer(on, "head", WIDTH, WORDS);
    return m;
}

static void build(model *m, sg_array ids, sg_array labels, float scale)
{
    sg_graph_reset(m->on);
    m->ids = sg_const(m->on, ids);
    m->labels = sg_const(m->on, labels);
    m->scale = sg_full(m->on, SG_SCALAR, SG_F32, scale);
    sg_tensor *x = sg_dropout(sg_mul(sg_apply(m->table, m->ids), m->scale), 0.25);
    sg_tensor *heads = sg_transpose(sg_reshape(x, SG_SHAPE(BATCH, LENGTH, HEADS, -1)), 1, 2);
    x = sg_reshape(sg_transpose(sg_attention(heads, heads, heads, true), 1, 2), x->data.shape);
    m->loss = sg_cross_entropy(sg_apply(m->head, m->norm ? sg_apply(m->norm, x) : x), m->labels);
}

/* `error` is added to the last label. */
static int step_with(model *m, int error)
{
    int64_t words[BATCH * LENGTH + 1];
    for (int i = 0; i < COUNT(words); i++)
        words[i] = (i * i + m->steps * (i + 1)) % WORDS;
    words[COUNT(words) - 1] += error;
    sg_array ids = sg_view(words, SG_SHAPE(BATCH, LENGTH)), labels = sg_view(words + 1, ids.shape);
    float scale = 1 + (float)m->steps / 8;
    if (m->replays && m->loss) {
        sg_set(m->ids, ids);
        sg_set(m->labels, labels);
        sg_set(m->scale, sg_view(&scale, SG_SCALAR));
        sg_forward(m->loss);
    } else {
        build(m, ids, labels, scale);
    }
    m->opt->lr = 0.01 * (1 + m->steps++ % 3);
    sg_zero_grad(m->on);
    sg_backward(m->loss);
    return sg_update(m->opt);
}

static void take_steps(model *m, int count)
{
    for (int i = 0; i < count; i++)
        ck_assert_int_eq(step_with(m, 0), 0);
}

static void assert_same_state(const model *m, const model *expected)
{
    assert_same_bits(m->loss->data, expected->loss->data);
    assert_same_bits(m->table->weight->data, expected->table->weight->data);
    assert_same_bits(m->head->weight->data, expected->head->weight->data);
}

START_TEST(a_repeated_step_is_a_graph_and_honours_all_that_changes)
{
    bool replays = _i % 2, with_batch_norm = _i / 2;
    model m = model_on(g, replays, with_batch_norm),
          plain = model_on(without_graphs(), replays, with_batch_norm),
          cpu = model_on(on_cpu(), replays, with_batch_norm), *all[] = {&m, &plain, &cpu};
    for (int phase = 0; phase < 3; phase++) {
        for (int i = 0; i < COUNT(all); i++) {
            sg_training(all[i]->on, phase != 1);
            take_steps(all[i], phase < 2 ? 4 : 1);
        }
        sg_gpu_stats before = stats_of(g);
        for (int i = 0; i < COUNT(all); i++)
            take_steps(all[i], 2);
        int64_t lists = stats_of(g).lists - before.lists;
        ck_assert_int_eq(graphs_of(g) - before.graphs, lists);
        ck_assert(with_batch_norm ? lists >= 2 : lists == 2);
        assert_same_state(&m, &plain);
        assert_arrays(m.loss->data, cpu.loss->data, 1e-4, SG_HERE);
        assert_arrays(m.table->weight->data, cpu.table->weight->data, 1e-4, SG_HERE);
    }
    ck_assert_int_eq(graphs_of(plain.on), 0);
    sg_graph_free(plain.on), sg_graph_free(cpu.on);
}
END_TEST

START_TEST(a_graph_draws_new_random_numbers_at_each_launch)
{
    sg_graph *cpu = on_cpu();
    sg_tensor *there = sg_dropout(sg_randn(g, SG_SHAPE(99), SG_F32), 0.5),
              *here = sg_dropout(sg_randn(cpu, SG_SHAPE(99), SG_F32), 0.5);
    for (int i = 0; i < 7; i++) {
        assert_same_bits(there->data, here->data);
        sg_forward(there), sg_forward(here);
    }
    ck_assert_int_ge(graphs_of(g), 4);
    sg_graph_free(cpu);
}
END_TEST

START_TEST(a_bad_label_in_a_graph_moves_no_parameter_and_shows_at_the_next_read)
{
    model m = model_on(g, _i, false), plain = model_on(without_graphs(), _i, false);
    take_steps(&m, 5), take_steps(&plain, 5);
    int64_t before = graphs_of(g);
    ck_assert_int_eq(step_with(&m, 100), 0);
    take_steps(&m, 1);
    ck_assert_int_eq(graphs_of(g), before + 2);
    assert_error(isnan(sg_item(m.loss)), "sg_cross_entropy: label 101 in row 5");
    assert_same_bits(m.head->weight->data, plain.head->weight->data);
    sg_graph_free(plain.on);
}
END_TEST

/* Each length is a list of its own, and there are more than the module keeps. */
START_TEST(lists_that_come_and_go_are_not_mistaken_for_each_other)
{
    enum { LENGTHS = 70, TURNS = 4 };
    long live = emulation() ? emulation()->live : 0;
    sg_graph *on = sg_graph_new();
    for (int64_t i = 0; i < (int64_t)2 * LENGTHS * TURNS; i++) {
        int64_t length = 1 + i / TURNS % LENGTHS;
        sg_graph_reset(on);
        sg_tensor *last = sg_slice(sg_full(on, SG_SHAPE(length), SG_F32, (double)i), 0, -1, length);
        assert_close(sg_item(last), (double)i, 0);
    }
    ck_assert_int_ge(graphs_of(on), (int64_t)2 * LENGTHS * (TURNS - 2));
    sg_graph_free(on);
    ck_assert(!emulation() || emulation()->live == live);
}
END_TEST

/* Each op's number is in the staging buffer, and must stay with its job when the list is split. */
START_TEST(work_that_overflows_the_list_is_all_done)
{
    enum { OPS = 3000 };
    for (int turn = 0; turn < 4; turn++) {
        sg_graph_reset(g);
        sg_tensor *sum = sg_full(g, SG_SCALAR, SG_F64, turn);
        for (int i = 1; i <= OPS; i++)
            sum = sg_add(sum, i + turn);
        assert_close(sg_item(sum), turn + OPS * (OPS + 1.0) / 2 + OPS * turn, 0);
    }
    ck_assert_int_ge(graphs_of(g), 2);
}
END_TEST

/* The rest need the emulation, which counts calls, and can be told to fail one. */

static void fail_next(const char *call)
{
    *(const char **)of_emulation("emulated_to_fail") = call;
}

START_TEST(a_steady_step_is_one_copy_and_one_graph)
{
    model m = model_on(g, _i, false);
    take_steps(&m, 4);
    struct emulated_counts expected = *emulation();
    take_steps(&m, 3);
    expected.copies += 3;
    expected.graphs += 3;
    ck_assert_mem_eq(emulation(), &expected, sizeof expected);
}
END_TEST

static const char *const calls[] = {"cudaStreamBeginCapture", "cublasGemm", "cudaStreamEndCapture",
                                    "cudaGraphInstantiate", "cudaGraphLaunch"};

/* The first step differs, since it makes the parameters. So the fourth is the one captured. */
START_TEST(training_continues_when_a_cuda_graph_fails)
{
    long live = emulation()->live;
    model m = model_on(sg_graph_new(), true, false),
          plain = model_on(without_graphs(), true, false);
    take_steps(&m, 3);
    fail_next(calls[_i]);
    take_steps(&m, 3);
    ck_assert(stats_of(m.on).graph_error && stats_of(m.on).graphs == 0);
    take_steps(&m, 2); /* the capture is tried again */
    ck_assert_int_eq(stats_of(m.on).graphs, 1);
    take_steps(&plain, 8);
    assert_same_state(&m, &plain);
    sg_graph_free(m.on), sg_graph_free(plain.on);
    ck_assert_int_eq(emulation()->live, live);
}
END_TEST

START_TEST(a_job_that_cannot_be_sent_is_named_and_stops_only_the_update)
{
    sg_tensor *early = sg_param(g, sg_view((float[]){1, 2}, SG_SHAPE(2)), NULL);
    sg_optimizer *opt = sg_sgd(g, 1);
    sg_backward(sg_dot(early, early));
    sg_tensor *late = sg_param(g, sg_view((float[]){3, 4}, SG_SHAPE(2)), NULL);
    fail_next("cublasGemm");
    assert_error(sg_update(opt), "sg_dot: cuBLAS failed: out of memory on the GPU");
    assert_elements(early->data, 0, 1, 2);
    assert_elements(late->data, 0, 3, 4);
    sg_zero_grad(g);
    sg_backward(sg_dot(early, late));
    sg_update(opt);
    assert_elements(early->data, 0, -2, -2);
}
END_TEST

void add_tests(TCase *tests)
{
    unsetenv("STEPGRAD_CUDA_GRAPHS");
    tcase_add_loop_test(tests, a_repeated_step_is_a_graph_and_honours_all_that_changes, 0, 4);
    tcase_add_test(tests, a_graph_draws_new_random_numbers_at_each_launch);
    tcase_add_loop_test(tests, a_bad_label_in_a_graph_moves_no_parameter_and_shows_at_the_next_read,
                        0, 2);
    tcase_add_test(tests, lists_that_come_and_go_are_not_mistaken_for_each_other);
    tcase_add_test(tests, work_that_overflows_the_list_is_all_done);
    if (!getenv("STEPGRAD_CUDA_MODULE"))
        return;
    tcase_add_loop_test(tests, a_steady_step_is_one_copy_and_one_graph, 0, 2);
    tcase_add_loop_test(tests, training_continues_when_a_cuda_graph_fails, 0, COUNT(calls));
    tcase_add_test(tests, a_job_that_cannot_be_sent_is_named_and_stops_only_the_update);
}
