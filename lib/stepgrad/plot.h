/* Plots, as SVG files with axes and a legend. A plot is yours to free. Its texts are copied. */
#ifndef STEPGRAD_PLOT_H
#define STEPGRAD_PLOT_H

#include "graph.h"

SG_PUBLIC_BEGIN_

typedef struct sg_plot sg_plot;

sg_plot *sg_plot_new(const char *title, const char *x_label, const char *y_label); /* or NULLs */
void sg_plot_free(sg_plot *plot);

/* Each adds one (x, y) to the curve, or the set of dots, of this name. What is not finite is left
 * out, and breaks a curve. */
int sg_plot_curve(sg_plot *plot, const char *name, double x, double y);
int sg_plot_dot(sg_plot *plot, const char *name, double x, double y);

/* A decision boundary. When the plot is saved, each place is tinted like the set of dots whose
 * name `classify` gives for it, or is left white for NULL. */
int sg_plot_regions(sg_plot *plot, const char *(*classify)(double x, double y, void *user),
                    void *user);

int sg_plot_log_y(sg_plot *plot, bool on); /* then y <= 0 is left out too */
int sg_plot_save_at(const sg_plot *plot, const char *path, sg_site site);

SG_PUBLIC_END_
#endif
