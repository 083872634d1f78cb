/* All the elementwise ops. Each is written once, and the op on values, the op on tensors, the CPU's
 * loops and the CUDA kernels are all made from it. docs/adding-an-op.md shows how to add one.
 *
 * The first part of this file has the rules, in the same form as the five of arithmetic.h. The
 * second part lists the ops. A file gets that list, instead of the rules, if it defines the macros
 * UNARY and BINARY before it includes this one. */
#ifndef UNARY

#ifndef __cplusplus
#include <tgmath.h> /* so that exp of a float calls expf, as it does in C++ */
#endif

#include "scalar/arithmetic.h"

/* NOLINTBEGIN(misc-unused-parameters): each backward has all the parameters, used or not. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"

static const char sub_formula[] = "y = a - b, dy/da = 1, dy/db = -1";
SG_SHARED real sub_forward(real a, real b)
{
    return a - b;
}
SG_SHARED real sub_backward(int input, real a, real b, real y, real dy)
{
    return input == 0 ? dy : -dy;
}

static const char neg_formula[] = "y = -x, dy/dx = -1";
SG_SHARED real neg_forward(real x)
{
    return -x;
}
SG_SHARED real neg_backward(real x, real y, real dy)
{
    return -dy;
}

static const char abs_formula[] = "y = |x|, dy/dx = sign(x)";
SG_SHARED real abs_forward(real x)
{
    return fabs(x);
}
SG_SHARED real abs_backward(real x, real y, real dy)
{
    return dy * (real)((x > 0) - (x < 0));
}

static const char square_formula[] = "y = x^2, dy/dx = 2 * x";
SG_SHARED real square_forward(real x)
{
    return x * x;
}
SG_SHARED real square_backward(real x, real y, real dy)
{
    return dy * (2 * x);
}

static const char sqrt_formula[] = "y = sqrt(x), dy/dx = 1 / (2 * y)";
SG_SHARED real sqrt_forward(real x)
{
    return sqrt(x);
}
SG_SHARED real sqrt_backward(real x, real y, real dy)
{
    return dy / (2 * y);
}

static const char exp_formula[] = "y = exp(x), dy/dx = y";
SG_SHARED real exp_forward(real x)
{
    return exp(x);
}
SG_SHARED real exp_backward(real x, real y, real dy)
{
    return dy * y;
}

static const char log_formula[] = "y = log(x), dy/dx = 1 / x";
SG_SHARED real log_forward(real x)
{
    return log(x);
}
SG_SHARED real log_backward(real x, real y, real dy)
{
    return dy / x;
}

/* For a tiny x, the sum 1 + x loses the digits of x. The next two ops keep them. */
static const char log1p_formula[] = "y = log(1 + x), dy/dx = 1 / (1 + x)";
SG_SHARED real log1p_forward(real x)
{
    return log1p(x);
}
SG_SHARED real log1p_backward(real x, real y, real dy)
{
    return dy / (1 + x);
}

static const char expm1_formula[] = "y = exp(x) - 1, dy/dx = exp(x)";
SG_SHARED real expm1_forward(real x)
{
    return expm1(x);
}
SG_SHARED real expm1_backward(real x, real y, real dy)
{
    return dy * exp(x);
}

static const char sin_formula[] = "y = sin(x), dy/dx = cos(x)";
SG_SHARED real sin_forward(real x)
{
    return sin(x);
}
SG_SHARED real sin_backward(real x, real y, real dy)
{
    return dy * cos(x);
}

static const char cos_formula[] = "y = cos(x), dy/dx = -sin(x)";
SG_SHARED real cos_forward(real x)
{
    return cos(x);
}
SG_SHARED real cos_backward(real x, real y, real dy)
{
    return dy * -sin(x);
}

/* For a very negative x, exp overflows to infinity, and 1 / infinity is the right answer, 0. */
static const char sigmoid_formula[] = "y = 1 / (1 + exp(-x)), dy/dx = y * (1 - y)";
SG_SHARED real sigmoid_forward(real x)
{
    return 1 / (1 + exp(-x));
}
/* 1 - y, which equals y e^-x. Near y = 1, the subtraction would leave only rounding error. */
SG_SHARED real sigmoid_complement(real x, real y)
{
    real product = y * exp(-x);
    return x > 4 ? product : 1 - y;
}
SG_SHARED real sigmoid_backward(real x, real y, real dy)
{
    return dy * (y * sigmoid_complement(x, y));
}

/* log(1 + e^x) = max(x, 0) + log(1 + e^-|x|). In the second form, exp cannot overflow. */
static const char softplus_formula[] = "y = log(1 + exp(x)), dy/dx = sigmoid(x)";
SG_SHARED real softplus_forward(real x)
{
    return (x > 0 ? x : 0) + log1p(exp(-fabs(x)));
}
SG_SHARED real softplus_backward(real x, real y, real dy)
{
    return dy * sigmoid_forward(x);
}

/* x times a factor that goes to 0 faster than x grows. So the product is 0 at infinity, not NaN. */
SG_SHARED real times_decaying(real x, real factor)
{
    return factor == 0 ? 0 : x * factor;
}

static const char silu_formula[] = "y = x * s, dy/dx = s + x * s * (1 - s), where s = sigmoid(x)";
SG_SHARED real silu_forward(real x)
{
    return times_decaying(x, sigmoid_forward(x));
}
/* With e = exp(-|x|), s and 1 - s are 1 / (1 + e) and e / (1 + e), in one order or the other. */
SG_SHARED real silu_backward(real x, real y, real dy)
{
    real e = exp(-fabs(x)), larger = 1 / (1 + e), smaller = e * larger;
    return dy * ((x > 0 ? larger : smaller) + times_decaying(x, larger * smaller));
}

static const real erf_slope = (real)1.1283791670955126; /* 2 / sqrt(pi) */
static const char erf_formula[] = "y = erf(x), dy/dx = 2 / sqrt(pi) * exp(-x^2)";
SG_SHARED real erf_forward(real x)
{
    return erf(x);
}
SG_SHARED real erf_backward(real x, real y, real dy)
{
    return dy * (erf_slope * exp(-x * x));
}

/* The standard normal distribution has the density exp(-x^2 / 2) / sqrt(2 pi). Its cumulative
 * distribution function is (1 + erf(x / sqrt(2))) / 2, and erfc keeps the digits of its tail. */
static const real normal_peak = (real)0.3989422804014327;
static const real sqrt_half = (real)0.7071067811865476;
SG_SHARED real normal_cdf(real x)
{
    return erfc(-x * sqrt_half) / 2;
}

static const char gelu_exact_formula[] =
    "y = x * cdf(x), dy/dx = cdf(x) + x * pdf(x), for the standard normal distribution";
SG_SHARED real gelu_exact_forward(real x)
{
    return times_decaying(x, normal_cdf(x));
}
SG_SHARED real gelu_exact_backward(real x, real y, real dy)
{
    return dy * (normal_cdf(x) + times_decaying(x, normal_peak * exp(-x * x / 2)));
}

/* The exp of a lower number underflows, and is many times slower to compute. */
static const real exp_underflow = sizeof(real) == sizeof(float) ? -87 : -708;

/* GELU's gate is (1 + tanh(u)) / 2 = sigmoid(2u), with u = sqrt(2 / pi) (x + 0.044715 x^3). Far
 * from 0 the gate is exactly 0 or 1, so the argument of exp is clamped. */
static const real gelu_linear = (real)(2 * 0.7978845608028654);
static const real gelu_cubic = (real)(2 * 0.7978845608028654 * 0.044715);
SG_SHARED real gelu_gate(real x)
{
    real z = gelu_linear * x + gelu_cubic * x * x * x;
    real s = sigmoid_forward(fabs(z) > -exp_underflow ? copysign(exp_underflow, z) : z);
    return z < exp_underflow ? 0 : s;
}

static const char gelu_formula[] =
    "y = x * s, dy/dx = s + x * ds/dx, where s = sigmoid(1.596 * (x + 0.044715 * x^3))";
SG_SHARED real gelu_forward(real x)
{
    return x * gelu_gate(x);
}
SG_SHARED real gelu_backward(real x, real y, real dy)
{
    real s = gelu_gate(x), ds = s * (1 - s);
    /* Where x^3 would overflow, ds is 0. So ds is the first factor. */
    return dy * (s + ds * x * gelu_linear + ds * x * x * x * (3 * gelu_cubic));
}

/* Every comparison with NaN is false. The next three ops are written so that a NaN passes through
 * them, and the user sees that training has diverged. An input that they do not select gets a
 * gradient of 0, even if dy is infinite. */
static const char relu_formula[] = "y = max(x, 0), dy/dx = 1 if x > 0, else 0";
SG_SHARED real relu_forward(real x)
{
    return x < 0 ? 0 : x;
}
SG_SHARED real relu_backward(real x, real y, real dy)
{
    return x <= 0 ? 0 : dy;
}

static const char maximum_formula[] =
    "y = max(a, b), with derivative 1 for the larger input, and 1/2 for each in a tie";
SG_SHARED real maximum_forward(real a, real b)
{
    return a > b || a != a ? a : b;
}
SG_SHARED real maximum_backward(int input, real a, real b, real y, real dy)
{
    bool loses = input == 0 ? a < b : b < a;
    return loses ? 0 : a == b ? dy / 2 : dy;
}

static const char minimum_formula[] =
    "y = min(a, b), with derivative 1 for the smaller input, and 1/2 for each in a tie";
SG_SHARED real minimum_forward(real a, real b)
{
    return a < b || a != a ? a : b;
}
SG_SHARED real minimum_backward(int input, real a, real b, real y, real dy)
{
    bool loses = input == 0 ? a > b : b > a;
    return loses ? 0 : a == b ? dy / 2 : dy;
}

/* These two are maximum and minimum, except that in a tie the bound b gets the whole gradient. */
static const char clamp_min_formula[] = "y = a if a > b, else b, with derivative 1 for that input";
SG_SHARED real clamp_min_forward(real a, real b)
{
    return maximum_forward(a, b);
}
SG_SHARED real clamp_min_backward(int input, real a, real b, real y, real dy)
{
    return (input == 0 ? a > b : a <= b) ? dy : 0;
}

static const char clamp_max_formula[] = "y = a if a < b, else b, with derivative 1 for that input";
SG_SHARED real clamp_max_forward(real a, real b)
{
    return minimum_forward(a, b);
}
SG_SHARED real clamp_max_backward(int input, real a, real b, real y, real dy)
{
    return (input == 0 ? a < b : a >= b) ? dy : 0;
}

static const char leaky_relu_formula[] =
    "y = a if a > 0, else b * a, dy/da = 1 or b, dy/db = 0 or a";
SG_SHARED real leaky_relu_forward(real a, real b)
{
    return a > 0 ? a : b * a;
}
SG_SHARED real leaky_relu_backward(int input, real a, real b, real y, real dy)
{
    return input == 0 ? (a > 0 ? dy : dy * b) : (a > 0 ? 0 : dy * a);
}

/* A vectorised loop computes both choices. With -|a| in place of a, exp cannot overflow. */
static const char elu_formula[] =
    "y = a if a > 0, else b * (exp(a) - 1), dy/da = 1 or b * exp(a), dy/db = 0 or exp(a) - 1";
SG_SHARED real elu_forward(real a, real b)
{
    real below = b * expm1(-fabs(a));
    return a > 0 ? a : below;
}
SG_SHARED real elu_backward(int input, real a, real b, real y, real dy)
{
    real below = dy * (input == 0 ? b * exp(-fabs(a)) : expm1(-fabs(a)));
    return a > 0 ? (input == 0 ? dy : 0) : below;
}

/* A step function is constant on both sides of the step. */
static const char less_formula[] = "y = 1 if a < b, else 0, dy/da = 0, dy/db = 0";
SG_SHARED real less_forward(real a, real b)
{
    return a < b ? 1 : 0;
}
SG_SHARED real less_backward(int input, real a, real b, real y, real dy)
{
    return 0;
}

static const char threshold_formula[] = "y = 1 if x < alpha, else 0, dy/dx = 0";
SG_SHARED real threshold_forward(real a, real b)
{
    return less_forward(a, b);
}
SG_SHARED real threshold_backward(int input, real a, real b, real y, real dy)
{
    return 0;
}

#pragma GCC diagnostic pop
/* NOLINTEND(misc-unused-parameters) */

#else
/* clang-format off */

/* The list. After an op's name comes its local derivative with respect to input i, built from other
 * ops, so that sg_derivative can differentiate it again. It may use x (or a and b) and y.
 * OP(cos, x) is the op cos applied to x, and NUM(1) is the constant 1. */

/* 1 if low < high, else 0, and the sign of a - b. No gradient flows through either. */
#define STEP(low, high) OP(detach, OP(less, low, high))
#define SIGN(a, b) OP(sub, STEP(b, a), STEP(a, b))
#define AT_MOST(a, b) OP(sub, NUM(1), STEP(b, a))
#define SIDE(x) OP(sub, OP(mul, NUM(2), STEP(NUM(0), x)), NUM(1)) /* 1 if x > 0, else -1 */
#define BELOW_0(x) OP(clamp_max, NUM(0), x)
#define BELL(x) OP(exp, OP(neg, OP(square, x)))
#define GELU_Z OP(mul, NUM(sqrt_half), x)
#define GELU_U OP(mul, x, OP(add, NUM(gelu_linear), OP(mul, NUM(gelu_cubic), OP(square, x))))
#define GELU_DU OP(add, NUM(gelu_linear), OP(mul, NUM(3 * gelu_cubic), OP(square, x)))

#ifndef WITHOUT_CORE_OPS
BINARY(add, NUM(1))
BINARY(mul, i == 0 ? b : a)
BINARY(div, i == 0 ? OP(div, NUM(1), b) : OP(neg, OP(div, y, b)))
BINARY(pow, i == 0 /* at a = 0, the steps prevent a multiplication of 0 by infinity */
    ? OP(mul, b, OP(pow, a, OP(sub, b, STEP(NUM(0), OP(add, OP(abs, a), OP(abs, b))))))
    : OP(mul, y, OP(log, OP(add, a, OP(sub, NUM(1),
                                       STEP(NUM(0), OP(add, OP(abs, a), STEP(b, NUM(0)))))))))
UNARY(tanh, OP(sub, NUM(1), OP(square, y)))
#endif

BINARY(sub, NUM(i == 0 ? 1 : -1))
UNARY(neg, NUM(-1))
UNARY(abs, SIGN(x, NUM(0)))
UNARY(square, OP(mul, NUM(2), x))
UNARY(sqrt, OP(div, NUM(0.5), y))
UNARY(exp, y)
UNARY(log, OP(div, NUM(1), x))
UNARY(log1p, OP(div, NUM(1), OP(add, NUM(1), x)))
UNARY(expm1, OP(exp, x))
UNARY(sin, OP(cos, x))
UNARY(cos, OP(neg, OP(sin, x)))
UNARY(sigmoid, OP(mul, y, OP(sigmoid, OP(neg, x))))
UNARY(softplus, OP(sigmoid, x))
UNARY(silu, OP(add, OP(sigmoid, x), OP(mul, y, OP(sigmoid, OP(neg, x)))))
UNARY(erf, OP(mul, NUM(erf_slope), BELL(x)))
UNARY(gelu_exact, OP(add, OP(div, OP(add, NUM(1), OP(erf, GELU_Z)), NUM(2)),
                          OP(mul, x, OP(mul, NUM(normal_peak), BELL(GELU_Z)))))
UNARY(gelu, OP(add, OP(sigmoid, GELU_U),
                    OP(mul, OP(mul, y, OP(sigmoid, OP(neg, GELU_U))), GELU_DU)))
UNARY(relu, STEP(NUM(0), x))
BINARY(maximum, OP(div, OP(add, NUM(1), SIGN(x, i == 0 ? b : a)), NUM(2)))
BINARY(minimum, OP(div, OP(sub, NUM(1), SIGN(x, i == 0 ? b : a)), NUM(2)))
BINARY(clamp_min, i == 0 ? STEP(b, a) : AT_MOST(a, b))
BINARY(clamp_max, i == 0 ? STEP(a, b) : AT_MOST(b, a))
BINARY(leaky_relu, i == 0 ? OP(leaky_relu, SIDE(a), OP(neg, b)) : BELOW_0(a))
BINARY(elu, i == 0 ? OP(leaky_relu, SIDE(a), OP(mul, OP(neg, b), OP(exp, BELOW_0(a))))
                   : OP(expm1, BELOW_0(a)))
BINARY(less, NUM(0))
BINARY(threshold, NUM(0))

/* For STEPGRAD_CHECK, an op may say what causes a NaN, an infinity, or such a gradient. */
#ifdef CAUSES
CAUSES(div, .nan = "0 divided by 0 is undefined",
       .infinity = "division by zero, or by a number too close to it",
       .gradient = "the divisor is too close to 0")
CAUSES(pow, .nan = "a negative base needs a whole number as its exponent",
       .infinity = "0 to a negative power, or an overflow",
       .gradient = "the exponent's gradient takes the log of the base, which must not be negative, "
                   "and the base's gradient is infinite at 0 if the exponent is below 1")
CAUSES(sqrt, .nan = "the square root of a negative number",
       .gradient = "the derivative of the square root is infinite at 0")
CAUSES(log, .nan = "the log of a negative number", .infinity = "the log of zero",
       .gradient = "the derivative of the log overflows so near to 0")
CAUSES(log1p, .nan = "x is below -1, so this is the log of a negative number",
       .infinity = "x is -1, so this is the log of zero")
CAUSES(expm1, .infinity = "exp overflows above 88.7 in float32, and above 709.7 in float64")
CAUSES(exp, .infinity = "exp overflows above 88.7 in float32, and above 709.7 in float64")
#endif

#undef STEP
#undef SIGN
#undef AT_MOST
#undef SIDE
#undef BELOW_0
#undef BELL
#undef GELU_Z
#undef GELU_U
#undef GELU_DU
/* clang-format on */
#endif
