/* Storing a tensor's gradient, and passing it back to the inputs. */
#include "tensor/tensor.h"

/* Until backward reaches a computed node, its gradient is a single zero that is broadcast to its
 * shape. This costs no memory and no time, and every element still reads as 0. */
void sg_hide_grad(sg_tensor *t)
{
    sg_tensor_body *body = (sg_tensor_body *)t;
    body->zero = 0;
    t->grad = (sg_array){.data = &body->zero, .dtype = t->data.dtype, .shape = t->data.shape};
}

/* The memory is allocated once, and later backward passes reuse it. */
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

/* A program may use the address of a leaf's gradient before any backward pass. On the host, a
 * parameter's gradient gets an address at once, but its pages take memory only when they are
 * written. A GPU has no such pages, so there it waits for backward only if gradients are off. */
bool sg_start_grad(sg_call call, sg_tensor *t)
{
    sg_device *device = call.graph->device;
    if (device->gpu && !call.graph->grad_enabled)
        return true;
    if (device->gpu || !sg_is_persistent(t->node.op))
        return sg_open_grad(call, t) && sg_fill(call, &t->grad, 0);
    if (!sg_allocate_in(call, &device->zeros, &t->grad, t->data.dtype, &t->data.shape))
        return false;
    ((sg_tensor_body *)t)->grad_memory = t->grad.data;
    return true;
}

bool sg_unshare_grad(sg_call call, sg_tensor *t)
{
    sg_array before = t->grad;
    return sg_open_grad(call, t) &&
           (before.data == t->grad.data || sg_copy(call, &t->grad, &before, SG_WRITE));
}

/* Prepares a node for one more contribution to its gradient. A tensor's first contribution is
 * written. A value's gradient is always added to. If the earlier contributions are in memory that
 * is shared with another node, they are copied, unless the caller reads them from *earlier. */
static bool prepare_grad(sg_call call, sg_node *node, sg_array *grad, sg_mode *mode,
                         sg_array *earlier)
{
    sg_tensor *t = sg_as_tensor(node);
    if (t) {
        if (earlier)
            *earlier = t->grad;
        bool opened = node->has_grad && !earlier ? sg_unshare_grad(call, t) : sg_open_grad(call, t);
        if (!opened || (node->has_grad && !sg_finish_sums_into(call, &t->grad)))
            return false;
    }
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

/* The mode is chosen for each edge, and not for each node. In x * x, the first edge writes and the
 * second adds. */
static bool pass_along(const sg_tensor *y, int i, bool takes_shortcuts)
{
    sg_call call = sg_call_of(&y->node);
    const sg_tensor_op *op = (const sg_tensor_op *)y->node.op;
    sg_node *x = y->node.inputs[i];
    sg_array dx, earlier;
    bool reads_earlier =
        op->reads_earlier && i == 0 && x->has_grad && sg_is_contiguous(&((sg_tensor *)x)->grad);
    sg_edge edge = {i, &dx, SG_WRITE, takes_shortcuts ? sg_as_tensor(x) : NULL,
                    reads_earlier ? &earlier : &dx};
    sg_scratch_reset(call.graph);
    return prepare_grad(call, x, &dx, &edge.mode, reads_earlier ? &earlier : NULL) &&
           op->backward(call, y, edge);
}

bool sg_pass_grad(const sg_tensor *y, int i)
{
    return pass_along(y, i, false);
}

bool sg_tensor_backward_step(sg_node *node)
{
    for (int i = 0; i < node->input_count; i++)
        if (sg_passes_grad((sg_tensor *)node, i) &&
            !pass_along((sg_tensor *)node, i, !node->graph->is_stepping))
            return false;
    return true;
}

static bool add_array_to_grad(sg_call call, sg_node *node, const sg_array *amount)
{
    sg_array grad;
    sg_mode mode;
    return prepare_grad(call, node, &grad, &mode, NULL) && sg_copy(call, &grad, amount, mode);
}

int sg_tensor_backward_with(sg_tensor *root, sg_array upstream, sg_site site)
{
    sg_node *node = (sg_node *)root;
    sg_call call = sg_call_on(node, "backward_with", site);
    if (!sg_check_node(call, node) ||
        !sg_check_fits(call, &upstream, root, "the upstream gradient"))
        return -1;
    /* The upstream array is copied first, because it may be a gradient that backward will clear. */
    sg_scratch_reset(call.graph);
    bool done = sg_copy_to_scratch(call, &upstream, upstream.dtype) &&
                sg_backward_prepare(node, call) && add_array_to_grad(call, node, &upstream) &&
                sg_backward_pass(call);
    return done ? 0 : -1;
}

static bool zero_if_cleared(sg_call call, const sg_list *leaves)
{
    for (int64_t i = 0; i < leaves->count; i++) {
        const sg_tensor *t = sg_as_tensor(leaves->nodes[i]);
        if (t && t->grad.home_ && !t->node.has_grad && !sg_fill(call, &t->grad, 0))
            return false;
    }
    return true;
}

/* The next backward pass overwrites a cleared gradient, so its zeros are rarely read. A program can
 * read GPU memory only through the library, so a GPU delays writing them until that happens. */
static bool write_zeros(sg_call call, sg_device *device)
{
    return zero_if_cleared(call, &device->graph->params) &&
           zero_if_cleared(call, &device->graph->vars);
}

/* The functions of sg_kind, which every kind of node provides. */

/* The program may have written to a gradient that backward has not reached. If it has not, writing
 * zeros would only make the pages take memory. */
static void clear_grad(sg_node *node)
{
    sg_tensor *t = (sg_tensor *)node;
    if (node->op->role == SG_COMPUTED || !((sg_tensor_body *)t)->grad_memory)
        sg_hide_grad(t);
    else if (t->grad.home_ && node->has_grad)
        t->grad.home_->write_zeros = write_zeros;
    else if (!t->grad.home_ && (node->has_grad || !sg_is_all_zeros(&t->grad)))
        sg_fill(sg_call_of(node), &t->grad, 0);
    node->has_grad = false;
}

/* Every backward pass starts from a gradient of 1. A GPU keeps that number, to save a launch. */
static bool share_one(sg_call call, sg_tensor *root)
{
    sg_array *one = &call.graph->device->ones[root->data.dtype == SG_F64];
    if (!one->data && !(sg_allocate(call, SG_PERSISTENT, one, root->data.dtype, &SG_SCALAR) &&
                        sg_fill(call, one, 1)))
        return false;
    root->grad = sg_reshaped(one, &root->data.shape);
    root->node.has_grad = true;
    return true;
}

static bool add_grad(sg_node *node, double amount, sg_call call)
{
    const sg_shape *shape = &((sg_tensor *)node)->data.shape;
    if (sg_shape_count(shape) != 1)
        return SG_FAIL(call,
                       "the root must hold one number, and has shape %s: reduce it with "
                       "sg_sum or sg_mean, or use sg_backward_with",
                       sg_shape_text(shape).text);
    if (call.graph->device->gpu && amount == 1 && !node->has_grad &&
        node->op->role == SG_COMPUTED && sg_is_arithmetic(((sg_tensor *)node)->data.dtype))
        return share_one(call, (sg_tensor *)node);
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
