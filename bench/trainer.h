/* The four tensor workloads: a network, one fixed batch, and an optimizer. */
#ifndef BENCH_TRAINER_H
#define BENCH_TRAINER_H

#include "support/networks.h"

enum { MOST_LAYERS = 3 };

typedef struct {
    sg_graph *graph;
    sg_layer *layers[MOST_LAYERS + 1]; /* ends with NULL */
    network net;                       /* used instead of the layers if net.batch > 0 */
    sg_tensor *x, *labels, *loss;
    sg_optimizer *opt;
    bool replays;
} trainer;

/* The name is tiny, mlp, cnn or gpt, optionally followed by "-replay". Returns false for any
 * other name. */
bool trainer_start(trainer *t, const char *name);

sg_tensor *trainer_logits(const trainer *t, sg_tensor *x);

/* Builds the graph (or replays it), clears the gradients, runs backward, and takes an optimizer
 * step. */
sg_tensor *trainer_step(trainer *t);

#endif
