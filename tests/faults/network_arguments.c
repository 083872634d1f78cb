/* Bad arguments to the ops of networks, and to optimizers and batches. */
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
    const sg_attention_options unmasked = {0};
    REFUSES(sg_tensor_attention_with, NULL, t, t, unmasked, site);
    REFUSES(sg_tensor_attention_with, t, NULL, t, unmasked, site);
    REFUSES(sg_tensor_attention_with, t, t, NULL, unmasked, site);
    REFUSES(sg_tensor_attention_with, t, t, t,
            (sg_attention_options){.scale = bad.number * INFINITY}, site);
    REFUSES(sg_tensor_rms_norm, NULL, row, 1, site);
    ACCEPTS(sg_tensor_rms_norm, t, NULL, 1, site);
    REFUSES(sg_tensor_rms_norm, t, row, bad.number, site);
    REFUSES(sg_tensor_group_norm, NULL, 1, row, row, 1, site);
    REFUSES(sg_tensor_group_norm, t, bad.index, row, row, 1, site);
    ACCEPTS(sg_tensor_group_norm, t, 1, NULL, row, 1, site);
    ACCEPTS(sg_tensor_group_norm, t, 1, row, NULL, 1, site);
    REFUSES(sg_tensor_group_norm, t, 1, row, row, bad.number, site);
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
}

void try_sampling_and_losses(void)
{
    REFUSES(sg_tensor_sample, NULL, 1, site);
    REFUSES(sg_tensor_sample, t, bad.number, site);
    REFUSES(sg_tensor_sample_with, NULL, (sg_sample_options){0}, site);
    REFUSES(sg_tensor_sample_with, t, (sg_sample_options){.top_k = bad.size}, site);
    REFUSES(sg_tensor_sample_with, t, (sg_sample_options){.top_p = bad.number}, site);
    REFUSES(sg_tensor_variance, NULL, 0, 1, site);
    REFUSES(sg_tensor_variance, t, bad.axis, 1, site);
    REFUSES(sg_tensor_variance, t, 0, bad.number * INFINITY, site);
    REFUSES(sg_tensor_huber, NULL, t, 1, site);
    REFUSES(sg_tensor_huber, t, NULL, 1, site);
    REFUSES(sg_tensor_huber, t, t, bad.number * 0, site);
    const sg_cross_entropy_options plain = {0};
    REFUSES(sg_tensor_cross_entropy_with, NULL, t, plain, site);
    REFUSES(sg_tensor_cross_entropy_with, t, NULL, plain, site);
    REFUSES(sg_tensor_cross_entropy_with, t, t,
            (sg_cross_entropy_options){.label_smoothing = bad.number}, site);
}

#define CONV(f, options)                                   \
    REFUSES(f, NULL, image, NULL, (options){0}, site),     \
        REFUSES(f, image, NULL, NULL, (options){0}, site), \
        ACCEPTS(f, image, image, NULL, (options){0}, site)

void try_windows(void)
{
    sg_tensor *image = ones(SG_SHAPE(1, 1, 2, 2)), *one = ones(SG_SHAPE(1));
    CONV(sg_tensor_conv, sg_conv_options);
    CONV(sg_tensor_conv_transpose, sg_conv_transpose_options);
    REFUSES(sg_tensor_conv, image, image, one, (sg_conv_options){.groups = bad.index}, site);
    REFUSES(sg_tensor_conv_transpose, image, image, one,
            (sg_conv_transpose_options){.groups = bad.index}, site);
    REFUSES(sg_tensor_max_pool, NULL, (sg_pool_options){0}, site);
    REFUSES(sg_tensor_max_pool, image, (sg_pool_options){.size = SG_SHAPE(bad.size)}, site);
    REFUSES(sg_tensor_avg_pool, NULL, (sg_pool_options){0}, site);
    REFUSES(sg_tensor_avg_pool, image, (sg_pool_options){.size = SG_SHAPE(bad.size)}, site);
    REFUSES(sg_tensor_upsample, NULL, (sg_upsample_options){0}, site);
    REFUSES(sg_tensor_upsample, image, (sg_upsample_options){.factor = SG_SHAPE(bad.size)}, site);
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
    REFUSES(sg_batches_drop_last_at, NULL, true, site);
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
