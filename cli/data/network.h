/* A model's network is a multilayer perceptron: linear layers with a ReLU between them. */
#ifndef CLI_DATA_NETWORK_H
#define CLI_DATA_NETWORK_H

#include "model.h"

typedef struct {
    sg_graph *graph;
    sg_layer *layers[MOST_LAYERS];
    int layer_count;
    int64_t outputs; /* the last layer's size, or the input size if there is no layer yet */
} network;

network network_new(const char *device, int64_t inputs); /* the device may be NULL */
void add_layer(network *net, int64_t outputs);

network network_of(const model *m, const char *device);
void copy_weights_to_model(const network *net, model *m);

/* Both map (rows, inputs) to (rows, outputs). The second returns a float32 array on the host, which
 * the caller must free. */
sg_tensor *forward(const network *net, sg_tensor *x);
sg_array outputs_for(const network *net, sg_array x);

/* These take one row of logits. A class has the probability exp(logit - log_sum_exp). */
int64_t argmax(const float *logits, int64_t classes);
double log_sum_exp(const float *logits, int64_t classes);

#endif
