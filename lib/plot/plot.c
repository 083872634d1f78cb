#include "plot/plot.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/runtime.h"

sg_plot *sg_plot_new(const char *title, const char *x_label, const char *y_label)
{
    sg_call call = {.name = "plot_new"};
    sg_plot *plot = calloc(1, sizeof *plot);
    if (!plot) {
        sg_report(call, "out of memory");
        return NULL;
    }
    if ((plot->title = sg_copy_text(call, &plot->memory, title ? title : "")) &&
        (plot->x_label = sg_copy_text(call, &plot->memory, x_label ? x_label : "")) &&
        (plot->y_label = sg_copy_text(call, &plot->memory, y_label ? y_label : "")))
        return plot;
    sg_plot_free(plot);
    return NULL;
}

void sg_plot_free(sg_plot *plot)
{
    if (plot)
        sg_arena_free(&plot->memory);
    free(plot);
}

int sg_find_series(const sg_plot *plot, const char *name, bool is_curve)
{
    for (int i = 0; name && i < plot->count; i++)
        if (plot->series[i].is_curve == is_curve && strcmp(plot->series[i].name, name) == 0)
            return i;
    return -1;
}

static sg_series *series_named(sg_call call, sg_plot *plot, const char *name, bool is_curve)
{
    int found = sg_find_series(plot, name, is_curve);
    if (found >= 0)
        return &plot->series[found];
    if (plot->count == SG_MOST_SERIES) {
        sg_report(call, "\"%s\" is one name too many: a plot holds %d", name, SG_MOST_SERIES);
        return NULL;
    }
    sg_series *series = &plot->series[plot->count];
    *series = (sg_series){.name = sg_copy_text(call, &plot->memory, name), .is_curve = is_curve};
    plot->count += series->name != NULL;
    return series->name ? series : NULL;
}

static int add(sg_call call, sg_plot *plot, const char *name, bool is_curve, sg_point point)
{
    if (!sg_not_null(call, plot, "the plot") || !sg_not_null(call, name, "the name"))
        return -1;
    sg_series *series = series_named(call, plot, name, is_curve);
    if (!series)
        return -1;
    if (series->count == series->capacity) {
        int64_t capacity = 2 * series->capacity + 64;
        sg_point *points = sg_alloc(call, &plot->memory, capacity * sizeof *points);
        if (!points)
            return -1;
        for (int64_t i = 0; i < series->count; i++)
            points[i] = series->points[i];
        series->points = points;
        series->capacity = capacity;
    }
    series->points[series->count++] = point;
    return 0;
}

int sg_plot_curve(sg_plot *plot, const char *name, double x, double y)
{
    return add((sg_call){.name = "plot_curve"}, plot, name, true, (sg_point){x, y});
}

int sg_plot_dot(sg_plot *plot, const char *name, double x, double y)
{
    return add((sg_call){.name = "plot_dot"}, plot, name, false, (sg_point){x, y});
}

int sg_plot_regions(sg_plot *plot, const char *(*classify)(double x, double y, void *user),
                    void *user)
{
    if (!sg_not_null((sg_call){.name = "plot_regions"}, plot, "the plot"))
        return -1;
    plot->classify = classify;
    plot->user = user;
    return 0;
}

int sg_plot_log_y(sg_plot *plot, bool on)
{
    if (!sg_not_null((sg_call){.name = "plot_log_y"}, plot, "the plot"))
        return -1;
    plot->log_y = on;
    return 0;
}
