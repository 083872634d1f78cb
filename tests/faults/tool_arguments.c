/* Bad arguments to the functions of inspect.h, export.h and plot.h. */
#include "arguments.h"

static const char *classify(double x, double y, void *user)
{
    return x < y ? user : NULL;
}

void try_tools(void)
{
    FILE *shown = capture();
    sg_progress *bar = sg_progress_new(shown, "title", 2000);
    REFUSES(sg_node_trace, NULL, stdout, site);
    REFUSES(sg_node_trace, root, NULL, site);
    REFUSES(sg_node_step_through, NULL, stdout, site);
    REFUSES(sg_node_step_through, root, NULL, site);
    REFUSES(sg_node_save_dot, NULL, path, site);
    REFUSES(sg_node_save_dot, root, NULL, site);
    REFUSES(sg_node_save_html, NULL, path, site);
    REFUSES(sg_node_save_html, root, NULL, site);
    REFUSES(sg_node_gradcheck, NULL, stdout, site);
    ACCEPTS(sg_node_gradcheck, root, NULL, site);
    const sg_export_options exported = {.outputs = {root}};
    REFUSES(sg_export_at, NULL, &exported, site);
    REFUSES(sg_export_at, path, NULL, site);
    REFUSES(sg_node_stepper, NULL, site);
    sg_stepper *stepper = sg_node_stepper(root, NULL);
    REFUSES(sg_stepper_next, NULL);
    REFUSES(sg_stepper_back, NULL);
    REFUSES(sg_stepper_print, NULL, stdout);
    REFUSES(sg_stepper_print, stepper, NULL);
    IGNORES(sg_stepper_free, NULL);
    REFUSES(sg_progress_new, NULL, "title", 1);
    REFUSES(sg_progress_new, stdout, NULL, 1);
    REFUSES(sg_progress_new, stdout, "title", bad.size);
    REPORTS(sg_progress_update, NULL, 1, "note");
    IGNORES(sg_progress_update, bar, bad.index, "note");
    IGNORES(sg_progress_update, bar, 1, NULL);
    IGNORES(sg_progress_free, NULL);
    sg_stepper_free(stepper);
    sg_progress_free(bar);
    fclose(shown);
}

void try_plots(void)
{
    sg_plot *plot = sg_plot_new("title", "x", "y");
    sg_plot_curve(plot, "a", 0, 0);
    IGNORES(sg_plot_free, NULL);
    REFUSES(sg_plot_curve, NULL, "a", 1, 1);
    REFUSES(sg_plot_curve, plot, NULL, 1, 1);
    ACCEPTS(sg_plot_curve, plot, "a", bad.number, 1);
    ACCEPTS(sg_plot_curve, plot, "a", 1, bad.number);
    REFUSES(sg_plot_dot, NULL, "a", 1, 1);
    REFUSES(sg_plot_dot, plot, NULL, 1, 1);
    ACCEPTS(sg_plot_dot, plot, "a", bad.number, 1);
    ACCEPTS(sg_plot_dot, plot, "a", 1, bad.number);
    REFUSES(sg_plot_regions, NULL, classify, out);
    ACCEPTS(sg_plot_regions, plot, NULL, out);
    ACCEPTS(sg_plot_regions, plot, classify, NULL);
    REFUSES(sg_plot_log_y, NULL, true);
    REFUSES(sg_plot_save_at, NULL, path, site);
    REFUSES(sg_plot_save_at, plot, NULL, site);
    sg_plot_free(plot);
    MAKES(sg_plot_free, sg_plot_new, NULL, "x", "y");
    MAKES(sg_plot_free, sg_plot_new, "title", NULL, "y");
    MAKES(sg_plot_free, sg_plot_new, "title", "x", NULL);
}

void try_derivatives(void)
{
    sg_node *x = &t->node;
    REFUSES(sg_node_derivative, NULL, x, site);
    REFUSES(sg_node_derivative, root, NULL, site);
    REFUSES(sg_value_vectorize, NULL, site);
    REFUSES(sg_node_jacobian, NULL, x, site);
    REFUSES(sg_node_jacobian, root, NULL, site);
    REFUSES(sg_node_hessian, NULL, x, site);
    REFUSES(sg_node_hessian, root, NULL, site);
    REFUSES(sg_node_vjp, NULL, x, x, site);
    REFUSES(sg_node_vjp, x, NULL, x, site);
    REFUSES(sg_node_vjp, x, x, NULL, site);
    REFUSES(sg_node_jvp, NULL, x, x, site);
    REFUSES(sg_node_jvp, x, NULL, x, site);
    REFUSES(sg_node_jvp, x, x, NULL, site);
}
