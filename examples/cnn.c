/* A convolutional network on Fashion-MNIST. It looks for the same small patterns everywhere in an
 * image, so it does better than fashion.c with a tenth of the parameters. */
#include "common.h"
#include "fashion_data.h"

enum { BATCH = 64, TEST_BATCH = 250 };

typedef struct {
    sg_layer *first, *second, *output;
} network;

/* Maps uint8 images (n, 28, 28) to logits (n, 10). */
static sg_tensor *logits_of(network net, sg_tensor *images)
{
    sg_tensor *x = sg_div(sg_cast(sg_unsqueeze(images, 1), SG_F32), 255); /* (n, 1, 28, 28) */
    x = sg_max_pool2d(sg_relu(sg_apply(net.first, x)), 2, 2);             /* (n, 16, 14, 14) */
    x = sg_max_pool2d(sg_relu(sg_apply(net.second, x)), 2, 2);            /* (n, 32, 7, 7) */
    return sg_apply(net.output, sg_reshape(x, SG_SHAPE(x->data.shape.dim[0], -1)));
}

/* Works in batches, because the activations of all the images at once would take gigabytes. */
static double accuracy_on(sg_graph *g, network net, image_set test)
{
    sg_batches *batches = sg_batches_new(g, test.images, test.labels, TEST_BATCH);
    double right = 0;
    for (sg_tensor *x, *y; sg_next_batch(batches, &x, &y); sg_graph_reset(g))
        right += sg_accuracy(logits_of(net, x), y) * (double)sg_count(y->data);
    return right / (double)sg_count(test.labels);
}

int main(int argc, char **argv)
{
    options o = read_options(
        argc, argv,
        (options){
            "cnn",
            "A convolutional network learns to classify images of clothing.\n" WHERE_THE_DATA_IS,
            .plot = "cnn-loss.svg", .epochs = 3});
    dataset data = dataset_load();
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    network net;
    net.first = sg_conv2d_layer(g, "first", 1, 16, 3, 1, 1); /* 3 x 3, stride 1, padding 1 */
    net.second = sg_conv2d_layer(g, "second", 16, 32, 3, 1, 1);
    net.output = sg_linear_layer(g, "output", 1568, CLASSES);
    sg_print_summary(g, stdout);

    sg_optimizer *opt = sg_adam(g, 1e-3);
    sg_batches *batches = sg_batches_new(g, data.train.images, data.train.labels, BATCH);
    monitor m = monitor_new(o, sg_batch_count(batches));
    for (int64_t epoch = 0; epoch < o.epochs; epoch++)
        for (sg_tensor *x, *y; sg_next_batch(batches, &x, &y); sg_graph_reset(g)) {
            sg_tensor *loss = sg_cross_entropy(logits_of(net, x), y);
            sg_zero_grad(g);
            sg_backward(loss);
            sg_update(opt);
            monitor_step(&m, sg_item(loss));
        }
    monitor_finish(&m);
    printf("Test accuracy on %s: %.1f%%\n", data.name, 100 * accuracy_on(g, net, data.test));

    sg_graph_free(g);
    dataset_free(data);
    return 0;
}
