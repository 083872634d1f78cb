#include "export/source.h"

#include <stdlib.h>
#include <string.h>

static const unsigned char source_text[] = {
#include "lib/export/source.bytes"
    0};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool same_span(sg_span a, sg_span b)
{
    return a.length == b.length && strncmp(a.text, b.text, a.length) == 0;
}

/* The word that ends at `end`, or just before a space there. */
static sg_span word_before(const char *end)
{
    end -= end[-1] == ' ';
    const char *start = end;
    while (sg_word_length(start - 1) > 0)
        start--;
    return (sg_span){start, (size_t)(end - start)};
}

static bool has_word(const char *start, const char *end, sg_span word)
{
    for (const char *at = start; at < end; at += sg_word_length(at) + 1)
        if (same_span((sg_span){at, sg_word_length(at)}, word))
            return true;
    return false;
}

/* A definition starts at the left edge, and so does the comment just above it. */
static int find_definitions(sg_definition *found)
{
    int count = 0;
    const char *comment = NULL;
    for (const char *line = (const char *)source_text; *line; line = strchr(line, '\n') + 1) {
        bool is_function = starts_with(line, "SG_SHARED ");
        if (is_function || starts_with(line, "static const real ")) {
            const char *end = is_function ? strstr(line, "\n}") + 2 : strchr(line, ';') + 1;
            if (found)
                found[count] = (sg_definition){
                    word_before(strchr(line, is_function ? '(' : '=')), comment ? comment : line,
                    line, end, .is_generic = has_word(line, end, (sg_span){"real", 4})};
            count++;
        }
        comment = starts_with(line, "/*") ? line : starts_with(line, " *") ? comment : NULL;
    }
    return count;
}

bool sg_read_source(sg_source *source, sg_arena *memory)
{
    source->definitions = sg_arena_alloc(memory, find_definitions(NULL) * sizeof(sg_definition));
    source->count = source->definitions ? find_definitions(source->definitions) : 0;
    return source->definitions != NULL;
}

const sg_definition *sg_find_definition(const sg_source *source, sg_span name)
{
    for (int i = 0; i < source->count; i++)
        if (same_span(source->definitions[i].name, name))
            return &source->definitions[i];
    return NULL;
}

sg_span sg_body_of(const char *text)
{
    const char *start = strstr(text, "\n{\n") + 3, *end = strstr(start, "\n}") + 1;
    return (sg_span){start, (size_t)(end - start)};
}

int sg_parameters_of(const char *text, sg_parameter parameters[SG_MOST_PARAMETERS])
{
    sg_span body = sg_body_of(text);
    int count = 0;
    for (const char *at = strchr(text, '('); *at != ')'; at += strcspn(at, ",)")) {
        at += strspn(at, "(, \n");
        sg_span name = word_before(at + strcspn(at, "[,)"));
        parameters[count++] = (sg_parameter){
            name, {at, strcspn(at, ",)")}, has_word(body.text, body.text + body.length, name)};
    }
    return count;
}

static void put_name(sg_code *code, const sg_source *source, const sg_definition *d, sg_dtype real)
{
    int skipped = starts_with(d->name.text, "sg_") ? 3 : 0;
    sg_emit(code, "%s_%.*s%s", source->prefix, (int)d->name.length - skipped,
            d->name.text + skipped, d->is_generic && real == SG_F64 ? "_double" : "");
}

/* A word that is called, and is not defined in the source, is a function of the C library. */
static void put_word(sg_code *code, const sg_source *source, sg_span word, sg_dtype real)
{
    const char *w = word.text;
    bool is_call = w[word.length] == '(';
    const sg_definition *d = sg_find_definition(source, word);
    if (d && !is_call && starts_with(d->start, "SG_SHARED")) /* a variable with a function's name */
        d = NULL;
    if (is_call && real == SG_F32 && (starts_with(w, "exp(") || starts_with(w, "tanh(")))
        d = sg_find_definition(source,
                               *w == 'e' ? (sg_span){"exp_float", 9} : (sg_span){"tanh_float", 10});
    bool is_math =
        is_call && !starts_with(w, "is") && !starts_with(w, "sizeof") && !starts_with(w, "memcpy");
    if (d)
        put_name(code, source, d, real);
    else if (sg_is_word(w, word.length, "real"))
        sg_emit(code, "%s", sg_c_type(real));
    else if (sg_is_word(w, word.length, "SG_SHARED"))
        sg_emit(code, "static inline");
    else
        sg_emit(code, "%.*s%s", (int)word.length, w, is_math && real == SG_F32 ? "f" : "");
}

const char *sg_emit_token(sg_code *code, const sg_source *source, const char *at, sg_dtype real)
{
    size_t length = sg_word_length(at);
    if (length > 0) {
        put_word(code, source, (sg_span){at, length}, real);
        return at + length;
    }
    length = starts_with(at, "/*") ? (size_t)(strstr(at, "*/") + 2 - at) : 1;
    sg_emit(code, "%.*s", (int)length, at);
    return at + length;
}

static void put_tokens(sg_code *code, const sg_source *source, const char *at, const char *end,
                       sg_dtype real)
{
    while (at < end)
        at = sg_emit_token(code, source, at, real);
}

/* In the library every backward rule has the same parameters. Here it has those that it uses. */
static void put_definition(sg_code *code, const sg_source *source, const sg_definition *d,
                           bool is_float)
{
    bool is_float32 = d->is_generic
                          ? is_float
                          : has_word(d->start, strchr(d->start, '\n'), (sg_span){"float", 5});
    sg_dtype real = is_float32 ? SG_F32 : SG_F64;
    const char *at = d->comment;
    if (starts_with(d->start, "SG_SHARED")) {
        sg_parameter parameters[SG_MOST_PARAMETERS];
        int count = sg_parameters_of(d->start, parameters), printed = 0;
        put_tokens(code, source, at, strchr(d->start, '(') + 1, real);
        for (const sg_parameter *p = parameters; p < parameters + count; p++) {
            if (!p->is_used)
                continue;
            sg_emit(code, "%s", printed++ ? ", " : "");
            put_tokens(code, source, p->declaration.text,
                       p->declaration.text + p->declaration.length, real);
        }
        sg_emit(code, "%s", printed ? "" : "void");
        at = strchr(d->start, ')');
    }
    put_tokens(code, source, at, d->end, real);
    sg_emit(code, "\n\n");
}

static bool has_name(const sg_source *source, const sg_definition *d, bool is_float,
                     const char *text, sg_code *name)
{
    name->length = 0;
    put_name(name, source, d, is_float ? SG_F32 : SG_F64);
    for (const char *at = text; at && !name->failed && (at = strstr(at, name->text)); at++)
        if (sg_word_length(at) == name->length)
            return true;
    return false;
}

/* A definition uses only earlier ones. So one pass from the last finds all that are needed. */
void sg_emit_definitions(sg_code *code, const sg_source *source, const char *user)
{
    sg_code later = {0}, name = {0};
    for (sg_definition *d = source->definitions + source->count; d-- > source->definitions;)
        for (int is_float = !d->is_generic; is_float < 2; is_float++) {
            d->is_needed[is_float] = has_name(source, d, is_float, user, &name) ||
                                     has_name(source, d, is_float, later.text, &name);
            if (d->is_needed[is_float])
                put_definition(&later, source, d, is_float);
        }
    for (int i = 0; i < 2 * source->count; i++)
        if (source->definitions[i / 2].is_needed[i % 2])
            put_definition(code, source, &source->definitions[i / 2], i % 2);
    code->failed |= later.failed || name.failed;
    free(later.text);
    free(name.text);
}
