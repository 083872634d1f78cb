/* The contents of a plot. plot.c collects them, and svg.c draws them. */
#ifndef SG_PLOT_PLOT_H
#define SG_PLOT_PLOT_H

#include "runtime/runtime.h"
#include "stepgrad/plot.h"

enum { SG_MOST_SERIES = 16 }; /* a longer legend would be unreadable */

typedef struct sg_point {
    double x, y;
} sg_point;

typedef struct sg_series {
    const char *name;
    bool is_curve; /* false for a set of dots */
    sg_point *points;
    int64_t count, capacity;
} sg_series;

struct sg_plot {
    sg_arena memory;
    const char *title, *x_label, *y_label;
    bool log_y;
    sg_series series[SG_MOST_SERIES];
    int count;
    const char *(*classify)(double x, double y, void *user);
    void *user;
};

int sg_find_series(const sg_plot *plot, const char *name, bool is_curve); /* or -1 */

#endif
