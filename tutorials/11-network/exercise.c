#include "network.h"

/* A node for b + w[0] * x[0] + ... + w[n - 1] * x[n - 1]. */
Value *neuron(Value **x, Value *const *w, Value *b, int n)
{
    TODO();
}

/* Sets y[j] to what neuron j of the layer makes of x: after a relu, if with_relu is true. x and y
 * must be two different arrays. */
void apply_layer(const Layer *layer, Value **x, Value **y, bool with_relu)
{
    TODO();
}

/* Sends x through the layers, with a relu in all but the last, which has one output. Gives that
 * output. The caller's array x stays as it is. */
Value *apply_network(const Network *net, Value **x)
{
    TODO();
}
