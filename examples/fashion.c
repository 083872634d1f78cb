/* A 784-256-10 network, built from tensors, learns to classify images of clothing. */
#include "common.h"
#include "fashion_data.h"

enum { HIDDEN = 256, BATCH = 128 };

typedef struct {
    sg_layer *hidden, *output;
} network;

/* Maps uint8 images (n, 28, 28) to logits (n, 10), which are a score for each class. */
static sg_tensor *logits_of(network net, sg_tensor *images)
{
    sg_tensor *x = sg_div(sg_cast(sg_reshape(images, SG_SHAPE(-1, PIXELS)), SG_F32), 255);
    return sg_apply(net.output, sg_relu(sg_apply(net.hidden, x)));
}

/* The test set holds images that the network is never trained on. */
static double accuracy_on(sg_graph *g, network net, image_set test)
{
    double accuracy =
        sg_accuracy(logits_of(net, sg_const(g, test.images)), sg_const(g, test.labels));
    sg_graph_reset(g);
    return accuracy;
}

int main(int argc, char **argv)
{
    options o = read_options(
        argc, argv,
        (options){"fashion",
                  "A 784-256-10 network learns to classify images of clothing.\n" WHERE_THE_DATA_IS,
                  .plot = "fashion-loss.svg", .epochs = 5});
    dataset data = dataset_load();
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    network net;
    net.hidden = sg_linear_layer(g, "hidden", PIXELS, HIDDEN);
    net.output = sg_linear_layer(g, "output", HIDDEN, CLASSES);
    sg_optimizer *opt = sg_adam(g, 1e-3);
    sg_batches *batches = sg_batches_new(g, data.train.images, data.train.labels, BATCH);

    printf("Test accuracy on %s, before training: %.1f%%\n", data.name,
           100 * accuracy_on(g, net, data.test));
    monitor m = monitor_new(o, sg_batch_count(batches));
    for (int64_t epoch = 0; epoch < o.epochs; epoch++) {
        sg_tensor *images, *labels;
        while (sg_next_batch(batches, &images, &labels)) {
            sg_tensor *loss = sg_cross_entropy(logits_of(net, images), labels);
            sg_zero_grad(g);
            sg_backward(loss);
            sg_update(opt);
            monitor_step(&m, sg_item(loss));
            sg_graph_reset(g);
        }
    }
    monitor_finish(&m);
    printf("Test accuracy on %s, after %d epochs: %.1f%%\n", data.name, (int)o.epochs,
           100 * accuracy_on(g, net, data.test));

    sg_graph_free(g);
    dataset_free(data);
    return 0;
}
