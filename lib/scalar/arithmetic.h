/* The rules of five ops, which are enough to train a neural network. A rule is two functions on
 * plain numbers, and a formula that sg_trace prints.
 *
 * Forward computes the result y. Backward is the chain rule. It is given dy, the gradient of y, and
 * it returns dy times the local derivative. That is y's contribution to the gradient of one input:
 * of a if `input` is 0, and of b if it is 1. Do not confuse the variable dy, which is d root / d y,
 * with the dy/da in a formula, which is a local derivative.
 *
 * The file that includes this one defines the type `real`. For values it is double. The loops over
 * tensors, on the CPU and on the GPU, include these same functions, for float and for double. */
#include "base/shared.h" /* SG_SHARED means `static inline`, and lets a GPU call the function */

/* Every backward has the same parameters. These lines turn off the warning about unused ones. */
/* NOLINTBEGIN(misc-unused-parameters) */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static const char add_formula[] = "y = a + b, dy/da = 1, dy/db = 1";
SG_SHARED real add_forward(real a, real b)
{
    return a + b;
}
SG_SHARED real add_backward(int input, real a, real b, real y, real dy)
{
    return dy;
}

static const char mul_formula[] = "y = a * b, dy/da = b, dy/db = a";
SG_SHARED real mul_forward(real a, real b)
{
    return a * b;
}
SG_SHARED real mul_backward(int input, real a, real b, real y, real dy)
{
    return input == 0 ? dy * b : dy * a;
}

static const char div_formula[] = "y = a / b, dy/da = 1 / b, dy/db = -y / b";
SG_SHARED real div_forward(real a, real b)
{
    return a / b;
}
SG_SHARED real div_backward(int input, real a, real b, real y, real dy)
{
    return input == 0 ? dy / b : -dy * (y / b);
}

/* a^0 is 1 for every a, and 0^b is 0 for every b > 0. So the derivative is 0 in those two cases,
 * although the formulas would multiply 0 by infinity. */
static const char pow_formula[] = "y = a ^ b, dy/da = b * a ^ (b - 1), dy/db = y * log(a)";
SG_SHARED real pow_forward(real a, real b)
{
    return pow(a, b);
}
SG_SHARED real pow_backward(int input, real a, real b, real y, real dy)
{
    if (input == 0)
        return b == 0 ? 0 : dy * (b * pow(a, b - 1));
    return a == 0 && b >= 0 ? 0 : dy * (y * log(a));
}

static const char tanh_formula[] = "y = tanh(x), dy/dx = 1 - y^2";
SG_SHARED real tanh_forward(real x)
{
    return tanh(x);
}
SG_SHARED real tanh_backward(real x, real y, real dy)
{
    return dy * (1 - y * y);
}

#pragma GCC diagnostic pop
/* NOLINTEND(misc-unused-parameters) */
