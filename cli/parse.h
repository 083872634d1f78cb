/* Builds the graph of an expression such as "b = a + a; tanh(b)^2". */
#ifndef CLI_PARSE_H
#define CLI_PARSE_H

#include <stepgrad.h>

enum { MOST_NESTING = 200 };

typedef struct {
    const char *name; /* not ended by a zero */
    int length;
    sg_value *value;
} binding;

typedef struct {
    sg_graph *graph;
    binding *names; /* the caller's variables, and room for a named step at each "=" */
    int name_count;
    const char *place; /* after a mistake: where in the text it is, */
    char problem[256]; /* and what */
} scope;

sg_value *parse(scope *s, const char *text); /* NULL after a mistake */

const binding *find_name(const scope *s, const char *name, int length); /* the latest, or NULL */
int name_length(const char *text);   /* of the name that the text starts with, or 0 */
int number_length(const char *text); /* likewise, without a sign */
void list_functions(FILE *file);

#endif
