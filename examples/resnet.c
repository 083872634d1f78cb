/* Classifies photographs with a pretrained ResNet-18 (He et al., 2015). The weights come from timm,
 * and keep their names, as in "layer2.0.conv1.weight". docs/pretrained.md says how to get them. */
#include <inttypes.h>

#include <stepgrad.h>

enum { BATCH = 32, STAGES = 4, NAME_SIZE = 64 };

/* The parameter or buffer whose name is `prefix` followed by `rest`. */
static sg_tensor *named(sg_graph *g, const char *prefix, const char *rest)
{
    char name[2 * NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", prefix, rest);
    return sg_tensor_named(g, name);
}

/* A convolution, and then batch norm. The padding keeps the image's size, if the stride is 1. */
static sg_tensor *conv_norm(sg_graph *g, sg_tensor *x, const char *block, const char *conv,
                            const char *norm, int64_t stride)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", block, conv);
    sg_tensor *weight = named(g, name, ".weight");
    x = sg_conv(x, weight, NULL, .stride = SG_SHAPE(stride),
                .padding = SG_SHAPE(weight->data.shape.dim[2] / 2));
    snprintf(name, sizeof name, "%s%s", block, norm);
    return sg_batch_norm(x, named(g, name, ".running_mean"), named(g, name, ".running_var"),
                         named(g, name, ".weight"), named(g, name, ".bias"), 0.1, 1e-5);
}

/* A residual block computes x + f(x), so f has to learn only a correction to x. A block with a
 * stride also has more channels, and a 1 x 1 convolution gives x the new shape. */
static sg_tensor *residual_block(sg_graph *g, sg_tensor *x, const char *block, int64_t stride)
{
    sg_tensor *y = sg_relu(conv_norm(g, x, block, "conv1", "bn1", stride));
    y = conv_norm(g, y, block, "conv2", "bn2", 1);
    if (stride > 1)
        x = conv_norm(g, x, block, "downsample.0", "downsample.1", stride);
    return sg_relu(sg_add(x, y));
}

static bool has_block(sg_graph *g, int stage, int index)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "layer%d.%d.conv1.weight", stage, index);
    return sg_find_param(g, name) != NULL;
}

/* Maps uint8 images (n, height, width, 3) to (n, 3, height, width), scaled as in training. */
static sg_tensor *normalized(sg_graph *g, sg_tensor *images)
{
    sg_tensor *mean = sg_const(g, sg_view((float[]){0.485F, 0.456F, 0.406F}, SG_SHAPE(3)));
    sg_tensor *std = sg_const(g, sg_view((float[]){0.229F, 0.224F, 0.225F}, SG_SHAPE(3)));
    sg_tensor *x = sg_div(sg_sub(sg_div(sg_cast(images, SG_F32), 255), mean), std);
    return sg_permute(x, SG_SHAPE(0, 3, 1, 2));
}

/* Inference needs only the latest result, so each sg_graph_reset_except frees all the others. */
static sg_tensor *logits_of(sg_graph *g, sg_tensor *images)
{
    sg_tensor *x = normalized(g, images);
    sg_graph_reset_except(g, &x);
    x = conv_norm(g, x, "", "conv1", "bn1", 2);
    x = sg_relu(sg_max_pool(x, .size = SG_SHAPE(3), .stride = SG_SHAPE(2), .padding = SG_SHAPE(1)));
    for (int stage = 1; stage <= STAGES; stage++)
        for (int index = 0; index == 0 || has_block(g, stage, index); index++) {
            char block[NAME_SIZE / 2];
            snprintf(block, sizeof block, "layer%d.%d.", stage, index);
            sg_graph_reset_except(g, &x);
            x = residual_block(g, x, block, stage > 1 && index == 0 ? 2 : 1);
        }
    x = sg_mean(sg_mean(x, -1), -1); /* (n, channels) */
    return sg_linear(x, named(g, "fc", ".weight"), named(g, "fc", ".bias"));
}

/* Prints the most probable class of each image in a batch that starts at image `first`. */
static void print_classes(sg_tensor *logits, int64_t first)
{
    sg_array classes = sg_argmax(logits, 1)->data,
             probabilities = sg_max(sg_softmax(logits, 1), 1)->data;
    for (int64_t i = 0; i < sg_count(classes); i++)
        printf("image %" PRId64 ": class %.0f, probability %.3f\n", first + i,
               sg_element(classes, i), sg_element(probabilities, i));
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > 4) {
        fputs("Usage: resnet MODEL.safetensors IMAGES.npy [LOGITS.npy]\n", stderr);
        return 2;
    }
    sg_array images = sg_load(argv[2]);
    if (images.dtype != SG_U8 || images.shape.rank != 4 || images.shape.dim[3] != 3) {
        fprintf(stderr, "%s must hold uint8 images (count, height, width, 3).\n", argv[2]);
        sg_array_free(images);
        return 1;
    }
    sg_graph *g = sg_graph_new();
    sg_grad_enabled(g, false);
    sg_training(g, false); /* batch norm uses its running averages */
    sg_params_from_file(g, argv[1]);

    int64_t count = images.shape.dim[0];
    sg_array all = sg_array_new(SG_F32, SG_SHAPE(count, sg_count(named(g, "fc", ".bias")->data)));
    for (int64_t first = 0; first < count; first += BATCH, sg_graph_reset(g)) {
        int64_t size = count - first < BATCH ? count - first : BATCH;
        sg_tensor *logits = logits_of(g, sg_const(g, sg_rows(images, first, size)));
        print_classes(logits, first);
        sg_read(logits->data, SG_F32, sg_rows(all, first, size).data);
    }
    if (argc == 4)
        sg_save(argv[3], all);

    sg_graph_free(g);
    sg_array_free(images);
    sg_array_free(all);
    return 0;
}
