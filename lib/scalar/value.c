/* A value is a node that holds one number and its gradient. Here are the leaves. */
#include "scalar/value.h"
#include "runtime/runtime.h"

static void clear_grad(sg_node *node)
{
    ((sg_value *)node)->grad = 0;
    node->has_grad = false;
}

static bool add_grad(sg_node *node, double amount, sg_call call)
{
    (void)call;
    ((sg_value *)node)->grad += amount;
    node->has_grad = true;
    return true;
}

static double item(const sg_node *node, sg_call call)
{
    (void)call;
    return ((const sg_value *)node)->data;
}

static void fill(sg_node *node, double number)
{
    ((sg_value *)node)->data = number;
}

const sg_kind sg_value_kind = {clear_grad, add_grad, item, fill};

static const sg_op const_op = {.name = "const", .kind = &sg_value_kind, .role = SG_CONST};
static const sg_op var_op = {.name = "var", .kind = &sg_value_kind, .role = SG_VAR};
static const sg_op param_op = {.name = "param", .kind = &sg_value_kind, .role = SG_PARAM};
static const sg_op buffer_op = {.name = "buffer", .kind = &sg_value_kind, .role = SG_BUFFER};

static sg_value *leaf(sg_graph *g, const sg_op *op, double x, const char *name, sg_site site)
{
    sg_value *value = sg_value_new(g, op, 0, site);
    if (!value)
        return NULL;
    value->data = x;
    return sg_leaf_register(&value->node, name) ? value : NULL;
}

sg_value *sg_value_const(sg_graph *g, double x, sg_site site)
{
    return leaf(g, &const_op, x, NULL, site);
}

sg_value *sg_value_var(sg_graph *g, double x, const char *name, sg_site site)
{
    return leaf(g, &var_op, x, name, site);
}

sg_value *sg_value_param(sg_graph *g, double x, const char *name, sg_site site)
{
    return leaf(g, &param_op, x, name, site);
}

sg_value *sg_value_buffer(sg_graph *g, double x, const char *name, sg_site site)
{
    return leaf(g, &buffer_op, x, name, site);
}

sg_value *sg_value_number(double x, sg_value *other, sg_site site)
{
    if (!other)
        return NULL;
    return sg_number_beside((sg_node *)sg_value_const(other->node.graph, x, site), &other->node);
}

sg_value *sg_as_value(sg_node *node)
{
    return node && node->op->kind == &sg_value_kind ? (sg_value *)node : NULL;
}

sg_value *sg_value_label(sg_value *x, const char *label, sg_site site)
{
    return (sg_value *)sg_node_label((sg_node *)x, label, site);
}
