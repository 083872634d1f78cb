/* What the exported files promise, and what sg_export refuses. */
#include "support/exported.h"

#include <sys/stat.h>

static sg_tensor *x, *labels, *logits;

static sg_export_options classifier(const char *layer_name)
{
    x = sg_const(g, sg_view((float[]){1, 2, 3, 4}, SG_SHAPE(2, 2)));
    labels = sg_const(g, sg_view((int32_t[]){0, 2}, SG_SHAPE(2)));
    logits = sg_apply(sg_batch_norm_layer(g, "norm", 3),
                      sg_apply(sg_linear_layer(g, layer_name, 2, 3), x));
    return (sg_export_options){
        {x}, {logits}, .loss = sg_cross_entropy(logits, labels), {labels}, sg_adam(g, 0.1)};
}

static int export_as(const char *name, const sg_export_options *options)
{
    return sg_export_at(scratch_path(name), options, SG_HERE);
}

static const char *run_program(const char *body)
{
    FILE *file = fopen(scratch_path("main.c"), "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file,
            "#include <stdio.h>\n#include <string.h>\n#include \"net.h\"\n"
            "void put(const void *bytes, size_t count, void *file) { fwrite(bytes, 1, count, (FILE "
            "*)file); }\n"
            "int main(void) {\nstatic net_memory m;\nfloat x[] = {1, 2, 3, 4}, "
            "y[6];\nnet_init(&m);\n%s\nreturn 0;\n}\n",
            body);
    fclose(file);
    return run_in_scratch(
        "$CC -std=c99 -c $WARNINGS -O2 net.c && $CC main.c net.o -lm -o main && ./main");
}

START_TEST(the_graph_does_not_change)
{
    sg_export_options o = classifier("fc");
    sg_tensor *weight = sg_const(g, sg_tensor_named(g, "fc.weight")->data),
              *before = sg_const(g, logits->data);
    sg_seed(g, 1);
    double random = sg_random(g);
    o.outputs[1] = sg_rand(g, SG_SHAPE(1), SG_F32);
    sg_seed(g, 1);
    ck_assert_int_eq(export_as("net", &o), 0);
    assert_arrays(sg_tensor_named(g, "fc.weight")->data, weight->data, 0, SG_HERE);
    assert_elements(sg_tensor_named(g, "fc.bias")->grad, 0, 0, 0, 0);
    assert_arrays(logits->data, before->data, 0, SG_HERE);
    assert_close(sg_item(sg_tensor_named(g, "norm.num_batches_tracked")), 1, 0);
    assert_close(sg_random(g), random, 0);
    ck_assert_int_eq(sg_backward((sg_tensor *)o.loss), 0);
}
END_TEST

/* b, d and c would be variables that can change, and U is a name from outside. */
START_TEST(it_has_only_constants_and_prefixed_names_and_calls_only_the_c_library)
{
    sg_export_options o = classifier("fc");
    o.lists = &(sg_export_list){"classes", (const char *[]){"a", "b"}, 2}, o.list_count = 1;
    ck_assert_int_eq(export_as("net", &o), 0);
    ck_assert_int_eq(export_as("other", &o), 0);
    ck_assert_str_eq(run_in_scratch("$CC -c net.c other.c && echo 'int main(void) { return 0; }' "
                                    ">main.c && $CC main.c net.o other.o -lm && "
                                    "nm net.o | sed -E '/ [RrTtSs] _?(net_|\\.|l)/d; / U "
                                    "_*(mem(cpy|set)|(log1p|sqrt|fabs)f?$|stack_chk|GLOBAL)/d'"),
                     "");
}
END_TEST

START_TEST(a_bad_label_returns_1_and_changes_no_parameter)
{
    sg_export_options o = classifier("fc");
    sg_training(g, false);
    ck_assert_int_eq(export_as("net", &o), 0);
    ck_assert_str_eq(
        run_program("float before[6];\nint32_t bad[] = {0, 3}, negative[] = {-1, 0}, good[] = "
                    "{-100, 2};\nnet_run(&m, x, before);\n"
                    "printf(\"%d\", net_train(&m, x, bad, y));\nprintf(\"%d\", net_train(&m, x, "
                    "negative, y));\n"
                    "m.learning_rate[0] = 0;\nprintf(\"%d\", net_train(&m, x, good, y));\n"
                    "net_run(&m, x, y);\nprintf(\"%d\", memcmp(y, before, sizeof y));"),
        "1100");
}
END_TEST

START_TEST(a_bad_index_returns_1_and_reset_starts_again)
{
    sg_tensor *id = sg_const(g, sg_view((int32_t[]){0}, SG_SHAPE(1))),
              *total = F32(SG_SHAPE(1, 1), 100), *calls = F32(SG_SCALAR, 0);
    sg_tensor *next = sg_add(total, sg_embedding(F32(SG_SHAPE(2, 1), 1, 10), id));
    ck_assert_int_eq(sg_export(scratch_path("net"), .inputs = {id}, .outputs = {next, calls},
                               .state = {{total, next}, {calls, sg_add(calls, 1)}}),
                     0);
    ck_assert_str_eq(run_program("int32_t ids[] = {0, 2, 1, 1};\nfor (int i = 0; i < 4; i++) {\nif "
                                 "(i == 3) net_reset(&m);\n"
                                 "int status = net_run(&m, ids + i, y, y + 1);\nprintf(\"%d %g %g, "
                                 "\", status, y[0], y[1]);\n}"),
                     "0 101 0, 1 101 0, 0 111 1, 0 110 0, ");
}
END_TEST

START_TEST(the_self_test_notices_a_wrong_weight_and_a_wrong_gradient)
{
    sg_export_options o = classifier("fc");
    ck_assert_int_eq(export_as("net", &o), 0);
    ck_assert_str_eq(run_program("printf(\"%d\", net_self_test(&m));"), "0");
    run_in_scratch(_i ? "sed 's/memcpy(m->fc_weight[^,]*, \\([^,]*\\),.*/(void)\\1;/' net.c >new "
                        "&& mv new net.c"
                      : "sed 's/ - size \\* / + size * /' net.c >new && mv new net.c");
    ck_assert_str_eq(run_program("printf(\"%d\", net_self_test(&m));"), "1");
}
END_TEST

/* NOLINTNEXTLINE(misc-misleading-bidirectional): such a character is part of the test. */
static const char awkward[] = "2 */ int ?\?/\n#error /* \" \\ caf\xc3\xa9 \xe2\x80\xae %s\\";

START_TEST(labels_stay_text)
{
    sg_export_options o = classifier(awkward);
    sg_label(x, awkward), sg_label(logits, "m");
    o.comment = awkward, o.lists = &(sg_export_list){"words", (const char *[]){"", awkward}, 2},
    o.list_count = 1;
    ck_assert_int_eq(export_as("net", &o), 0);
    assert_contains(contents_of(scratch_path("net.c")), "caf\xc3\xa9 \\xe2\\x80\\xae");
    ck_assert_str_eq(run_program("fputs(net_words[1], stdout);"), awkward);
}
END_TEST

#if HAVE_JANSSON
START_TEST(trained_parameters_load_back)
{
    sg_export_options o = classifier(awkward);
    sg_label(sg_tensor_named(g, "norm.weight"), "a label is not a name");
    sg_label(sg_tensor_named(g, "norm.running_mean"), NULL);
    ck_assert_int_eq(export_as("net", &o), 0);
    const char *printed = run_program(
        "int32_t labels[] = {0, 2};\nfor (int i = 0; i < 5; i++) net_train(&m, x, labels, y);\n"
        "net_run(&m, x, y);\nprintf(\"%.9g\", y[5]);\nnet_save(&m, put, fopen(\"trained\", "
        "\"wb\"));");
    double on_device = strtod(printed, NULL);
    ck_assert_int_eq(sg_load_params(g, scratch_path("trained")), 0);
    assert_close(sg_item(sg_tensor_named(g, "norm.num_batches_tracked")), 6, 0);
    sg_training(g, false);
    sg_forward(logits);
    assert_close(element_of(logits->data, 5), on_device, 1e-5);
}
END_TEST
#endif

static double twice(const sg_value_call *call)
{
    return 2 * call->x[0];
}

START_TEST(what_cannot_be_exported_is_named_and_nothing_is_written)
{
    sg_export_options o = classifier("fc");
    ck_assert_int_eq(export_as("net", &o), 0);
    char *before = strdup(contents_of(scratch_path("net.c")));
    char path[4096];
    snprintf(path, sizeof path, "%s", scratch_path("net"));
    sg_value *v = sg_const(g, 1),
             *own = sg_custom(&((sg_custom_value){"twice", .forward = twice}), &v, 1);
    sg_tensor *deep = ones(SG_SHAPE(1, 1, 1, 1, 1, 1, 2, 2));
    assert_error(sg_export(path, .outputs = {own}), "the twice from " __FILE__);
    assert_error(sg_export(path, .outputs = {sg_cast(x, SG_F16)}), "the cast from " __FILE__);
    assert_error(sg_export(path, .outputs = {sg_matmul(deep, deep)}), "it has 8 axes");
    assert_error(sg_export(path, .inputs = {x}), ".outputs is NULL");
    assert_error(sg_export(path, .inputs = {logits}, .outputs = {logits}),
                 "input_0 is the result of the batch_norm");
    assert_error(sg_export(path, .inputs = {x, x}, .outputs = {logits}), "more than once");
    assert_error(sg_export(path, .inputs = {NULL, x}, .outputs = {logits}), "input_0 is NULL");
    assert_error(sg_export(path, .inputs = {sg_param_at(g, 0)}, .outputs = {logits}),
                 "is the parameter");
    assert_error(sg_export(path, .outputs = {sg_slice(x, 0, 0, 0)}), "output_0 has no elements");
    assert_error(sg_export(path, .outputs = {x}, .state = {{x, logits}}),
                 "its next value is float32 of shape (2, 3)");
    assert_error(sg_export(path, .outputs = {x}, .loss = o.loss), "both .loss and .optimizer");
    assert_error(sg_export(path, .outputs = {x}, .loss = x, .optimizer = o.optimizer),
                 "the loss must hold one number");
    assert_error(sg_export(path, .outputs = {x}, .loss = v, .optimizer = o.optimizer),
                 "depends on no parameter");
    assert_error(sg_export(path, .outputs = {o.loss}, .loss = o.loss, .targets = {labels},
                           .optimizer = o.optimizer),
                 "it is a target");
    assert_error(sg_export(scratch_path("net.c"), .outputs = {x}), "\"net.c\", is used in C names");
    assert_error(sg_export(scratch_path("no/such/net"), .outputs = {x}), "cannot write");
    remove(scratch_path("net.h"));
    mkdir(scratch_path("net.h"), 0777);
    assert_error(sg_export(path, .outputs = {x}), "net.h: cannot write");
    ck_assert_msg(strcmp(contents_of(scratch_path("net.c")), before) == 0, "net.c has changed");
    ck_assert_str_eq(run_in_scratch("rmdir net.h && ls -A"), "net.c\nprinted\n");
    free(before);
}
END_TEST

START_TEST(it_makes_the_folder_and_reports_the_sizes)
{
    FILE *report = capture();
    x = F32(SG_SHAPE(3), 1, 2, 3);
    ck_assert_int_eq(sg_export(scratch_path("out/net"), .inputs = {x}, .outputs = {sg_relu(x)},
                               .report = report),
                     0);
    assert_contains(captured(report), "out/net.c needs 12 bytes of RAM, and 24 bytes of ROM");
    assert_contains(contents_of(scratch_path("out/net.c")), "at " __FILE__ ":");
    run_in_scratch("rm -r out");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_graph_does_not_change);
    tcase_add_test(tests, it_has_only_constants_and_prefixed_names_and_calls_only_the_c_library);
    tcase_add_test(tests, a_bad_label_returns_1_and_changes_no_parameter);
    tcase_add_test(tests, a_bad_index_returns_1_and_reset_starts_again);
    tcase_add_loop_test(tests, the_self_test_notices_a_wrong_weight_and_a_wrong_gradient, 0, 2);
    tcase_add_test(tests, labels_stay_text);
#if HAVE_JANSSON
    tcase_add_test(tests, trained_parameters_load_back);
#endif
    tcase_add_test(tests, what_cannot_be_exported_is_named_and_nothing_is_written);
    tcase_add_test(tests, it_makes_the_folder_and_reports_the_sizes);
}
