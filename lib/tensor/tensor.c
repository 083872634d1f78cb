/* Building a tensor node, and the checks that many ops share. */
#include "tensor/tensor.h"

#include <string.h>

#include "runtime/values.h"

sg_tensor *sg_tensor_new(sg_graph *g, const sg_tensor_op *op, int input_count,
                         const void *attributes, sg_site site)
{
    size_t size = sizeof(sg_tensor_body) + sg_round_up_to_8(op->attributes_size) +
                  sg_round_up_to_8(op->saved_size);
    sg_tensor *y = (sg_tensor *)sg_graph_add_node(g, &op->op, size, input_count, site);
    if (!y)
        return NULL;
    sg_tensor_body *body = (sg_tensor_body *)y;
    body->grad_memory = NULL;
    if (attributes)
        memcpy(body + 1, attributes, op->attributes_size);
    if (op->saved_size)
        memset(sg_saved(y), 0, op->saved_size);
    return y;
}

bool sg_tensor_forward_step(sg_node *node)
{
    const sg_tensor_op *op = (const sg_tensor_op *)node->op;
    sg_scratch_reset(node->graph);
    return !op->forward || op->forward(sg_call_of(node), (sg_tensor *)node);
}

sg_tensor *sg_tensor_compute(sg_tensor *y)
{
    if (!((const sg_tensor_op *)y->node.op)->infer(sg_call_of(&y->node), y))
        return NULL;
    if (!sg_is_float(y->data.dtype))
        y->node.wants_grad = false; /* an integer has no derivative */
    sg_hide_grad(y);
    return sg_compute(&y->node) ? y : NULL;
}

sg_graph *sg_graph_of_tensors(sg_tensor *const *tensors, int64_t n)
{
    for (int64_t i = 0; tensors && i < n; i++)
        if (tensors[i])
            return tensors[i]->node.graph;
    return NULL;
}

sg_tensor *sg_tensor_apply(const sg_tensor_op *op, sg_tensor *const *inputs, int64_t n,
                           const void *attributes, sg_site site)
{
    sg_graph *g = sg_graph_of_tensors(inputs, n);
    if (!sg_check_list((sg_call){g, site, op->op.name}, inputs, n))
        return NULL;
    sg_tensor *y = sg_tensor_new(g, op, (int)n, attributes, site);
    for (int i = 0; y && i < n; i++)
        if (!sg_connect(&y->node, (sg_node *)inputs[i]))
            return NULL;
    return y ? sg_tensor_compute(y) : NULL;
}

sg_tensor *sg_apply_with_bias(const sg_tensor_op *op, sg_tensor *x, sg_tensor *weight,
                              sg_tensor *bias, const void *attributes, sg_site site)
{
    if (x && !bias && sg_returned_null)
        sg_record_error(sg_call_on(&x->node, op->op.name, site),
                        "the bias is NULL, and may be the result of a call that failed");
    return sg_tensor_apply(op, (sg_tensor *[]){x, weight, bias}, bias ? 3 : 2, attributes, site);
}

bool sg_result(sg_call call, sg_tensor *y, sg_dtype type, const sg_shape *shape)
{
    return sg_check_dtype(call, type) && sg_check_shape(call, shape) &&
           sg_allocate(call, sg_lifetime_of(&y->node), &y->data, type, shape);
}

bool sg_check_same_type(sg_call call, const sg_tensor *y, int first)
{
    for (int i = first + 1; i < y->node.input_count; i++)
        if (sg_input_array(y, i)->dtype != sg_input_array(y, first)->dtype)
            return SG_FAIL(call, "the types %s and %s differ: convert one with sg_cast",
                           sg_dtype_name(sg_input_array(y, first)->dtype),
                           sg_dtype_name(sg_input_array(y, i)->dtype));
    return true;
}

bool sg_check_operands(sg_call call, const sg_tensor *y)
{
    return sg_check_same_type(call, y, 0) && sg_check_arithmetic(call, sg_input_array(y, 0)->dtype);
}

bool sg_check_indices(sg_call call, const sg_array *ids)
{
    return !sg_is_float(ids->dtype) ||
           SG_FAIL(call, "the indices must be integers, not %s: convert with sg_cast",
                   sg_dtype_name(ids->dtype));
}

bool sg_check_bias(sg_call call, const sg_tensor *y, int i, const sg_shape *weight, int64_t size)
{
    const sg_shape *bias = y->node.input_count > i ? &sg_input_array(y, i)->shape : NULL;
    return !bias || (bias->rank == 1 && bias->dim[0] == size) ||
           SG_FAIL(call, "weight %s and bias %s do not fit: the bias must be (%" PRId64 ",)",
                   sg_shape_text(weight).text, sg_shape_text(bias).text, size);
}

bool sg_broadcast_inputs(sg_call call, const sg_tensor *y, sg_shape *shape)
{
    *shape = sg_input_array(y, 0)->shape;
    for (int i = 1; i < y->node.input_count; i++) {
        sg_shape so_far = *shape;
        if (!sg_broadcast_shape(shape, &sg_input_array(y, i)->shape))
            return SG_FAIL(call,
                           "shapes %s and %s do not broadcast: counted from the last axis, "
                           "sizes must be equal, or 1",
                           sg_shape_text(&so_far).text,
                           sg_shape_text(&sg_input_array(y, i)->shape).text);
    }
    return true;
}

unsigned sg_broadcast_axes(const sg_tensor *y, int i)
{
    return sg_repeated_axes(&sg_input_array(y, i)->shape, &y->data.shape);
}

bool sg_check_one_number(sg_call call, const sg_tensor *t)
{
    return sg_shape_count(&t->data.shape) == 1 ||
           SG_FAIL(call, "the tensor must hold one number, and has shape %s",
                   sg_shape_text(&t->data.shape).text);
}

/* The user's array x must have the shape and the type of t. */
bool sg_check_fits(sg_call call, const sg_array *x, const sg_tensor *t, const char *what)
{
    if (!sg_check_array(call, x))
        return false;
    return (x->dtype == t->data.dtype && sg_same_shape(&x->shape, &t->data.shape)) ||
           SG_FAIL(call, "%s is %s of shape %s, but the tensor is %s of shape %s", what,
                   sg_dtype_name(x->dtype), sg_shape_text(&x->shape).text,
                   sg_dtype_name(t->data.dtype), sg_shape_text(&t->data.shape).text);
}

sg_array sg_data_of(const sg_node *node)
{
    if (node->op->kind == &sg_tensor_kind)
        return ((const sg_tensor *)node)->data;
    return sg_row_major(&((const sg_value *)node)->data, SG_F64, &SG_SCALAR);
}

sg_array sg_grad_of(const sg_node *node)
{
    if (node->op->kind == &sg_tensor_kind)
        return ((const sg_tensor *)node)->grad;
    return sg_row_major(&((const sg_value *)node)->grad, SG_F64, &SG_SCALAR);
}

sg_tensor *sg_as_tensor(sg_node *node)
{
    return node && node->op->kind == &sg_tensor_kind ? (sg_tensor *)node : NULL;
}

sg_tensor *sg_tensor_label(sg_tensor *x, const char *label, sg_site site)
{
    return (sg_tensor *)sg_node_label((sg_node *)x, label, site);
}

int sg_node_print(FILE *file, const sg_node *node, sg_site site)
{
    sg_call call = sg_call_on(node, "print", site);
    if (!sg_check_node(call, node))
        return -1;
    sg_array data = sg_data_of(node);
    return sg_print_array(call, file, &data) ? 0 : -1;
}

int sg_read_tensor_at(sg_tensor *t, sg_dtype type, void *out, int64_t capacity, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)t, "read_tensor", site);
    if (!sg_check_node(call, (sg_node *)t))
        return -1;
    if (sg_count(t->data) > capacity) {
        sg_report(call, "shape %s has %" PRId64 " elements, and there is room for %" PRId64,
                  sg_shape_text(&t->data.shape).text, sg_count(t->data), capacity);
        return -1;
    }
    return sg_read_array(call, &t->data, type, out) ? 0 : -1;
}
