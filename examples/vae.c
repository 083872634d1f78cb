/* A convolutional variational autoencoder (VAE) on Fashion-MNIST. The encoder maps an image to a
 * normal distribution over a few latent numbers z, and the decoder maps a sample of z back to the
 * image. The loss also keeps that distribution near the standard normal. So after training, the
 * decoder turns standard normal noise into new images. */
#include "common.h"
#include "fashion_data.h"

enum { BATCH = 64, CHANNELS = 16, LATENT = 8, SMALL = SIDE / 4, SAMPLES = 64 };

typedef struct {
    sg_layer *down1, *down2, *mean, *log_variance; /* the encoder */
    sg_layer *expand, *up1, *up2;                  /* the decoder */
} vae;

/* With these options, a convolution halves the height and the width, and a transposed convolution
 * doubles them. */
static vae vae_new(sg_graph *g, int64_t c, int64_t latent, sg_dtype type)
{
#define RESIZE SG_SHAPE(4, 4), .stride = SG_SHAPE(2), .padding = SG_SHAPE(1), .dtype = type
    int64_t features = 2 * c * SMALL * SMALL;
    vae net;
    net.down1 = sg_conv_layer(g, "down1", 1, c, RESIZE);
    net.down2 = sg_conv_layer(g, "down2", c, 2 * c, RESIZE);
    net.mean = sg_linear_layer(g, "mean", features, latent, .dtype = type);
    net.log_variance = sg_linear_layer(g, "log_variance", features, latent, .dtype = type);
    net.expand = sg_linear_layer(g, "expand", latent, features, .dtype = type);
    net.up1 = sg_conv_transpose_layer(g, "up1", 2 * c, c, RESIZE);
    net.up2 = sg_conv_transpose_layer(g, "up2", c, 1, RESIZE);
    return net;
}

/* Maps z (n, latent) to the logits of the pixels, (n, 1, 28, 28). */
static sg_tensor *decode(vae net, sg_tensor *z)
{
    sg_tensor *x = sg_relu(sg_apply(net.expand, z));
    x = sg_reshape(x, SG_SHAPE(z->data.shape.dim[0], -1, SMALL, SMALL)); /* (n, 2c, 7, 7) */
    return sg_apply(net.up2, sg_relu(sg_apply(net.up1, x)));
}

/* The negative evidence lower bound (ELBO) for each of the uint8 images (n, 28, 28), on average. It
 * is the error of the reconstruction, plus the KL divergence from the standard normal:
 *
 *     KL = sum of (mean^2 + variance - log(variance) - 1) / 2
 */
static sg_tensor *loss_of(vae net, sg_tensor *images, sg_tensor *noise)
{
    int64_t n = images->data.shape.dim[0];
    sg_tensor *pixels = sg_div(sg_cast(sg_unsqueeze(images, 1), noise->data.dtype), 255);
    sg_tensor *x = sg_relu(sg_apply(net.down1, pixels));              /* (n, c, 14, 14) */
    x = sg_reshape(sg_relu(sg_apply(net.down2, x)), SG_SHAPE(n, -1)); /* (n, 2c * 7 * 7) */
    sg_tensor *mean = sg_apply(net.mean, x), *log_variance = sg_apply(net.log_variance, x);

    /* The reparameterization trick: the noise (n, latent) is an input, so z has a gradient. */
    sg_tensor *variance = sg_exp(log_variance);
    sg_tensor *z = sg_add(mean, sg_mul(sg_exp(sg_div(log_variance, 2)), noise));

    sg_tensor *error = sg_mul(sg_binary_cross_entropy(decode(net, z), pixels), PIXELS);
    sg_tensor *terms = sg_sub(sg_add(sg_square(mean), variance), sg_add(log_variance, 1));
    return sg_add(error, sg_div(sg_sum(terms, SG_ALL), 2 * n));
}

int main(int argc, char **argv)
{
    options o = read_options(
        argc, argv,
        (options){
            "vae",
            "A variational autoencoder learns to draw images of clothing.\n" WHERE_THE_DATA_IS,
            .plot = "vae-loss.svg", .epochs = 3, .output = "vae-samples.png",
            .output_is = "the PNG file for the new images"});
    dataset data = dataset_load();
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    vae net = vae_new(g, CHANNELS, LATENT, SG_F32);

    sg_optimizer *opt = sg_adam(g, 2e-3);
    sg_batches *batches = sg_batches_new(g, data.train.images, SG_NO_ARRAY, BATCH);
    sg_batches_drop_last(batches, true);
    monitor m = monitor_new(o, sg_batch_count(batches));
    for (int64_t epoch = 0; epoch < o.epochs; epoch++)
        for (sg_tensor *images; sg_next_batch(batches, &images, NULL); sg_graph_reset(g)) {
            sg_tensor *loss = loss_of(net, images, sg_randn(g, SG_SHAPE(BATCH, LATENT), SG_F32));
            sg_zero_grad(g);
            sg_backward(loss);
            sg_update(opt);
            monitor_step(&m, sg_item(loss));
        }
    monitor_finish(&m);

    sg_grad_enabled(g, false);
    sg_tensor *samples = sg_sigmoid(decode(net, sg_randn(g, SG_SHAPE(SAMPLES, LATENT), SG_F32)));
    sg_save_png(samples->data, o.output);
    printf("%d new images are saved in %s\n", SAMPLES, o.output);

    sg_graph_free(g);
    dataset_free(data);
    return 0;
}
