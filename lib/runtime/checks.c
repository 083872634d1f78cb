/* The checks that come before the core runs, and their messages. */
#include <inttypes.h>
#include <limits.h>

#include "runtime/values.h"

void *sg_report_no_memory(sg_call call, size_t size)
{
    sg_report(call, "out of memory: no room for %zu more bytes", size);
    return NULL;
}

static void report_dropped(sg_call call)
{
    sg_report(call, "an input is " SG_DROPPED ". " SG_HOW_TO_KEEP);
    sg_returned_null = true;
}

/* Input i is NULL, or belongs to another graph. */
static void report_foreign(sg_call call, int i, const void *input)
{
    if (!sg_not_null(call, input, "an input"))
        return;
    sg_report(call, "input %d belongs to a different graph than input 0", i);
    sg_returned_null = true;
}

void sg_report_input(const sg_node *node, int i, const sg_node *input)
{
    if (input == node)
        report_dropped(sg_call_of(node));
    else
        report_foreign(sg_call_of(node), i, input);
}

sg_value *sg_report_operands(const sg_op *op, sg_value *a, sg_value *b, sg_site site)
{
    report_foreign(sg_call_on((sg_node *)(a ? a : b), op->name, site), 1, a ? b : NULL);
    return NULL;
}

sg_value *sg_report_allocation(const sg_value *y, sg_call call)
{
    if (!y)
        return sg_report_no_memory(call, SG_BINARY_NODE_SIZE);
    report_dropped(call);
    return NULL;
}

bool sg_check_list(sg_call call, const void *list, int64_t n)
{
    if (list && n >= 1 && n <= INT_MAX / 2)
        return true;
    sg_returned_null = true;
    return list ? SG_FAIL(call, "there are %" PRId64 " inputs, not 1 to %d", n, INT_MAX / 2)
                : SG_FAIL(call, "the list of inputs is NULL");
}

/* Leaves accumulate the gradients of one backward pass after another. Computed nodes must start
 * from zero. Those near the root come first, since a replay has just left them in the cache. */
static void clear_inner_grads(sg_list order)
{
    for (int64_t i = order.count - 1; i >= 0; i--)
        if (order.nodes[i]->has_grad && order.nodes[i]->op->role == SG_COMPUTED)
            sg_clear_grad(order.nodes[i]);
}

bool sg_check_backward(sg_node *root, sg_call call)
{
    sg_graph *g = root->graph;
    if (!sg_check_fresh(root, call))
        return false;
    if (!root->wants_grad)
        return SG_FAIL(call,
                       "no gradient can flow from this %s: it comes from no sg_var or "
                       "sg_param, or only through sg_detach or an op with no derivative, or was "
                       "built while sg_grad_enabled was off",
                       root->op->name);
    if (g->has_inner_grads)
        clear_inner_grads(g->order);
    g->has_inner_grads = true;
    g->passes++;
    return !g->hooks || g->hooks->before_backward(call);
}

bool sg_backward_prepare(sg_node *root, sg_call call)
{
    return sg_sort(root, call) && sg_check_backward(root, call);
}
