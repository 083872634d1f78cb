/* The names that programs use. Each is a macro that adds the caller's file and line, and where
 * values and tensors both have the op, chooses by type as <tgmath.h> does. dispatch.h shows how,
 * and dispatch.hpp for C++. The functions behind them are explained in the other headers. */
#ifndef STEPGRAD_SHORT_NAMES_H
#define STEPGRAD_SHORT_NAMES_H

#pragma GCC system_header /* so that a compiler's error points at the program's own line */

#include "bounds.h"
#include "nn.h"
#include "plot.h"

/* These also exist as functions of the same name, whose errors cannot name a line. */
#define sg_graph_use(...) sg_graph_use_at(__VA_ARGS__, SG_HERE)
#define sg_array_new(...) sg_array_new_at(__VA_ARGS__, SG_HERE)
#define sg_rows(...) sg_rows_at(__VA_ARGS__, SG_HERE)
#define sg_read(...) sg_read_at(__VA_ARGS__, SG_HERE)
#define sg_read_tensor(...) sg_read_tensor_at(__VA_ARGS__, SG_HERE)
#define sg_tensor_named(...) sg_tensor_named_at(__VA_ARGS__, SG_HERE)
#define sg_dtype_named(...) sg_dtype_named_at(__VA_ARGS__, SG_HERE)
#define sg_load(...) sg_load_at(__VA_ARGS__, SG_HERE)
#define sg_save(...) sg_save_at(__VA_ARGS__, SG_HERE)
#define sg_load_named(...) sg_load_named_at(__VA_ARGS__, SG_HERE)
#define sg_save_named(...) sg_save_named_at(__VA_ARGS__, SG_HERE)
#define sg_save_params(...) sg_save_params_at(__VA_ARGS__, SG_HERE)
#define sg_load_params(...) sg_load_params_at(__VA_ARGS__, SG_HERE)
#define sg_save_checkpoint(...) sg_save_checkpoint_at(__VA_ARGS__, SG_HERE)
#define sg_load_checkpoint(...) sg_load_checkpoint_at(__VA_ARGS__, SG_HERE)
#define sg_table_load(...) sg_table_load_at(__VA_ARGS__, SG_HERE)
#define sg_table_load_like(...) sg_table_load_like_at(__VA_ARGS__, SG_HERE)
#define sg_file_open(...) sg_file_open_at(__VA_ARGS__, SG_HERE)
#define sg_file_load(...) sg_file_load_at(__VA_ARGS__, SG_HERE)
#define sg_next_batch(...) sg_next_batch_at(__VA_ARGS__, SG_HERE)
#define sg_refill_batch(...) sg_refill_batch_at(__VA_ARGS__, SG_HERE)

/* This macro opens no block: a compound literal in the arguments must outlive the call. */
#define sg_batches_new(...) sg_batches_new_at(__VA_ARGS__, SG_HERE)

/* Plain calls, which add the line */
#define sg_element(...) sg_array_element(__VA_ARGS__, SG_HERE)
#define sg_batches_drop_last(...) sg_batches_drop_last_at(__VA_ARGS__, SG_HERE)
#define sg_plot_save(...) sg_plot_save_at(__VA_ARGS__, SG_HERE)

#ifndef __cplusplus
#include "dispatch.h"
#endif
#endif

/* C++ gets the rest only from stepgrad.hpp, which includes this file again. */
#if !defined(__cplusplus) || defined(STEPGRAD_HPP)

#define SG_PAIR_(f, a, b) SG_CALL2_(__COUNTER__, f, SG_TENSOR_, a, SG_TENSOR_, b)
#define SG_ALONG_(f, x, axis) SG_CALL2_(__COUNTER__, f, SG_TENSOR_, x, SG_INT_, axis)

/* Leaves. If x is a number, the leaf is a value. If x is an array, it is a tensor. */
#define sg_const(g, ...) SG_CONST_(__COUNTER__, g, (__VA_ARGS__))
#define sg_var(g, ...) SG_LEAF_(__COUNTER__, sg_value_var, sg_tensor_var, g, __VA_ARGS__)
#define sg_param(g, ...) SG_LEAF_(__COUNTER__, sg_value_param, sg_tensor_param, g, __VA_ARGS__)
#define sg_buffer(g, ...) SG_LEAF_(__COUNTER__, sg_value_buffer, sg_tensor_buffer, g, __VA_ARGS__)
#define sg_set(leaf, ...) SG_SET_(__COUNTER__, leaf, (__VA_ARGS__))
#define sg_view(...)                                                                              \
    sg_view_(SG_SIZE_(SG_FIRST_(__VA_ARGS__)), SG_DTYPE_OF_(SG_FIRST_(__VA_ARGS__)), __VA_ARGS__, \
             SG_HERE)

/* Any node: a value, a tensor, or an sg_node from sg_input, sg_param_at or sg_find_param */
#define sg_backward(root) SG_CALL1_(__COUNTER__, sg_node_backward, SG_NODE_, root)
#define sg_forward(root) SG_CALL1_(__COUNTER__, sg_node_forward, SG_NODE_, root)
#define sg_trace(root, file) SG_CALL2_(__COUNTER__, sg_node_trace, SG_NODE_, root, SG_FILE_, file)
#define sg_step_through(root, file) \
    SG_CALL2_(__COUNTER__, sg_node_step_through, SG_NODE_, root, SG_FILE_, file)
#define sg_stepper_new(root) SG_CALL1_(__COUNTER__, sg_node_stepper, SG_NODE_, root)
#define sg_gradcheck(root, file) \
    SG_CALL2_(__COUNTER__, sg_node_gradcheck, SG_NODE_, root, SG_FILE_, file)
#define sg_save_dot(root, path) \
    SG_CALL2_(__COUNTER__, sg_node_save_dot, SG_NODE_, root, SG_TEXT_, path)
#define sg_save_html(root, path) \
    SG_CALL2_(__COUNTER__, sg_node_save_html, SG_NODE_, root, SG_TEXT_, path)
#define sg_item(node) SG_CALL1_(__COUNTER__, sg_node_item, SG_READ_, node)
#define sg_op_name(node) SG_CALL1_(__COUNTER__, sg_node_op_name, SG_READ_, node)
#define sg_label_of(node) SG_CALL1_(__COUNTER__, sg_node_label_of, SG_READ_, node)
#define sg_wants_grad(node) SG_CALL1_(__COUNTER__, sg_node_wants_grad, SG_READ_, node)
#define sg_input_count(node) SG_CALL1_(__COUNTER__, sg_node_input_count, SG_READ_, node)
#define sg_input(node, i) SG_CALL2_(__COUNTER__, sg_node_input, SG_READ_, node, SG_INT_, i)
#define sg_label(node, name) SG_LABEL_(__COUNTER__, node, name)
#define sg_print(...) SG_PRINT_(__COUNTER__, stdout, (__VA_ARGS__))
#define sg_fprint(file, ...) SG_PRINT_(__COUNTER__, file, (__VA_ARGS__))

/* Values and tensors. The elementwise ops, such as sg_add, are in elementwise.h. */
#define sg_detach(x) SG_UNARY_(__COUNTER__, sg_value_detach, sg_tensor_detach, x)

/* Values only: sg_sum_of(values, n), sg_dot_of(a, b, n) */
#define sg_sum_of(...) SG_SUM_OF_(__COUNTER__, __VA_ARGS__)
#define sg_dot_of(...) SG_DOT_OF_(__COUNTER__, __VA_ARGS__)
#define sg_vectorize(root) SG_CALL1_(__COUNTER__, sg_value_vectorize, SG_VALUE_, root)
#define sg_tangent(y, x) SG_CALL2_(__COUNTER__, sg_value_tangent, SG_VALUE_, y, SG_VALUE_, x)

/* Derivatives as nodes. sg_jvp gives the type of y, and the first two give that of x. */
#define sg_derivative(y, x) SG_DERIVATIVE_(__COUNTER__, y, x)
#define sg_vjp(y, x, upstream) SG_PRODUCT_(__COUNTER__, sg_node_vjp, 1, y, x, upstream)
#define sg_jvp(y, x, direction) SG_PRODUCT_(__COUNTER__, sg_node_jvp, 0, y, x, direction)
#define sg_jacobian(y, x) SG_CALL2_(__COUNTER__, sg_node_jacobian, SG_NODE_, y, SG_NODE_, x)
#define sg_hessian(y, x) SG_CALL2_(__COUNTER__, sg_node_hessian, SG_NODE_, y, SG_NODE_, x)

/* An op of your own: sg_custom(&op, inputs, n) */
#define sg_custom(op, ...) SG_CUSTOM_(__COUNTER__, op, __VA_ARGS__)

/* Tensors only */
#define sg_full(g, shape, dtype, x)                                                          \
    SG_CALL4_(__COUNTER__, sg_tensor_full, SG_GRAPH_, g, SG_SHAPE_, shape, SG_DTYPE_, dtype, \
              SG_DOUBLE_, x)
#define sg_rand(g, shape, dtype) \
    SG_CALL3_(__COUNTER__, sg_tensor_rand, SG_GRAPH_, g, SG_SHAPE_, shape, SG_DTYPE_, dtype)
#define sg_randn(g, shape, dtype) \
    SG_CALL3_(__COUNTER__, sg_tensor_randn, SG_GRAPH_, g, SG_SHAPE_, shape, SG_DTYPE_, dtype)
#define sg_arange(g, count, dtype) \
    SG_CALL3_(__COUNTER__, sg_tensor_arange, SG_GRAPH_, g, SG_INT64_, count, SG_DTYPE_, dtype)
#define sg_graph_reset_except(g, ...) SG_RESET_EXCEPT_(__COUNTER__, g, __VA_ARGS__) /* &h, &c */
#define sg_backward_with(root, ...) \
    SG_CALL2_(__COUNTER__, sg_tensor_backward_with, SG_TENSOR_, root, SG_ARRAY_, (__VA_ARGS__))
#define sg_cast(x, dtype) SG_CALL2_(__COUNTER__, sg_tensor_cast, SG_TENSOR_, x, SG_DTYPE_, dtype)
#define sg_to_tensor(...) SG_TO_TENSOR_(__COUNTER__, __VA_ARGS__) /* values, shape, dtype */
#define sg_to_value(x) SG_CALL1_(__COUNTER__, sg_tensor_to_value, SG_TENSOR_, x)

#define sg_dot(a, b) SG_PAIR_(sg_tensor_dot, a, b)
#define sg_matmul(a, b) SG_PAIR_(sg_tensor_matmul, a, b)
#define sg_linear(x, weight, bias) \
    SG_CALL3_(__COUNTER__, sg_tensor_linear, SG_TENSOR_, x, SG_TENSOR_, weight, SG_OPTIONAL_, bias)

#define sg_sum(x, axis) SG_ALONG_(sg_tensor_sum, x, axis)
#define sg_mean(x, axis) SG_ALONG_(sg_tensor_mean, x, axis)
#define sg_max(x, axis) SG_ALONG_(sg_tensor_max, x, axis)
#define sg_min(x, axis) SG_ALONG_(sg_tensor_min, x, axis)
#define sg_logsumexp(x, axis) SG_ALONG_(sg_tensor_logsumexp, x, axis)
#define sg_cumsum(x, axis) SG_ALONG_(sg_tensor_cumsum, x, axis)
#define sg_variance(x, axis, correction) \
    SG_CALL3_(__COUNTER__, sg_tensor_variance, SG_TENSOR_, x, SG_INT_, axis, SG_DOUBLE_, correction)
#define sg_argmax(x, axis) SG_ALONG_(sg_tensor_argmax, x, axis)
#define sg_softmax(x, axis) SG_ALONG_(sg_tensor_softmax, x, axis)
#define sg_log_softmax(x, axis) SG_ALONG_(sg_tensor_log_softmax, x, axis)
#define sg_unsqueeze(x, axis) SG_ALONG_(sg_tensor_unsqueeze, x, axis)
#define sg_squeeze(x, axis) SG_ALONG_(sg_tensor_squeeze, x, axis)
#define sg_flip(x, axis) SG_ALONG_(sg_tensor_flip, x, axis)

#define sg_expand(x, ...) \
    SG_CALL2_(__COUNTER__, sg_tensor_expand, SG_TENSOR_, x, SG_SHAPE_, (__VA_ARGS__))
#define sg_permute(x, ...) \
    SG_CALL2_(__COUNTER__, sg_tensor_permute, SG_TENSOR_, x, SG_SHAPE_, (__VA_ARGS__))
#define sg_reshape(x, ...) \
    SG_CALL2_(__COUNTER__, sg_tensor_reshape, SG_TENSOR_, x, SG_SHAPE_, (__VA_ARGS__))
#define sg_transpose(x, axis1, axis2) \
    SG_CALL3_(__COUNTER__, sg_tensor_transpose, SG_TENSOR_, x, SG_INT_, axis1, SG_INT_, axis2)
#define sg_slice(x, axis, start, stop)                                                      \
    SG_CALL4_(__COUNTER__, sg_tensor_slice, SG_TENSOR_, x, SG_INT_, axis, SG_INT64_, start, \
              SG_INT64_, stop)
#define sg_concat(...) SG_CONCAT_(__COUNTER__, __VA_ARGS__) /* tensors, n, axis */
#define sg_stack(...) SG_STACK_(__COUNTER__, __VA_ARGS__)
#define sg_pad(x, axis, before, after, number)                                             \
    SG_CALL5_(__COUNTER__, sg_tensor_pad, SG_TENSOR_, x, SG_INT_, axis, SG_INT64_, before, \
              SG_INT64_, after, SG_DOUBLE_, number)
#define sg_gather(x, axis, ids) \
    SG_CALL3_(__COUNTER__, sg_tensor_gather, SG_TENSOR_, x, SG_INT_, axis, SG_TENSOR_, ids)
#define sg_where(mask, a, b) SG_WHERE_(__COUNTER__, mask, a, b)

#define sg_conv2d(x, weight, bias, stride, padding)                                           \
    SG_CALL5_(__COUNTER__, sg_tensor_conv2d, SG_TENSOR_, x, SG_TENSOR_, weight, SG_OPTIONAL_, \
              bias, SG_INT64_, stride, SG_INT64_, padding)
#define sg_max_pool2d(x, size, stride) \
    SG_CALL3_(__COUNTER__, sg_tensor_max_pool2d, SG_TENSOR_, x, SG_INT64_, size, SG_INT64_, stride)
#define sg_avg_pool2d(x, size, stride) \
    SG_CALL3_(__COUNTER__, sg_tensor_avg_pool2d, SG_TENSOR_, x, SG_INT64_, size, SG_INT64_, stride)
#define sg_embedding(table, ids) SG_PAIR_(sg_tensor_embedding, table, ids)
#define sg_attention(q, k, v, causal)                                                        \
    SG_CALL4_(__COUNTER__, sg_tensor_attention, SG_TENSOR_, q, SG_TENSOR_, k, SG_TENSOR_, v, \
              SG_BOOL_, causal)
#define sg_layer_norm(x, weight, bias, eps)                                                       \
    SG_CALL4_(__COUNTER__, sg_tensor_layer_norm, SG_TENSOR_, x, SG_TENSOR_, weight, SG_OPTIONAL_, \
              bias, SG_DOUBLE_, eps)
#define sg_rms_norm(x, weight, eps) \
    SG_CALL3_(__COUNTER__, sg_tensor_rms_norm, SG_TENSOR_, x, SG_OPTIONAL_, weight, SG_DOUBLE_, eps)
#define sg_group_norm(x, groups, weight, bias, eps)                                              \
    SG_CALL5_(__COUNTER__, sg_tensor_group_norm, SG_TENSOR_, x, SG_INT64_, groups, SG_OPTIONAL_, \
              weight, SG_OPTIONAL_, bias, SG_DOUBLE_, eps)
#define sg_dropout(x, p) SG_CALL2_(__COUNTER__, sg_tensor_dropout, SG_TENSOR_, x, SG_DOUBLE_, p)
#define sg_batch_norm(x, running_mean, running_var, weight, bias, momentum, eps)           \
    SG_CALL7_(__COUNTER__, sg_tensor_batch_norm, SG_TENSOR_, x, SG_TENSOR_, running_mean,  \
              SG_TENSOR_, running_var, SG_TENSOR_, weight, SG_OPTIONAL_, bias, SG_DOUBLE_, \
              momentum, SG_DOUBLE_, eps)

#define sg_cross_entropy(logits, targets) SG_PAIR_(sg_tensor_cross_entropy, logits, targets)
#define sg_mse(x, y) SG_PAIR_(sg_tensor_mse, x, y)
#define sg_binary_cross_entropy(logits, y) SG_PAIR_(sg_tensor_binary_cross_entropy, logits, y)
#define sg_l1(x, y) SG_PAIR_(sg_tensor_l1, x, y)
#define sg_huber(x, y, delta) \
    SG_CALL3_(__COUNTER__, sg_tensor_huber, SG_TENSOR_, x, SG_TENSOR_, y, SG_DOUBLE_, delta)

/* Ops with options. Here `...` is the last required argument, and then the options, as in
 * sg_conv(x, weight, bias, .stride = SG_SHAPE(2), .groups = 4). */
#define sg_conv(x, weight, ...)                                                                   \
    SG_WITH3_(__COUNTER__, sg_tensor_conv, SG_ZEROS_(sg_conv_options), SG_TENSOR_, x, SG_TENSOR_, \
              weight, SG_OPTIONAL_, __VA_ARGS__)
#define sg_conv_transpose(x, weight, ...)                                                  \
    SG_WITH3_(__COUNTER__, sg_tensor_conv_transpose, SG_ZEROS_(sg_conv_transpose_options), \
              SG_TENSOR_, x, SG_TENSOR_, weight, SG_OPTIONAL_, __VA_ARGS__)
#define sg_max_pool(...) \
    SG_WITH1_(__COUNTER__, sg_tensor_max_pool, SG_ZEROS_(sg_pool_options), SG_TENSOR_, __VA_ARGS__)
#define sg_avg_pool(...) \
    SG_WITH1_(__COUNTER__, sg_tensor_avg_pool, SG_ZEROS_(sg_pool_options), SG_TENSOR_, __VA_ARGS__)
#define sg_upsample(...)                                                                   \
    SG_WITH1_(__COUNTER__, sg_tensor_upsample, SG_ZEROS_(sg_upsample_options), SG_TENSOR_, \
              __VA_ARGS__)
#define sg_attention_with(q, k, ...)                                                              \
    SG_WITH3_(__COUNTER__, sg_tensor_attention_with, SG_ZEROS_(sg_attention_options), SG_TENSOR_, \
              q, SG_TENSOR_, k, SG_TENSOR_, __VA_ARGS__)
#define sg_cross_entropy_with(logits, ...)                                                    \
    SG_WITH2_(__COUNTER__, sg_tensor_cross_entropy_with, SG_ZEROS_(sg_cross_entropy_options), \
              SG_TENSOR_, logits, SG_TENSOR_, __VA_ARGS__)
#define sg_sample_with(...) \
    SG_WITH1_(__COUNTER__, sg_tensor_sample_with, SG_SAMPLE_DEFAULTS_, SG_TENSOR_, __VA_ARGS__)
#define SG_SAMPLE_DEFAULTS_ SG_DEFAULTS_(sg_sample_options, 1, 0, 0)

/* Files */
#define sg_params_from_file(g, path) \
    SG_CALL2_(__COUNTER__, sg_graph_params_from_file, SG_GRAPH_, g, SG_TEXT_, path)
#define sg_load_params_with(g, ...)                                                             \
    SG_WITH2_(__COUNTER__, sg_graph_load_params_with, SG_ZEROS_(sg_load_options), SG_GRAPH_, g, \
              SG_TEXT_, __VA_ARGS__)
#define sg_export(path, ...) SG_EXPORT_(path, __VA_ARGS__)
#define sg_save_png(images, ...)                                                              \
    SG_WITH2_(__COUNTER__, sg_array_save_png, SG_ZEROS_(sg_image_options), SG_ARRAY_, images, \
              SG_TEXT_, __VA_ARGS__)

/* Networks. A layer takes options too. */
#define sg_get_params(g, ...) \
    SG_CALL2_(__COUNTER__, sg_graph_get_params, SG_GRAPH_, g, SG_ARRAY_, (__VA_ARGS__))
#define sg_set_params(g, ...) \
    SG_CALL2_(__COUNTER__, sg_graph_set_params, SG_GRAPH_, g, SG_ARRAY_, (__VA_ARGS__))
#define sg_get_grads(g, ...) \
    SG_CALL2_(__COUNTER__, sg_graph_get_grads, SG_GRAPH_, g, SG_ARRAY_, (__VA_ARGS__))
#define sg_set_grads(g, ...) \
    SG_CALL2_(__COUNTER__, sg_graph_set_grads, SG_GRAPH_, g, SG_ARRAY_, (__VA_ARGS__))
#define sg_param_at(g, i) SG_CALL2_(__COUNTER__, sg_graph_param, SG_GRAPH_, g, SG_INT64_, i)
#define sg_linear_layer(g, name, in, ...)                                                   \
    SG_WITH4_(__COUNTER__, sg_layer_linear_with, SG_ZEROS_(sg_layer_options), SG_GRAPH_, g, \
              SG_TEXT_, name, SG_INT64_, in, SG_INT64_, __VA_ARGS__)
#define sg_linear_layer_no_bias(g, name, in, out)                                                \
    SG_CALL4_(__COUNTER__, sg_layer_linear_no_bias, SG_GRAPH_, g, SG_TEXT_, name, SG_INT64_, in, \
              SG_INT64_, out)
#define sg_conv2d_layer(g, name, in, out, size, stride, padding)                         \
    SG_CALL7_(__COUNTER__, sg_layer_conv2d, SG_GRAPH_, g, SG_TEXT_, name, SG_INT64_, in, \
              SG_INT64_, out, SG_INT64_, size, SG_INT64_, stride, SG_INT64_, padding)
#define sg_conv_layer(g, name, in, out, ...)                                              \
    SG_WITH5_(__COUNTER__, sg_layer_conv, SG_ZEROS_(sg_conv_layer_options), SG_GRAPH_, g, \
              SG_TEXT_, name, SG_INT64_, in, SG_INT64_, out, SG_SHAPE_, __VA_ARGS__)
#define sg_conv_transpose_layer(g, name, in, out, ...)                                           \
    SG_WITH5_(__COUNTER__, sg_layer_conv_transpose, SG_ZEROS_(sg_conv_layer_options), SG_GRAPH_, \
              g, SG_TEXT_, name, SG_INT64_, in, SG_INT64_, out, SG_SHAPE_, __VA_ARGS__)
#define sg_embedding_layer(g, name, rows, ...)                                                 \
    SG_WITH4_(__COUNTER__, sg_layer_embedding_with, SG_ZEROS_(sg_layer_options), SG_GRAPH_, g, \
              SG_TEXT_, name, SG_INT64_, rows, SG_INT64_, __VA_ARGS__)
#define sg_layer_norm_layer(g, name, ...)                                                         \
    SG_WITH3_(__COUNTER__, sg_layer_layer_norm_with, SG_ZEROS_(sg_norm_layer_options), SG_GRAPH_, \
              g, SG_TEXT_, name, SG_INT64_, __VA_ARGS__)
#define sg_batch_norm_layer(g, name, ...)                                                         \
    SG_WITH3_(__COUNTER__, sg_layer_batch_norm_with, SG_ZEROS_(sg_norm_layer_options), SG_GRAPH_, \
              g, SG_TEXT_, name, SG_INT64_, __VA_ARGS__)
#define sg_rms_norm_layer(g, name, ...)                                                       \
    SG_WITH3_(__COUNTER__, sg_layer_rms_norm, SG_ZEROS_(sg_norm_layer_options), SG_GRAPH_, g, \
              SG_TEXT_, name, SG_INT64_, __VA_ARGS__)
#define sg_group_norm_layer(g, name, groups, ...)                                               \
    SG_WITH4_(__COUNTER__, sg_layer_group_norm, SG_ZEROS_(sg_norm_layer_options), SG_GRAPH_, g, \
              SG_TEXT_, name, SG_INT64_, groups, SG_INT64_, __VA_ARGS__)
#define sg_lstm_layer(g, name, in, ...)                                                        \
    SG_WITH4_(__COUNTER__, sg_layer_lstm, SG_ZEROS_(sg_layer_options), SG_GRAPH_, g, SG_TEXT_, \
              name, SG_INT64_, in, SG_INT64_, __VA_ARGS__)
#define sg_gru_layer(g, name, in, ...)                                                        \
    SG_WITH4_(__COUNTER__, sg_layer_gru, SG_ZEROS_(sg_layer_options), SG_GRAPH_, g, SG_TEXT_, \
              name, SG_INT64_, in, SG_INT64_, __VA_ARGS__)
#define sg_recur(layer, x, h, c)                                                          \
    SG_CALL4_(__COUNTER__, sg_layer_recur, SG_LAYER_, layer, SG_TENSOR_, x, SG_STATE_, h, \
              SG_STATE_, c)
#define sg_freeze(g, pattern, frozen) \
    SG_CALL3_(__COUNTER__, sg_graph_freeze, SG_GRAPH_, g, SG_TEXT_, pattern, SG_BOOL_, frozen)
#define sg_copy_params(to, to_prefix, from, from_prefix)                                        \
    SG_CALL4_(__COUNTER__, sg_graph_copy_params, SG_GRAPH_, to, SG_TEXT_, to_prefix, SG_GRAPH_, \
              from, SG_TEXT_, from_prefix)
#define sg_print_summary(g, file) \
    SG_CALL2_(__COUNTER__, sg_graph_print_summary, SG_GRAPH_, g, SG_FILE_, file)
#define sg_optimizer_only(opt, pattern) \
    SG_CALL2_(__COUNTER__, sg_optimizer_only_at, SG_OPTIMIZER_, opt, SG_TEXT_, pattern)
#define sg_optimizer_except(opt, pattern) \
    SG_CALL2_(__COUNTER__, sg_optimizer_except_at, SG_OPTIMIZER_, opt, SG_TEXT_, pattern)
#define sg_clip_grad_norm(opt, max) \
    SG_CALL2_(__COUNTER__, sg_optimizer_clip_grad_norm, SG_OPTIMIZER_, opt, SG_DOUBLE_, max)
#define sg_sample(logits, temperature) \
    SG_CALL2_(__COUNTER__, sg_tensor_sample, SG_TENSOR_, logits, SG_DOUBLE_, temperature)
#define sg_sgd(g, lr) SG_CALL2_(__COUNTER__, sg_optimizer_sgd, SG_GRAPH_, g, SG_DOUBLE_, lr)
#define sg_adam(g, lr) SG_CALL2_(__COUNTER__, sg_optimizer_adam, SG_GRAPH_, g, SG_DOUBLE_, lr)
#define sg_update(opt) SG_CALL1_(__COUNTER__, sg_optimizer_update, SG_OPTIMIZER_, opt)
#define sg_apply(layer, x) SG_CALL2_(__COUNTER__, sg_layer_apply, SG_LAYER_, layer, SG_TENSOR_, x)
#define sg_accuracy(logits, labels) SG_PAIR_(sg_tensor_accuracy, logits, labels)
#define sg_init_uniform(leaf, low, high)                                                          \
    SG_CALL3_(__COUNTER__, sg_tensor_init_uniform, SG_TENSOR_, leaf, SG_DOUBLE_, low, SG_DOUBLE_, \
              high)
#define sg_init_normal(leaf, mean, std)                                                           \
    SG_CALL3_(__COUNTER__, sg_tensor_init_normal, SG_TENSOR_, leaf, SG_DOUBLE_, mean, SG_DOUBLE_, \
              std)
#define sg_init_xavier_uniform(leaf) \
    SG_CALL1_(__COUNTER__, sg_tensor_init_xavier_uniform, SG_TENSOR_, leaf)
#define sg_init_kaiming_normal(leaf) \
    SG_CALL1_(__COUNTER__, sg_tensor_init_kaiming_normal, SG_TENSOR_, leaf)

#endif
