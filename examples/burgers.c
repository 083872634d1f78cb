/* A physics-informed neural network (Raissi, Perdikaris and Karniadakis, 2019). The network u(x, t)
 * sees no data. It learns to satisfy Burgers' equation, a model of a wave that becomes a shock:
 *
 *     u_t + u u_x = viscosity u_xx        u(x, 0) = -sin(pi x)        u(-1, t) = u(1, t) = 0
 *
 * The loss contains derivatives of the network, so its gradient is a third derivative. */
#include <math.h>

#include "common.h"

enum { LAYERS = 4, WIDTH = 32, POINTS = 1024, EDGE_POINTS = 128, STEPS_IN_AN_EPOCH = 500 };
static const double pi = 3.141592653589793, viscosity = 0.03;

typedef struct {
    sg_layer *layers[LAYERS];
} solver;

static solver solver_new(sg_graph *g, sg_dtype type)
{
    const int64_t widths[] = {2, WIDTH, WIDTH, WIDTH, 1};
    solver net;
    for (int i = 0; i < LAYERS; i++) {
        net.layers[i] = sg_linear_layer(g, NULL, widths[i], widths[i + 1], .dtype = type);
        sg_init_xavier_uniform(net.layers[i]->weight);
    }
    return net;
}

/* x, t and the result are (points, 1). */
static sg_tensor *solution(solver net, sg_tensor *x, sg_tensor *t)
{
    sg_tensor *h = sg_concat((sg_tensor *[]){x, t}, 2, 1);
    for (int i = 0; i < LAYERS - 1; i++)
        h = sg_tanh(sg_apply(net.layers[i], h));
    return sg_apply(net.layers[LAYERS - 1], h);
}

/* Each u depends only on its own point. So the gradient of their sum holds the derivative of each.
 */
static sg_tensor *equation_loss(solver net, sg_tensor *x, sg_tensor *t)
{
    sg_tensor *u = solution(net, x, t), *sum = sg_sum(u, SG_ALL);
    sg_tensor *u_t = sg_derivative(sum, t), *u_x = sg_derivative(sum, x);
    sg_tensor *u_xx = sg_derivative(sg_sum(u_x, SG_ALL), x);
    sg_tensor *residual = sg_sub(sg_add(u_t, sg_mul(u, u_x)), sg_mul(u_xx, viscosity));
    return sg_mean(sg_square(residual), SG_ALL);
}

static sg_tensor *random_column(sg_graph *g, int64_t count, double low, double high)
{
    sg_tensor *fractions = sg_rand(g, SG_SHAPE(count, 1), SG_F32);
    return sg_var(g, sg_add(sg_mul(fractions, high - low), low)->data, NULL);
}

static sg_tensor *boundary_loss(sg_graph *g, solver net)
{
    sg_tensor *x = random_column(g, EDGE_POINTS, -1, 1), *t = random_column(g, EDGE_POINTS, 0, 1);
    sg_tensor *zeros = sg_full(g, x->data.shape, SG_F32, 0);
    sg_tensor *ends = sg_where(sg_less(x, 0), -1, 1);
    return sg_add(sg_mse(solution(net, x, zeros), sg_neg(sg_sin(sg_mul(x, pi)))),
                  sg_mse(solution(net, ends, t), zeros));
}

static void train(sg_graph *g, solver net, options o)
{
    sg_optimizer *opt = sg_adam(g, 0);
    monitor m = monitor_new(o, STEPS_IN_AN_EPOCH);
    sg_plot_log_y(m.plot, true);
    for (; m.done < m.steps; sg_graph_reset(g)) {
        sg_tensor *x = random_column(g, POINTS, -1, 1), *t = random_column(g, POINTS, 0, 1);
        sg_tensor *loss = sg_add(equation_loss(net, x, t), sg_mul(boundary_loss(g, net), 10));
        sg_zero_grad(g);
        sg_backward(loss);
        opt->lr = 0.01 * sg_cosine_schedule(m.done, m.steps);
        sg_update(opt);
        monitor_step(&m, sg_item(loss));
    }
    monitor_finish(&m);
}

/* The Cole-Hopf transformation gives the exact u as a weighted mean of the initial condition. */
static double reference_solution(double x, double t)
{
    double sum = 0, weights = 0;
    for (int k = -3000; k <= 3000; k++) {
        double y = 0.001 * k;
        double weight = exp(-(cos(pi * y) / (2 * pi) + (x - y) * (x - y) / (4 * t)) / viscosity);
        sum -= weight * sin(pi * y);
        weights += weight;
    }
    return sum / weights;
}

static void compare(sg_graph *g, solver net, const char *path)
{
    enum { PLACES = 101 };
    static const double times[] = {0.25, 0.5, 1};
    sg_plot *plot = sg_plot_new("Burgers' equation", "x", "u");
    sg_tensor *x = sg_sub(sg_div(sg_arange(g, PLACES, SG_F32), (PLACES - 1) / 2.0), 1);
    x = sg_unsqueeze(x, 1);
    double worst = 0;
    for (int k = 0; k < 3; k++) {
        char name[32];
        snprintf(name, sizeof name, "network, t = %g", times[k]);
        sg_tensor *u = solution(net, x, sg_full(g, x->data.shape, SG_F32, times[k]));
        for (int i = 0; i < PLACES; i++) {
            double place = sg_element(x->data, i), exact = reference_solution(place, times[k]);
            sg_plot_curve(plot, name, place, sg_element(u->data, i));
            if (i % 2 == 0)
                sg_plot_dot(plot, "reference", place, exact);
            worst = fmax(worst, fabs(sg_element(u->data, i) - exact));
        }
    }
    printf("The largest difference from the reference solution is %.4f\n", worst);
    sg_plot_save(plot, path);
    sg_plot_free(plot);
    printf("Both are plotted in %s\n", path);
}

int main(int argc, char **argv)
{
    options o =
        read_options(argc, argv,
                     (options){"burgers", "A network learns to solve Burgers' equation.",
                               .plot = "burgers-loss.svg", .epochs = 10, .output = "burgers.svg",
                               .output_is = "the SVG file for a plot of the solution"});
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    solver net = solver_new(g, SG_F32);
    train(g, net, o);
    compare(g, net, o.output);
    sg_graph_free(g);
    return 0;
}
