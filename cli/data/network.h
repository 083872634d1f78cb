/* The network of a model, in a graph: linear layers, with a ReLU between each two. */
#ifndef CLI_DATA_NETWORK_H
#define CLI_DATA_NETWORK_H

#include "model.h"

typedef struct {
    sg_graph *graph;
    sg_layer *layers[MOST_LAYERS];
    int layer_count;
    int64_t outputs; /* of the last layer, or the inputs while there is none */
} network;

network network_new(const char *device, int64_t inputs); /* the device may be NULL */
void add_layer(network *net, int64_t outputs);

network network_of(const model *m, const char *device);
void keep_weights(const network *net, model *m);

/* (rows, inputs) gives (rows, outputs): as a node, and as float32 on the host, to be freed. */
sg_tensor *forward(const network *net, sg_tensor *x);
sg_array outputs_for(const network *net, sg_array x);

/* For one row of outputs. A class has the probability exp(logit - log_total). */
int64_t likeliest(const float *logits, int64_t classes);
double log_total(const float *logits, int64_t classes);

#endif
