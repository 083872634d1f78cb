/* Bad arguments to layers, and to the calls on their parameters. */
#include "arguments.h"

void try_layers(void)
{
    sg_layer *layer = sg_linear_layer(g, "fc", 3, 1);
    REFUSES(sg_layer_conv2d, NULL, "c", 1, 1, 1, 1, 0, site);
    ACCEPTS(sg_layer_conv2d, g, NULL, 1, 1, 1, 1, 0, site);
    REFUSES(sg_layer_conv2d, g, "c", bad.size, 1, 1, 1, 0, site);
    REFUSES(sg_layer_conv2d, g, "c", 1, bad.size, 1, 1, 0, site);
    REFUSES(sg_layer_conv2d, g, "c", 1, 1, bad.size, 1, 0, site);
    REFUSES(sg_layer_conv2d, g, "c", 1, 1, 1, bad.size, 0, site);
    REFUSES(sg_layer_conv2d, g, "c", 1, 1, 1, 1, bad.size, site);
    REFUSES(sg_layer_layer_norm, NULL, "n", 1, site);
    ACCEPTS(sg_layer_layer_norm, g, NULL, 1, site);
    REFUSES(sg_layer_layer_norm, g, "n", bad.size, site);
    REFUSES(sg_layer_batch_norm, NULL, "n", 1, site);
    REFUSES(sg_layer_batch_norm, g, NULL, 1, site);
    REFUSES(sg_layer_batch_norm, g, "n", bad.size, site);
    REFUSES(sg_layer_apply, NULL, t, site);
    REFUSES(sg_layer_apply, layer, NULL, site);
    REFUSES(sg_graph_freeze, NULL, "fc", true, site);
    REFUSES(sg_graph_freeze, g, NULL, true, site);
    REFUSES(sg_graph_copy_params, NULL, "", g, "", site);
    REFUSES(sg_graph_copy_params, g, NULL, g, "", site);
    REFUSES(sg_graph_copy_params, g, "", NULL, "", site);
    REFUSES(sg_graph_copy_params, g, "", g, NULL, site);
    REFUSES(sg_graph_print_summary, NULL, stdout, site);
    REFUSES(sg_graph_print_summary, g, NULL, site);
    REFUSES(sg_tensor_init_uniform, NULL, 0, 1, site);
    REFUSES(sg_tensor_init_uniform, t, bad.number, -2, site);
    REFUSES(sg_tensor_init_uniform, t, 0, bad.number, site);
    REFUSES(sg_tensor_init_normal, NULL, 0, 1, site);
    REFUSES(sg_tensor_init_normal, t, bad.number * INFINITY, 1, site);
    REFUSES(sg_tensor_init_normal, t, 0, bad.number, site);
    REFUSES(sg_tensor_init_xavier_uniform, NULL, site);
    REFUSES(sg_tensor_init_kaiming_normal, NULL, site);
}

#define TWO_SIZES(f, options)                                          \
    REFUSES(f, NULL, "a", 1, 1, (options){0}, site),                   \
        REFUSES(f, g, "a", bad.size, 1, (options){0}, site),           \
        REFUSES(f, g, "a", 1, bad.size, (options){0}, site),           \
        REFUSES(f, g, "a", 1, 1, (options){.dtype = bad.small}, site), \
        ACCEPTS(f, g, NULL, 1, 1, (options){0}, site)
#define NORM(f)                                                                     \
    REFUSES(f, NULL, "a", 1, norm, site), REFUSES(f, g, "a", bad.size, norm, site), \
        REFUSES(f, g, "a", 1, (sg_norm_layer_options){.eps = bad.number}, site)
#define CONV(f)                                                                                   \
    REFUSES(f, NULL, "a", 1, 1, shape, conv, site), ACCEPTS(f, g, NULL, 1, 1, shape, conv, site), \
        REFUSES(f, g, "a", bad.size, 1, shape, conv, site),                                       \
        REFUSES(f, g, "a", 1, bad.size, shape, conv, site),                                       \
        REFUSES(f, g, "a", 1, 1, SG_SHAPE(bad.size), conv, site),                                 \
        REFUSES(f, g, "a", 1, 1, shape, (sg_conv_layer_options){.groups = bad.index}, site)

void try_layer_options(void)
{
    const sg_norm_layer_options norm = {0};
    const sg_conv_layer_options conv = {0};
    TWO_SIZES(sg_layer_linear_with, sg_layer_options);
    TWO_SIZES(sg_layer_embedding_with, sg_layer_options);
    TWO_SIZES(sg_layer_lstm, sg_layer_options);
    TWO_SIZES(sg_layer_gru, sg_layer_options);
    TWO_SIZES(sg_layer_group_norm, sg_norm_layer_options);
    NORM(sg_layer_layer_norm_with), NORM(sg_layer_batch_norm_with), NORM(sg_layer_rms_norm);
    ACCEPTS(sg_layer_layer_norm_with, g, NULL, 1, norm, site);
    ACCEPTS(sg_layer_rms_norm, g, NULL, 1, norm, site);
    REFUSES(sg_layer_batch_norm_with, g, NULL, 1, norm, site);
    CONV(sg_layer_conv), CONV(sg_layer_conv_transpose);

    sg_layer *gru = sg_gru_layer(g, NULL, 1, 1);
    sg_tensor *x = ones(SG_SHAPE(1, 1, 1)), *h = NULL;
    REFUSES(sg_layer_recur, NULL, x, &h, NULL, site);
    REFUSES(sg_layer_recur, gru, NULL, &h, NULL, site);
    ACCEPTS(sg_layer_recur, gru, x, NULL, NULL, site);
    ACCEPTS(sg_layer_recur, gru, x, &h, NULL, site);
}
