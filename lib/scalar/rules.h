/* The elementwise rules. Each is written once, here, and compiled into the op on values and into
 * the loops over tensors: a file defines UNARY and BINARY, and then includes this list.
 *
 *     UNARY(name, formula,  y from x,        dx from x, y and dy)
 *     BINARY(name, formula, y from a and b,  da from a, b, y and dy,  db likewise)
 *
 * dy is the gradient that arrives at y, and dx = dy * dy/dx is x's share of it: the chain rule.
 * An op that shuts an input out, as relu does, gives it 0 even if dy is infinite. */
/* clang-format off */

BINARY(add, "y = a + b, dy/da = 1, dy/db = 1",
       a + b, dy, dy)
BINARY(mul, "y = a * b, dy/da = b, dy/db = a",
       a * b, dy * b, dy * a)
BINARY(div, "y = a / b, dy/da = 1 / b, dy/db = -y / b",
       a / b, dy / b, -dy * (y / b))

/* a^0 is 1 for every a, and 0^b is 0 for every b > 0. There the slopes are 0, although the
 * formulas would multiply 0 by infinity. */
BINARY(pow, "y = a ^ b, dy/da = b * a ^ (b - 1), dy/db = y * log(a)",
       pow(a, b),
       b == 0 ? 0 : dy * (b * pow(a, b - 1)),
       a == 0 && b >= 0 ? 0 : dy * (y * log(a)))

UNARY(tanh, "y = tanh(x), dy/dx = 1 - y^2",
      tanh(x), dy * (1 - y * y))

/* Those five are enough for a network. The rest save typing, nodes, or digits. */

BINARY(sub, "y = a - b, dy/da = 1, dy/db = -1",
       a - b, dy, -dy)
UNARY(neg, "y = -x, dy/dx = -1",
      -x, -dy)
UNARY(abs, "y = |x|, dy/dx = sign(x)",
      fabs(x), dy * (real)((x > 0) - (x < 0)))
UNARY(square, "y = x^2, dy/dx = 2 * x",
      x * x, dy * (2 * x))
UNARY(sqrt, "y = sqrt(x), dy/dx = 1 / (2 * y)",
      sqrt(x), dy / (2 * y))
UNARY(exp, "y = exp(x), dy/dx = y",
      exp(x), dy * y)
UNARY(log, "y = log(x), dy/dx = 1 / x",
      log(x), dy / x)
UNARY(sin, "y = sin(x), dy/dx = cos(x)",
      sin(x), dy * cos(x))
UNARY(cos, "y = cos(x), dy/dx = -sin(x)",
      cos(x), dy * -sin(x))

UNARY(sigmoid, "y = 1 / (1 + exp(-x)), dy/dx = y * (1 - y)",
      sigmoid(x), dy * (y * (1 - y)))
UNARY(softplus, "y = log(1 + exp(x)), dy/dx = sigmoid(x)",
      softplus(x), dy * sigmoid(x))
UNARY(gelu, "y = x * s, dy/dx = s + x * ds/dx, where s = sigmoid(1.596 * (x + 0.044715 * x^3))",
      x * gelu_gate(x), dy * gelu_slope(x))

/* Every comparison with NaN is false. These let it through, so that a diverged run shows. */
UNARY(relu, "y = max(x, 0), dy/dx = 1 if x > 0, else 0",
      x < 0 ? 0 : x, x <= 0 ? 0 : dy)
BINARY(maximum, "y = max(a, b), with slope 1 for the larger, and 1/2 each in a tie",
       a > b || a != a ? a : b,
       a < b ? 0 : a == b ? dy / 2 : dy,
       b < a ? 0 : a == b ? dy / 2 : dy)
BINARY(minimum, "y = min(a, b), with slope 1 for the smaller, and 1/2 each in a tie",
       a < b || a != a ? a : b,
       a > b ? 0 : a == b ? dy / 2 : dy,
       b > a ? 0 : a == b ? dy / 2 : dy)

/* A step is flat on both sides. */
BINARY(less, "y = 1 if a < b, else 0, dy/da = 0, dy/db = 0",
       a < b ? 1 : 0, 0, 0)
BINARY(threshold, "y = 1 if x < alpha, else 0, dy/dx = 0",
       a < b ? 1 : 0, 0, 0)

/* Backward needs nothing below this line.
 *
 * For sg_derivative, each rule gives the derivative by input i once more, built out of ops, so that
 * it can be differentiated in turn. A step is detached, so that no derivative flows through it. */
#ifdef SLOPE
#define STEP(low, high) OP(detach, OP(less, low, high))
#define SIGN(a, b) OP(sub, STEP(b, a), STEP(a, b))
#define GELU_U OP(mul, x, OP(add, NUM(gelu_linear), OP(mul, NUM(gelu_cubic), OP(square, x))))
#define GELU_DU OP(add, NUM(gelu_linear), OP(mul, NUM(3 * gelu_cubic), OP(square, x)))

SLOPE(add, NUM(1))
SLOPE(sub, NUM(i == 0 ? 1 : -1))
SLOPE(neg, NUM(-1))
SLOPE(mul, i == 0 ? b : a)
SLOPE(div, i == 0 ? OP(div, NUM(1), b) : OP(neg, OP(div, y, b)))
SLOPE(pow, i == 0 /* at a = 0, the steps keep 0 from meeting infinity */
    ? OP(mul, b, OP(pow, a, OP(sub, b, STEP(NUM(0), OP(add, OP(abs, a), OP(abs, b))))))
    : OP(mul, y, OP(log, OP(add, a, OP(sub, NUM(1),
                                       STEP(NUM(0), OP(add, OP(abs, a), STEP(b, NUM(0)))))))))
SLOPE(tanh, OP(sub, NUM(1), OP(square, y)))
SLOPE(abs, SIGN(x, NUM(0)))
SLOPE(square, OP(mul, NUM(2), x))
SLOPE(sqrt, OP(div, NUM(0.5), y))
SLOPE(exp, y)
SLOPE(log, OP(div, NUM(1), x))
SLOPE(sin, OP(cos, x))
SLOPE(cos, OP(neg, OP(sin, x)))
SLOPE(sigmoid, OP(mul, y, OP(sub, NUM(1), y)))
SLOPE(softplus, OP(sigmoid, x))
SLOPE(gelu, OP(add, OP(sigmoid, GELU_U),
                    OP(mul, OP(mul, y, OP(sigmoid, OP(neg, GELU_U))), GELU_DU)))
SLOPE(relu, STEP(NUM(0), x))
SLOPE(maximum, OP(div, OP(add, NUM(1), SIGN(x, i == 0 ? b : a)), NUM(2)))
SLOPE(minimum, OP(div, OP(sub, NUM(1), SIGN(x, i == 0 ? b : a)), NUM(2)))
SLOPE(less, NUM(0))
SLOPE(threshold, NUM(0))
#endif

/* For STEPGRAD_CHECK, a rule may say why it gives NaN, infinity, or such a gradient. */
#ifdef TROUBLE
TROUBLE(div, "0 divided by 0 has no value", "division by zero, or by a number too close to it",
        "the divisor is too close to 0")
TROUBLE(pow, "a negative base has no power but a whole one", "0 to a negative power, or an overflow",
        "the exponent's gradient takes the log of the base, which must not be negative, and the "
        "base's is infinite at 0 for an exponent below 1")
TROUBLE(sqrt, .nan = "the square root of a negative number",
        .gradient = "the square root is infinitely steep at 0")
TROUBLE(log, "the log of a negative number", "the log of zero", "the log is too steep so near to 0")
TROUBLE(exp, .infinity = "exp overflows above 88.7 in float32, and above 709.7 in float64")
#endif
