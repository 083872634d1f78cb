/* The backward pass with nodes in place of numbers. Where backward multiplies and adds, this builds
 * a mul node and an add node. The result is a graph, so it can be differentiated again.
 *
 * A gradient of 0 is NULL here, and makes no node. After an error it is NULL too, but then the
 * graph has an error. */
#include <string.h>

#include "autodiff/paths.h"
#include "runtime/values.h"
#include "tensor/vjp.h"

sg_node *sg_filled_like(sg_node *node, double number, sg_site site)
{
    sg_tensor *t = sg_as_tensor(node);
    return t ? (sg_node *)OP(expand_to, OP(literal, number, t), &t->data.shape)
             : (sg_node *)sg_value_literal(number, node->graph, site);
}

static void *report_no_rule(sg_call call, const sg_node *node, const char *rule, const char *advice)
{
    sg_report(call, "the op %s has no %s: %s. It was applied at %s", node->op->name, rule, advice,
              node->site ? node->site : "an unknown line");
    return NULL;
}

/* y = a * b, where b is a local derivative that is constant. If b is 0, as for an inactive relu,
 * the result is 0 even if a is infinite, just as in backward. */
static double scale_chain(const sg_node *y, int i, double dy)
{
    double b = sg_input_data(y, 1);
    return i == 0 && b != 0 ? dy * b : 0;
}

static bool scale_forward(sg_node *y)
{
    ((sg_value *)y)->data = scale_chain(y, 0, sg_input_data(y, 0));
    return true;
}

static sg_value *scale_derivative(sg_value *y, int i, sg_site site)
{
    (void)i, (void)site;
    return (sg_value *)y->node.inputs[1];
}

/* dy * d y / d input i. It is simplified like elementwise_vjp, which does the same for tensors. */
static sg_value *value_contribution(const sg_index *index, sg_value *y, int i, sg_value *dy)
{
    static const sg_value_rules rules = {.chain = scale_chain, .derivative = scale_derivative};
    static const sg_op scale = {"scale", "y = a * b for a constant b, dy/da = b", scale_forward,
                                .backward = sg_backward_by_chain, .rules = &rules};
    sg_site site = index->call.site;
    sg_derivative_rule *rule = sg_derivative_rule_of(y->node.op);
    if (!rule)
        return report_no_rule(index->call, &y->node, "derivative_node",
                              "add one, or use sg_tangent");
    sg_value *local = rule(y, i, site);
    if (!sg_not_null(index->call, local, "the result of a derivative_node") ||
        sg_is_literal_value(&local->node, 0))
        return NULL;
    if (sg_is_literal_value(&local->node, 1))
        return dy;
    if (sg_is_literal_value(&dy->node, 1))
        return local;
    if (local->node.op == &sg_div_op && sg_is_literal_value(local->node.inputs[0], 1) &&
        sg_position_of(index, &local->node) < 0)
        return sg_value_div(dy, (sg_value *)local->node.inputs[1], site);
    bool is_factor = local->node.wants_grad || sg_position_of(index, &local->node) >= 0;
    return is_factor && y->node.op != &scale
               ? sg_value_mul(dy, local, site)
               : sg_value_apply(&scale, (sg_value *[]){dy, local}, 2, site);
}

static sg_tensor *tensor_contribution(sg_call call, sg_tensor *y, int i, sg_tensor *dy)
{
    const sg_tensor_op *op = (const sg_tensor_op *)y->node.op;
    if (!op->vjp)
        return report_no_rule(call, &y->node, "vjp", "add one to its sg_custom_tensor");
    bool is_empty = sg_count(y->data) == 0 || sg_count(sg_data_of(y->node.inputs[i])) == 0;
    return is_empty ? NULL : op->vjp(y, i, dy, call.site);
}

/* The input of sg_to_tensor is a value, and that of sg_to_value is a tensor. There, the
 * contribution is converted the other way. */
static sg_node *contribution_to(const sg_index *index, sg_node *y, int i, sg_node *dy)
{
    sg_site site = index->call.site;
    const sg_tensor *x = sg_as_tensor(y->inputs[i]);
    if (sg_as_tensor(y)) {
        sg_tensor *term = tensor_contribution(index->call, (sg_tensor *)y, i, (sg_tensor *)dy);
        return term && !x ? (sg_node *)OP(to_value, term) : (sg_node *)term;
    }
    sg_value *term = value_contribution(index, (sg_value *)y, i, (sg_value *)dy);
    return term && x ? (sg_node *)OP(from_values, &term, x->data.shape, x->data.dtype)
                     : (sg_node *)term;
}

/* A float16 tensor may have a gradient, but has no arithmetic. */
static sg_node *sum_of_contributions(sg_node *first, sg_node *second, sg_site site)
{
    sg_tensor *a = sg_as_tensor(first), *b = sg_as_tensor(second);
    if (!a)
        return (sg_node *)sg_value_add((sg_value *)first, (sg_value *)second, site);
    if (sg_is_arithmetic(a->data.dtype))
        return (sg_node *)OP(add, a, b);
    return (sg_node *)OP(cast, OP(add, OP(cast, a, SG_F32), OP(cast, b, SG_F32)), a->data.dtype);
}

sg_node *sg_pull_back(sg_paths *p, sg_node *upstream)
{
    const sg_index *index = &p->index;
    sg_call call = index->call;
    memset(p->grads, 0, index->count * sizeof(sg_node *));
    p->grads[index->count - 1] = upstream;
    for (int64_t k = 0; k < p->steps.count; k++) {
        sg_node *node = p->steps.nodes[k], *dy = p->grads[sg_position_of(index, node)];
        for (int i = 0; dy && i < node->input_count && !sg_error(call.graph); i++) {
            sg_node **grad = &p->grads[sg_position_of(index, node->inputs[i])];
            sg_node *term = sg_leads_to_x(p, node, i) ? contribution_to(index, node, i, dy) : NULL;
            if (term)
                *grad = *grad ? sum_of_contributions(*grad, term, call.site) : term;
        }
    }
    if (sg_error(call.graph))
        return NULL;
    int64_t at = sg_position_of(index, p->x);
    return at >= 0 && p->grads[at] ? p->grads[at] : sg_filled_like(p->x, 0, call.site);
}
