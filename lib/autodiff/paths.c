#include "autodiff/paths.h"

bool sg_leads_to_x(const sg_paths *p, const sg_node *node, int i)
{
    return sg_gets_grad(node, i) && p->depends[sg_position_of(&p->index, node->inputs[i])];
}

/* Of the nodes that backward would reach, keeps those that depend on x. */
static bool select_steps(sg_paths *p)
{
    sg_index *index = &p->index;
    sg_list plan;
    if (!(p->depends = sg_index_zeros(index, index->count, sizeof(bool))) ||
        !(p->grads = sg_index_zeros(index, index->count, sizeof(sg_node *))) ||
        !sg_plan_backward(index, &plan))
        return false;
    for (int64_t at = 0; at < index->count; at++) {
        p->depends[at] = index->nodes[at] == p->x;
        for (int i = 0; i < index->nodes[at]->input_count && !p->depends[at]; i++)
            p->depends[at] = sg_leads_to_x(p, index->nodes[at], i);
    }
    p->steps.nodes = plan.nodes;
    for (int64_t k = 0; k < plan.count; k++)
        if (plan.nodes[k] != p->x && p->depends[sg_position_of(index, plan.nodes[k])])
            p->steps.nodes[p->steps.count++] = plan.nodes[k];
    return true;
}

bool sg_find_paths(sg_paths *p, sg_call call, sg_node *y, sg_node *x)
{
    *p = (sg_paths){.y = y, .x = x};
    if (!sg_check_node(call, y) || !sg_check_node(call, x))
        return false;
    if (x->graph != call.graph)
        return SG_FAIL(call, "x and y belong to different graphs");
    if (!x->wants_grad)
        return SG_FAIL(call, "x is a %s that has no gradient: %s", x->op->name,
                       x->op->role == SG_PARAM ? "it is frozen" : "make it with sg_var");
    return sg_sort_fresh(y, call) && sg_index_build(&p->index, call) && select_steps(p);
}
