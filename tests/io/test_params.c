/* Parameters and checkpoints. */
#include "support/files.h"

#include <sys/resource.h>
#include <sys/stat.h>

#if HAVE_JANSSON

static sg_tensor *filled(sg_shape shape, sg_dtype type, double x)
{
    return sg_full(g, shape, type, x);
}

static void start_again(void)
{
    sg_graph_free(g);
    g = sg_graph_new();
}

static sg_tensor *named(const char *name)
{
    return sg_as_tensor(sg_find_param(g, name));
}

/* Linear, BatchNorm1d, Tanh and Linear, under PyTorch's names. */
static void make_torch_net(sg_dtype type)
{
    sg_param(g, filled(SG_SHAPE(4, 3), type, 0)->data, "0.weight");
    sg_param(g, filled(SG_SHAPE(2, 4), type, 0)->data, "3.weight");
    sg_param(g, filled(SG_SHAPE(2), type, 0)->data, "3.bias");
    sg_array four = filled(SG_SHAPE(4), type, 0)->data;
    sg_param(g, four, "0.bias"), sg_param(g, four, "1.weight"), sg_param(g, four, "1.bias");
    sg_buffer(g, four, "1.running_mean"), sg_buffer(g, four, "1.running_var");
    sg_buffer(g, filled(SG_SCALAR, SG_I64, 0)->data, "1.num_batches_tracked");
}

START_TEST(pytorchs_state_dict_gives_pytorchs_outputs)
{
    sg_dtype type = _i ? SG_F64 : SG_F32;
    make_torch_net(type);
    ck_assert_int_eq(sg_load_params(g, fixture("torch-net.safetensors")), 0);
    sg_array x = sg_load(fixture("torch-net-x.npy")), y = sg_load(fixture("torch-net-y.npy"));
    sg_tensor *h = sg_linear(sg_cast(sg_const(g, x), type), named("0.weight"), named("0.bias"));
    h = sg_div(sg_sub(h, named("1.running_mean")), sg_sqrt(sg_add(named("1.running_var"), 1e-5)));
    h = sg_tanh(sg_add(sg_mul(h, named("1.weight")), named("1.bias")));
    assert_arrays(sg_linear(h, named("3.weight"), named("3.bias"))->data, y, 1e-6, SG_HERE);
    assert_close(sg_item(named("1.num_batches_tracked")), 5, 0);
    sg_array_free(x), sg_array_free(y);
}
END_TEST

START_TEST(the_librarys_layers_take_pytorchs_state_dict)
{
    sg_array x = sg_load(fixture("torch-net-x.npy")), y = sg_load(fixture("torch-net-y.npy"));
    sg_layer *first = sg_linear_layer(g, "0", x.shape.dim[1], 4),
             *norm = sg_batch_norm_layer(g, "1", 4);
    sg_layer *last = sg_linear_layer(g, "3", 4, 2);
    ck_assert_int_eq(sg_load_params(g, fixture("torch-net.safetensors")), 0);
    sg_training(g, false);
    sg_tensor *h = sg_apply(norm, sg_apply(first, sg_cast(sg_const(g, x), SG_F32)));
    assert_arrays(sg_apply(last, sg_tanh(h))->data, y, 1e-6, SG_HERE);
    sg_array_free(x), sg_array_free(y);
}
END_TEST

#define WEIGHTS(name) tests_path("data/weights/" name ".safetensors")

/* Both files hold a new layer. PyTorch too keeps its count if a file has none. */
START_TEST(batch_norms_count_may_be_absent_or_have_rank_1)
{
    sg_layer *norm = sg_batch_norm_layer(g, "bn", 2);
    sg_apply(norm, F32(SG_SHAPE(2, 2), 1, 2, 3, 5));
    const char *path = _i ? WEIGHTS("batch-norm-count-rank-1") : WEIGHTS("batch-norm-no-count");
    ck_assert_int_eq(sg_load_params(g, path), 0);
    assert_elements(named("bn.running_mean")->data, 0, 0, 0);
    assert_elements(named("bn.running_var")->data, 0, 1, 1);
    assert_close(sg_item(named("bn.num_batches_tracked")), _i ? 0 : 1, 0);
}
END_TEST

START_TEST(batch_norms_count_may_be_a_float_but_only_one_number)
{
    const char *name = "bn.num_batches_tracked";
    sg_tensor *count = sg_buffer(g, filled(SG_SCALAR, SG_I64, 0)->data, name);
    sg_save_named(scratch_path("saved"), &name, &filled(SG_SHAPE(1), SG_F16, 12)->data, 1, NULL);
    ck_assert_int_eq(sg_load_params(g, scratch_path("saved")), 0);
    assert_close(sg_item(count), 12, 0);
    sg_save_named(scratch_path("saved"), &name, &filled(SG_SHAPE(2), SG_I64, 1)->data, 1, NULL);
    assert_error(sg_load_params(g, scratch_path("saved")), "has shape (2,), not ()");
}
END_TEST

/* The file stores head.weight, and its metadata names wte.weight as an alias. The bits of _i say
 * which of the two the graph has. The numbers are those that the Python package reads. */
START_TEST(tied_weights_load_under_either_name_or_both)
{
    const sg_layer *layers[] = {_i & 1 ? sg_embedding_layer(g, "wte", 5, 3) : NULL,
                                _i & 2 ? sg_linear_layer_no_bias(g, "head", 3, 5) : NULL};
    ck_assert_int_eq(sg_load_params(g, WEIGHTS("tied")), 0);
    for (int i = 0; i < COUNT(layers); i++)
        if (layers[i]) {
            assert_close(element_of(layers[i]->weight->data, 0), 0.927128791809082, 0);
            assert_close(element_of(layers[i]->weight->data, 14), -1.1849249601364136, 0);
        }
}
END_TEST

START_TEST(an_alias_must_fit_and_never_hides_a_stored_tensor)
{
    const sg_array two[] = {sg_view((double[]){1}, SG_SCALAR), sg_view((double[]){2}, SG_SCALAR)};
    sg_save_named(scratch_path("saved"), (const char *[]){"a", "b"}, two, 2,
                  (const char *[]){"b", "a", "c", "a", "d", "nothing", NULL});
    sg_value *b = sg_param(g, 0.0, "b"), *c = sg_param(g, 0.0, "c");
    ck_assert_int_eq(sg_load_params(g, scratch_path("saved")), 0);
    assert_close(b->data, 2, 0);
    assert_close(c->data, 1, 0);
    sg_param(g, 0.0, "d");
    assert_error(sg_load_params(g, scratch_path("saved")), "\"d\" is missing");
    start_again();
    sg_embedding_layer(g, "wte", 3, 5);
    assert_error(sg_load_params(g, WEIGHTS("tied")), "\"wte.weight\" has shape (5, 3), not (3, 5)");
}
END_TEST

START_TEST(a_saved_file_holds_what_pytorchs_does)
{
    make_torch_net(SG_F32);
    sg_load_params(g, fixture("torch-net.safetensors"));
    sg_buffer(g, 1.0, NULL), sg_var(g, 1.0, "not saved");
    sg_label(named("0.weight"), "a label is not a name");
    ck_assert_int_eq(sg_save_params(g, scratch_path("ours")), 0);
    sg_file *ours = sg_file_open(scratch_path("ours"));
    sg_file *theirs = sg_file_open(fixture("torch-net.safetensors"));
    ck_assert_int_eq(sg_file_count(ours), 9);
    for (int i = 0; i < 9; i++) {
        const char *name = sg_file_entry(theirs, i)->name;
        sg_array got = sg_file_load(ours, name), expected = sg_file_load(theirs, name);
        ck_assert_int_eq(got.dtype, expected.dtype);
        assert_arrays(got, expected, 0, name);
        sg_array_free(got), sg_array_free(expected);
    }
    sg_file_close(ours), sg_file_close(theirs);
}
END_TEST

START_TEST(every_difference_is_listed_and_nothing_changes)
{
    sg_param(g, 1.0, "fits"), sg_param(g, 2.0, "extra"), sg_param(g, 3.0, NULL);
    sg_linear_layer_no_bias(g, "fc", 2, 3);
    sg_buffer(g, 4.0, "count");
    sg_save_params(g, scratch_path("saved"));
    start_again();
    sg_value *fits = sg_param(g, 7.0, "fits");
    sg_linear_layer(g, "fc", 3, 2);
    sg_buffer(g, filled(SG_SCALAR, SG_I64, 0)->data, "count");
    assert_error(sg_load_params(g, scratch_path("saved")),
                 "\"fc.weight\" has shape (3, 2), not (2, 3)");
    assert_contains(last_error(), "\"fc.bias\" is missing; \"count\" is float64, not int64");
    assert_contains(last_error(), "\"extra\" is unexpected; \"param.2\" is unexpected");
    assert_close(fits->data, 7, 0);
    assert_error(sg_load_params(g, fixture("stored.npz")), "safetensors.torch.save_file");
    assert_error(sg_load_checkpoint(g, scratch_path("saved")), "not a checkpoint");

    for (int i = 0; i < 1000; i++)
        sg_buffer(g, 0.0, (char[]){(char)('a' + i % 26), (char)('0' + i / 26), '!', 0});
    assert_error(sg_load_params(g, scratch_path("saved")), " more");
}
END_TEST

START_TEST(for_a_checkpoint_of_another_model_only_the_parameters_are_reported)
{
    sg_layer *layer = sg_linear_layer_no_bias(g, "fc", 2, 3);
    sg_optimizer *opt = sg_adam(g, 0.1);
    sg_backward(sg_sum(layer->weight, SG_ALL));
    sg_update(opt);
    sg_save_checkpoint(g, scratch_path("saved"));
    start_again();
    sg_linear_layer_no_bias(g, "fc", 2, 4);
    sg_adam(g, 0.1);
    assert_error(sg_load_checkpoint(g, scratch_path("saved")), "\"fc.weight\" has shape (3, 2)");
    ck_assert_ptr_null(strstr(last_error(), "adam"));
}
END_TEST

START_TEST(a_load_makes_what_was_computed_stale)
{
    sg_value *w = sg_param(g, 3.0, "w");
    sg_save_params(g, scratch_path("saved"));
    sg_set(w, 5.0);
    sg_value *y = sg_square(w);
    sg_load_params(g, scratch_path("saved"));
    assert_error(sg_backward(y), "sg_forward");
    sg_forward(y);
    assert_close(y->data, 9, 0);
}
END_TEST

/* A run with every sort of state: two optimizers, batches, noise, and a rate that it changes. */
typedef struct {
    sg_layer *layer;
    sg_value *scale, *steps;
    sg_optimizer *adam, *sgd;
    sg_batches *batches;
} run;

static run run_new(uint64_t seed)
{
    static const float x[] = {1, 2, -1, 0, 3, 1, 2, 2, 0, -2, 1, 1, -3, 2},
                       y[] = {1, 0, 2, 1, -1, 0, 3};
    start_again();
    sg_seed(g, seed);
    run r = {.steps = sg_buffer(g, 0.0, "steps")};
    r.layer = sg_linear_layer(g, "fc", 2, 1);
    r.scale = sg_param(g, 1.0, "scale");
    sg_param(g, 1.0, "unused");
    r.adam = sg_adam(g, 0.01);
    r.sgd = sg_sgd(g, 0.001);
    r.sgd->momentum = 0.9;
    r.batches = sg_batches_new(g, sg_view(x, SG_SHAPE(7, 2)), sg_view(y, SG_SHAPE(7, 1)), 2);
    return r;
}

static void run_until(run r, int steps)
{
    sg_tensor *x, *y;
    while (r.steps->data < steps && !sg_error(g)) {
        if (!sg_next_batch(r.batches, &x, &y))
            continue;
        sg_tensor *noisy = sg_add(x, sg_randn(g, x->data.shape, SG_F32));
        sg_zero_grad(g);
        sg_backward(sg_mul(sg_to_value(sg_mse(sg_apply(r.layer, noisy), y)), r.scale));
        sg_update(r.adam);
        sg_update(r.sgd);
        r.adam->lr *= 0.9;
        sg_set(r.steps, r.steps->data + 1);
        sg_graph_reset(g);
    }
}

static file_bytes state_now(void)
{
    ck_assert_int_eq(sg_save_checkpoint(g, scratch_path("now")), 0);
    return bytes_in(scratch_path("now"));
}

/* An epoch has 4 steps, so _i stops before the first, inside one, and at its end. */
START_TEST(a_resumed_run_gives_the_same_bits_as_an_unbroken_one)
{
    run r = run_new(1);
    run_until(r, 11);
    double weight = element_of(r.layer->weight->data, 0), scale = r.scale->data;
    file_bytes unbroken = state_now();

    run_until(run_new(1), _i);
    ck_assert_int_eq(sg_save_checkpoint(g, scratch_path("halfway")), 0);
    r = run_new(2);
    for (int turn = 0; turn < 2;
         turn++) { /* into a new graph, and then into one that has trained further */
        ck_assert_int_eq(sg_load_checkpoint(g, scratch_path("halfway")), 0);
        assert_close(r.steps->data, _i, 0);
        run_until(r, 11);
        ck_assert(element_of(r.layer->weight->data, 0) == weight && r.scale->data == scale);
        assert_same_bytes(state_now(), unbroken);
    }
    r = run_new(2);
    ck_assert_int_eq(sg_load_params(g, scratch_path("halfway")), 0);
    run_until(r, 11);
    ck_assert(r.scale->data != scale);
}
END_TEST

/* Every release must load these two, which were saved after 6 steps of seed 1. */
START_TEST(files_of_format_1_still_load)
{
    run r = run_new(1);
    run_until(r, 6);
    double halfway = r.scale->data;
    run_until(r, 11);
    double scale = r.scale->data, weight = element_of(r.layer->weight->data, 1);

    r = run_new(2);
    ck_assert_int_eq(sg_load_params(g, fixture("params-format-1.safetensors")), 0);
    assert_close(r.scale->data, halfway, 1e-6);
    ck_assert_int_eq(sg_load_checkpoint(g, fixture("checkpoint-format-1.safetensors")), 0);
    run_until(r, 11);
    assert_close(r.scale->data, scale, 1e-6);
    assert_close(element_of(r.layer->weight->data, 1), weight, 1e-6);
}
END_TEST

static uint8_t *place_of(file_bytes *file, const void *part, size_t size)
{
    uint8_t *place = memmem(file->at, file->size, part, size);
    ck_assert_ptr_nonnull(place);
    return place;
}

START_TEST(a_checkpoint_that_cannot_be_right_changes_nothing)
{
    run_new(1);
    file_bytes before = state_now(), wild = before, newer = before;
    const int64_t order[] = {0, 1, 2, 3, 4, 5, 6};
    *place_of(&wild, order, sizeof order) = 7;
    place_of(&newer, "checkpoint\":\"1", 14)[13] = '2';
    run_until(run_new(1), 3);
    before = state_now();
    assert_error(sg_load_checkpoint(g, file_with(wild.at, wild.size)),
                 "order\": 7 is out of range");
    assert_error(sg_load_checkpoint(g, file_with(newer.at, newer.size)), "has format 2");
    assert_same_bytes(state_now(), before);
    sg_adam(g, 1);
    assert_error(sg_load_checkpoint(g, scratch_path("now")), "\"stepgrad/adam.1/lr\" is missing");
}
END_TEST

/* A sanitizer keeps freed memory, and macOS counts in other units. */
#ifndef __has_feature
#define __has_feature(name) 0
#endif
#if defined(__linux__) && !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__) && \
    !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
#define CAN_MEASURE_MEMORY true
#else
#define CAN_MEASURE_MEMORY false
#endif

static int64_t peak_memory(void)
{
    struct rusage usage;
    ck_assert_int_eq(getrusage(RUSAGE_SELF, &usage), 0);
    return (int64_t)usage.ru_maxrss * 1024;
}

/* With Adam, each value has four entries. A JSON tree of them all is 12 times the file's size. */
START_TEST(a_checkpoint_of_many_values_needs_memory_in_proportion_to_its_file)
{
    enum { VALUES = 20000 };
    static sg_value *w[VALUES];
    for (int i = 0; i < VALUES; i++)
        w[i] = sg_param(g, (double)i, NULL);
    sg_optimizer *opt = sg_adam(g, 0.5);
    sg_backward(sg_sum_of(w, VALUES));
    sg_update(opt); /* Adam's first step has the length of the learning rate */
    int64_t before = peak_memory();
    ck_assert_int_eq(sg_save_checkpoint(g, scratch_path("saved")), 0);
    struct stat file;
    ck_assert_int_eq(stat(scratch_path("saved"), &file), 0);
    ck_assert_int_lt(peak_memory() - before, 3 * file.st_size);
    sg_update(opt);
    ck_assert_int_eq(sg_load_checkpoint(g, scratch_path("saved")), 0);
    ck_assert_int_lt(peak_memory() - before, 6 * file.st_size);
    for (int i = 0; i < VALUES; i++)
        assert_close(w[i]->data, i - 0.5, 1e-7);
}
END_TEST

void add_tests(TCase *tests)
{
    if (CAN_MEASURE_MEMORY)
        tcase_add_test(tests, a_checkpoint_of_many_values_needs_memory_in_proportion_to_its_file);
    tcase_add_loop_test(tests, batch_norms_count_may_be_absent_or_have_rank_1, 0, 2);
    tcase_add_test(tests, batch_norms_count_may_be_a_float_but_only_one_number);
    tcase_add_loop_test(tests, tied_weights_load_under_either_name_or_both, 1, 4);
    tcase_add_test(tests, an_alias_must_fit_and_never_hides_a_stored_tensor);
    tcase_add_loop_test(tests, pytorchs_state_dict_gives_pytorchs_outputs, 0, 2);
    tcase_add_test(tests, the_librarys_layers_take_pytorchs_state_dict);
    tcase_add_test(tests, a_saved_file_holds_what_pytorchs_does);
    tcase_add_test(tests, every_difference_is_listed_and_nothing_changes);
    tcase_add_test(tests, for_a_checkpoint_of_another_model_only_the_parameters_are_reported);
    tcase_add_test(tests, a_load_makes_what_was_computed_stale);
    tcase_add_loop_test(tests, a_resumed_run_gives_the_same_bits_as_an_unbroken_one, 0, 6);
    tcase_add_test(tests, files_of_format_1_still_load);
    tcase_add_test(tests, a_checkpoint_that_cannot_be_right_changes_nothing);
}

#else

START_TEST(parameters_name_the_package_that_they_need)
{
    assert_error(sg_save_params(g, scratch_path("saved")), "libjansson-dev");
    assert_error(sg_load_checkpoint(g, fixture("checkpoint-format-1.safetensors")),
                 "libjansson-dev");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, parameters_name_the_package_that_they_need);
}

#endif
