#include "exported.h"

enum { MOST_MODELS = 512, MOST_NUMBERS = 1 << 18, RUNS = 3, STEPS = 20 };

static struct {
    char where[96];
    double tolerance;
    int end; /* of its numbers */
} models[MOST_MODELS];
static double expected[MOST_NUMBERS];
static int model_count, number_count;

const char *run_in_scratch(const char *command)
{
    char folder[4096], line[16384];
    snprintf(folder, sizeof folder, "%s", scratch_path(""));
    snprintf(line, sizeof line,
             "cd '%s' && : ${CC:=cc} ${CXX:=c++} && WARNINGS='-Wall -Wextra -Wpedantic -Wshadow "
             "-Werror' && { %s; } >printed 2>&1",
             folder, command);
    int status = system(line); /* NOLINT(cert-env33-c) */
    const char *printed = contents_of(scratch_path("printed"));
    ck_assert_msg(status == 0, "%s: %.3000s", command, printed);
    return printed;
}

static sg_array data_of(void *node)
{
    sg_tensor *t = sg_as_tensor(node);
    return t ? t->data : sg_view(&sg_as_value(node)->data, SG_SCALAR);
}

static const char *c_type_of(void *node)
{
    static const char *const names[] = {[SG_F32] = "float",
                                        [SG_F64] = "double",
                                        [SG_U8] = "uint8_t",
                                        [SG_I32] = "int32_t",
                                        [SG_I64] = "int64_t"};
    return names[data_of(node).dtype];
}

static void expect(void *node)
{
    ck_assert_int_le(number_count + sg_count(data_of(node)), MOST_NUMBERS);
    sg_read(data_of(node), SG_F64, expected + number_count);
    number_count += (int)sg_count(data_of(node));
}

/* A root above the results and the next states, so that one replay computes each node once. */
static sg_value *joined(void *const *results, const sg_export_options *o)
{
    sg_value *root = sg_const(g, 0);
    for (int i = 0, k = 0; results[i] || o->state[k][1];) {
        sg_node *node = results[i] ? results[i++] : o->state[k++][1];
        sg_tensor *t = sg_as_tensor(node);
        root =
            sg_add(root, t ? sg_to_value(sg_sum(sg_cast(t, SG_F64), SG_ALL)) : sg_as_value(node));
    }
    return root;
}

static void advance_states(const sg_export_options *o)
{
    sg_tensor *next[SG_MOST_EXPORTED] = {NULL};
    for (int i = 0; o->state[i][0]; i++)
        next[i] = sg_const(g, data_of(o->state[i][1]));
    for (int i = 0; i < SG_MOST_EXPORTED && next[i]; i++)
        if (sg_as_tensor(o->state[i][0]))
            sg_set((sg_tensor *)o->state[i][0], next[i]->data);
        else
            sg_set((sg_value *)o->state[i][0], sg_item(next[i]));
}

static void run_library(const sg_export_options *o, sg_value *root)
{
    bool was_training = sg_is_training(g);
    sg_training(g, false);
    sg_forward(root);
    sg_training(g, was_training);
    for (int i = 0; o->outputs[i]; i++)
        expect(o->outputs[i]);
    advance_states(o);
}

static void train_library(const sg_export_options *o, sg_value *root)
{
    sg_forward(root);
    expect(o->loss);
    sg_zero_grad(g);
    sg_backward((sg_node *)o->loss);
    advance_states(o);
    sg_update(o->optimizer);
}

/* The exported file has the inputs and the targets, for its self-test. */
static void print_call(FILE *file, const char *name, const sg_export_options *o, bool trains,
                       int times)
{
    void *const *results = trains ? (void *[]){o->loss, NULL} : o->outputs;
    fprintf(file, "for (int turn = 0; turn < %d; turn++) {\n", times);
    for (int i = 0; results[i]; i++)
        fprintf(file, "%s y%d[%d];\n", c_type_of(results[i]), i,
                (int)sg_count(data_of(results[i])));
    fprintf(file, "wrong |= %s_%s(m", name, trains ? "train" : "run");
    for (int i = 0; o->inputs[i]; i++)
        fprintf(file, ", %s_input_%d_in_test", name, i);
    for (int i = 0; trains && o->targets[i]; i++)
        fprintf(file, ", %s_target_%d_in_test", name, i);
    for (int i = 0; results[i]; i++)
        fprintf(file, ", y%d", i);
    fprintf(file, ");\n");
    for (int i = 0; results[i]; i++)
        fprintf(file, "PUT(y%d);\n", i);
    fprintf(file, "}\n");
}

static void print_driver(const char *name, const sg_export_options *o)
{
    FILE *file = fopen(scratch_path("models.h"), "a");
    ck_assert_ptr_nonnull(file);
    fprintf(file,
            "#include \"%s.c\"\nstatic int try_%s(void) {\n%s_memory *m = (%s_memory "
            "*)malloc(M%d_RAM_BYTES);\n"
            "int wrong = %s_self_test(m) | (sizeof *m != M%d_RAM_BYTES);\n",
            name, name, name, name, model_count, name, model_count);
    print_call(file, name, o, false, RUNS);
    if (o->loss)
        print_call(file, name, o, true, STEPS);
    print_call(file, name, o, false, 1);
    fprintf(file, "free(m);\nreturn wrong;\n}\n");
    fclose(file);
}

void add_model(const char *where, const sg_export_options *options, double tolerance)
{
    char name[16];
    ck_assert_int_lt(model_count, MOST_MODELS);
    snprintf(name, sizeof name, "m%d", model_count);
    ck_assert_msg(sg_export_at(scratch_path(name), options, SG_HERE) == 0, "%s: %.500s", where,
                  last_error());
    print_driver(name, options);
    sg_value *outputs = joined(options->outputs, options),
             *loss = joined((void *[]){options->loss, NULL}, options);
    for (int turn = 0; turn < RUNS; turn++)
        run_library(options, outputs);
    for (int step = 0; options->loss && step < STEPS; step++)
        train_library(options, loss);
    run_library(options, outputs);
    snprintf(models[model_count].where, sizeof models->where, "%s (%s)", where, name);
    models[model_count].tolerance = tolerance;
    models[model_count++].end = number_count;
}

void assert_models_agree(const char *flags)
{
    FILE *file = fopen(scratch_path("main.c"), "w");
    ck_assert_ptr_nonnull(file);
    fprintf(file, "#include <stdio.h>\n#include <stdlib.h>\n#define PUT(y) for (size_t k = 0; k < "
                  "sizeof y / sizeof *y; k++) "
                  "{ double x = (double)y[k]; fwrite(&x, sizeof x, 1, stdout); }\n#include "
                  "\"models.h\"\nint main(void) {\nint wrong = 0;\n");
    for (int i = 0; i < model_count; i++)
        fprintf(file, "if (try_m%d()) wrong = fputs(\"%s fails\\n\", stderr) | 1;\n", i,
                models[i].where);
    fprintf(file, "return wrong;\n}\n");
    fclose(file);
    char command[512];
    snprintf(command, sizeof command,
             "$CXX -x c++ -std=c++11 $WARNINGS -fsyntax-only main.c && "
             "$CC -std=c99 $WARNINGS -fsanitize=address %s main.c -lm -o main && ./main >numbers",
             flags);
    run_in_scratch(command);

    static double got[MOST_NUMBERS];
    ck_assert_ptr_nonnull(file = fopen(scratch_path("numbers"), "rb"));
    ck_assert_int_eq(fread(got, sizeof *got, MOST_NUMBERS, file), number_count);
    fclose(file);
    for (int i = 0, start = 0; i < model_count; start = models[i++].end)
        assert_elements_at(sg_view(got + start, SG_SHAPE(models[i].end - start)), expected + start,
                           models[i].end - start, models[i].tolerance, models[i].where);
    model_count = number_count = 0;
    remove(scratch_path("models.h"));
}
