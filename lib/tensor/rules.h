/* The rules that a map kernel knows: the public ones, and four that only other ops use. */
/* clang-format off */
#include "scalar/rules.h"

BINARY(equal, "y = 1 if a = b, else 0",
       a == b ? 1 : 0, 0, 0)
BINARY(squared_error, "y = (a - b)^2",
       (a - b) * (a - b), dy * (2 * (a - b)), dy * (2 * (b - a)))

/* -b log(p) - (1 - b) log(1 - p) for p = sigmoid(a). The large terms cancel before the small one
 * is added, so a confident, right answer keeps its tiny loss. */
BINARY(logistic_loss, "y = softplus(a) - a * b",
       ((a > 0 ? a : 0) - a * b) + log1p(exp(-fabs(a))), dy * (sigmoid(a) - b), dy * -a)

/* -b log(p) for a = log(p). What cannot happen (b = 0) costs nothing, even where p = 0. */
BINARY(surprise, "y = -a * b",
       b == 0 ? 0 : -a * b, dy * -b, dy * -a)
