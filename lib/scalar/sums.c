/* Two ops with any number of inputs. A neuron is then one node, not a chain of 2n. */
#include <inttypes.h>
#include <limits.h>
#include <math.h>

#include "scalar/value.h"

bool sg_check_list(sg_call call, const void *list, int64_t n)
{
    if (list && n >= 1 && n <= INT_MAX / 2)
        return true;
    sg_returned_null = true;
    return list ? SG_FAIL(call, "there are %" PRId64 " inputs, not 1 to %d", n, INT_MAX / 2)
                : SG_FAIL(call, "the list of inputs is NULL");
}

/* y = x[0] + x[1] + ...      dy/dx[i] = 1 */
static bool sum_of_forward(sg_node *y)
{
    double sum = 0;
    for (int i = 0; i < y->input_count; i++)
        sum += sg_input_data(y, i);
    return sg_set_result(y, sum);
}

static inline double sum_of_chain(const sg_node *y, int i, double dy)
{
    (void)y, (void)i;
    return dy;
}

static bool sum_of_backward(sg_node *y)
{
    return sg_pass_back(y, y->input_count, sum_of_chain);
}

static sg_value *sum_of_slope(sg_value *y, int i, sg_site site)
{
    (void)i;
    return sg_value_number(1, y, site);
}

sg_value *sg_value_sum_of(sg_value *const *x, int64_t n, sg_site site)
{
    static const sg_value_op op = {
        .op = {SG_VALUE_OP("sum_of", "y = sum of x[i], dy/dx[i] = 1"), .forward = sum_of_forward,
               .backward = sum_of_backward},
        .chain = sum_of_chain,
        .slope = sum_of_slope,
    };
    if (!sg_check_list((sg_call){sg_graph_of_values(x, n), site, "sum_of"}, x, n))
        return NULL;
    return sg_value_apply(&op.op, x, (int)n, site);
}

/* y = a[0] b[0] + a[1] b[1] + ...      dy/da[i] = b[i]      dy/db[i] = a[i]
 * The inputs are all of a, and then all of b. */
static bool dot_of_forward(sg_node *y)
{
    int n = y->input_count / 2;
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += sg_input_data(y, i) * sg_input_data(y, n + i);
    return sg_set_result(y, sum);
}

static inline int partner(const sg_node *y, int i)
{
    int n = y->input_count / 2;
    return i < n ? i + n : i - n;
}

static inline double dot_of_chain(const sg_node *y, int i, double dy)
{
    return dy * sg_input_data(y, partner(y, i));
}

/* sg_pass_back for one half of the inputs, which need not ask each time which half it is. */
static inline void pass_to_each(sg_node *const *x, sg_node *const *partners, int n, double dy)
{
#pragma GCC unroll 4
    for (int i = 0; i < n; i++)
        if (x[i]->wants_grad)
            sg_add_share(x[i], dy * ((const sg_value *)partners[i])->data);
}

/* Behind a relu that is shut, dy is 0. If y is finite then so is every input, and every share is
 * 0 too. All that is left to do is to tell the inputs that backward has reached them. */
static inline bool pass_zeros(sg_node *y)
{
    sg_node **x = y->inputs;
#pragma GCC unroll 4
    for (int i = 0, n = y->input_count; i < n; i++)
        x[i]->has_grad |= x[i]->wants_grad;
    return true;
}

static bool dot_of_backward(sg_node *y)
{
    int n = y->input_count / 2;
    sg_node **a = y->inputs, **b = a + n;
    double dy = ((sg_value *)y)->grad;
    if (dy == 0 && isfinite(((sg_value *)y)->data))
        return pass_zeros(y);
    pass_to_each(a, b, n, dy);
    pass_to_each(b, a, n, dy);
    return true;
}

static sg_value *dot_of_slope(sg_value *y, int i, sg_site site)
{
    (void)site;
    return (sg_value *)y->node.inputs[partner(&y->node, i)];
}

sg_value *sg_value_dot_of(sg_value *const *a, sg_value *const *b, int64_t n, sg_site site)
{
    static const sg_value_op op = {
        .op = {SG_VALUE_OP("dot_of", "y = sum of a[i] * b[i], dy/da[i] = b[i], dy/db[i] = a[i]"),
               .forward = dot_of_forward, .backward = dot_of_backward},
        .chain = dot_of_chain,
        .slope = dot_of_slope,
    };
    sg_call call = {sg_graph_of_values(a, n), site, "dot_of"};
    if (!sg_check_list(call, a, n) || !sg_check_list(call, b, n))
        return NULL;
    sg_value *y = sg_value_new(call.graph, &op.op, 2 * (int)n, site);
    bool connected = y && sg_connect_values(&y->node, 0, a, (int)n) &&
                     sg_connect_values(&y->node, (int)n, b, (int)n);
    return connected && sg_compute(&op.op, &y->node) ? y : NULL;
}
