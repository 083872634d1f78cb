/* Writes JSON straight to a file, one piece at a time. It adds the commas and the quotes, and
 * allocates nothing. The caller checks the file for errors at the end. */
#ifndef SG_BASE_JSON_H
#define SG_BASE_JSON_H

#include <stdbool.h>
#include <stdint.h>

#include "base/escape.h"

/* Start with only the first two fields set. */
typedef struct sg_json {
    FILE *file;
    sg_markup markup; /* SG_JSON; or SG_JSON_IN_HTML, which also leaves out optional spaces */
    bool needs_comma; /* a value has just ended */
    bool needs_line;  /* the next piece starts a new line, after `indent` spaces */
    int indent;
} sg_json;

/* Each function with a key writes a member of an object. With a NULL key, it writes an element of
 * an array, or the outermost value. */
void sg_json_open(sg_json *json, const char *key, char bracket); /* '{' or '[' */
void sg_json_close(sg_json *json, char bracket);                 /* '}' or ']' */
void sg_json_string(sg_json *json, const char *key, const char *text);
void sg_json_integer(sg_json *json, const char *key, int64_t number);
void sg_json_literal(sg_json *json, const char *key, const char *text); /* such as null or 0.5 */

/* For a string that is written in parts. Between these two calls, use sg_write_escaped. */
void sg_json_open_string(sg_json *json, const char *key);
void sg_json_close_string(sg_json *json);

void sg_json_new_line(sg_json *json, int indent); /* before whatever is written next */

#endif
