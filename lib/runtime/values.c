/* The leaves that are values, and what the ops that are not elementwise have in common. */
#include "runtime/values.h"

static const sg_op const_op = {.name = "const", .role = SG_CONST};
static const sg_op literal_op = {.name = "const", .role = SG_CONST};
static const sg_op number_op = {.name = "const", .role = SG_CONST};
static const sg_op var_op = {.name = "var", .role = SG_VAR};
static const sg_op param_op = {.name = "param", .role = SG_PARAM};
static const sg_op buffer_op = {.name = "buffer", .role = SG_BUFFER};

static sg_value *value_leaf(sg_graph *g, const sg_op *op, double x, const char *name, sg_site site)
{
    sg_value *value = sg_value_new(g, op, 0, site);
    if (!value)
        return NULL;
    value->data = x;
    return sg_leaf_register(&value->node, name) ? value : NULL;
}

sg_value *sg_value_const(sg_graph *g, double x, sg_site site)
{
    return value_leaf(g, &const_op, x, NULL, site);
}

sg_value *sg_value_var(sg_graph *g, double x, const char *name, sg_site site)
{
    return value_leaf(g, &var_op, x, name, site);
}

sg_value *sg_value_param(sg_graph *g, double x, const char *name, sg_site site)
{
    return value_leaf(g, &param_op, x, name, site);
}

sg_value *sg_value_buffer(sg_graph *g, double x, const char *name, sg_site site)
{
    return value_leaf(g, &buffer_op, x, name, site);
}

sg_value *sg_value_number(double x, sg_value *other, sg_site site)
{
    if (!other)
        return NULL;
    sg_value *number = value_leaf(other->node.graph, &number_op, x, NULL, site);
    return sg_number_beside((sg_node *)number, &other->node);
}

sg_value *sg_value_literal(double number, sg_graph *g, sg_site site)
{
    return value_leaf(g, &literal_op, number, NULL, site);
}

bool sg_is_literal_value(const sg_node *node, double number)
{
    return node->op == &literal_op && ((const sg_value *)node)->data == number;
}

bool sg_is_fixed_number(const sg_node *node)
{
    return node->op == &literal_op || node->op == &number_op;
}

sg_value *sg_as_value(sg_node *node)
{
    return node && !node->op->kind ? (sg_value *)node : NULL;
}

sg_value *sg_value_label(sg_value *x, const char *label, sg_site site)
{
    return (sg_value *)sg_node_label((sg_node *)x, label, site);
}

sg_value *sg_value_apply(const sg_op *op, sg_value *const *inputs, int n, sg_site site)
{
    sg_value *y = sg_value_new(sg_graph_of_values(inputs, n), op, n, site);
    return y && sg_connect_values(&y->node, inputs, n) && sg_compute(&y->node) ? y : NULL;
}

sg_value *sg_derivative_is_1(sg_value *y, int i, sg_site site)
{
    (void)i;
    return sg_value_literal(1, y->node.graph, site);
}

bool sg_backward_by_chain(sg_node *y)
{
    sg_chain_rule *chain = y->op->rules->chain;
    for (int i = 0; i < y->input_count; i++)
        if (y->inputs[i]->wants_grad)
            sg_accumulate((sg_value *)y->inputs[i], chain(y, i, ((sg_value *)y)->grad));
    return true;
}

/* For an elementwise op, this runs its backward on copies of the node and its inputs. The gradient
 * of the copy starts as -0, since -0 + c is exactly c, even if c is -0. */
double sg_chain(const sg_node *y, int i, double dy)
{
    if (y->op->rules)
        return y->op->rules->chain(y, i, dy);
    sg_value x[2], copy = *(const sg_value *)y;
    for (int k = 0; k < 2; k++)
        x[k] =
            (sg_value){{.wants_grad = k == i}, k < y->input_count ? sg_input_data(y, k) : 0, -0.0};
    copy.node.inputs = (sg_node *[]){&x[0].node, &x[1].node};
    copy.grad = dy;
    y->op->backward(&copy.node);
    return x[i].grad;
}

/* y = x, with no backward: the gradient stops here. */
static bool detach_forward(sg_node *y)
{
    ((sg_value *)y)->data = sg_input_data(y, 0);
    return true;
}

sg_value *sg_value_detach(sg_value *x, sg_site site)
{
    static const sg_op detach = {"detach", "y = x", .forward = detach_forward};
    return sg_value_apply(&detach, &x, 1, site);
}
