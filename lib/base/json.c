#include "base/json.h"

#include <inttypes.h>

void sg_json_new_line(sg_json *json, int indent)
{
    json->needs_line = true;
    json->indent = indent;
}

static void start_line_if_needed(sg_json *json)
{
    if (json->needs_line)
        fprintf(json->file, "\n%*s", json->indent, "");
    json->needs_line = false;
}

/* Writes all that comes before a value: a comma, a line break and a key, where each is needed. */
static void start_value(sg_json *json, const char *key)
{
    const char *space = json->markup == SG_JSON ? " " : "";
    if (json->needs_comma)
        fprintf(json->file, ",%s", json->needs_line ? "" : space);
    start_line_if_needed(json);
    if (key) {
        fputc('"', json->file);
        sg_write_escaped(json->file, json->markup, key);
        fprintf(json->file, "\":%s", space);
    }
    json->needs_comma = true;
}

void sg_json_open(sg_json *json, const char *key, char bracket)
{
    start_value(json, key);
    fputc(bracket, json->file);
    json->needs_comma = false;
}

void sg_json_close(sg_json *json, char bracket)
{
    start_line_if_needed(json);
    fputc(bracket, json->file);
    json->needs_comma = true;
}

void sg_json_open_string(sg_json *json, const char *key)
{
    start_value(json, key);
    fputc('"', json->file);
}

void sg_json_close_string(sg_json *json)
{
    fputc('"', json->file);
}

void sg_json_string(sg_json *json, const char *key, const char *text)
{
    sg_json_open_string(json, key);
    sg_write_escaped(json->file, json->markup, text);
    sg_json_close_string(json);
}

void sg_json_integer(sg_json *json, const char *key, int64_t number)
{
    start_value(json, key);
    fprintf(json->file, "%" PRId64, number);
}

void sg_json_literal(sg_json *json, const char *key, const char *text)
{
    start_value(json, key);
    fputs(text, json->file);
}
