/* A tensor's gradient: where it is kept, and how it is passed on. */
#include "tensor/tensor.h"

/* Until backward reaches an inner node, its gradient is one zero, broadcast. That costs no memory
 * and no time, and still reads right. */
void sg_hide_grad(sg_tensor *t)
{
    sg_tensor_body *body = (sg_tensor_body *)t;
    body->zero = 0;
    t->grad = (sg_array){.data = &body->zero, .dtype = t->data.dtype, .shape = t->data.shape};
}

/* Points t->grad at memory of its own, which a replay uses again. */
bool sg_open_grad(sg_call call, sg_tensor *t)
{
    sg_tensor_body *body = (sg_tensor_body *)t;
    if (!body->grad_memory) {
        if (!sg_allocate(call, sg_lifetime_of(&t->node), &t->grad, t->data.dtype, &t->data.shape))
            return false;
        body->grad_memory = t->grad.data;
    } else if (t->grad.data != body->grad_memory) {
        t->grad = sg_reshaped(&t->data, &t->data.shape);
        t->grad.data = body->grad_memory;
    }
    return true;
}

/* Readies a node for one more contribution. A value's gradient is always there to add to. */
static bool receive(sg_call call, sg_node *node, sg_array *grad, sg_mode *mode)
{
    sg_tensor *t = sg_as_tensor(node);
    if (t && !sg_open_grad(call, t))
        return false;
    *grad = sg_grad_of(node);
    *mode = t && !node->has_grad ? SG_WRITE : SG_ADD;
    node->has_grad = true;
    return true;
}

bool sg_passes_grad(const sg_tensor *y, int i)
{
    return y->node.inputs[i]->wants_grad &&
           i >= ((const sg_tensor_op *)y->node.op)->first_with_grad;
}

/* The mode is chosen for each edge, not each node: in x * x, one writes and the other adds. */
bool sg_pass_grad(const sg_tensor *y, int i)
{
    sg_call call = sg_call_of(&y->node);
    sg_array dx;
    sg_mode mode;
    sg_scratch_reset(call.graph);
    return receive(call, y->node.inputs[i], &dx, &mode) &&
           ((const sg_tensor_op *)y->node.op)->backward(call, y, (sg_edge){i, &dx, mode});
}

bool sg_tensor_backward_step(sg_node *node)
{
    for (int i = 0; i < node->input_count; i++)
        if (sg_passes_grad((sg_tensor *)node, i) && !sg_pass_grad((sg_tensor *)node, i))
            return false;
    return true;
}

static bool add_array_to_grad(sg_call call, sg_node *node, const sg_array *amount)
{
    sg_array grad;
    sg_mode mode;
    return receive(call, node, &grad, &mode) && sg_copy(call, &grad, amount, mode);
}

int sg_tensor_backward_with(sg_tensor *root, sg_array upstream, sg_site site)
{
    sg_node *node = (sg_node *)root;
    sg_call call = sg_call_on(node, "backward_with", site);
    if (!sg_check_node(call, node) ||
        !sg_check_fits(call, &upstream, root, "the upstream gradient"))
        return -1;
    /* It is copied first, since it may be a gradient that backward is about to clear. */
    sg_scratch_reset(call.graph);
    bool done = sg_copy_to_scratch(call, &upstream, upstream.dtype) &&
                sg_backward_prepare(node, call) && add_array_to_grad(call, node, &upstream) &&
                sg_backward_walk(call);
    return done ? 0 : -1;
}

static bool zero_if_cleared(sg_call call, const sg_list *leaves)
{
    for (int64_t i = 0; i < leaves->count; i++) {
        const sg_tensor *t = sg_as_tensor(leaves->nodes[i]);
        if (t && !t->node.has_grad && !sg_fill(call, &t->grad, 0))
            return false;
    }
    return true;
}

/* The next backward writes over a cleared gradient, so its zeros are seldom seen. A program can
 * see a GPU's memory only by passing an array to the library, so there they are put off until then.
 */
bool sg_write_owed_zeros(sg_call call, sg_device *device)
{
    if (!device || !device->owes_zeros)
        return true;
    device->owes_zeros = false;
    return zero_if_cleared(call, &device->graph->params) &&
           zero_if_cleared(call, &device->graph->vars);
}

/* What lib/graph/ asks of a node of any kind. */

static void clear_grad(sg_node *node)
{
    sg_tensor *t = (sg_tensor *)node;
    if (node->op->role == SG_COMPUTED)
        sg_hide_grad(t);
    else if (t->grad.home_)
        t->grad.home_->owes_zeros |= node->has_grad;
    else
        sg_fill(sg_call_of(node), &t->grad, 0);
    node->has_grad = false;
}

static bool add_grad(sg_node *node, double amount, sg_call call)
{
    const sg_shape *shape = &((sg_tensor *)node)->data.shape;
    if (sg_shape_count(shape) != 1)
        return SG_FAIL(call,
                       "the root must hold one number, and has shape %s: reduce it with "
                       "sg_sum or sg_mean, or use sg_backward_with",
                       sg_shape_text(shape).text);
    sg_array one = sg_row_major(&amount, SG_F64, &SG_SCALAR);
    return add_array_to_grad(call, node, &one);
}

static double item(const sg_node *node, sg_call call)
{
    const sg_tensor *t = (const sg_tensor *)node;
    return sg_check_one_number(call, t) ? sg_number_at(&t->data, 0) : NAN;
}

static void fill(sg_node *node, double number)
{
    sg_fill(sg_call_of(node), &((sg_tensor *)node)->data, number);
}

const sg_kind sg_tensor_kind = {clear_grad, add_grad, item, fill};
