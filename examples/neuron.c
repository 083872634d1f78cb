/* One neuron, and every step of its backward pass.
 *
 *     neuron [PAGE.html]      also writes an interactive web page of the graph
 */
#include <stdio.h>
#include <stepgrad.h>

int main(int argc, char **argv)
{
    if (argc > 2 || (argc == 2 && argv[1][0] == '-')) {
        fputs("Usage: neuron [PAGE.html]\n", stderr);
        return 2;
    }

    sg_graph *g = sg_graph_new();
    sg_value *x = sg_const(g, 2.0);
    sg_value *w = sg_var(g, -0.5, "w");
    sg_value *b = sg_var(g, 1.5, "b");

    sg_value *xw = sg_label(sg_mul(x, w), "xw");
    sg_value *sum = sg_label(sg_add(xw, b), "sum");
    sg_value *y = sg_label(sg_tanh(sum), "y");
    sg_value *error = sg_label(sg_sub(1, y), "error");
    sg_value *loss = sg_label(sg_pow(error, 2), "loss");

    if (argc > 1)
        sg_save_html(loss, argv[1]);

    /* sg_backward(loss) computes the same gradients, but prints nothing. */
    puts("Each line is: gradient += upstream gradient * local derivative = contribution\n");
    sg_trace(loss, stdout);

    /* The gradient points towards a higher loss, so a small step against it lowers the loss. */
    double before = loss->data;
    sg_set(w, w->data - 0.1 * w->grad);
    sg_set(b, b->data - 0.1 * b->grad);
    sg_forward(loss);
    printf("\nOne step against the gradient takes the loss from %.4f to %.4f.\n", before,
           loss->data);

    sg_graph_free(g);
    return 0;
}
