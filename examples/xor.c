/* XOR is the simplest problem that needs a hidden layer: no straight line separates its 1s from its
 * 0s. */
#include "common.h"

int main(int argc, char **argv)
{
    options o = read_options(argc, argv,
                             (options){"xor", "A 2-8-1 network learns exclusive or.",
                                       .plot = "xor-loss.svg", .epochs = 300});
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    sg_layer *hidden = sg_linear_layer(g, "hidden", 2, 8),
             *output = sg_linear_layer(g, "output", 8, 1);
    sg_optimizer *opt = sg_adam(g, 0.05);

    /* The data never changes, so the graph is built once, and replayed. */
    sg_tensor *x = sg_const(g, sg_view((float[]){0, 0, 0, 1, 1, 0, 1, 1}, SG_SHAPE(4, 2)));
    sg_tensor *targets = sg_const(g, sg_view((float[]){0, 1, 1, 0}, SG_SHAPE(4, 1)));
    sg_tensor *logits = sg_apply(output, sg_tanh(sg_apply(hidden, x)));
    sg_tensor *loss = sg_binary_cross_entropy(logits, targets);

    monitor m = monitor_new(o, 1);
    for (int64_t epoch = 0; epoch < o.epochs; epoch++) {
        monitor_step(&m, sg_item(loss));
        sg_zero_grad(g);
        sg_backward(loss);
        sg_update(opt);
        sg_forward(loss);
    }
    monitor_finish(&m);

    sg_tensor *answers = sg_sigmoid(logits);
    for (int i = 0; i < 4; i++)
        printf("%d xor %d = %.2f\n", i / 2, i % 2, sg_element(answers->data, i));
    sg_graph_free(g);
    return 0;
}
