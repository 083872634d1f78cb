/* Lesson 11: from a neuron to a network. */
#ifndef NETWORK_H
#define NETWORK_H

#include "zeroing.h"

enum { MOST_WIDTH = 16, MOST_LAYERS = 4 };

typedef struct {
    int inputs, outputs;              /* it has one neuron for each output */
    Value *w[MOST_WIDTH][MOST_WIDTH]; /* w[j][i] is the weight that neuron j gives to input i */
    Value *b[MOST_WIDTH];             /* b[j] is the bias of neuron j */
} Layer;

typedef struct {
    int layer_count;
    Layer layers[MOST_LAYERS];
    int param_count; /* all the weights and biases once more, in one list for train_step */
    Value *params[MOST_LAYERS * MOST_WIDTH * (MOST_WIDTH + 1)];
} Network;

/* You write these. */
Value *neuron(Value **x, Value *const *w, Value *b, int n);
void apply_layer(const Layer *layer, Value **x, Value **y, bool with_relu);
Value *apply_network(const Network *net, Value **x);

/* This is given, in network.c. The sizes of a 2-8-1 network are {2, 8, 1}, and it has 2 layers. */
Network new_network(int layer_count, const int *sizes);

#endif
