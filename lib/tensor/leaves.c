/* Tensor leaves. Each owns a row-major copy of the array that it was made from. */
#include "tensor/tensor.h"

static const sg_tensor_op leaf_ops[] = {
    [SG_CONST] = {.op = {.name = "const", .kind = &sg_tensor_kind, .role = SG_CONST}},
    [SG_VAR] = {.op = {.name = "var", .kind = &sg_tensor_kind, .role = SG_VAR}},
    [SG_PARAM] = {.op = {.name = "param", .kind = &sg_tensor_kind, .role = SG_PARAM}},
    [SG_BUFFER] = {.op = {.name = "buffer", .kind = &sg_tensor_kind, .role = SG_BUFFER}},
};

sg_tensor *sg_tensor_blank(sg_call call, sg_role role, sg_dtype type, const sg_shape *shape)
{
    if (!sg_not_null(call, call.graph, "the graph"))
        return NULL;
    bool has_grad = role == SG_VAR || role == SG_PARAM;
    if (has_grad && !sg_is_float(type)) {
        sg_report(call, "%s can have no gradient: use sg_const, or a float type",
                  sg_dtype_name(type));
        return NULL;
    }
    sg_tensor *t = sg_tensor_new(call.graph, &leaf_ops[role], 0, NULL, call.site);
    if (!t || !sg_result(call, t, type, shape))
        return NULL;
    sg_hide_grad(t);
    return !has_grad || sg_start_grad(call, t) ? t : NULL;
}

sg_tensor *sg_constant_over(sg_call call, const sg_array *data)
{
    sg_tensor *t = sg_tensor_new(call.graph, &leaf_ops[SG_CONST], 0, NULL, call.site);
    if (t) {
        t->data = *data;
        sg_hide_grad(t);
    }
    return t;
}

static sg_tensor *leaf(sg_graph *g, sg_role role, const sg_array *x, const char *name, sg_site site)
{
    sg_call call = {g, site, leaf_ops[role].op.name};
    sg_tensor *t =
        sg_check_array(call, x) ? sg_tensor_blank(call, role, x->dtype, &x->shape) : NULL;
    return t && sg_copy(call, &t->data, x, SG_WRITE) && sg_leaf_register(&t->node, name) ? t : NULL;
}

sg_tensor *sg_tensor_const(sg_graph *g, sg_array x, sg_site site)
{
    return leaf(g, SG_CONST, &x, NULL, site);
}

sg_tensor *sg_tensor_var(sg_graph *g, sg_array x, const char *name, sg_site site)
{
    return leaf(g, SG_VAR, &x, name, site);
}

sg_tensor *sg_tensor_param(sg_graph *g, sg_array x, const char *name, sg_site site)
{
    return leaf(g, SG_PARAM, &x, name, site);
}

sg_tensor *sg_tensor_buffer(sg_graph *g, sg_array x, const char *name, sg_site site)
{
    return leaf(g, SG_BUFFER, &x, name, site);
}

sg_tensor *sg_tensor_full(sg_graph *g, sg_shape shape, sg_dtype type, double x, sg_site site)
{
    sg_call call = {g, site, "full"};
    sg_tensor *t = sg_tensor_blank(call, SG_CONST, type, &shape);
    return t && sg_fill(call, &t->data, x) ? t : NULL;
}

sg_tensor *sg_tensor_number(double x, sg_tensor *other, sg_site site)
{
    if (!other)
        return NULL;
    sg_tensor *number = sg_tensor_full(other->node.graph, SG_SCALAR, other->data.dtype, x, site);
    return sg_number_beside((sg_node *)number, &other->node);
}

int sg_node_set_array(sg_node *leaf, sg_array x, sg_site site)
{
    sg_call call = sg_call_on(leaf, "set", site);
    if (!sg_not_null(call, leaf, "the leaf") || !sg_check_settable(call, leaf))
        return -1;
    sg_tensor *t = sg_as_tensor(leaf);
    if (!t) {
        sg_report(call, "a value holds a number, not an array");
        return -1;
    }
    if (!sg_check_fits(call, &x, t, "the array"))
        return -1;
    /* x may be a view of this same leaf, such as its transpose. */
    sg_scratch_reset(call.graph);
    if (sg_may_overlap(&x, &t->data) && !sg_copy_to_scratch(call, &x, x.dtype))
        return -1;
    sg_leaf_changed(leaf);
    return sg_copy(call, &t->data, &x, SG_WRITE) ? 0 : -1;
}
