/* A 784-256-10 network of tensors learns to name pieces of clothing. */
#include <stdio.h>
#include <stepgrad.h>

#include "fashion_data.h"

enum { HIDDEN = 256, BATCH = 128, EPOCHS = 5 };

typedef struct {
    sg_layer *hidden, *output;
} network;

/* Images (n, 28, 28), of bytes, give logits (n, 10): a score for each class. */
static sg_tensor *logits_of(network net, sg_tensor *images)
{
    sg_tensor *x = sg_div(sg_cast(sg_reshape(images, SG_SHAPE(-1, PIXELS)), SG_F32), 255);
    return sg_apply(net.output, sg_relu(sg_apply(net.hidden, x)));
}

/* On pictures that the network is never trained on. */
static double accuracy_on(sg_graph *g, network net, pictures test)
{
    double accuracy =
        sg_accuracy(logits_of(net, sg_const(g, test.images)), sg_const(g, test.labels));
    sg_graph_reset(g);
    return accuracy;
}

int main(void)
{
    dataset data = dataset_load();
    sg_graph *g = sg_graph_new();
    network net;
    net.hidden = sg_linear_layer(g, "hidden", PIXELS, HIDDEN);
    net.output = sg_linear_layer(g, "output", HIDDEN, CLASSES);
    sg_optimizer *opt = sg_adam(g, 1e-3);
    sg_batches *batches = sg_batches_new(g, data.train.images, data.train.labels, BATCH);

    printf("Test accuracy on %s, before training: %.1f%%\n", data.name,
           100 * accuracy_on(g, net, data.test));
    sg_progress *bar = sg_progress_new(stdout, "training", EPOCHS * sg_batch_count(batches));
    int64_t steps = 0;
    for (int epoch = 1; epoch <= EPOCHS; epoch++) {
        sg_tensor *images, *labels;
        while (sg_next_batch(batches, &images, &labels)) {
            sg_tensor *loss = sg_cross_entropy(logits_of(net, images), labels);
            sg_zero_grad(g);
            sg_backward(loss);
            sg_update(opt);
            sg_progress_update(bar, ++steps, "epoch %d  loss %.3f", epoch, sg_item(loss));
            sg_graph_reset(g);
        }
    }
    sg_progress_free(bar);
    printf("Test accuracy on %s, after %d epochs: %.1f%%\n", data.name, EPOCHS,
           100 * accuracy_on(g, net, data.test));

    sg_graph_free(g);
    dataset_free(data);
    return 0;
}
