/* The derivatives that are nodes. All of them come from reverse mode, sg_pull_back, which builds
 * u J for an upstream gradient u and the Jacobian J of y with respect to x.
 *
 * Forward mode needs no rules of its own. u J is a linear function of u, and its Jacobian is the
 * transpose of J. So reverse mode on that function, with the upstream gradient v, builds J v. */
#include "autodiff/paths.h"
#include "runtime/values.h"
#include "stepgrad/derivatives.h"
#include "tensor/vjp.h"

/* The caller gets a node of its own, although d(w x)/dx is w. A tensor is also made contiguous. */
static sg_node *own_copy(const sg_paths *p, sg_node *result, const sg_node *given)
{
    sg_site site = p->index.call.site;
    sg_tensor *t = sg_as_tensor(result);
    sg_value *value = sg_as_value(result);
    if (!value)
        return t ? (sg_node *)OP(reshape, t, t->data.shape) : NULL;
    if (sg_is_literal_value(result, value->data))
        return (sg_node *)sg_value_const(value->node.graph, value->data, site);
    if (result == given || sg_position_of(&p->index, result) >= 0)
        return (sg_node *)sg_value_mul(value, sg_value_number(1, value, site), site);
    return result;
}

static bool check_scalar_root(sg_call call, sg_node *y, const char *advice)
{
    sg_shape shape = sg_data_of(y).shape;
    return sg_shape_count(&shape) == 1 ||
           SG_FAIL(call, "y must hold one number, and has shape %s: %s", sg_shape_text(&shape).text,
                   advice);
}

/* `given` is the argument that is called `what`, and it must be like the node called `name`. */
static bool check_like(sg_call call, sg_node *given, const char *what, sg_node *node,
                       const char *name)
{
    if (!sg_check_node(sg_call_on(given, call.name, call.site), given))
        return false;
    if (given->graph != call.graph)
        return SG_FAIL(call, "%s and %s belong to different graphs", what, name);
    if (given->op->kind != node->op->kind)
        return SG_FAIL(call, "%s is a %s, so %s must be one too", name,
                       node->op->kind ? "tensor" : "value", what);
    sg_array a = sg_data_of(given), b = sg_data_of(node);
    return (a.dtype == b.dtype && sg_same_shape(&a.shape, &b.shape)) ||
           SG_FAIL(call, "%s is %s of shape %s, but %s is %s of shape %s", what,
                   sg_dtype_name(a.dtype), sg_shape_text(&a.shape).text, name,
                   sg_dtype_name(b.dtype), sg_shape_text(&b.shape).text);
}

static sg_node *finish(sg_paths *p, sg_node *result)
{
    sg_index_free(&p->index);
    return result;
}

static sg_node *gradient_of(sg_call call, sg_node *y, sg_node *x, const char *advice)
{
    sg_paths p;
    bool found = sg_find_paths(&p, call, y, x) && check_scalar_root(call, y, advice);
    sg_node *result = found ? sg_pull_back(&p, sg_filled_like(y, 1, call.site)) : NULL;
    return finish(&p, own_copy(&p, result, NULL));
}

sg_node *sg_node_derivative(sg_node *y, sg_node *x, sg_site site)
{
    return gradient_of(sg_call_on(y, "derivative", site), y, x,
                       "use sg_jacobian, or sg_sum if each element has an input of its own");
}

sg_value *sg_value_derivative(sg_value *y, sg_value *x, sg_site site)
{
    return (sg_value *)sg_node_derivative((sg_node *)y, (sg_node *)x, site);
}

sg_node *sg_node_vjp(sg_node *y, sg_node *x, sg_node *upstream, sg_site site)
{
    sg_paths p;
    sg_call call = sg_call_on(y, "vjp", site);
    bool found = sg_find_paths(&p, call, y, x) &&
                 check_like(call, upstream, "the upstream gradient", y, "y");
    return finish(&p, own_copy(&p, found ? sg_pull_back(&p, upstream) : NULL, upstream));
}

/* Replaces the paths from y to x by those from u J to u. The numbers in u do not matter, because
 * the function is linear. u is only a place in the graph to differentiate with respect to. */
static bool transpose_paths(sg_paths *p)
{
    sg_call call = p->index.call;
    sg_array y = sg_data_of(p->y);
    if (!sg_is_float(y.dtype))
        return SG_FAIL(call, "y is %s, which has no derivative", sg_dtype_name(y.dtype));
    sg_node *u = sg_as_tensor(p->y)
                     ? (sg_node *)sg_tensor_full(call.graph, y.shape, y.dtype, 1, call.site)
                     : (sg_node *)sg_value_const(call.graph, 1, call.site);
    if (!u)
        return false;
    bool was_enabled = call.graph->grad_enabled;
    u->wants_grad = call.graph->grad_enabled = true;
    sg_node *product = sg_pull_back(p, u);
    call.graph->grad_enabled = was_enabled;
    sg_index_free(&p->index);
    return sg_find_paths(p, call, product, u);
}

sg_node *sg_node_jvp(sg_node *y, sg_node *x, sg_node *direction, sg_site site)
{
    sg_paths p;
    sg_call call = sg_call_on(y, "jvp", site);
    bool found = sg_find_paths(&p, call, y, x) &&
                 check_like(call, direction, "the direction", x, "x") && transpose_paths(&p);
    return finish(&p, own_copy(&p, found ? sg_pull_back(&p, direction) : NULL, direction));
}

/* Row k of a Jacobian is the product with the one-hot vector that has its 1 at k. */
static sg_tensor *jacobian_row(sg_paths *p, int64_t k)
{
    sg_site site = p->index.call.site;
    sg_tensor *y = sg_as_tensor(p->y);
    sg_node *one_hot = sg_filled_like(p->y, 1, site);
    if (y && sg_count(y->data) > 1) {
        sg_tensor *one = OP(unsqueeze, OP(literal, 1, y), 0);
        sg_tensor *padded = OP(pad, one, 0, k, sg_count(y->data) - 1 - k, 0);
        one_hot = (sg_node *)OP(reshape_to, padded, &y->data.shape);
    }
    sg_node *row = sg_pull_back(p, one_hot);
    sg_value *value = sg_as_value(row);
    return value ? OP(from_values, &value, SG_SCALAR, SG_F64) : (sg_tensor *)row;
}

/* A matrix, with a row for each element of p->y and a column for each element of p->x. */
static sg_tensor *jacobian_matrix(sg_paths *p)
{
    sg_site site = p->index.call.site;
    int64_t count = sg_count(sg_data_of(p->y));
    sg_shape row = SG_SHAPE(1, sg_count(sg_data_of(p->x)));
    sg_tensor **rows = sg_index_zeros(&p->index, count, sizeof(sg_tensor *));
    for (int64_t k = 0; k < count; k++)
        if (!rows || !(rows[k] = OP(reshape, jacobian_row(p, k), row)))
            return NULL;
    return OP(concat, rows, count, 0);
}

/* Reverse mode needs one pass for each element of y, and forward mode one for each element of x. */
static sg_tensor *build_jacobian(sg_paths *p)
{
    sg_call call = p->index.call;
    sg_site site = call.site;
    sg_array y = sg_data_of(p->y), x = sg_data_of(p->x);
    if (y.shape.rank + x.shape.rank > SG_MAX_RANK) {
        sg_report(call, "the result would have %d axes, and the limit is %d: use sg_reshape",
                  y.shape.rank + x.shape.rank, SG_MAX_RANK);
        return NULL;
    }
    sg_shape shape = y.shape;
    for (int i = 0; i < x.shape.rank; i++)
        shape.dim[shape.rank++] = x.shape.dim[i];
    if (!sg_check_shape(call, &shape))
        return NULL;
    if (sg_shape_count(&shape) == 0 || !p->y->wants_grad)
        return OP(full, call.graph, shape, x.dtype, 0);
    if (sg_count(y) <= sg_count(x))
        return OP(reshape, jacobian_matrix(p), shape);
    if (!transpose_paths(p))
        return NULL;
    return OP(reshape, OP(cast, OP(transpose, jacobian_matrix(p), 0, 1), x.dtype), shape);
}

static sg_tensor *jacobian_of(sg_call call, sg_node *y, sg_node *x)
{
    sg_paths p;
    sg_tensor *result = sg_find_paths(&p, call, y, x) ? build_jacobian(&p) : NULL;
    return (sg_tensor *)finish(&p, (sg_node *)result);
}

sg_tensor *sg_node_jacobian(sg_node *y, sg_node *x, sg_site site)
{
    return jacobian_of(sg_call_on(y, "jacobian", site), y, x);
}

/* The Hessian is the Jacobian of the gradient. */
sg_tensor *sg_node_hessian(sg_node *y, sg_node *x, sg_site site)
{
    sg_call call = sg_call_on(y, "hessian", site);
    if (!sg_check_node(call, y))
        return NULL;
    bool was_enabled = call.graph->grad_enabled;
    call.graph->grad_enabled = true;
    sg_node *gradient = gradient_of(call, y, x, "reduce it with sg_sum or sg_mean");
    call.graph->grad_enabled = was_enabled;
    return gradient ? jacobian_of(call, gradient, x) : NULL;
}
