/* The training loop. */
#ifndef CLI_DATA_FIT_H
#define CLI_DATA_FIT_H

#include "network.h"

typedef struct {
    sg_array x, y;
} examples;

typedef struct {
    double lr;
    int64_t epochs, batch; /* 0 for the defaults */
    sg_plot *plot;         /* or NULL */
} fit_options;

/* How well a network does on some rows. The loss is cross-entropy or the mean squared error. */
typedef struct {
    double loss, accuracy;
} score;

typedef struct {
    int64_t epochs, best_epoch; /* best_epoch is 0 if none gave finite numbers */
    score best;
    bool diverged;
    int signal; /* the signal that stopped training, or 0 */
} outcome;

/* Leaves the weights of the best epoch in the model. Ctrl-C ends the training, not the program. */
outcome fit(const network *net, model *m, examples training, examples validation, fit_options r);

#endif
