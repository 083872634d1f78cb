/* The state that all parts of explain share: the names that have a value, and the first mistake. */
#ifndef CLI_EXPLAIN_SCOPE_H
#define CLI_EXPLAIN_SCOPE_H

#include <stepgrad.h>

typedef struct {
    const char *name; /* not terminated by a zero byte */
    int length;
    sg_node *node;
    sg_array given;             /* a variable's float64 numbers, from the command line */
    bool is_operand, is_labels; /* how the expression has used it */
} binding;

typedef struct {
    sg_graph *graph;
    bool tensors;   /* true if any variable is an array; then every node is a tensor */
    bool any_shape; /* the result may hold more than one number */
    binding *names; /* the variables first, then room for a named step at each "=" */
    int variable_count, name_count;
    const char *place;  /* where the mistake is in the text, or NULL */
    char problem[8192]; /* the message about it */
} scope;

binding *find_name(const scope *s, const char *name, int length);   /* the latest, or NULL */
void *mistake(scope *s, const char *place, const char *format, ...) /* returns NULL */
    __attribute__((format(printf, 3, 4)));

#endif
