/* The rules that a map kernel knows: the public ones, and some that only other ops use. */
/* clang-format off */
#include "scalar/rules.h"

/* A rule of a and b whose gradients no op asks for. */
#define RESULT_ONLY(id, formula, result) UNARY(id, formula, result, 0)

RESULT_ONLY(equal, "y = 1 if a = b, else 0", a == b ? 1 : 0)
BINARY(squared_error, "y = (a - b)^2",
       (a - b) * (a - b), dy * (2 * (a - b)), dy * (2 * (b - a)))

/* -b log(p) - (1 - b) log(1 - p) for p = sigmoid(a). The large terms cancel before the small one
 * is added, so a confident, right answer keeps its tiny loss. */
BINARY(logistic_loss, "y = softplus(a) - a * b",
       ((a > 0 ? a : 0) - a * b) + log1p(exp(-fabs(a))), dy * (sigmoid(a) - b), dy * -a)

/* -b log(p) for a = log(p). What cannot happen (b = 0) costs nothing, even where p = 0. */
BINARY(surprise, "y = -a * b",
       b == 0 ? 0 : -a * b, dy * -b, dy * -a)

/* Dropout's mask, from a uniform a and the probability b. */
RESULT_ONLY(keep, "y = 1 / (1 - b) if a >= b, else 0", a < b ? 0 : 1 / (1 - b))

/* Attention's scores, where a factor of 0 stands for "masked". */
RESULT_ONLY(masked, "y = a * b, or -infinity if b = 0", b == 0 ? -(real)INFINITY : a * b)

/* Sampling's noise, from a uniform a and the temperature b. */
RESULT_ONLY(gumbel, "y = -b * log(-log(a))", -b * log(-log(a)))
