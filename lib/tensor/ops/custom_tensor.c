/* A user-defined op on tensors. The user's functions get contiguous arrays on the host, so they
 * need not handle strides, devices, or the choice between writing and adding a gradient. */
#include <string.h>

#include "tensor/ops/custom.h"
#include "tensor/vjp.h"

typedef struct {
    sg_tensor_op op;
    sg_custom_tensor custom;
    sg_array x[];
} custom_op;

static custom_op *op_of(const sg_tensor *y)
{
    return (custom_op *)y->node.op;
}

static sg_tensor_call call_for(const sg_tensor *y)
{
    return (sg_tensor_call){
        .x = op_of(y)->x, .count = y->node.input_count, .user = op_of(y)->custom.user};
}

static bool custom_infer(sg_call call, sg_tensor *y)
{
    custom_op *op = op_of(y);
    for (int i = 0; i < y->node.input_count; i++) {
        op->x[i] = sg_row_major(NULL, sg_input_array(y, i)->dtype, &sg_input_array(y, i)->shape);
        if (!op->custom.infer && !sg_check_fits(call, sg_input_array(y, i),
                                                (sg_tensor *)y->node.inputs[0], "a later input"))
            return false;
    }
    sg_tensor_call user = call_for(y);
    user.y = op->x[0];
    const char *problem = op->custom.infer ? op->custom.infer(&user) : NULL;
    return problem ? SG_FAIL(call, "%s", problem) : sg_result(call, y, user.y.dtype, &user.y.shape);
}

static bool gather_inputs(sg_call call, const sg_tensor *y)
{
    for (int i = 0; i < y->node.input_count; i++) {
        sg_array *x = &op_of(y)->x[i];
        *x = *sg_input_array(y, i);
        if (!sg_make_readable(call, x, x->dtype))
            return false;
    }
    return true;
}

static bool custom_forward(sg_call call, sg_tensor *y)
{
    sg_tensor_call user = call_for(y);
    user.y = y->data;
    if (y->data.home_ && !sg_host_scratch(call, &user.y, y->data.dtype, &y->data.shape))
        return false;
    if (!gather_inputs(call, y) || !sg_fill(call, &user.y, 0))
        return false;
    op_of(y)->custom.forward(&user);
    return !y->data.home_ || sg_copy(call, &y->data, &user.y, SG_WRITE);
}

/* The user's backward may overwrite dy, so its memory must not be shared with another node. */
static bool custom_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    if (!sg_unshare_grad(call, (sg_tensor *)y))
        return false;
    sg_tensor_call user = call_for(y);
    user.y = y->data;
    user.dy = y->grad;
    user.input = edge.input;
    if (!gather_inputs(call, y) || !sg_make_readable(call, &user.y, user.y.dtype) ||
        !sg_make_readable(call, &user.dy, user.dy.dtype) ||
        !sg_host_scratch(call, &user.dx, edge.dx->dtype, &edge.dx->shape) ||
        !sg_fill(call, &user.dx, 0))
        return false;
    op_of(y)->custom.backward(&user);
    return sg_copy(call, edge.dx, &user.dx, edge.mode);
}

static sg_tensor *custom_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_call call = sg_call_on(&y->node, y->node.op->name, y->node.site ? y->node.site : site);
    sg_tensor_call user = {.count = y->node.input_count,
                           .user = op_of(y)->custom.user,
                           .input = i,
                           .result = y,
                           .upstream = dy};
    sg_tensor **inputs = sg_alloc(call, &call.graph->step, user.count * sizeof(sg_tensor *));
    if (!inputs)
        return NULL;
    for (int k = 0; k < user.count; k++)
        inputs[k] = sg_input_tensor(y, k);
    user.inputs = inputs;
    sg_tensor *dx = op_of(y)->custom.vjp(&user);
    if (sg_error(call.graph))
        return NULL;
    bool fits = dx && dx->node.graph == call.graph
                    ? sg_check_fits(call, &dx->data, inputs[i], "the result of its vjp")
                    : SG_FAIL(call, "its vjp must return a tensor of the same graph");
    return fits ? dx : NULL;
}

sg_tensor *sg_tensor_custom_with_vjp(const sg_custom_tensor *op, sg_tensor *const *x, int64_t n,
                                     sg_site site)
{
    sg_call call = {sg_graph_of_tensors(x, n), site, "custom"};
    if (!sg_check_list(call, x, n) || !sg_not_null(call, op, "the op"))
        return NULL;
    size_t size = sizeof(custom_op) + n * sizeof(sg_array);
    custom_op *own = sg_custom_memory(call, op->name, op->forward, op->inputs, n, size);
    if (!own)
        return NULL;
    own->custom = *op;
    own->op = (sg_tensor_op){
        .op = {SG_NO_GRAD_OP(op->name, op->formula ? op->formula : op->name),
               .backward = op->backward ? sg_tensor_backward_step : NULL},
        .infer = custom_infer,
        .forward = custom_forward,
        .backward = custom_backward,
        .vjp = op->vjp ? custom_vjp : NULL,
    };
    return sg_tensor_apply(&own->op, x, n, NULL, site);
}

sg_tensor *sg_tensor_custom(const sg_custom_tensor *op, sg_tensor *const *x, int64_t n,
                            sg_site site)
{
    sg_custom_tensor whole = {0};
    if (op)
        memcpy(&whole, op, offsetof(sg_custom_tensor, vjp));
    return sg_tensor_custom_with_vjp(op ? &whole : NULL, x, n, site);
}
