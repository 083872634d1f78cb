/* Reads what follows the "=" of a variable: a number, or an array such as [[1, 2], [3, 4]]. */
#ifndef CLI_EXPLAIN_LITERAL_H
#define CLI_EXPLAIN_LITERAL_H

#include "scope.h"

/* Returns a float64 array, which the caller must free. A single number has rank 0. After a mistake,
 * sg_array_ok is false for the result. */
sg_array read_literal(scope *s, const char *text);

#endif
