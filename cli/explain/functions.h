/* The functions that an expression may call. The operators are here too, under their names. */
#ifndef CLI_EXPLAIN_FUNCTIONS_H
#define CLI_EXPLAIN_FUNCTIONS_H

#include "scope.h"

/* The arguments that a function takes: (x), (a, b), (x, low, high), (x) or (x, axis), and (logits,
 * labels). */
typedef enum { ONE, TWO, BOUNDS, AXIS, LABELS } signature;

/* For a function that only works on arrays, value_of_one and value_of_two are NULL. */
typedef struct {
    const char *name;
    signature takes;
    sg_value *(*value_of_one)(sg_value *x, sg_site site);
    sg_value *(*value_of_two)(sg_value *a, sg_value *b, sg_site site);
    sg_tensor *(*tensor_of_one)(sg_tensor *x, sg_site site);
    sg_tensor *(*tensor_of_two)(sg_tensor *a, sg_tensor *b, sg_site site);
    sg_tensor *(*tensor_along)(sg_tensor *x, int axis, sg_site site);
} function;

typedef struct {
    sg_node *a, *b, *high;
    int axis;
} operands;

const function *find_function(const char *name, int length); /* or NULL */
void list_functions(FILE *file);

/* Returns the new node. On a mistake it returns NULL, and records `place` as the position. */
sg_node *apply(scope *s, const char *place, const function *f, operands x);

#endif
