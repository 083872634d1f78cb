/* Weights from other programs: names that differ, graphs made from a file, and large entries. */
#include "support/files.h"

#if HAVE_JANSSON

#define NAMES(...) ((const char *[]){__VA_ARGS__, NULL})

static sg_tensor *named(const char *name)
{
    return sg_as_tensor(sg_find_param(g, name));
}

/* A file in which the entries are the scalars 1, 2, 3, ... */
static const char *file_of(const char *const *names, const char *const *metadata)
{
    static const double numbers[] = {1, 2, 3, 4, 5, 6, 7, 8};
    sg_array arrays[COUNT(numbers)];
    int count = 0;
    for (; names[count]; count++)
        arrays[count] = sg_view(&numbers[count], SG_SCALAR);
    ck_assert_int_eq(sg_save_named(scratch_path("saved"), names, arrays, count, metadata), 0);
    return scratch_path("saved");
}

START_TEST(a_prefix_is_taken_off_only_where_it_is_present)
{
    sg_value *a = sg_param(g, 0.0, "a"), *b = sg_param(g, 0.0, "b.net.b");
    const char *path = file_of(NAMES("net.a", "b.net.b"), NULL);
    ck_assert_int_eq(sg_load_params_with(g, path, .prefix = "net."), 0);
    assert_close(a->data, 1, 0);
    assert_close(b->data, 2, 0);
}
END_TEST

START_TEST(a_prefix_is_taken_off_the_names_of_tied_weights)
{
    sg_value *a = sg_param(g, 0.0, "a"), *b = sg_param(g, 0.0, "b");
    const char *path = file_of(NAMES("net.a"), NAMES("net.b", "net.a"));
    ck_assert_int_eq(sg_load_params_with(g, path, .prefix = "net."), 0);
    assert_close(a->data, 1, 0);
    assert_close(b->data, 1, 0);
}
END_TEST

START_TEST(a_name_with_and_without_the_prefix_is_refused)
{
    sg_value *a = sg_param(g, 7.0, "a");
    assert_error(sg_load_params_with(g, file_of(NAMES("net.a", "a"), NULL), .prefix = "net."),
                 "\"a\": the file has this name both with the prefix and without it");
    assert_close(a->data, 7, 0);
}
END_TEST

START_TEST(an_unexpected_name_is_shown_with_its_prefix)
{
    sg_param(g, 0.0, "a");
    assert_error(sg_load_params_with(g, file_of(NAMES("net.a", "net.b"), NULL), .prefix = "net."),
                 "graph: \"net.b\" is unexpected");
}
END_TEST

START_TEST(a_partial_load_leaves_the_other_parameters_alone)
{
    sg_value *head = sg_param(g, 7.0, "head"), *body = sg_param(g, 0.0, "body");
    const char *path = file_of(NAMES("old_head", "body"), NULL);
    ck_assert_int_eq(sg_load_params_with(g, path, .partial = true), 0);
    assert_close(head->data, 7, 0);
    assert_close(body->data, 2, 0);
}
END_TEST

START_TEST(a_partial_load_refuses_a_wrong_shape)
{
    sg_value *body = sg_param(g, 7.0, "body");
    sg_linear_layer(g, "head", 2, 3);
    const char *path = file_of(NAMES("body", "head.weight", "extra"), NULL);
    assert_error(sg_load_params_with(g, path, .partial = true),
                 "graph: \"head.weight\" has shape (), not (3, 2)");
    ck_assert_ptr_null(strstr(last_error(), "missing"));
    ck_assert_ptr_null(strstr(last_error(), "unexpected"));
    assert_close(body->data, 7, 0);
}
END_TEST

START_TEST(a_partial_load_refuses_a_file_of_which_nothing_matches)
{
    sg_param(g, 0.0, "a");
    assert_error(sg_load_params_with(g, file_of(NAMES("b"), NULL), .partial = true),
                 "\"a\" is missing; \"b\" is unexpected");
}
END_TEST

START_TEST(many_mismatches_are_counted_and_a_prefix_is_offered)
{
    for (const char *const *name = NAMES("w", "1.w", "2.w", "3.w", "4.w", "5.w"); *name; name++)
        sg_param(g, 0.0, *name);
    const char *path = file_of(NAMES("module.1.w", "module.2.w", "module.3.w", "module.4.w",
                                     "module.9.w", "module.w", "second.5.w"),
                               NULL);
    assert_error(sg_load_params(g, path), "\"3.w\" is missing; \"module.1.w\" is unexpected");
    assert_contains(last_error(), "\"module.4.w\" is unexpected; and 5 more (in all: 6 missing, 7 "
                                  "unexpected, 0 with another shape or type)");
    assert_contains(last_error(), ".prefix = \"module.\" would find 5 of the missing names");
}
END_TEST

START_TEST(no_prefix_is_offered_for_a_name_that_was_found)
{
    sg_param(g, 0.0, "w");
    assert_error(sg_load_params(g, file_of(NAMES("w", "fc.w"), NULL)), "\"fc.w\" is unexpected");
    ck_assert_ptr_null(strstr(last_error(), "prefix"));
}
END_TEST

/* PyTorch's Linear, BatchNorm1d, Tanh and Linear, in evaluation mode. */
START_TEST(parameters_from_pytorchs_file_give_pytorchs_outputs)
{
    ck_assert_int_eq(sg_params_from_file(g, fixture("torch-net.safetensors")), 0);
    ck_assert_int_eq(sg_param_count(g), 6);
    sg_training(g, false);
    sg_array x = sg_load(fixture("torch-net-x.npy")), y = sg_load(fixture("torch-net-y.npy"));
    sg_tensor *h = sg_linear(sg_cast(sg_const(g, x), SG_F32), named("0.weight"), named("0.bias"));
    h = sg_batch_norm(h, named("1.running_mean"), named("1.running_var"), named("1.weight"),
                      named("1.bias"), 0.1, 1e-5);
    h = sg_linear(sg_tanh(h), named("3.weight"), named("3.bias"));
    assert_arrays(h->data, y, 1e-6, SG_HERE);
    assert_close(sg_item(named("1.num_batches_tracked")), 5, 0);
    sg_array_free(x), sg_array_free(y);
}
END_TEST

START_TEST(each_entry_becomes_a_leaf_of_the_right_type_and_role)
{
    static const struct {
        const char *name;
        sg_dtype stored, loaded;
        bool is_param;
    } cases[] = {
        {"w", SG_F16, SG_F32, true},
        {"w", SG_BF16, SG_F32, true},
        {"w", SG_F64, SG_F64, true},
        {"ids", SG_I32, SG_I32, false},
        {"mask", SG_U8, SG_U8, false},
        {"running_var", SG_F16, SG_F32, false},
        {"my_running_mean", SG_F32, SG_F32, true},
        {"bn.num_batches_tracked", SG_F16, SG_I64, false},
    };
    const char *name = cases[_i].name;
    sg_tensor *stored = sg_cast(F64(SG_SHAPE(2), 3, 96), cases[_i].stored);
    sg_save_named(scratch_path("saved"), &name, &stored->data, 1, NULL);
    ck_assert_int_eq(sg_params_from_file(g, scratch_path("saved")), 0);
    ck_assert_int_eq(named(name)->data.dtype, cases[_i].loaded);
    ck_assert_int_eq(sg_param_count(g), cases[_i].is_param);
    assert_elements(named(name)->data, 0, 3, 96);
}
END_TEST

START_TEST(the_training_state_of_a_checkpoint_makes_no_leaves)
{
    sg_graph *other = sg_graph_new();
    sg_param(other, 3.0, "w");
    sg_adam(other, 0.1);
    sg_save_checkpoint(other, scratch_path("saved"));
    sg_graph_free(other);
    ck_assert_int_eq(sg_params_from_file(g, scratch_path("saved")), 0);
    ck_assert_int_eq(sg_param_count(g), 1);
    ck_assert_ptr_null(sg_find_param(g, "stepgrad/random/key"));
    assert_close(sg_item(named("w")), 3, 0);
}
END_TEST

START_TEST(a_name_that_is_taken_leaves_the_graph_as_it_was)
{
    sg_value *c = sg_param(g, 7.0, "c");
    assert_error(sg_params_from_file(g, file_of(NAMES("a", "b.running_mean", "c"), NULL)),
                 "named \"c\" already");
    ck_assert_int_eq(sg_param_count(g), 1);
    ck_assert_ptr_null(sg_find_param(g, "a"));
    ck_assert_ptr_null(sg_find_param(g, "b.running_mean"));
    assert_close(c->data, 7, 0);
    ck_assert_int_eq(sg_params_from_file(g, file_of(NAMES("a"), NULL)), 0);
}
END_TEST

START_TEST(an_entry_of_an_unknown_type_is_refused_by_name)
{
    const char *path =
        FILE_WITH("\72\0\0\0\0\0\0\0"
                  "{\"w\":{\"dtype\":\"F8_E4M3\",\"shape\":[1],\"data_offsets\":[0,1]}}\1");
    assert_error(sg_params_from_file(g, path), "\"w\": stepgrad has no arrays of F8_E4M3");
}
END_TEST

/* A block has 65,536 elements. */
START_TEST(an_entry_of_several_blocks_loads_whole)
{
    static const int64_t sizes[] = {0, 65535, 65536, 65537, 140001};
    const char *name = "w";
    sg_array numbers = sg_array_new(SG_F64, SG_SHAPE(1, sizes[_i]));
    for (int64_t i = 0; i < sizes[_i]; i++)
        ((double *)numbers.data)[i] = (double)i;
    sg_save_named(scratch_path("saved"), &name, &numbers, 1, NULL);
    sg_tensor *w = sg_param(g, sg_full(g, numbers.shape, SG_F32, -1)->data, name);
    ck_assert_int_eq(sg_load_params(g, scratch_path("saved")), 0);
    assert_arrays(w->data, numbers, 0, SG_HERE);
    sg_array_free(numbers);
}
END_TEST

/* The last 8 bytes of the order are in its second block. */
START_TEST(a_bad_number_late_in_a_checkpoint_changes_nothing)
{
    enum { ROWS = 70000 };
    sg_array rows = sg_array_new(SG_U8, SG_SHAPE(ROWS));
    sg_value *w = sg_param(g, 7.0, "w");
    sg_batches_new(g, rows, rows, 2);
    int64_t *order = calloc(ROWS, sizeof *order), zero = 0;
    order[ROWS - 1] = ROWS;
    sg_array number = sg_view(&zero, SG_SCALAR);
    sg_array arrays[] = {sg_view((double[]){1}, SG_SCALAR), number, number, number,
                         sg_view(order, SG_SHAPE(ROWS))};
    sg_save_named(scratch_path("saved"),
                  NAMES("w", "stepgrad/random/key", "stepgrad/random/drawn",
                        "stepgrad/batches.0/done", "stepgrad/batches.0/order"),
                  arrays, COUNT(arrays), NAMES("stepgrad.checkpoint", "1"));
    assert_error(sg_load_checkpoint(g, scratch_path("saved")), "70000 is out of range");
    assert_close(w->data, 7, 0);
    free(order), sg_array_free(rows);
}
END_TEST

#endif

START_TEST(null_arguments_and_absent_files_are_refused)
{
    assert_error(sg_params_from_file(NULL, "file"), "the graph is NULL");
    assert_error(sg_params_from_file(g, NULL), "the path is NULL");
    assert_error(sg_params_from_file(g, scratch_path("absent")), "cannot open");
    assert_error(sg_load_params_with(NULL, "file", .partial = true), "the graph is NULL");
    assert_error(sg_load_params_with(g, NULL, .prefix = "net."), "the path is NULL");
}
END_TEST

void add_tests(TCase *tests)
{
#if HAVE_JANSSON
    tcase_add_test(tests, a_prefix_is_taken_off_only_where_it_is_present);
    tcase_add_test(tests, a_prefix_is_taken_off_the_names_of_tied_weights);
    tcase_add_test(tests, a_name_with_and_without_the_prefix_is_refused);
    tcase_add_test(tests, an_unexpected_name_is_shown_with_its_prefix);
    tcase_add_test(tests, a_partial_load_leaves_the_other_parameters_alone);
    tcase_add_test(tests, a_partial_load_refuses_a_wrong_shape);
    tcase_add_test(tests, a_partial_load_refuses_a_file_of_which_nothing_matches);
    tcase_add_test(tests, many_mismatches_are_counted_and_a_prefix_is_offered);
    tcase_add_test(tests, no_prefix_is_offered_for_a_name_that_was_found);
    tcase_add_test(tests, parameters_from_pytorchs_file_give_pytorchs_outputs);
    tcase_add_loop_test(tests, each_entry_becomes_a_leaf_of_the_right_type_and_role, 0, 8);
    tcase_add_test(tests, the_training_state_of_a_checkpoint_makes_no_leaves);
    tcase_add_test(tests, a_name_that_is_taken_leaves_the_graph_as_it_was);
    tcase_add_test(tests, an_entry_of_an_unknown_type_is_refused_by_name);
    tcase_add_loop_test(tests, an_entry_of_several_blocks_loads_whole, 0, 5);
    tcase_add_test(tests, a_bad_number_late_in_a_checkpoint_changes_nothing);
#endif
    tcase_add_test(tests, null_arguments_and_absent_files_are_refused);
}
