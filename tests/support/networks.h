/* The CNN and the GPT that are compared with PyTorch, for results and for speed. They are written
 * with ops, since the library's layers are float32 only. */
#ifndef TESTS_SUPPORT_NETWORKS_H
#define TESTS_SUPPORT_NETWORKS_H

#include <stepgrad.h>

enum { MOST_NETWORK_PARAMS = 64 };

/* A CNN takes (batch, 1, size, size), and has `width` and then twice as many channels. A GPT takes
 * (batch, size) tokens, out of `classes`. */
typedef struct network {
    bool is_gpt;
    int64_t batch, size, width, classes, heads, depth;
    sg_tensor *params[MOST_NETWORK_PARAMS];
} network;

/* These draw from one simple sequence, which tests/reference/networks.py has too. */
void network_start(network *net, sg_graph *g, sg_dtype type);
void network_batch(const network *net, sg_graph *g, sg_tensor **x, sg_tensor **labels);

sg_tensor *network_logits(const network *net, sg_tensor *x);

#endif
