/* Every parameter of every public function, with NULL or with something out of range. This file
 * has the calls on graphs, values and tensors, and runs those of the other *_arguments.c. */
#include "arguments.h"

const sg_shape shape = {2, {2, 3}};
sg_tensor *t, *row;
sg_node *root;
float out[6];
char path[4096];
static sg_value *v;

static double first(const sg_value_call *call)
{
    return call->x[0];
}

static void leave_zeros(const sg_tensor_call *call)
{
    (void)call;
}

#define LEAF(role)                                            \
    REFUSES(sg_value_##role, NULL, 1, "a", site),             \
        ACCEPTS(sg_value_##role, g, bad.number, #role, site), \
        ACCEPTS(sg_value_##role, g, 1, NULL, site),           \
        REFUSES(sg_tensor_##role, NULL, t->data, "a", site),  \
        REFUSES(sg_tensor_##role, g, bad.array, "a", site),   \
        ACCEPTS(sg_tensor_##role, g, t->data, NULL, site)
#define PAIR(f, x) REFUSES(f, NULL, x, site), REFUSES(f, x, NULL, site)
#define UNARY(op, ...) REFUSES(sg_value_##op, NULL, site), REFUSES(sg_tensor_##op, NULL, site);
#define BINARY(op, ...) PAIR(sg_value_##op, v), PAIR(sg_tensor_##op, t);
#define ALONG(f) REFUSES(f, NULL, 0, site), REFUSES(f, t, bad.axis, site)
#define FLAT(f) REFUSES(f, NULL, t->data, site), REFUSES(f, g, bad.array, site)
#define LAYER(f)                                                        \
    REFUSES(f, NULL, "a", 1, 1, site), ACCEPTS(f, g, NULL, 1, 1, site), \
        REFUSES(f, g, "a", bad.size, 1, site), REFUSES(f, g, "a", 1, bad.size, site)

static void try_families(void)
{
    LEAF(var), LEAF(param), LEAF(buffer);
#include "scalar/rules.h" /* UNARY or BINARY, for every elementwise op */
    REFUSES(sg_value_detach, NULL, site), REFUSES(sg_tensor_detach, NULL, site);
    PAIR(sg_tensor_dot, row), PAIR(sg_tensor_matmul, t), PAIR(sg_tensor_embedding, t);
    PAIR(sg_tensor_cross_entropy, t), PAIR(sg_tensor_binary_cross_entropy, t);
    PAIR(sg_tensor_mse, t), PAIR(sg_tensor_l1, t), PAIR(sg_tensor_accuracy, t);
    ALONG(sg_tensor_sum), ALONG(sg_tensor_mean), ALONG(sg_tensor_max), ALONG(sg_tensor_argmax);
    ALONG(sg_tensor_softmax), ALONG(sg_tensor_log_softmax), ALONG(sg_tensor_logsumexp);
    ALONG(sg_tensor_min), ALONG(sg_tensor_cumsum), ALONG(sg_tensor_flip), ALONG(sg_tensor_squeeze);
    FLAT(sg_graph_get_params), FLAT(sg_graph_set_params);
    FLAT(sg_graph_get_grads), FLAT(sg_graph_set_grads);
    LAYER(sg_layer_linear), LAYER(sg_layer_linear_no_bias), LAYER(sg_layer_embedding);
}

static void try_graphs(void)
{
    REPORTS(sg_graph_reset, NULL);
    REFUSES(sg_graph_reset_except_list, NULL, &(sg_tensor **){&t}, 1, site);
    REFUSES(sg_graph_reset_except_list, g, NULL, 1, site);
    REFUSES(sg_graph_reset_except_list, g, &(sg_tensor **){&t}, bad.size, site);
    IGNORES(sg_graph_free, NULL);
    REPORTS(sg_grad_enabled, NULL, true);
    REPORTS(sg_training, NULL, true);
    REFUSES(sg_is_training, NULL);
    REPORTS(sg_zero_grad, NULL);
    DECLINES(sg_error, NULL);
    IGNORES(sg_clear_error, NULL);
    REFUSES(sg_param_count, NULL);
    REFUSES(sg_flat_count, NULL);
    REFUSES(sg_graph_param, NULL, 0, site);
    REFUSES(sg_graph_param, g, bad.index, site);
    REFUSES(sg_find_param, NULL, "fc.bias");
    REFUSES(sg_find_param, g, NULL);
    REFUSES(sg_tensor_named, NULL, "fc.bias");
    REFUSES(sg_tensor_named, g, NULL);
    REFUSES(sg_tensor_named_at, NULL, "fc.bias", site);
    REFUSES(sg_tensor_named_at, g, NULL, site);
    REFUSES(sg_graph_use, NULL, "cpu");
    REFUSES(sg_graph_use, g, NULL);
    REFUSES(sg_graph_use_at, NULL, "cpu", site);
    REFUSES(sg_graph_use_at, g, NULL, site);
    REPORTS(sg_graph_threads, NULL, 1);
    REPORTS(sg_graph_threads, g, bad.small);
    REFUSES_WITH_0(sg_graph_device, NULL);
    REPORTS(sg_graph_tf32, NULL, true);
    REFUSES(sg_graph_wait, NULL);
    REPORTS(sg_seed, NULL, 1);
    IGNORES(sg_seed, g, bad.size);
    REFUSES(sg_random, NULL);
    REFUSES(sg_print_info, NULL);
}

static void try_nodes(void)
{
    sg_node *spare = (sg_node *)ones(shape);
    REFUSES(sg_node_backward, NULL, site);
    REFUSES(sg_node_forward, NULL, site);
    REFUSES(sg_node_item, NULL, site);
    REFUSES(sg_node_set_number, NULL, 1, site);
    ACCEPTS(sg_node_set_number, spare, bad.number, site);
    REFUSES(sg_node_set_array, NULL, t->data, site);
    REFUSES(sg_node_set_array, spare, bad.array, site);
    REFUSES(sg_node_label, NULL, "x", site);
    ACCEPTS(sg_node_label, root, NULL, site);
    REFUSES(sg_node_label_of, NULL, site);
    REFUSES(sg_node_op_name, NULL, site);
    REFUSES(sg_node_wants_grad, NULL, site);
    REFUSES_WITH_0(sg_node_input_count, NULL, site);
    REFUSES(sg_node_input, NULL, 0, site);
    REFUSES(sg_node_input, root, bad.small, site);
    REFUSES(sg_node_print, NULL, root, site);
    REFUSES(sg_node_print, stdout, NULL, site);
    DECLINES(sg_as_value, NULL);
    DECLINES(sg_as_tensor, NULL);
}

static void try_arrays(void)
{
    REFUSES(sg_array_new, bad.dtype, shape);
    REFUSES(sg_array_new, SG_F32, bad.shape);
    REFUSES(sg_array_new_at, bad.dtype, shape, site);
    REFUSES(sg_array_new_at, SG_F32, bad.shape, site);
    IGNORES(sg_array_free, bad.array);
    REFUSES(sg_array_view, bad.dtype, out, shape, site);
    REFUSES(sg_array_view, SG_F32, NULL, shape, site);
    REFUSES(sg_array_view, SG_F32, out, bad.shape, site);
    REFUSES(sg_rows, bad.array, 0, 1);
    REFUSES(sg_rows, t->data, bad.index, 1);
    REFUSES(sg_rows, t->data, 1, bad.index);
    REFUSES(sg_rows_at, bad.array, 0, 1, site);
    REFUSES(sg_rows_at, t->data, bad.index, 1, site);
    REFUSES(sg_rows_at, t->data, 1, bad.index, site);
    DECLINES(sg_array_ok, bad.no_array);
    DECLINES(sg_count, bad.no_array);
    REFUSES(sg_read, bad.array, SG_F32, out);
    REFUSES(sg_read, t->data, bad.dtype, out);
    REFUSES(sg_read, t->data, SG_F32, NULL);
    REFUSES(sg_read_at, bad.array, SG_F32, out, site);
    REFUSES(sg_read_at, t->data, bad.dtype, out, site);
    REFUSES(sg_read_at, t->data, SG_F32, NULL, site);
    REFUSES(sg_array_element, bad.array, 0, site);
    REFUSES(sg_array_element, t->data, bad.index, site);
    REFUSES(sg_array_print, NULL, t->data, site);
    REFUSES(sg_array_print, stdout, bad.array, site);
    REFUSES(sg_dtype_named, NULL);
    REFUSES(sg_dtype_named_at, NULL, site);
    ACCEPTS(sg_dtype_name, bad.dtype);
    DECLINES(sg_dtype_size, bad.dtype);
}

static void try_values(void)
{
    const sg_custom_value value_op = {"first", .forward = first};
    REFUSES(sg_value_const, NULL, 1, site);
    ACCEPTS(sg_value_const, g, bad.number, site);
    DECLINES(sg_value_number, 1, NULL, site);
    ACCEPTS(sg_value_number, bad.number, v, site);
    REFUSES(sg_value_label, NULL, "x", site);
    ACCEPTS(sg_value_label, v, NULL, site);
    REFUSES(sg_value_sum_of, NULL, 1, site);
    REFUSES(sg_value_sum_of, &v, bad.size, site);
    REFUSES(sg_value_dot_of, NULL, &v, 1, site);
    REFUSES(sg_value_dot_of, &v, NULL, 1, site);
    REFUSES(sg_value_dot_of, &v, &v, bad.size, site);
    REFUSES(sg_value_custom, NULL, &v, 1, site);
    REFUSES(sg_value_custom, &value_op, NULL, 1, site);
    REFUSES(sg_value_custom, &value_op, &v, bad.size, site);
    REFUSES(sg_value_derivative, NULL, v, site);
    REFUSES(sg_value_derivative, v, NULL, site);
    REFUSES(sg_value_tangent, NULL, v, site);
    REFUSES(sg_value_tangent, v, NULL, site);
}

static void try_tensors(void)
{
    const sg_custom_tensor tensor_op = {"zeros", .forward = leave_zeros};
    REFUSES(sg_tensor_const, NULL, t->data, site);
    REFUSES(sg_tensor_const, g, bad.array, site);
    REFUSES(sg_tensor_full, NULL, shape, SG_F32, 1, site);
    REFUSES(sg_tensor_full, g, bad.shape, SG_F32, 1, site);
    REFUSES(sg_tensor_full, g, shape, bad.dtype, 1, site);
    ACCEPTS(sg_tensor_full, g, shape, SG_U8, bad.number, site);
    REFUSES(sg_tensor_rand, NULL, shape, SG_F32, site);
    REFUSES(sg_tensor_rand, g, bad.shape, SG_F32, site);
    REFUSES(sg_tensor_rand, g, shape, bad.dtype, site);
    REFUSES(sg_tensor_randn, NULL, shape, SG_F32, site);
    REFUSES(sg_tensor_randn, g, bad.shape, SG_F32, site);
    REFUSES(sg_tensor_randn, g, shape, bad.dtype, site);
    REFUSES(sg_tensor_arange, NULL, 1, SG_F32, site);
    REFUSES(sg_tensor_arange, g, bad.size, SG_F32, site);
    REFUSES(sg_tensor_arange, g, 1, bad.dtype, site);
    DECLINES(sg_tensor_number, 1, NULL, site);
    ACCEPTS(sg_tensor_number, bad.number, t, site);
    ACCEPTS(sg_tensor_choice, bad.number, t, t, site);
    DECLINES(sg_tensor_choice, 1, NULL, NULL, site);
    ACCEPTS(sg_tensor_choice, 1, t, NULL, site);
    REFUSES(sg_tensor_label, NULL, "x", site);
    ACCEPTS(sg_tensor_label, t, NULL, site);
    REFUSES(sg_tensor_cast, NULL, SG_F32, site);
    REFUSES(sg_tensor_cast, t, bad.dtype, site);
    REFUSES(sg_tensor_backward_with, NULL, t->data, site);
    REFUSES(sg_tensor_backward_with, t, bad.array, site);
    REFUSES(sg_read_tensor, NULL, SG_F32, out, 6);
    REFUSES(sg_read_tensor, t, bad.dtype, out, 6);
    REFUSES(sg_read_tensor, t, SG_F32, NULL, 6);
    REFUSES(sg_read_tensor, t, SG_F32, out, bad.size);
    REFUSES(sg_read_tensor_at, NULL, SG_F32, out, 6, site);
    REFUSES(sg_read_tensor_at, t, bad.dtype, out, 6, site);
    REFUSES(sg_read_tensor_at, t, SG_F32, NULL, 6, site);
    REFUSES(sg_read_tensor_at, t, SG_F32, out, bad.size, site);
    REFUSES(sg_tensor_from_values, NULL, SG_SCALAR, SG_F32, site);
    REFUSES(sg_tensor_from_values, &v, bad.shape, SG_F32, site);
    REFUSES(sg_tensor_from_values, &v, SG_SCALAR, bad.dtype, site);
    REFUSES(sg_tensor_to_value, NULL, site);
    REFUSES(sg_tensor_custom_with_vjp, NULL, &t, 1, site);
    REFUSES(sg_tensor_custom_with_vjp, &tensor_op, NULL, 1, site);
    REFUSES(sg_tensor_custom_with_vjp, &tensor_op, &t, bad.size, site);
    REFUSES(sg_tensor_custom, NULL, &t, 1, site);
    REFUSES(sg_tensor_custom, &tensor_op, NULL, 1, site);
    REFUSES(sg_tensor_custom, &tensor_op, &t, bad.size, site);
}

static void try_shapes(void)
{
    sg_tensor *ids = I64(SG_SHAPE(1, 3), 0, 1, 0);
    REFUSES(sg_tensor_reshape, NULL, shape, site);
    REFUSES(sg_tensor_reshape, t, bad.shape, site);
    REFUSES(sg_tensor_unsqueeze, NULL, 0, site);
    REFUSES(sg_tensor_unsqueeze, row, bad.axis, site);
    REFUSES(sg_tensor_transpose, NULL, 0, 1, site);
    REFUSES(sg_tensor_transpose, t, bad.axis, 1, site);
    REFUSES(sg_tensor_transpose, t, 0, bad.axis, site);
    REFUSES(sg_tensor_slice, NULL, 0, 0, 1, site);
    REFUSES(sg_tensor_slice, t, bad.axis, 0, 1, site);
    REFUSES(sg_tensor_slice, t, 0, bad.index, 1, site);
    REFUSES(sg_tensor_slice, t, 0, 0, bad.index, site);
    REFUSES(sg_tensor_concat, NULL, 1, 0, site);
    REFUSES(sg_tensor_concat, &t, bad.size, 0, site);
    REFUSES(sg_tensor_concat, &t, 1, bad.axis, site);
    REFUSES(sg_tensor_stack, NULL, 1, 0, site);
    REFUSES(sg_tensor_stack, &row, bad.size, 0, site);
    REFUSES(sg_tensor_stack, &row, 1, bad.axis, site);
    REFUSES(sg_tensor_expand, NULL, shape, site);
    REFUSES(sg_tensor_expand, row, bad.shape, site);
    REFUSES(sg_tensor_permute, NULL, shape, site);
    REFUSES(sg_tensor_permute, t, SG_SHAPE(bad.axis, 0), site);
    REFUSES(sg_tensor_pad, NULL, 0, 1, 1, 0, site);
    REFUSES(sg_tensor_pad, t, bad.axis, 1, 1, 0, site);
    REFUSES(sg_tensor_pad, t, 0, bad.size, 1, 0, site);
    REFUSES(sg_tensor_pad, t, 0, 1, bad.size, 0, site);
    ACCEPTS(sg_tensor_pad, t, 0, 1, 1, bad.number, site);
    REFUSES(sg_tensor_gather, NULL, 0, ids, site);
    REFUSES(sg_tensor_gather, t, bad.axis, ids, site);
    REFUSES(sg_tensor_gather, t, 0, NULL, site);
    REFUSES(sg_tensor_where, NULL, t, t, site);
    REFUSES(sg_tensor_where, t, NULL, t, site);
    REFUSES(sg_tensor_where, t, t, NULL, site);
}

static void ignore(const char *message, void *user)
{
    (void)message, (void)user;
}

/* These replace the test's own handler, so they come last. */
static void try_handlers(void)
{
    IGNORES(sg_on_error, ignore, NULL);
    ck_assert_ptr_null(sg_exp((sg_value *)NULL));
    IGNORES(sg_on_error, NULL, out);
}

START_TEST(no_bad_argument_goes_unnoticed)
{
    begin_round(_i);
    v = sg_var(g, 1, "v");
    root = (sg_node *)sg_exp(v);
    t = ones(shape), row = ones(SG_SHAPE(3));
    snprintf(path, sizeof path, "%s", scratch_path("file"));
    try_families();
    try_graphs();
    try_nodes();
    try_arrays();
    try_values();
    try_tensors();
    try_shapes();
    try_network_ops();
    try_sampling_and_losses();
    try_windows();
    try_layers();
    try_layer_options();
    try_training();
    try_derivatives();
    try_tools();
    try_plots();
    try_loads_and_saves();
    try_files();
    try_tables();
    try_handlers();
    assert_every_parameter_was_tried();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_bad_argument_goes_unnoticed, 0, ROUNDS);
}
