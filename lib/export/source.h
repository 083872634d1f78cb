/* Exported code uses the library's own rules. So the library holds the text of a few of its files,
 * which local.mk lists, and prints the functions that a graph needs. */
#ifndef SG_EXPORT_SOURCE_H
#define SG_EXPORT_SOURCE_H

#include "base/arena.h"
#include "export/code.h"

typedef struct sg_span {
    const char *text;
    size_t length;
} sg_span;

/* A function or a constant. */
typedef struct sg_definition {
    sg_span name;
    const char *comment, *start, *end;
    bool is_generic;   /* it is written for the type `real` */
    bool is_needed[2]; /* for double, and for float */
} sg_definition;

typedef struct sg_source {
    const char *prefix; /* of every name in the exported file */
    sg_definition *definitions;
    int count;
} sg_source;

enum { SG_MOST_PARAMETERS = 20 };

typedef struct sg_parameter {
    sg_span name, declaration;
    bool is_used; /* in the body */
} sg_parameter;

bool sg_read_source(sg_source *source, sg_arena *memory); /* false if memory runs out */
const sg_definition *sg_find_definition(const sg_source *source, sg_span name); /* or NULL */

/* `text` is a whole function. These give its parameters and their number, and its body. */
int sg_parameters_of(const char *text, sg_parameter parameters[SG_MOST_PARAMETERS]);
sg_span sg_body_of(const char *text);

/* Prints the word, the comment or the other character at `at`, for `real` of this type, and returns
 * what follows it. It adds prefixes, and turns exp into expf. */
const char *sg_emit_token(sg_code *code, const sg_source *source, const char *at, sg_dtype real);

/* Prints all the definitions that `user`, which is printed code, needs. */
void sg_emit_definitions(sg_code *code, const sg_source *source, const char *user);

#endif
