#include "judge.h"
#include "network.h"

static void check_neuron(void)
{
    trying("neuron with x = {2, 3}, w = {10, 100} and b = 1");
    Value *x[] = {leaf(2), leaf(3)}, *w[] = {leaf(10), leaf(100)}, *b = leaf(1);
    Value *y = neuron(x, w, b, 2);
    suspect("sum-dropped", y == b,
            "That is just b. add makes a new node, and changes nothing, so keep its result: sum = "
            "add(sum, ...);");
    suspect("no-bias", y->data == 320, "The bias is missing. Start the sum from b.");
    expect("its data", y->data, 321);
    backward(y);
    suspect("breaks-the-graph", w[0]->grad == 0 || x[0]->grad == 0 || b->grad == 0,
            "The number is right, but no gradient gets through. Arithmetic on ->data leaves no "
            "trace in the graph: use add and mul on the nodes themselves.");
    insist(near(w[0]->grad, 2) && near(x[0]->grad, 10) && near(b->grad, 1),
           "after backward, the grads of w[0], x[0] and b are %g, %g and %g, and should be 2, 10 "
           "and 1",
           w[0]->grad, x[0]->grad, b->grad);

    trying("neuron with x = {2}, w = {-10} and b = 1");
    w[0] = leaf(-10);
    expect("its data", neuron(x, w, b, 1)->data, -19);
}

typedef enum { RIGHT, NO_RELU, RELU_ON_LAST, ONE_ARRAY } Way;

static double plain_neuron(const Layer *layer, int j, const double *x, bool with_relu)
{
    double sum = layer->b[j]->data;
    for (int i = 0; i < layer->inputs; i++)
        sum += layer->w[j][i]->data * x[i];
    return with_relu ? fmax(sum, 0) : sum;
}

static double plain_network(const Network *net, double x0, double x1, Way way)
{
    double rows[MOST_LAYERS + 1][MOST_WIDTH] = {{x0, x1}};
    const double *x = rows[0];
    for (int k = 0; k < net->layer_count; k++) {
        double *y = rows[way == ONE_ARRAY ? 1 : k + 1];
        bool with_relu = way == RELU_ON_LAST || (way != NO_RELU && k < net->layer_count - 1);
        for (int j = 0; j < net->layers[k].outputs; j++)
            y[j] = plain_neuron(&net->layers[k], j, x, with_relu);
        x = y;
    }
    return x[0];
}

static void check_layer(bool with_relu)
{
    trying("apply_layer %s relu, for x = {1, -2}, w = {{1, 2}, {3, -4}, {5, 6}}, b = {0, 1, 2}",
           with_relu ? "with" : "without");
    Layer layer = {2,
                   3,
                   {{leaf(1), leaf(2)}, {leaf(3), leaf(-4)}, {leaf(5), leaf(6)}},
                   {leaf(0), leaf(1), leaf(2)}};
    Value *x[] = {leaf(1), leaf(-2)}, *y[3] = {NULL};
    apply_layer(&layer, x, y, with_relu);
    for (int j = 0; j < 3; j++) {
        insist(y[j], "y[%d] is not set", j);
        suspect("relu-dropped", with_relu && y[j]->data < 0,
                "No relu gives a negative number. relu makes a new node, and changes nothing, so "
                "keep its result: y[j] = relu(...);");
        expect(phrase("y[%d]->data", j), y[j]->data,
               plain_neuron(&layer, j, (double[]){1, -2}, with_relu));
    }
}

static void check_network(const char *name, const Network *net, double x0, double x1)
{
    trying("apply_network of %s, at x = {%g, %g}", name, x0, x1);
    Value *first = leaf(x0), *x[MOST_WIDTH] = {first, leaf(x1)}, *y = apply_network(net, x);
    insist(x[0] == first, "the caller's x[0] was written over");
    suspect("no-relu", near(y->data, plain_network(net, x0, x1, NO_RELU)),
            "No relu was used, so the network is one straight sum. Every layer but the last needs "
            "one.");
    suspect("relu-on-last", near(y->data, plain_network(net, x0, x1, RELU_ON_LAST)),
            "The last layer has a relu too, so the answer can never be negative. Leave it out "
            "there.");
    suspect("one-array", near(y->data, plain_network(net, x0, x1, ONE_ARRAY)),
            "A layer wrote its outputs over its inputs, while its other neurons still needed "
            "them. Give the outputs an array of their own.");
    expect("the output", y->data, plain_network(net, x0, x1, RIGHT));
    backward(y);
    set_tolerance(1e-6);
    expect("x[0]->grad after backward", first->grad,
           (plain_network(net, x0 + 1e-6, x1, RIGHT) - plain_network(net, x0 - 1e-6, x1, RIGHT)) /
               2e-6);
    set_tolerance(1e-9);
}

void check(void)
{
    check_neuron();
    check_layer(false);
    check_layer(true);

    Network net = new_network(2, (int[]){2, 2, 1});
    const double exclusive_or[] = {1, 1, 0, 1, 1, -1, 1, -2, 0};
    for (int i = 0; i < net.param_count; i++)
        net.params[i]->data = exclusive_or[i];
    check_network("the lesson's 2-2-1 network", &net, 0.25, 0.25);
    check_network("the lesson's 2-2-1 network", &net, 2, 1);

    net = new_network(3, (int[]){2, 8, 8, 1});
    for (int k = -2; k <= 2; k++)
        check_network("a 2-8-8-1 network", &net, k, 1.5 - k);
    net = new_network(4, (int[]){2, 16, 5, 16, 1});
    check_network("a 2-16-5-16-1 network", &net, 0.5, -1);
    net = new_network(1, (int[]){2, 1});
    check_network("a 2-1 network", &net, 0.5, -1);
}
