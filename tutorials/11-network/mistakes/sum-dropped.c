/* Wrong on purpose: the result of add is thrown away. */
#include "network.h"

Value *neuron(Value **x, Value *const *w, Value *b, int n)
{
    Value *sum = b;
    for (int i = 0; i < n; i++)
        add(sum, mul(w[i], x[i]));
    return sum;
}

void apply_layer(const Layer *layer, Value **x, Value **y, bool with_relu)
{
    for (int j = 0; j < layer->outputs; j++) {
        Value *sum = neuron(x, layer->w[j], layer->b[j], layer->inputs);
        y[j] = with_relu ? relu(sum) : sum;
    }
}

Value *apply_network(const Network *net, Value **x)
{
    Value *outputs[MOST_LAYERS][MOST_WIDTH];
    for (int k = 0; k < net->layer_count; k++) {
        apply_layer(&net->layers[k], x, outputs[k], k < net->layer_count - 1);
        x = outputs[k];
    }
    return x[0];
}
