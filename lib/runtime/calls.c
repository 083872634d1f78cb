/* The public calls of the core: sg_mul(a, b) is a macro that calls sg_value_mul, and sg_backward
 * calls sg_node_backward. Each checks its arguments, and then calls the core. `site` is the line of
 * the user's program, and an sg_call holds it for error messages.
 *
 * A function with "check" in its name reports mistakes, such as a NULL input. You need not read it.
 * A graph has `hooks` only while a debugging tool is on, so you can assume that they are NULL. */
#include "runtime/values.h"

sg_value *sg_value_add(sg_value *a, sg_value *b, sg_site site)
{
    return sg_apply_binary(&sg_add_op, a, b, site);
}

sg_value *sg_value_mul(sg_value *a, sg_value *b, sg_site site)
{
    return sg_apply_binary(&sg_mul_op, a, b, site);
}

sg_value *sg_value_div(sg_value *a, sg_value *b, sg_site site)
{
    return sg_apply_binary(&sg_div_op, a, b, site);
}

sg_value *sg_value_pow(sg_value *a, sg_value *b, sg_site site)
{
    return sg_apply_binary(&sg_pow_op, a, b, site);
}

sg_value *sg_value_tanh(sg_value *x, sg_site site)
{
    return sg_apply_unary(&sg_tanh_op, x, site);
}

/* Makes the node y = op(a, b), and computes it at once. */
sg_value *sg_apply_binary(const sg_op *op, sg_value *a, sg_value *b, sg_site site)
{
    sg_value *y = sg_check_and_allocate(op, 2, a, b, site);
    if (!y)
        return NULL;
    sg_add_input(&y->node, &a->node);
    sg_add_input(&y->node, &b->node);
    return sg_compute(&y->node) ? y : NULL;
}

sg_value *sg_apply_unary(const sg_op *op, sg_value *x, sg_site site)
{
    sg_value *y = sg_check_and_allocate(op, 1, x, x, site); /* one input, checked twice */
    if (!y)
        return NULL;
    sg_add_input(&y->node, &x->node);
    return sg_compute(&y->node) ? y : NULL;
}

/* Calls the forward function of the node's op. */
bool sg_compute(sg_node *node)
{
    node->wants_grad &= node->graph->grad_enabled; /* the user can turn gradients off */
    return node->graph->hooks ? node->graph->hooks->forward(node) : node->op->forward(node);
}

/* Sorts the graph, adds d root / d root = 1 to the gradient of the root, and runs the backward
 * pass. sg_add_grad is sg_accumulate, for a value or for a tensor. */
int sg_node_backward(sg_node *root, sg_site site)
{
    sg_call call = {root ? root->graph : NULL, site, "backward"}; /* for error messages */
    if (!sg_sort(root, call) || !sg_check_backward(root, call) || !sg_add_grad(root, 1, call))
        return -1;
    return sg_backward_pass(call) ? 0 : -1;
}

/* The graph owns the order and the stack. sg_grow_order makes them larger. */
bool sg_sort(sg_node *root, sg_call call)
{
    if (!sg_check_node(call, root))
        return false;
    sg_graph *g = root->graph;
    if (g->order.count > 0 && g->order.nodes[g->order.count - 1] == root)
        return true; /* the inputs of a node never change, so the last order is still right */
    if (g->node_count > g->order.capacity && !sg_grow_order(call))
        return false;
    sg_topological_sort(root, &g->order, g->stack);
    g->fresh_time = g->reset_time; /* a note for sg_check_backward */
    return true;
}

bool sg_backward_pass(sg_call call)
{
    const sg_graph *g = call.graph;
    bool done = g->hooks ? g->hooks->backward(call) : sg_backpropagate(&g->order);
    return (!g->after_backward || g->after_backward(call)) && done;
}
