/* Builds the graph of an expression such as "b = a + a; tanh(b)^2". */
#ifndef CLI_EXPLAIN_PARSE_H
#define CLI_EXPLAIN_PARSE_H

#include "scope.h"

enum { MOST_NESTING = 200 };

/* Makes a leaf for each variable, and returns the root, which holds one number. Returns NULL on a
 * mistake. */
sg_node *parse(scope *s, const char *text);

#endif
