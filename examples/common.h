/* What the examples share: their options, a progress bar, and a plot of the loss. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <stepgrad.h>

typedef struct {
    const char *name, *about;
    const char *file_is; /* what the one argument that is no option means, or NULL for none */
    const char *file, *plot;
    int64_t epochs, seed;
} options;

/* Fills in what the command line changes. It ends the program after --help, or a mistake. */
options read_options(int argc, char **argv, options defaults);

typedef struct {
    options options;
    sg_progress *bar;
    sg_plot *plot;
    int64_t steps, done, pooled;
    double sum; /* of the last `pooled` losses, which are not in the plot yet */
} monitor;

monitor monitor_new(options o, int64_t steps_in_an_epoch);
void monitor_step(monitor *m, double loss);
void monitor_finish(monitor *m); /* saves the plot, and says where */

#endif
