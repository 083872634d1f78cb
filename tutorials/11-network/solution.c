#include "network.h"

/* A node for b + w[0] * x[0] + ... + w[n - 1] * x[n - 1]. */
Value *neuron(Value **x, Value *const *w, Value *b, int n)
{
    Value *sum = b;
    for (int i = 0; i < n; i++)
        sum = add(sum, mul(w[i], x[i]));
    return sum;
}

/* Sets y[j] to what neuron j of the layer makes of x: after a relu, if with_relu is true. x and y
 * must be two different arrays. */
void apply_layer(const Layer *layer, Value **x, Value **y, bool with_relu)
{
    for (int j = 0; j < layer->outputs; j++) {
        Value *sum = neuron(x, layer->w[j], layer->b[j], layer->inputs);
        y[j] = with_relu ? relu(sum) : sum;
    }
}

/* Sends x through the layers, with a relu in all but the last, which has one output. Gives that
 * output. The caller's array x stays as it is. */
Value *apply_network(const Network *net, Value **x)
{
    Value *outputs[MOST_LAYERS][MOST_WIDTH];
    for (int k = 0; k < net->layer_count; k++) {
        apply_layer(&net->layers[k], x, outputs[k], k < net->layer_count - 1);
        x = outputs[k];
    }
    return x[0];
}
