/* The five ops on values. Each joins its rule, from arithmetic.h, to the functions of value.h. */
#include "scalar/value.h"

#include <math.h>

typedef double real;
#include "scalar/arithmetic.h"

static bool add_node_forward(sg_node *y)
{
    return sg_binary_forward(y, add_forward);
}
static bool add_node_backward(sg_node *y)
{
    return sg_binary_backward(y, add_backward);
}
const sg_op sg_add_op = {"add", add_formula, .forward = add_node_forward,
                         .backward = add_node_backward};

static bool mul_node_forward(sg_node *y)
{
    return sg_binary_forward(y, mul_forward);
}
static bool mul_node_backward(sg_node *y)
{
    return sg_binary_backward(y, mul_backward);
}
const sg_op sg_mul_op = {"mul", mul_formula, .forward = mul_node_forward,
                         .backward = mul_node_backward};

static bool div_node_forward(sg_node *y)
{
    return sg_binary_forward(y, div_forward);
}
static bool div_node_backward(sg_node *y)
{
    return sg_binary_backward(y, div_backward);
}
const sg_op sg_div_op = {"div", div_formula, .forward = div_node_forward,
                         .backward = div_node_backward};

static bool pow_node_forward(sg_node *y)
{
    return sg_binary_forward(y, pow_forward);
}
static bool pow_node_backward(sg_node *y)
{
    return sg_binary_backward(y, pow_backward);
}
const sg_op sg_pow_op = {"pow", pow_formula, .forward = pow_node_forward,
                         .backward = pow_node_backward};

static bool tanh_node_forward(sg_node *y)
{
    return sg_unary_forward(y, tanh_forward);
}
static bool tanh_node_backward(sg_node *y)
{
    return sg_unary_backward(y, tanh_backward);
}
const sg_op sg_tanh_op = {"tanh", tanh_formula, .forward = tanh_node_forward,
                          .backward = tanh_node_backward};
