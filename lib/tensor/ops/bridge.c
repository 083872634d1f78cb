/* Converting between values and tensors. Both are nodes, so one backward pass goes through both. */
#include "runtime/values.h"
#include "tensor/vjp.h"

typedef struct {
    sg_shape shape;
    sg_dtype type;
} to_tensor_attributes;

static bool to_tensor_infer(sg_call call, sg_tensor *y)
{
    const to_tensor_attributes *attributes = sg_attributes(y);
    return sg_result(call, y, attributes->type, &attributes->shape);
}

static bool to_tensor_forward(sg_call call, sg_tensor *y)
{
    sg_array numbers = y->data;
    bool is_direct = !numbers.home_ && numbers.dtype == SG_F64;
    if (!is_direct && !sg_host_scratch(call, &numbers, SG_F64, &y->data.shape))
        return false;
    for (int i = 0; i < y->node.input_count; i++)
        ((double *)numbers.data)[i] = sg_input_data(&y->node, i);
    return is_direct || sg_copy(call, &y->data, &numbers, SG_WRITE);
}

static bool to_tensor_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array element = sg_element_of(&y->grad, edge.input);
    return sg_copy(call, edge.dx, &element, edge.mode);
}

/* The same for all the inputs at once, which needs only one copy from a GPU. */
static bool to_tensor_backward_step(sg_node *node)
{
    sg_array dy = ((sg_tensor *)node)->grad;
    sg_scratch_reset(node->graph);
    if (!sg_make_readable(sg_call_of(node), &dy, SG_F64))
        return false;
    for (int i = 0; i < node->input_count; i++)
        if (node->inputs[i]->wants_grad)
            sg_accumulate((sg_value *)node->inputs[i], ((const double *)dy.data)[i]);
    return true;
}

static sg_tensor *to_tensor_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_tensor *elements = OP(reshape_to, dy, &SG_SHAPE(y->node.input_count));
    return OP(slice, elements, 0, i, i + 1);
}

sg_tensor *sg_tensor_from_values(sg_value *const *x, sg_shape shape, sg_dtype type, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("to_tensor", "y[i] = x[i], dx[i] = dy[i]"),
               .backward = to_tensor_backward_step},
        .attributes_size = sizeof(to_tensor_attributes),
        .infer = to_tensor_infer,
        .forward = to_tensor_forward,
        .backward = to_tensor_backward,
        .vjp = to_tensor_vjp,
    };
    sg_call call = {NULL, site, op.op.name};
    if (!sg_check_shape(call, &shape)) {
        sg_returned_null = true;
        return NULL;
    }
    int64_t n = sg_shape_count(&shape);
    if (!sg_check_list(call, x, n))
        return NULL;
    sg_tensor *y = sg_tensor_new(sg_graph_of_values(x, n), &op, (int)n,
                                 &(to_tensor_attributes){shape, type}, site);
    return y && sg_connect_values(&y->node, x, (int)n) ? sg_tensor_compute(y) : NULL;
}

static bool to_value_forward(sg_node *y)
{
    const sg_tensor *x = (const sg_tensor *)y->inputs[0];
    return sg_check_one_number(sg_call_of(y), x) &&
           sg_read_array(sg_call_of(y), &x->data, SG_F64, &((sg_value *)y)->data);
}

static double to_value_chain(const sg_node *y, int i, double dy)
{
    (void)y, (void)i;
    return dy;
}

static bool to_value_backward(sg_node *y)
{
    return sg_add_grad(y->inputs[0], ((sg_value *)y)->grad, sg_call_of(y));
}

sg_value *sg_tensor_to_value(sg_tensor *x, sg_site site)
{
    static const sg_value_rules rules = {.chain = to_value_chain, .derivative = sg_derivative_is_1};
    static const sg_op op = {"to_value", "y = x, dy/dx = 1", to_value_forward,
                             .backward = to_value_backward, .rules = &rules};
    sg_value *y = sg_value_new(x ? x->node.graph : NULL, &op, 1, site);
    return y && sg_connect(&y->node, (sg_node *)x) && sg_compute(&y->node) ? y : NULL;
}
