/* What the examples share: their options, a progress bar, and a plot of the loss. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <stepgrad.h>

typedef struct {
    const char *name, *about;
    const char *file_is; /* the help text for FILE, or NULL if the program takes no file */
    const char *file, *plot;
    int64_t epochs, seed;
    const char *output, *output_is; /* the file for a result, and its help text, or NULL */
} options;

/* Returns the defaults, changed by the command line. --help or a mistake ends the program. */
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
