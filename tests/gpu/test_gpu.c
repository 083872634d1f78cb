/* What only a GPU can get wrong. The CPU's results, which other tests hold to PyTorch's, are the
 * expected ones. tests/gpu/suite.sh runs this with STEPGRAD_DEVICE=cuda. */
#include "gpu/support.h"

START_TEST(a_seed_gives_the_same_bits_as_on_the_cpu)
{
    sg_graph *cpu = on_cpu();
    for (sg_dtype type = SG_F32; type <= SG_F64; type++) {
        assert_same_bits(sg_rand(g, SG_SHAPE(40001), type)->data,
                         sg_rand(cpu, SG_SHAPE(40001), type)->data);
        assert_same_bits(sg_randn(g, SG_SHAPE(40001), type)->data,
                         sg_randn(cpu, SG_SHAPE(40001), type)->data);
    }
    ck_assert_double_eq(sg_random(g), sg_random(cpu));
    sg_graph_free(cpu);
}
END_TEST

START_TEST(every_cast_gives_the_same_bits_as_on_the_cpu)
{
    sg_graph *cpu = on_cpu();
    sg_shape shape = SG_SHAPE(50, 99);
    sg_tensor *wild =
        sg_mul(sg_randn(cpu, shape, SG_F64), sg_exp(sg_mul(sg_randn(cpu, shape, SG_F64), 25)));
    for (sg_dtype from = SG_F16; from <= SG_I64; from++) {
        sg_tensor *here = sg_cast(wild, from), *there = sg_const(g, here->data);
        for (sg_dtype to = SG_F16; to <= SG_I64; to++)
            assert_same_bits(sg_cast(sg_transpose(there, 0, 1), to)->data,
                             sg_cast(sg_transpose(here, 0, 1), to)->data);
    }
    sg_graph_free(cpu);
}
END_TEST

static const int64_t widths[] = {0, 1, 3, 4, 31, 33, 781, 1025, 50257};

/* Rows that start at every alignment, and a vector added to each row of a padded matrix. */
static sg_tensor *padded_sums(sg_graph *on, int64_t width, sg_dtype type)
{
    sg_tensor *padded = sg_var(on, sg_randn(on, SG_SHAPE(3, width + 3), type)->data, "padded");
    sg_tensor *row = sg_var(on, sg_randn(on, SG_SHAPE(width), type)->data, "row");
    sg_tensor *y = sg_add(sg_slice(padded, 1, 1, width + 1), row);
    for (int start = 0; start < 4; start++)
        y = sg_add(
            y,
            sg_div(sg_mul(sg_slice(sg_slice(padded, 0, 0, 1), 1, start, start + width), row), 3));
    sg_backward_with(y, sg_randn(on, y->data.shape, type)->data);
    return sg_concat((sg_tensor *[]){y, sg_slice(sg_const(on, padded->grad), 1, 0, width),
                                     sg_unsqueeze(sg_const(on, row->grad), 0)},
                     3, 0);
}

START_TEST(views_of_any_width_and_alignment_agree_with_the_cpu)
{
    sg_graph *cpu = on_cpu();
    assert_arrays(padded_sums(g, widths[_i], SG_F32)->data,
                  padded_sums(cpu, widths[_i], SG_F32)->data, 1e-6, SG_HERE);
    assert_arrays(padded_sums(g, widths[_i], SG_F64)->data,
                  padded_sums(cpu, widths[_i], SG_F64)->data, 1e-14, SG_HERE);
    sg_graph_free(cpu);
}
END_TEST

static const int64_t splits[][3] = {{1, 1, 1},     {70000, 3, 1}, {3, 9, 1},
                                    {2, 50257, 1}, {1, 70000, 3}, {5, 700, 33},
                                    {1, 9, 4500},  {1, 2, 70000}, {300, 257, 1}};

/* Small whole numbers: their sums are exact, and they tie. Then a few become NaN. */
START_TEST(reductions_of_any_shape_agree_with_the_cpu)
{
    sg_graph *cpu = on_cpu();
    sg_shape shape = SG_SHAPE(splits[_i][0], splits[_i][1], splits[_i][2]);
    sg_tensor *x = sg_cast(sg_cast(sg_mul(sg_randn(cpu, shape, SG_F32), 3), SG_I32), SG_F32);
    for (int turn = 0; turn < 2; turn++) {
        sg_tensor *there = sg_const(g, x->data);
        assert_arrays(sg_sum(there, 1)->data, sg_sum(x, 1)->data, 0, SG_HERE);
        assert_arrays(sg_max(there, 1)->data, sg_max(x, 1)->data, 0, SG_HERE);
        assert_same_bits(sg_argmax(there, 1)->data, sg_argmax(x, 1)->data);
        x = sg_where(sg_less(sg_rand(cpu, shape, SG_F32), 0.001), NAN, x);
    }
    sg_graph_free(cpu);
}
END_TEST

/* Small whole numbers, whose sums are exact in any order. */
static sg_tensor *whole_numbers(sg_graph *on, sg_shape shape, double below)
{
    return sg_cast(sg_mul(sg_rand(on, shape, SG_F32), below), SG_I64);
}

/* The sort behind the gradient merges 32 runs at a time. */
static const int64_t id_counts[] = {1, 32, 33, 1024, 1100};

/* The sums are exact in float64. A row that was added up in parts would be rounded twice. */
static sg_array embedding_grad(sg_graph *on, int64_t count, sg_dtype type)
{
    sg_tensor *table = sg_var(on, sg_full(on, SG_SHAPE(7, 40), type, 0)->data, NULL);
    sg_tensor *y = sg_embedding(table, whole_numbers(on, SG_SHAPE(count), 7));
    sg_backward_with(y, sg_cast(sg_rand(on, y->data.shape, SG_F32), type)->data);
    return sg_cast(sg_const(on, table->grad), SG_F32)->data;
}

START_TEST(an_embedding_adds_up_each_row_in_one_go)
{
    sg_graph *cpu = on_cpu();
    assert_same_bits(embedding_grad(g, id_counts[_i], SG_F32),
                     embedding_grad(cpu, id_counts[_i], SG_F64));
    sg_graph_free(cpu);
}
END_TEST

/* Six products, of which five have a batch (2, 3) that is not evenly spaced. Each of those takes
 * two calls of cuBLAS, or none up to a width of 32. */
static sg_tensor *product_of_heads(sg_graph *on, int64_t width)
{
    sg_tensor *x = sg_cast(whole_numbers(on, SG_SHAPE(2, 5, 3, width), 9), SG_F32);
    sg_tensor *leaf = sg_var(on, x->data, NULL), *heads = sg_transpose(leaf, 1, 2);
    sg_tensor *y = sg_matmul(sg_matmul(heads, sg_transpose(heads, 2, 3)), heads);
    sg_backward(sg_sum(y, SG_ALL));
    return sg_add(y, sg_transpose(sg_const(on, leaf->grad), 1, 2));
}

START_TEST(products_of_heads_agree_with_the_cpu)
{
    sg_graph *cpu = on_cpu();
    long before = emulation() ? emulation()->products : 0;
    assert_same_bits(product_of_heads(g, _i)->data, product_of_heads(cpu, _i)->data);
    ck_assert(!emulation() || emulation()->products - before == (_i <= 32 ? 1 : 1 + 5 * 2));
    sg_graph_free(cpu);
}
END_TEST

static sg_tensor *after_two_updates(sg_graph *on, bool adam)
{
    enum { PARAMS = 150 };
    sg_optimizer *opt = adam ? sg_adam(on, 0.1) : sg_sgd(on, 0.1);
    opt->momentum = 0.9, opt->weight_decay = 0.01;
    sg_tensor *params[PARAMS], *all[PARAMS];
    for (int64_t i = 0; i < PARAMS; i++)
        params[i] = sg_param(
            on, sg_randn(on, SG_SHAPE(i * 37 % 1100), i % 2 ? SG_F32 : SG_F64)->data, NULL);
    for (int step = 0; step < 3; step++) {
        for (int i = 0; i < PARAMS; i++)
            all[i] = sg_cast(params[i], SG_F64);
        if (step == 2)
            break;
        sg_zero_grad(on);
        sg_backward(sg_sum(sg_square(sg_concat(all, PARAMS, 0)), 0));
        sg_update(opt);
    }
    return sg_concat(all, PARAMS, 0);
}

START_TEST(parameters_of_mixed_sizes_and_types_move_as_on_the_cpu)
{
    sg_graph *cpu = on_cpu();
    assert_same_bits(after_two_updates(g, _i)->data, after_two_updates(cpu, _i)->data);
    sg_graph_free(cpu);
}
END_TEST

START_TEST(an_array_may_change_as_soon_as_it_is_passed_however_large_it_is)
{
    enum { LENGTH = 700001, TURNS = 5 };
    sg_array source = sg_array_new(SG_F64, SG_SHAPE(LENGTH));
    sg_tensor *copies[TURNS];
    for (int turn = 0; turn < TURNS; turn++) {
        for (int i = 0; i < LENGTH; i++)
            ((double *)source.data)[i] = i + turn;
        copies[turn] = sg_const(g, source);
    }
    for (int turn = 0; turn < TURNS; turn++)
        assert_arrays(sg_add(copies[turn], TURNS - 1 - turn)->data, source, 0, SG_HERE);
    sg_array_free(source);
}
END_TEST

START_TEST(arrays_pass_between_graphs_on_any_devices)
{
    sg_graph *cpu = on_cpu(), *other = sg_graph_new();
    sg_tensor *x = sg_transpose(F32(SG_SHAPE(2, 3), 1, 2, 3, 4, 5, 6), 0, 1);
    sg_tensor *back = sg_const(g, sg_const(cpu, sg_const(other, x->data)->data)->data);
    assert_elements(back->data, 0, 1, 4, 2, 5, 3, 6);
    sg_tensor *batch;
    ck_assert(sg_next_batch(sg_batches_new(g, x->data, SG_NO_ARRAY, 3), &batch, NULL));
    assert_elements(sg_sum(batch, 0)->data, 0, 6, 15);
    ck_assert(sg_next_batch(sg_batches_new(other, x->data, SG_NO_ARRAY, 3), &batch, NULL));
    assert_elements(sg_sum(batch, 0)->data, 0, 6, 15);
    sg_graph_free(cpu), sg_graph_free(other);
}
END_TEST

START_TEST(a_cleared_gradient_reads_as_zeros_however_it_is_reached)
{
    sg_tensor *x = F32(SG_SHAPE(2), 1, 2), *loss = sg_sum(sg_square(x), 0);
    sg_array grad = x->grad;
    for (int way = 0; way < 2; way++) {
        sg_backward(loss);
        assert_elements(grad, 0, 2, 4);
        sg_zero_grad(g);
        assert_elements(way ? sg_neg(sg_const(g, grad))->data : grad, 0, 0, 0);
    }
    ck_assert_int_eq(sg_gradcheck(loss, NULL), 0);
    assert_elements(x->grad, 0, 0, 0);
}
END_TEST

START_TEST(a_bad_label_moves_no_parameter_and_shows_at_the_next_read)
{
    sg_tensor *logits = sg_param(g, sg_view((float[]){1, 2, 3, 4}, SG_SHAPE(2, 2)), "logits");
    sg_optimizer *opt = sg_sgd(g, 1);
    for (int64_t label = 7; label < 9; label++) {
        sg_backward(sg_cross_entropy(logits, I64(SG_SHAPE(2), 0, label)));
        ck_assert_int_eq(sg_update(opt), 0);
        sg_graph_reset(g);
    }
    float numbers[4];
    assert_error(sg_read(logits->data, SG_F32, numbers), "sg_cross_entropy: label 7 in row 1");
    assert_elements(logits->data, 0, 1, 2, 3, 4);
    sg_zero_grad(g);
    sg_backward(sg_sum(logits, SG_ALL));
    sg_update(opt);
    assert_elements(logits->data, 0, 0, 1, 2, 3);
}
END_TEST

START_TEST(running_out_of_gpu_memory_is_a_recoverable_error)
{
    assert_error(!sg_full(g, SG_SHAPE((int64_t)1 << 44), SG_U8, 0), "out of memory on the GPU");
    assert_elements(sg_neg(F32(SG_SHAPE(1), 2))->data, 0, -2);
}
END_TEST

/* 1 + 2^-12 is a float32, and is 1 in TF32. A GPU may decline to use that, and the emulation does
 * not. */
START_TEST(products_are_true_float32_unless_tf32_is_asked_for)
{
    sg_tensor *a = sg_full(g, SG_SHAPE(256, 256), SG_F32, 1 + 0x1p-12),
              *b = ones(SG_SHAPE(256, 256));
    assert_close(element_of(sg_matmul(a, b)->data, 0), 256 + 0x1p-4, 0);
    sg_graph_tf32(g, true);
    double rounded = element_of(sg_matmul(a, b)->data, 0);
    ck_assert(rounded == 256 || (!emulation() && rounded == 256 + 0x1p-4));
}
END_TEST

START_TEST(training_neither_waits_nor_allocates_and_gives_everything_back)
{
    const struct emulated_counts *so_far = emulation();
    long live = so_far->live;
    sg_graph *on = sg_graph_new();
    static uint8_t pixels[64 * 20], labels[64];
    sg_layer *hidden = sg_linear_layer(on, "hidden", 20, 30),
             *output = sg_linear_layer(on, "output", 30, 4);
    sg_batches *batches =
        sg_batches_new(on, sg_view(pixels, SG_SHAPE(64, 20)), sg_view(labels, SG_SHAPE(64)), 16);
    sg_optimizer *opt = sg_adam(on, 1e-3);
    struct emulated_counts settled = {0};
    for (int epoch = 0; epoch < 4; epoch++) {
        settled = epoch == 1 ? *so_far : settled;
        for (sg_tensor *x, *y; sg_next_batch(batches, &x, &y); sg_graph_reset(on)) {
            sg_zero_grad(on);
            sg_backward(sg_cross_entropy(
                sg_apply(output, sg_relu(sg_apply(hidden, sg_div(sg_cast(x, SG_F32), 255)))), y));
            sg_update(opt);
        }
    }
    ck_assert_int_eq(so_far->graphs, settled.graphs + 3L * 4);
    ck_assert_int_eq(so_far->launches, settled.launches);
    ck_assert_int_eq(so_far->waits, settled.waits);
    ck_assert_int_eq(so_far->allocations, settled.allocations);
    ck_assert(isfinite(element_of(output->bias->data, 0)) && so_far->waits > settled.waits);
    sg_graph_free(on);
    ck_assert_int_eq(so_far->live, live);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_seed_gives_the_same_bits_as_on_the_cpu);
    tcase_add_test(tests, every_cast_gives_the_same_bits_as_on_the_cpu);
    tcase_add_loop_test(tests, views_of_any_width_and_alignment_agree_with_the_cpu, 0,
                        COUNT(widths));
    tcase_add_loop_test(tests, reductions_of_any_shape_agree_with_the_cpu, 0, COUNT(splits));
    tcase_add_loop_test(tests, an_embedding_adds_up_each_row_in_one_go, 0, COUNT(id_counts));
    tcase_add_loop_test(tests, products_of_heads_agree_with_the_cpu, 32, 34);
    tcase_add_loop_test(tests, parameters_of_mixed_sizes_and_types_move_as_on_the_cpu, 0, 2);
    tcase_add_test(tests, an_array_may_change_as_soon_as_it_is_passed_however_large_it_is);
    tcase_add_test(tests, arrays_pass_between_graphs_on_any_devices);
    tcase_add_test(tests, a_cleared_gradient_reads_as_zeros_however_it_is_reached);
    tcase_add_test(tests, a_bad_label_moves_no_parameter_and_shows_at_the_next_read);
    tcase_add_test(tests, running_out_of_gpu_memory_is_a_recoverable_error);
    tcase_add_test(tests, products_are_true_float32_unless_tf32_is_asked_for);
    if (getenv("STEPGRAD_CUDA_MODULE")) /* only the emulation counts such things */
        tcase_add_test(tests, training_neither_waits_nor_allocates_and_gives_everything_back);
}
