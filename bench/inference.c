/* Repeats one op with gradients off, for inference.py. The inputs are .npy files: with two it is
 * sg_linear, and with three it is causal attention. It prints where the largest result is.
 *
 *     inference COUNT INPUT...
 */
#include <stdlib.h>

#include <stepgrad.h>

int main(int argc, char **argv)
{
    if (argc < 4 || argc > 5) {
        fputs("Usage: inference COUNT X.npy WEIGHT.npy, or inference COUNT Q.npy K.npy V.npy\n",
              stderr);
        return 2;
    }
    sg_graph *g = sg_graph_new();
    sg_grad_enabled(g, false);
    sg_tensor *x[3] = {0};
    for (int i = 2; i < argc; i++) {
        sg_array input = sg_load(argv[i]);
        x[i - 2] = sg_buffer(g, input, NULL);
        sg_array_free(input);
    }
    for (long left = strtol(argv[1], NULL, 10); left > 0; left--, sg_graph_reset(g)) {
        sg_tensor *y = x[2] ? sg_attention(x[0], x[1], x[2], true) : sg_linear(x[0], x[1], NULL);
        if (left == 1)
            printf("%.0f\n", sg_item(sg_argmax(y, SG_ALL)));
    }
    sg_graph_free(g);
    return 0;
}
