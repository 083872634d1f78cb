/* Plots with axes and a legend, saved as SVG files. You must free a plot. It copies the strings
 * that you give it. */
#ifndef STEPGRAD_PLOT_H
#define STEPGRAD_PLOT_H

#include "array.h"

SG_PUBLIC_BEGIN_

typedef struct sg_plot sg_plot;

sg_plot *sg_plot_new(const char *title, const char *x_label, const char *y_label); /* may be NULL */
void sg_plot_free(sg_plot *plot);

/* Each adds the point (x, y) to the curve, or to the set of dots, with this name. A point that is
 * not finite is left out, and leaves a gap in a curve. */
int sg_plot_curve(sg_plot *plot, const char *name, double x, double y);
int sg_plot_dot(sg_plot *plot, const char *name, double x, double y);

/* Shows a decision boundary. When the plot is saved, `classify` is called for many points. It
 * returns the name of a set of dots, whose colour the background gets there, or NULL for white. */
int sg_plot_regions(sg_plot *plot, const char *(*classify)(double x, double y, void *user),
                    void *user);

int sg_plot_log_y(sg_plot *plot, bool on); /* a log axis leaves out points with y <= 0 */
int sg_plot_save_at(const sg_plot *plot, const char *path, sg_site site);

SG_PUBLIC_END_
#endif
