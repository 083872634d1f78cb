/* The tools: inspecting, differentiating, plotting and exporting. */
#include "trials.h"

static sg_tensor *w;

/* The graph has a gradient already, which the tools must save and restore. */
static void make_parameter(void)
{
    w = sg_param(g, sg_view((double[]){1, 2, 3}, SG_SHAPE(3)), "w");
    sg_backward(sg_sum(w, SG_ALL));
}

static sg_value *root(void)
{
    return sg_tanh(sg_to_value(sg_mean(sg_mul(w, 0.25), SG_ALL)));
}

static bool note_gradient(void)
{
    return note_array(w->grad);
}

static bool step_there_and_back(void)
{
    sg_zero_grad(g);
    sg_stepper *stepper = sg_stepper_new(root());
    while (stepper && sg_stepper_next(stepper))
        continue;
    bool done = stepper && sg_stepper_back(stepper) && sg_stepper_next(stepper);
    sg_stepper_free(stepper);
    return done;
}

static bool check_gradients(void)
{
    return sg_gradcheck(root(), NULL) == 0;
}

static bool differentiate_twice(void)
{
    sg_value *x = sg_var(g, 0.5, "x"), *y = sg_add(sg_mul(sg_sin(x), x), sg_relu(x));
    sg_value *slope = sg_derivative(y, x);
    return slope && note_number(sg_tangent(slope, x));
}

/* The path has each op whose vjp does more than to call other ops. */
static bool build_hessian(void)
{
    sg_tensor *ids = sg_arange(g, 3, SG_I64),
              *h = sg_reshape(sg_gather(w, 0, ids), SG_SHAPE(1, 1, 3));
    h = sg_conv(h, h, NULL, .padding = SG_SHAPE(2));
    h = sg_avg_pool(sg_max_pool(h, .size = SG_SHAPE(2), .stride = SG_SHAPE(1)), .size = SG_SHAPE(2),
                    .stride = SG_SHAPE(1));
    h = sg_layer_norm(sg_attention_with(h, h, h, .causal = true), w, w, 0.1);
    h = sg_matmul(sg_reshape(h, SG_SHAPE(3, 1)), sg_unsqueeze(sg_softmax(w, 0), 0));
    sg_value *loss = sg_to_value(sg_cross_entropy(sg_embedding(h, ids), ids));
    sg_tensor *hessian = sg_hessian(loss, w);
    sg_value *slope = sg_jvp(loss, w, w);
    return hessian && slope && note_array(hessian->data) && note_number(slope->data);
}

static bool vectorize_a_sum(void)
{
    sg_value *a = sg_to_value(sg_sum(w, SG_ALL)), *b = sg_sin(a), *terms[200];
    for (int i = 0; i < COUNT(terms); i++)
        terms[i] = sg_cos(sg_tanh(sg_sub(sg_mul(i % 2 ? a : b, i), sg_exp(b))));
    sg_value *fast = sg_vectorize(sg_add(sg_sum_of(terms, COUNT(terms)), sg_detach(terms[3])));
    return fast && note_number(fast->data);
}

static bool export_with_training(void)
{
    char path[4096];
    snprintf(path, sizeof path, "%s", scratch_path("net"));
    sg_tensor *x = sg_arange(g, 3, SG_F64), *y = sg_softmax(sg_mul(w, x), 0);
    sg_value *loss = sg_tanh(sg_to_value(sg_dot(y, w)));
    sg_optimizer *opt = loss ? sg_adam(g, 0.1) : NULL;
    return opt &&
           sg_export(path, .inputs = {x}, .outputs = {y}, .loss = loss, .optimizer = opt) == 0;
}

static bool note_exported_code(void)
{
    return note_text(contents_of(scratch_path("net.c"))) && note_gradient();
}

static bool save_dot(void)
{
    return sg_save_dot(root(), output) == 0;
}

/* Without Graphviz, which takes longer than all the trials together. */
static void make_parameter_and_hide_dot(void)
{
    setenv("PATH", "/nowhere", 1);
    make_parameter();
}

/* With no sites, since a source line that cannot be read is left out, and is no error. */
static bool save_page(void)
{
    return sg_node_save_html((sg_node *)sg_value_exp(sg_value_var(g, 1, "x", NULL), NULL), output,
                             NULL) == 0;
}

static bool save_plot(void)
{
    sg_plot *plot = sg_plot_new("a title", "x", "y");
    bool good = plot != NULL;
    for (int i = 0; good && i < 100; i++)
        good = sg_plot_curve(plot, "square", i, i * i) == 0;
    good = good && sg_plot_save(plot, output) == 0;
    sg_plot_free(plot);
    return good;
}

static bool make_progress_bar(void)
{
    sg_progress *bar = sg_progress_new(stderr, "a title", 1);
    sg_progress_free(bar);
    return bar != NULL;
}

static const job jobs[] = {
    {"stepping", step_there_and_back, make_parameter, .afterwards = note_gradient},
    {"gradcheck", check_gradients, make_parameter, .afterwards = note_gradient},
    {"a second derivative", .attempt = differentiate_twice},
    {"a Hessian", build_hessian, make_parameter, .afterwards = note_gradient},
    {"vectorizing", vectorize_a_sum, .prepare = make_parameter},
    {"exporting", export_with_training, make_parameter, .afterwards = note_exported_code},
    {"saving for Graphviz", save_dot, .prepare = make_parameter},
    {"saving a page", save_page, .prepare = make_parameter_and_hide_dot},
    {"saving a plot", .attempt = save_plot},
    {"a progress bar", .attempt = make_progress_bar},
};

START_TEST(a_tool_survives_every_shortage)
{
    try_every_shortage(&jobs[_i]);
}
END_TEST

void add_tool_jobs(TCase *tests)
{
    tcase_add_loop_test(tests, a_tool_survives_every_shortage, 0, COUNT(jobs));
}
