/* The exported code of each op, and of random graphs, against the library. Other tests compare the
 * library with PyTorch on the same cases. */
#include "support/exported.h"
#include "support/random_programs.h"
#include "support/reference.h"

static void start_graph(void)
{
    sg_graph_free(g);
    g = sg_graph_new();
}

/* The three optimizers take turns. */
static sg_optimizer *optimizer_for(int turn)
{
    sg_optimizer *opt = turn % 3 == 0 ? sg_adam(g, 1e-3) : sg_sgd(g, 1e-4);
    opt->eps = 1e-2; /* so that Adam does not enlarge a gradient that is only a rounding error */
    opt->momentum = turn % 3 == 1 ? 0.5 : 0;
    opt->weight_decay = 0.01;
    return opt;
}

static bool has_elements(const reference *c)
{
    for (int i = 0; i < c->input_count; i++)
        if (sg_count(c->in[i]) == 0)
            return false;
    return sg_count(c->out) > 0;
}

/* Floats become parameters, and integers become inputs. A case that has no second derivatives has
 * an infinity or no gradient, so it only runs forward. */
static void add_case(const char *file, int index, sg_dtype type)
{
    const reference *c = reference_case(file, index);
    if (sg_count(c->out) == 0)
        return;
    start_graph();
    sg_export_options o = {0};
    sg_tensor *x[MOST_INPUTS] = {NULL};
    for (int i = 0, inputs = 0; i < c->input_count; i++) {
        x[i] = sg_const(g, c->in[i]);
        if (c->in[i].dtype == SG_F32 || c->in[i].dtype == SG_F64)
            x[i] = sg_param(g, sg_cast(x[i], type)->data, NULL);
        else if (sg_count(c->in[i]) > 0)
            o.inputs[inputs++] = x[i];
    }
    sg_tensor *y = o.outputs[0] = reference_op(c, x);
    if (sg_array_ok(c->second) && has_elements(c)) {
        o.loss = sg_mean(sg_mul(sg_tanh(y), sg_cast(sg_const(g, c->up), type)), SG_ALL);
        o.optimizer = optimizer_for(index);
    }
    for (int i = 0, outputs = 1; !o.loss && sg_array_ok(c->up) && i < c->input_count; i++)
        if (sg_wants_grad(x[i]) && sg_count(c->in[i]) > 0)
            o.outputs[outputs++] = sg_vjp(y, x[i], sg_cast(sg_const(g, c->up), type));
    add_model(c->where, &o, type == SG_F32 ? 2e-5 : 1e-12);
}

START_TEST(every_op_agrees_forward_and_after_training)
{
    const char *file = _i / 2 ? "convolution.txt" : "ops.txt";
    for (int index = 0; index < reference_count(file); index++)
        add_case(file, index, _i % 2 ? SG_F32 : SG_F64);
    assert_models_agree("");
}
END_TEST

START_TEST(zeros_infinities_and_nan_agree)
{
    for (int index = 0; index < reference_count("edges.txt"); index++)
        add_case("edges.txt", index, reference_case("edges.txt", index)->in[0].dtype);
    assert_models_agree("");
}
END_TEST

/* Every second loss contains a derivative. */
START_TEST(random_graphs_agree)
{
    for (int seed = 0; seed < 40; seed++) {
        start_graph();
        sg_tensor *y = random_program(seed), *loss = sg_mean(sg_sin(y), SG_ALL);
        if (seed % 2)
            loss = sg_mean(sg_square(sg_derivative(loss, leaves[0])), SG_ALL);
        sg_export_options o = {.outputs = {y}, .loss = loss, .optimizer = optimizer_for(seed)};
        add_model("a random graph", &o, 1e-10);
    }
    assert_models_agree("");
}
END_TEST

START_TEST(every_cast_agrees)
{
    for (int index = 0; index < reference_count("casts.txt"); index++) {
        const reference *c = reference_case("casts.txt", index);
        if (c->in[0].dtype < SG_F32 || c->out.dtype < SG_F32)
            continue;
        sg_tensor *x = sg_const(g, c->in[0]), *extremes = F64(SG_SHAPE(4), NAN, -1e30, 1e30, -0.9);
        sg_export_options o = {
            .inputs = {x},
            .outputs = {sg_cast(x, c->out.dtype),
                        sg_cast(sg_cast(extremes, x->data.dtype), c->out.dtype)}};
        add_model(c->where, &o, 0);
    }
    assert_models_agree("");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_op_agrees_forward_and_after_training, 0, 4);
    tcase_add_test(tests, zeros_infinities_and_nan_agree);
    tcase_add_test(tests, random_graphs_agree);
    tcase_add_test(tests, every_cast_agrees);
}
