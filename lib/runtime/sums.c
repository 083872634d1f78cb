/* Two ops on any number of values. With them a neuron is one node, not a chain of 2n nodes. */
#include <math.h>

#include "runtime/values.h"

/* y = x[0] + x[1] + ...      dy/dx[i] = 1 */
static bool sum_of_forward(sg_node *y)
{
    double sum = 0;
    for (int i = 0; i < y->input_count; i++)
        sum += sg_input_data(y, i);
    ((sg_value *)y)->data = sum;
    return true;
}

static double sum_of_chain(const sg_node *y, int i, double dy)
{
    (void)y, (void)i;
    return dy;
}

static const sg_value_rules sum_of_rules = {sum_of_chain, sg_derivative_is_1};
const sg_op sg_sum_of_op = {"sum_of", "y = sum of x[i], dy/dx[i] = 1", sum_of_forward,
                            .backward = sg_backward_by_chain, .rules = &sum_of_rules};

sg_value *sg_value_sum_of(sg_value *const *x, int64_t n, sg_site site)
{
    if (!sg_check_list((sg_call){sg_graph_of_values(x, n), site, "sum_of"}, x, n))
        return NULL;
    return sg_value_apply(&sg_sum_of_op, x, (int)n, site);
}

/* y = a[0] b[0] + a[1] b[1] + ...      dy/da[i] = b[i]      dy/db[i] = a[i]
 * The inputs are all of a, and then all of b. */
static bool dot_of_forward(sg_node *y)
{
    int n = y->input_count / 2;
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += sg_input_data(y, i) * sg_input_data(y, n + i);
    ((sg_value *)y)->data = sum;
    return true;
}

/* The input that is multiplied by input i. */
static int other_factor(const sg_node *y, int i)
{
    int n = y->input_count / 2;
    return i < n ? i + n : i - n;
}

static double dot_of_chain(const sg_node *y, int i, double dy)
{
    return dy * sg_input_data(y, other_factor(y, i));
}

/* The same chain rule, for a whole vector x. */
static inline void accumulate_products(sg_node *const *x, sg_node *const *factors, int n, double dy)
{
#pragma GCC unroll 4
    for (int i = 0; i < n; i++)
        if (x[i]->wants_grad)
            sg_accumulate((sg_value *)x[i], dy * ((const sg_value *)factors[i])->data);
}

static bool dot_of_backward(sg_node *y)
{
    int n = y->input_count / 2;
    sg_node **a = y->inputs, **b = a + n;
    double dy = ((sg_value *)y)->grad;
    if (dy != 0 || !isfinite(((sg_value *)y)->data)) {
        accumulate_products(a, b, n, dy);
        accumulate_products(b, a, n, dy);
        return true;
    }
    /* dy is often 0, behind an inactive relu. y is finite, so every input is finite, and every
     * contribution is 0. The inputs only need to know that the backward pass has reached them. */
#pragma GCC unroll 4
    for (int i = 0; i < 2 * n; i++)
        a[i]->has_grad |= a[i]->wants_grad;
    return true;
}

static sg_value *dot_of_derivative(sg_value *y, int i, sg_site site)
{
    (void)site;
    return (sg_value *)y->node.inputs[other_factor(&y->node, i)];
}

static const sg_value_rules dot_of_rules = {dot_of_chain, dot_of_derivative};
const sg_op sg_dot_of_op = {"dot_of", "y = sum of a[i] * b[i], dy/da[i] = b[i], dy/db[i] = a[i]",
                            dot_of_forward, .backward = dot_of_backward, .rules = &dot_of_rules};

sg_value *sg_value_dot_of(sg_value *const *a, sg_value *const *b, int64_t n, sg_site site)
{
    sg_call call = {sg_graph_of_values(a, n), site, "dot_of"};
    if (!sg_check_list(call, a, n) || !sg_check_list(call, b, n))
        return NULL;
    sg_value *y = sg_value_new(call.graph, &sg_dot_of_op, 2 * (int)n, site);
    bool connected =
        y && sg_connect_values(&y->node, a, (int)n) && sg_connect_values(&y->node, b, (int)n);
    return connected && sg_compute(&y->node) ? y : NULL;
}
