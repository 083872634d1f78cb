/* Bad arguments to the functions of nn.h. */
#include "arguments.h"

void try_network_ops(void)
{
    sg_tensor *image = ones(SG_SHAPE(1, 1, 2, 2)), *one = ones(SG_SHAPE(1));
    sg_tensor *mean = sg_buffer(g, row->data, NULL), *variance = sg_buffer(g, row->data, NULL);
    REFUSES(sg_tensor_linear, NULL, t, NULL, site);
    REFUSES(sg_tensor_linear, t, NULL, NULL, site);
    ACCEPTS(sg_tensor_linear, t, t, NULL, site);
    REFUSES(sg_tensor_conv2d, NULL, image, NULL, 1, 0, site);
    REFUSES(sg_tensor_conv2d, image, NULL, NULL, 1, 0, site);
    ACCEPTS(sg_tensor_conv2d, image, image, NULL, 1, 0, site);
    REFUSES(sg_tensor_conv2d, image, image, one, bad.size, 0, site);
    REFUSES(sg_tensor_conv2d, image, image, one, 1, bad.size, site);
    REFUSES(sg_tensor_max_pool2d, NULL, 1, 1, site);
    REFUSES(sg_tensor_max_pool2d, image, bad.index, 1, site);
    REFUSES(sg_tensor_max_pool2d, image, 1, bad.size, site);
    REFUSES(sg_tensor_avg_pool2d, NULL, 1, 1, site);
    REFUSES(sg_tensor_avg_pool2d, image, bad.index, 1, site);
    REFUSES(sg_tensor_avg_pool2d, image, 1, bad.size, site);
    REFUSES(sg_tensor_attention, NULL, t, t, true, site);
    REFUSES(sg_tensor_attention, t, NULL, t, true, site);
    REFUSES(sg_tensor_attention, t, t, NULL, true, site);
    REFUSES(sg_tensor_layer_norm, NULL, row, row, 1, site);
    REFUSES(sg_tensor_layer_norm, t, NULL, row, 1, site);
    ACCEPTS(sg_tensor_layer_norm, t, row, NULL, 1, site);
    REFUSES(sg_tensor_layer_norm, t, row, row, bad.number, site);
    REFUSES(sg_tensor_dropout, NULL, 0.5, site);
    REFUSES(sg_tensor_dropout, t, bad.number, site);
    REFUSES(sg_tensor_batch_norm, NULL, mean, variance, row, row, 0.1, 1, site);
    REFUSES(sg_tensor_batch_norm, t, NULL, variance, row, row, 0.1, 1, site);
    REFUSES(sg_tensor_batch_norm, t, mean, NULL, row, row, 0.1, 1, site);
    REFUSES(sg_tensor_batch_norm, t, mean, variance, NULL, row, 0.1, 1, site);
    ACCEPTS(sg_tensor_batch_norm, t, mean, variance, row, NULL, 0.1, 1, site);
    REFUSES(sg_tensor_batch_norm, t, mean, variance, row, row, bad.number, 1, site);
    REFUSES(sg_tensor_batch_norm, t, mean, variance, row, row, 0.1, bad.number, site);
    REFUSES(sg_tensor_sample, NULL, 1, site);
    REFUSES(sg_tensor_sample, t, bad.number, site);
}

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

void try_training(void)
{
    sg_optimizer *optimizer = sg_sgd(g, 1);
    sg_batches *batches = sg_batches_new(g, t->data, t->data, 1);
    sg_tensor *x = NULL, *y = NULL;
    REFUSES(sg_optimizer_sgd, NULL, 1, site);
    REFUSES(sg_optimizer_sgd, g, bad.number, site);
    REFUSES(sg_optimizer_adam, NULL, 1, site);
    REFUSES(sg_optimizer_adam, g, bad.number, site);
    REFUSES(sg_optimizer_update, NULL, site);
    REFUSES(sg_optimizer_only_at, NULL, "fc", site);
    ACCEPTS(sg_optimizer_only_at, optimizer, NULL, site);
    REFUSES(sg_optimizer_except_at, NULL, "fc", site);
    ACCEPTS(sg_optimizer_except_at, optimizer, NULL, site);
    REFUSES(sg_optimizer_clip_grad_norm, NULL, 1, site);
    REFUSES(sg_optimizer_clip_grad_norm, optimizer, bad.number - INFINITY, site);
    REFUSES(sg_warmup_schedule, bad.size, 1);
    REFUSES(sg_warmup_schedule, 1, bad.size);
    REFUSES(sg_cosine_schedule, bad.size, 1);
    REFUSES(sg_cosine_schedule, 1, bad.size);
    REFUSES(sg_batches_new_at, NULL, t->data, t->data, 1, site);
    REFUSES(sg_batches_new_at, g, bad.array, t->data, 1, site);
    REFUSES(sg_batches_new_at, g, t->data, bad.array, 1, site);
    REFUSES(sg_batches_new_at, g, t->data, t->data, bad.size, site);
    REFUSES(sg_batch_count, NULL);
    REFUSES(sg_next_batch, NULL, &x, &y);
    REFUSES(sg_next_batch, batches, NULL, &y);
    ACCEPTS(sg_next_batch, batches, &x, NULL);
    REFUSES(sg_next_batch_at, NULL, &x, &y, site);
    REFUSES(sg_next_batch_at, batches, NULL, &y, site);
    ACCEPTS(sg_next_batch_at, batches, &x, NULL, site);
    REFUSES(sg_refill_batch, NULL, x, x);
    REFUSES(sg_refill_batch, batches, NULL, x);
    REFUSES(sg_refill_batch, batches, x, NULL);
    REFUSES(sg_refill_batch_at, NULL, x, x, site);
    REFUSES(sg_refill_batch_at, batches, NULL, x, site);
    REFUSES(sg_refill_batch_at, batches, x, NULL, site);
}
