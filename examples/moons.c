/* A 2-16-16-1 network, built from scalar values, learns to separate two interlocking half
 * circles. */
#include <math.h>

#include "common.h"

enum { POINTS = 100, WIDTH = 16 };

typedef struct {
    double x, y, label; /* the label is 1 or -1 */
} point;

typedef struct {
    sg_value *weights[WIDTH], *bias;
    int inputs;
} neuron;

typedef struct {
    sg_graph *g;
    neuron first[WIDTH], second[WIDTH], output;
} network;

static double between(sg_graph *g, double low, double high)
{
    return low + (high - low) * sg_random(g);
}

static point point_new(sg_graph *g, double label)
{
    double angle = between(g, 0, acos(-1)), radius = between(g, 0.85, 1.15);
    return (point){label * (radius * cos(angle) - 0.5), label * (radius * sin(angle) - 0.25),
                   label};
}

static neuron neuron_new(sg_graph *g, int inputs)
{
    neuron n = {.bias = sg_param(g, 0, NULL), .inputs = inputs};
    for (int i = 0; i < inputs; i++)
        n.weights[i] = sg_param(g, between(g, -1, 1), NULL);
    return n;
}

static sg_value *weighted_sum(const neuron *n, sg_value **inputs)
{
    return sg_add(sg_dot_of(n->weights, inputs, n->inputs), n->bias);
}

/* The score should be positive for the upper moon, and negative for the lower one. */
static sg_value *score(const network *net, double x, double y)
{
    sg_value *input[] = {sg_const(net->g, x), sg_const(net->g, y)}, *first[WIDTH], *second[WIDTH];
    for (int j = 0; j < WIDTH; j++)
        first[j] = sg_relu(weighted_sum(&net->first[j], input));
    for (int j = 0; j < WIDTH; j++)
        second[j] = sg_relu(weighted_sum(&net->second[j], first));
    return weighted_sum(&net->output, second);
}

static void train(const network *net, const point *points, options o)
{
    sg_optimizer *opt = sg_sgd(net->g, 0.3);
    monitor m = monitor_new(o, 1);
    for (int64_t epoch = 0; epoch < o.epochs; epoch++) {
        /* The hinge loss: a point costs nothing once label * score has reached 1. */
        sg_value *losses[POINTS];
        for (int i = 0; i < POINTS; i++) {
            sg_value *margin = sg_mul(points[i].label, score(net, points[i].x, points[i].y));
            losses[i] = sg_relu(sg_sub(1, margin));
        }
        sg_value *loss = sg_div(sg_sum_of(losses, POINTS), POINTS);
        monitor_step(&m, loss->data);

        sg_zero_grad(net->g);
        sg_backward(loss);
        sg_update(opt);
        sg_graph_reset(net->g);
    }
    monitor_finish(&m);
    int right = 0;
    for (const point *p = points; p < points + POINTS; p++)
        right += p->label * score(net, p->x, p->y)->data > 0;
    printf("It gets %d of %d right.\n", right, POINTS);
}

static const char *moon_of(double label)
{
    return label > 0 ? "upper moon" : "lower moon";
}

static const char *classify(double x, double y, void *user)
{
    const network *net = user;
    sg_graph_reset(net->g);
    return moon_of(score(net, x, y)->data);
}

static void plot(network *net, const point *points, const char *path)
{
    sg_plot *figure = sg_plot_new("Two moons, and the network's decision boundary", "x", "y");
    for (const point *p = points; p < points + POINTS; p++)
        sg_plot_dot(figure, moon_of(p->label), p->x, p->y);
    sg_plot_regions(figure, classify, net);
    sg_plot_save(figure, path);
    sg_plot_free(figure);
}

int main(int argc, char **argv)
{
    options o = read_options(
        argc, argv,
        (options){"moons", "A network of scalar values learns to separate two half circles.",
                  "an SVG file, for a plot of the points and the boundary",
                  .plot = "moons-loss.svg", .epochs = 100});
    network net = {.g = sg_graph_new()};
    sg_seed(net.g, o.seed);
    point points[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = point_new(net.g, i % 2 ? 1 : -1);
    for (int j = 0; j < WIDTH; j++) {
        net.first[j] = neuron_new(net.g, 2);
        net.second[j] = neuron_new(net.g, WIDTH);
    }
    net.output = neuron_new(net.g, WIDTH);

    train(&net, points, o);
    if (o.file)
        plot(&net, points, o.file);
    sg_graph_free(net.g);
    return 0;
}
