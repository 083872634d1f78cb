/* Each layer and each norm against PyTorch: names, shapes, initial values, results and gradients.
 */
#include "support/pytorch.h"

/* The cases of tests/reference/layers.py. */
static const char *const layers[] = {"linear",      "embedding",   "conv1d",     "conv2d",
                                     "transpose1d", "transpose2d", "layer_norm", "batch_norm",
                                     "rms_norm",    "group_norm",  "lstm",       "lstm_no_bias",
                                     "gru",         "gru_no_bias"};
static const char *const norms[] = {"rms",   "rms_two_axes",  "rms_no_weight",
                                    "group", "group_of_rows", "group_no_weight"};

static sg_layer *layer_of(const char *kind, const char *name, sg_dtype type)
{
#define CASE(text, call)         \
    if (strcmp(kind, text) == 0) \
    return call
    const sg_shape one = SG_SHAPE(1), two = SG_SHAPE(2);
    CASE("linear", sg_linear_layer(g, name, 5, 2, .no_bias = true, .dtype = type));
    CASE("embedding", sg_embedding_layer(g, name, 4, 3, .dtype = type));
    CASE("conv1d", sg_conv_layer(g, name, 4, 2, SG_SHAPE(3), .stride = two, .padding = two,
                                 .dilation = two, .groups = 2, .dtype = type));
    CASE("conv2d", sg_conv_layer(g, name, 2, 3, SG_SHAPE(2, 3), .stride = SG_SHAPE(2, 1),
                                 .padding = SG_SHAPE(0, 1), .no_bias = true, .dtype = type));
    CASE("transpose1d", sg_conv_transpose_layer(g, name, 2, 6, SG_SHAPE(3), .stride = two,
                                                .padding = one, .output_padding = one, .groups = 2,
                                                .dilation = two, .dtype = type));
    CASE("transpose2d", sg_conv_transpose_layer(g, name, 4, 2, SG_SHAPE(3, 2),
                                                .stride = SG_SHAPE(2, 3), .padding = SG_SHAPE(1, 0),
                                                .output_padding = SG_SHAPE(0, 2), .dtype = type));
    CASE("layer_norm", sg_layer_norm_layer(g, name, 4, .eps = 0.1, .no_bias = true, .dtype = type));
    CASE("batch_norm", sg_batch_norm_layer(g, name, 3, .eps = 0.1, .dtype = type));
    CASE("rms_norm", sg_rms_norm_layer(g, name, 4, .dtype = type));
    CASE("group_norm", sg_group_norm_layer(g, name, 2, 6, .eps = 0.01, .dtype = type));
    CASE("lstm", sg_lstm_layer(g, name, 5, 2, .dtype = type));
    CASE("lstm_no_bias", sg_lstm_layer(g, name, 2, 3, .no_bias = true, .dtype = type));
    CASE("gru", sg_gru_layer(g, name, 5, 2, .dtype = type));
    return sg_gru_layer(g, name, 2, 3, .no_bias = true, .dtype = type);
}

/* Each case runs in four ways. */
enum { PLAIN, FLOAT32, STRIDED, REPLAYED, WAYS };

enum { MOST = 3 };

typedef struct {
    const char *name;
    int way;
    sg_dtype type;
    double tolerance;
    int input_count, output_count;
    sg_tensor *inputs[MOST], *outputs[MOST];
    const char *input_names[MOST], *output_names[MOST];
} trial;

static trial trial_of(const char *name, int way)
{
    return (trial){name, way, way == FLOAT32 ? SG_F32 : SG_F64,
                   .tolerance = way == FLOAT32 ? 1e-5 : 1e-12};
}

static sg_tensor *add_input(trial *t, const char *what)
{
    sg_tensor *x = pytorch_tensor(t->name, what);
    t->input_names[t->input_count] = what;
    t->inputs[t->input_count++] = x;
    if (t->way == REPLAYED)
        sg_set(x, 1); /* assert_trial puts the numbers back */
    if (t->way == STRIDED)
        x = sg_squeeze(sg_slice(sg_stack((sg_tensor *[]){x, x}, 2, -1), -1, 0, 1), -1);
    return x->data.dtype == SG_F64 && t->way == FLOAT32 ? sg_cast(x, SG_F32) : x;
}

static void add_output(trial *t, const char *what, sg_tensor *y)
{
    ck_assert_msg(y, "%.500s", last_error());
    ck_assert_int_eq(y->data.dtype, t->type);
    t->output_names[t->output_count] = what;
    t->outputs[t->output_count++] = y;
}

static void assert_trial(const trial *t)
{
    sg_tensor *loss = sg_full(g, SG_SCALAR, t->type, 0);
    for (int i = 0; i < t->output_count; i++)
        loss = sg_add(loss, sg_sum(sg_sin(t->outputs[i]), SG_ALL));
    if (t->way == REPLAYED) {
        for (int i = 0; i < t->input_count; i++)
            sg_set(t->inputs[i], pytorch_tensor(t->name, t->input_names[i])->data);
        sg_forward(loss);
    }
    ck_assert_int_eq(sg_backward(loss), 0);
    for (int i = 0; i < t->output_count; i++)
        assert_pytorch(t->outputs[i]->data, t->name, t->output_names[i], "", t->tolerance);
    for (int i = 0; i < t->input_count; i++)
        if (sg_wants_grad(t->inputs[i]))
            assert_pytorch(t->inputs[i]->grad, t->name, t->input_names[i], ".grad", t->tolerance);
    for (int64_t i = 0; i < sg_param_count(g); i++) {
        sg_tensor *p = sg_as_tensor(sg_param_at(g, i));
        assert_pytorch(p->grad, t->name, sg_label_of(p), ".grad", t->tolerance);
    }
}

START_TEST(a_layer_gives_pytorchs_results_and_gradients)
{
    trial t = trial_of(layers[_i / WAYS], _i % WAYS);
    sg_layer *layer = layer_of(t.name, "layer", t.type);
    load_pytorch_weights(t.name);
    sg_tensor *x = add_input(&t, "x");
    sg_tensor *c = strstr(t.name, "lstm") ? add_input(&t, "c") : NULL;
    sg_tensor *h = c || strstr(t.name, "gru") ? add_input(&t, "h") : NULL;
    add_output(&t, "y", h ? sg_recur(layer, x, &h, c ? &c : NULL) : sg_apply(layer, x));
    if (h)
        add_output(&t, "last_h", h);
    if (c)
        add_output(&t, "last_c", c);
    assert_trial(&t);
}
END_TEST

START_TEST(a_norm_gives_pytorchs_results_and_gradients)
{
    trial t = trial_of(norms[_i / WAYS], _i % WAYS);
    sg_tensor *x = add_input(&t, "x");
    sg_tensor *weight = strstr(t.name, "no_weight") ? NULL : add_input(&t, "weight");
    sg_tensor *bias = strcmp(t.name, "group") == 0 ? add_input(&t, "bias") : NULL;
    int64_t groups = bias ? 2 : weight ? 1 : 3;
    add_output(&t, "y",
               strstr(t.name, "rms") ? sg_rms_norm(x, weight, 0.1)
                                     : sg_group_norm(x, groups, weight, bias, 0.1));
    assert_trial(&t);
}
END_TEST

START_TEST(float64_batch_norm_keeps_pytorchs_running_statistics)
{
    sg_apply(layer_of("batch_norm", "n", SG_F64), pytorch_tensor("batch_norm", "x"));
    const char *const names[] = {"n.running_mean", "n.running_var", "n.num_batches_tracked"};
    for (int i = 0; i < COUNT(names); i++)
        assert_pytorch(sg_tensor_named(g, names[i])->data, "batch_norm", names[i] + strlen("n."),
                       ".after", 1e-12);
    ck_assert_int_eq(sg_tensor_named(g, names[2])->data.dtype, SG_I64);
}
END_TEST

/* With 300 or more numbers, 10% is about four standard errors of their root mean square. */
START_TEST(initial_values_are_as_large_as_pytorchs)
{
    enum { COPIES = 150, MOST_PARAMS = 4 };
    for (int i = 0; i < COPIES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        layer_of(layers[_i], name, SG_F64);
    }
    sg_array sizes = pytorch_array(layers[_i], "initial_sizes", "");
    ck_assert_int_eq(sg_param_count(g), COPIES * sg_count(sizes));
    double squares[MOST_PARAMS] = {0};
    for (int64_t i = 0; i < sg_param_count(g); i++) {
        sg_array p = sg_as_tensor(sg_param_at(g, i))->data;
        double *numbers = doubles_of(p);
        for (int64_t k = 0; k < sg_count(p); k++)
            squares[i % sg_count(sizes)] += numbers[k] * numbers[k] / (double)sg_count(p) / COPIES;
        free(numbers);
    }
    for (int64_t i = 0; i < sg_count(sizes); i++)
        ck_assert_double_le(fabs(sqrt(squares[i]) - element_of(sizes, i)),
                            0.1 * element_of(sizes, i));
    sg_array_free(sizes);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!READS_SAFETENSORS)
        exit(SKIPPED);
    tcase_add_loop_test(tests, a_layer_gives_pytorchs_results_and_gradients, 0,
                        COUNT(layers) * WAYS);
    tcase_add_loop_test(tests, a_norm_gives_pytorchs_results_and_gradients, 0, COUNT(norms) * WAYS);
    tcase_add_test(tests, float64_batch_norm_keeps_pytorchs_running_statistics);
    tcase_add_loop_test(tests, initial_values_are_as_large_as_pytorchs, 0, COUNT(layers));
}
