/* Writes the files that .ci/page.sh tries, into the folder that it is given. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include <stdlib.h>
#include <unistd.h>

#include <stepgrad.h>

/* y = a * a + 0 * z, at a = 3 */
static sg_value *scalars(sg_graph *g)
{
    sg_value *a = sg_var(g, 3, "a"), *z = sg_var(g, 7, "z");
    return sg_label(sg_add(sg_label(sg_mul(a, a), "b"), sg_label(sg_mul(0, z), "c")), "y");
}

static sg_tensor *tensors(sg_graph *g)
{
    sg_tensor *x = sg_const(g, sg_view((float[]){1, -2, 3, 4, 5, 0}, SG_SHAPE(2, 3)));
    sg_tensor *w = sg_var(g, sg_view((float[]){1, 1, 1}, SG_SHAPE(3)), "w");
    sg_tensor *wide = sg_label(sg_full(g, SG_SHAPE(3, 200), SG_F32, 1), "wide");
    return sg_sum(sg_matmul(sg_mul(sg_label(x, "x"), w), wide), SG_ALL);
}

/* A long rule, a long line of source and long names, over a heat map. */
static sg_tensor *wordy(sg_graph *g)
{
    const char *name = "the mean over one batch of the surprise at the right class, in nats";
    sg_tensor *x = sg_var(g, sg_view((float[]){1, 2, 3}, SG_SHAPE(1, 3)), "x");
    sg_tensor *labels = sg_const(g, sg_view((int64_t[]){2}, SG_SHAPE(1)));
    sg_site here = TESTS_FOLDER "/page/write_pages.c:" SG_DIGITS_(__LINE__); /* a full path */
    return sg_label(sg_tensor_cross_entropy(x, labels, here), name);
}

static sg_value *chain(sg_graph *g, int length)
{
    sg_value *x = sg_var(g, 1, "x"), *y = x;
    for (int i = 0; i < length; i++)
        y = sg_add(y, x);
    return y;
}

static void write_labels(sg_graph *g)
{
    const char *label = "</script><img src=x> \"\\N\" &lt;\n\xce\xb8";
    sg_value *y = sg_exp(sg_var(g, 0, label));
    sg_save_html(y, "labels.html");
    sg_save_dot(y, "labels.dot");
    sg_plot *plot = sg_plot_new(label, label, label);
    sg_plot_dot(plot, label, 0, 0);
    sg_plot_save(plot, "labels.svg");
    sg_plot_free(plot);
}

int main(int argc, char **argv)
{
    if (argc != 2 || chdir(argv[1]) != 0)
        return EXIT_FAILURE;
    sg_graph *g = sg_graph_new();
    sg_save_html(scalars(g), "scalars.html");
    sg_save_html(tensors(g), "tensors.html");
    sg_save_html(chain(g, 1000000), "large.html");
    sg_save_html(wordy(g), "wordy.html");
    write_labels(g);
    setenv("PATH", "/no/graphviz/here", 1);
    sg_save_html(scalars(g), "table.html");
    sg_graph_free(g);
    return EXIT_SUCCESS;
}
