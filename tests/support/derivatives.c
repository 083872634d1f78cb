#include "derivatives.h"

#include "rules.h"

/* Where an elementwise op gives NaN, the choice of the input that gets the gradient is arbitrary.
 */
static sg_tensor *unless_nan(const reference *c, sg_tensor *y, sg_tensor *dx, sg_array expected)
{
    if (!rule_named(c->name) || sg_count(y->data) != sg_count(expected))
        return dx;
    sg_tensor *is_number = sg_less(sg_clamp(y, 0, 1), 2);
    return sg_where(sg_reshape(is_number, expected.shape), dx,
                    sg_cast(sg_const(g, expected), y->data.dtype));
}

void assert_vjps(const reference *c, sg_tensor *y, sg_tensor **leaves, double tolerance)
{
    for (int i = 0, k = 0; i < c->input_count && sg_array_ok(c->up); i++) {
        if (!sg_wants_grad(leaves[i]))
            continue;
        sg_tensor *dx = sg_vjp(y, leaves[i], sg_cast(sg_const(g, c->up), y->data.dtype));
        ck_assert_msg(dx, "%s: %.500s", c->where, last_error());
        assert_arrays(unless_nan(c, y, dx, c->grad[k])->data, c->grad[k], tolerance, c->where);
        k++;
    }
}

/* The same numbers as `wave` in generate.py. */
static sg_tensor *wave(const sg_tensor *like, double step)
{
    sg_tensor *counts = sg_arange(g, sg_count(like->data), SG_F64);
    return sg_reshape(sg_cos(sg_mul(counts, step)), like->data.shape);
}

static sg_tensor *inner_product(sg_tensor *a, sg_tensor *b)
{
    return sg_sum(sg_mul(a, b), SG_ALL);
}

/* <u, J v> = <u J, v>, where u J is PyTorch's. */
static void assert_jvps(const reference *c, sg_tensor *y, sg_tensor **x, int count)
{
    for (int k = 0; k < count; k++) {
        sg_tensor *v = wave(x[k], 0.7);
        assert_close_at(sg_item(inner_product(sg_const(g, c->up), sg_jvp(y, x[k], v))),
                        sg_item(inner_product(sg_const(g, c->grad[k]), v)), 1e-12, c->where);
    }
}

/* The second derivative is found twice, so the ops of the first have their backward and their vjp
 * tested. */
void assert_higher_derivatives(const reference *c, sg_tensor *y, sg_tensor **leaves)
{
    if (!sg_array_ok(c->second) || y->data.dtype != SG_F64)
        return;
    sg_tensor *x[MOST_INPUTS];
    int count = 0;
    for (int i = 0; i < c->input_count; i++)
        if (sg_wants_grad(leaves[i]))
            x[count++] = leaves[i];
    assert_jvps(c, y, x, count);

    sg_tensor *loss = inner_product(sg_const(g, c->up), sg_sin(y)), *total = sg_mul(loss, 0);
    for (int k = 0; k < count; k++)
        total = sg_add(total, inner_product(sg_derivative(loss, x[k]), wave(x[k], 0.7 + k)));
    sg_zero_grad(g);
    sg_backward(total);
    for (int k = 0; k < count; k++) {
        sg_tensor *ways[] = {sg_const(g, x[k]->grad), sg_derivative(total, x[k])};
        for (int way = 0; way < 2; way++)
            assert_close_at(sg_item(inner_product(ways[way], wave(x[k], 0.3))),
                            element_of(c->second, k), 1e-11, c->where);
    }
}
