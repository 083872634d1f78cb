/* A user's op on values. It sees plain doubles, and gives local derivatives. */
#include "tensor/ops/custom.h"

typedef struct {
    sg_op op;
    sg_value_rules rules;
    sg_custom_value custom;
    double x[]; /* the inputs, as the last forward found them */
} custom_op;

static sg_value_call call_for(const sg_node *y, int i)
{
    const custom_op *op = (const custom_op *)y->op;
    return (sg_value_call){.x = op->x,
                           .count = y->input_count,
                           .user = op->custom.user,
                           .y = ((const sg_value *)y)->data,
                           .input = i};
}

static bool custom_forward(sg_node *y)
{
    custom_op *op = (custom_op *)y->op;
    for (int i = 0; i < y->input_count; i++)
        op->x[i] = sg_input_data(y, i);
    sg_value_call call = {.x = op->x, .count = y->input_count, .user = op->custom.user};
    ((sg_value *)y)->data = op->custom.forward(&call);
    return true;
}

static double custom_chain(const sg_node *y, int i, double dy)
{
    sg_value_call call = call_for(y, i);
    return dy * ((const custom_op *)y->op)->custom.derivative(&call);
}

/* The list of the inputs is stored after their numbers. */
static sg_value **input_list(custom_op *op, int count)
{
    return (sg_value **)(op->x + count);
}

static sg_value *custom_derivative(sg_value *y, int i, sg_site site)
{
    (void)site;
    custom_op *op = (custom_op *)y->node.op;
    sg_value_call call = call_for(&y->node, i);
    for (int k = 0; k < call.count; k++)
        input_list(op, call.count)[k] = (sg_value *)y->node.inputs[k];
    call.inputs = input_list(op, call.count);
    call.result = y;
    return op->custom.derivative_node(&call);
}

sg_value *sg_value_custom(const sg_custom_value *op, sg_value *const *x, int64_t n, sg_site site)
{
    sg_call call = {sg_graph_of_values(x, n), site, "custom"};
    if (!sg_check_list(call, x, n) || !sg_not_null(call, op, "the op"))
        return NULL;
    size_t size = sizeof(custom_op) + n * (sizeof(double) + sizeof(sg_value *));
    custom_op *own = sg_custom_memory(call, op->name, op->forward, op->inputs, n, size);
    if (!own)
        return NULL;
    own->custom = *op;
    own->rules = (sg_value_rules){custom_chain, op->derivative_node ? custom_derivative : NULL};
    own->op = (sg_op){op->name, op->formula ? op->formula : op->name, custom_forward,
                      op->derivative ? sg_backward_by_chain : NULL, .rules = &own->rules};
    return sg_value_apply(&own->op, x, (int)n, site);
}
