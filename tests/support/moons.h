/* micrograd's demo, for the tests and the benchmark: 100 points through a 2-16-16-1 network. */
#ifndef TESTS_SUPPORT_MOONS_H
#define TESTS_SUPPORT_MOONS_H

#include <stepgrad.h>

enum { MOONS_POINTS = 100, MOONS_WEIGHTS = 337, MOONS_STEPS = 100 };

typedef enum moons_style {
    MOONS_OP_BY_OP,   /* each neuron is a chain of sg_mul and sg_add */
    MOONS_DOT,        /* each neuron is an sg_dot_of */
    MOONS_REPLAY,     /* that graph, built once and recomputed by sg_forward */
    MOONS_VECTORIZED, /* the graph of the first style, built once, vectorized and replayed */
    MOONS_STYLES
} moons_style;

typedef struct moons_data {
    double points[MOONS_POINTS][3]; /* x1, x2, and a label of -1 or 1 */
    double weights[MOONS_WEIGHTS];
    double expected[MOONS_STEPS][3]; /* micrograd's step, loss and accuracy */
} moons_data;

bool moons_load(moons_data *data, const char *folder);
sg_value *moons_loss(sg_graph *g, sg_value **w, const moons_data *data, moons_style style);
void moons_train(const moons_data *data, moons_style style, double losses[MOONS_STEPS]);

#endif
