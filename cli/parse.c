/* Recursive descent: a function for each line of the grammar.
 *
 *     program  =  step (";" step)* [";"]
 *     step     =  [name "="] sum
 *     sum      =  product (("+" | "-") product)*
 *     product  =  signed (("*" | "/") signed)*
 *     signed   =  ("-" | "+") signed | power
 *     power    =  atom ["^" signed]          so 2^3^2 is 2^9, and -x^2 is -(x^2)
 *     atom     =  number | name | name "(" sum ["," sum] ")" | "(" sum ")"
 */
#include "parse.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *name;
    sg_value *(*unary)(sg_value *x, sg_site site);
    sg_value *(*binary)(sg_value *a, sg_value *b, sg_site site);
} function;

/* Every rule of the library, and the other names that people type. */
static const function functions[] = {
#define UNARY(id, ...) {#id, sg_value_##id, NULL},
#define BINARY(id, ...) {#id, NULL, sg_value_##id},
#include "scalar/rules.h"
    {"detach", sg_value_detach, NULL},
    {"ln", sg_value_log, NULL},
    {"max", NULL, sg_value_maximum},
    {"min", NULL, sg_value_minimum},
};

enum { FUNCTION_COUNT = sizeof functions / sizeof functions[0], LONGEST_LABEL = 16 };
static const char digits[] = "0123456789", blanks[] = " \t\r\n";
static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";

typedef struct {
    scope *scope;
    const char *at, *end; /* of the next token, and of the last one */
    int depth;
} parser;

void list_functions(FILE *file)
{
    for (int i = 0; i < FUNCTION_COUNT; i++)
        fprintf(file, "%s%s(%s)", i % 6 ? "  " : "\n  ", functions[i].name,
                functions[i].unary ? "x" : "a,b");
    fputc('\n', file);
}

int name_length(const char *text)
{
    return strspn(text, digits) ? 0 : (int)strspn(text, letters);
}

int number_length(const char *text)
{
    size_t whole = strspn(text, digits);
    size_t length = whole + (text[whole] == '.' ? 1 + strspn(text + whole + 1, digits) : 0);
    if (length == 0 || (length == 1 && whole == 0))
        return 0;
    if (text[length] == 'e' || text[length] == 'E') {
        size_t start = length + 1 + (text[length + 1] == '-' || text[length + 1] == '+');
        length = strspn(text + start, digits) ? start + strspn(text + start, digits) : length;
    }
    return (int)length;
}

const binding *find_name(const scope *s, const char *name, int length)
{
    for (int i = s->name_count - 1; i >= 0; i--)
        if (s->names[i].length == length && strncmp(s->names[i].name, name, length) == 0)
            return &s->names[i];
    return NULL;
}

static const function *find_function(const char *name, int length)
{
    for (const function *f = functions; f < functions + FUNCTION_COUNT; f++)
        if (strncmp(f->name, name, length) == 0 && !f->name[length])
            return f;
    return NULL;
}

__attribute__((format(printf, 3, 4))) static sg_value *mistake(parser *p, const char *place,
                                                               const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(p->scope->problem, sizeof p->scope->problem, format, arguments);
    va_end(arguments);
    p->scope->place = place;
    return NULL;
}

static void advance(parser *p, int length)
{
    p->end = p->at + length;
    p->at = p->end + strspn(p->end, blanks);
}

static bool accept(parser *p, char symbol)
{
    bool found = *p->at == symbol;
    if (found)
        advance(p, 1);
    return found;
}

/* For where something else should have come. */
static sg_value *unexpected(parser *p, const char *wanted)
{
    if (*p->at && !strchr("+-*/^(),;=.", *p->at) && !strchr(letters, *p->at))
        return mistake(p, p->at, "this character means nothing here: expected %s", wanted);
    return mistake(p, p->at, "expected %s%s", wanted, *p->at ? "" : ", and the expression ends");
}

/* After a complete operand. */
static sg_value *missing(parser *p, const char *wanted)
{
    if (*p->at == '(' || name_length(p->at) || number_length(p->at))
        return mistake(p, p->at, "an operator is missing before this: to multiply, write *");
    return unexpected(p, wanted);
}

/* A short piece of the expression is the best name for its node. */
static sg_value *labelled(const parser *p, sg_value *node, const char *start)
{
    char label[LONGEST_LABEL + 1] = "";
    int length = 0;
    for (const char *c = start; c < p->end; c++) {
        if (strchr(blanks, *c))
            continue;
        if (length == LONGEST_LABEL)
            return node;
        label[length++] = *c;
    }
    return sg_label(node, label);
}

/* NOLINTBEGIN(misc-no-recursion): signed_term keeps the depth to MOST_NESTING */
static sg_value *sum(parser *p);
static sg_value *signed_term(parser *p);

static sg_value *call(parser *p, const char *name, int length)
{
    const function *f = find_function(name, length);
    if (!f)
        return mistake(p, name, "there is no function \"%.*s\": --help lists them%s",
                       length > 40 ? 40 : length, name,
                       find_name(p->scope, name, length) ? ". To multiply, write *" : "");
    sg_value *a = sum(p), *b = NULL;
    if (!a)
        return NULL;
    if (*p->at == (f->unary ? ',' : ')'))
        return mistake(p, p->at, "%s takes %s", f->name,
                       f->unary ? "one argument" : "two arguments");
    if (f->binary && !accept(p, ','))
        return missing(p, "a comma");
    if (f->binary && !(b = sum(p)))
        return NULL;
    if (!accept(p, ')'))
        return missing(p, "a closing )");
    return labelled(p, f->unary ? f->unary(a, NULL) : f->binary(a, b, NULL), name);
}

static sg_value *number(parser *p, int length)
{
    char *end;
    double x = strtod(p->at, &end);
    if (end != p->at + length) /* strtod has read on, into a hexadecimal number */
        return mistake(p, p->at + length,
                       "an operator is missing before this: to multiply, write *");
    if (isinf(x))
        return mistake(p, p->at, "this number is too large");
    advance(p, length);
    return sg_value_const(p->scope->graph, x, NULL);
}

static sg_value *atom(parser *p)
{
    const char *start = p->at;
    if (number_length(start))
        return number(p, number_length(start));
    if (accept(p, '(')) {
        sg_value *inside = sum(p);
        return !inside || accept(p, ')') ? inside : missing(p, "a closing )");
    }
    int length = name_length(start), shown = length > 40 ? 40 : length;
    if (!length)
        return unexpected(p, "a number, a name or (");
    advance(p, length);
    if (accept(p, '('))
        return call(p, start, length);
    const binding *known = find_name(p->scope, start, length);
    if (known)
        return known->value;
    if (find_function(start, length))
        return mistake(p, start, "%.*s is a function: write %.*s(...)", shown, start, shown, start);
    return mistake(p, start, "%.*s has no value: add %.*s=NUMBER to the command", shown, start,
                   shown, start);
}

static sg_value *power(parser *p)
{
    const char *start = p->at;
    sg_value *base = atom(p);
    if (!base || !accept(p, '^'))
        return base;
    sg_value *exponent = signed_term(p);
    return exponent ? labelled(p, sg_value_pow(base, exponent, NULL), start) : NULL;
}

static sg_value *signed_term(parser *p)
{
    const char *start = p->at;
    if (p->depth > MOST_NESTING)
        return mistake(p, start, "this is nested too deeply: the limit is %d levels", MOST_NESTING);
    p->depth++;
    bool negated = accept(p, '-');
    sg_value *x = negated || accept(p, '+') ? signed_term(p) : power(p);
    p->depth--;
    return x && negated ? labelled(p, sg_value_neg(x, NULL), start) : x;
}

static sg_value *product(parser *p)
{
    const char *start = p->at;
    sg_value *a = signed_term(p);
    for (char op; a && ((op = *p->at) == '*' || op == '/');) {
        if (strncmp(p->at, "**", 2) == 0)
            return mistake(p, p->at, "a power is written with ^");
        advance(p, 1);
        sg_value *b = signed_term(p);
        a = b ? labelled(p, (op == '*' ? sg_value_mul : sg_value_div)(a, b, NULL), start) : NULL;
    }
    return a;
}

static sg_value *sum(parser *p)
{
    const char *start = p->at;
    sg_value *a = product(p);
    for (char op; a && ((op = *p->at) == '+' || op == '-');) {
        advance(p, 1);
        sg_value *b = product(p);
        a = b ? labelled(p, (op == '+' ? sg_value_add : sg_value_sub)(a, b, NULL), start) : NULL;
    }
    return a;
}
/* NOLINTEND(misc-no-recursion) */

/* A step that only repeats a name, as in "b = a", does not rename that node. */
static sg_value *step(parser *p)
{
    binding named = {p->at, name_length(p->at), NULL};
    const char *after = p->at + named.length + strspn(p->at + named.length, blanks);
    if (!named.length || *after != '=')
        return sum(p);
    advance(p, (int)(after + 1 - p->at));
    if (!(named.value = sum(p)))
        return NULL;
    scope *s = p->scope;
    bool fresh = true;
    for (int i = 0; i < s->name_count; i++)
        fresh &= s->names[i].value != named.value;
    char label[256];
    snprintf(label, sizeof label, "%.*s", named.length, named.name);
    s->names[s->name_count++] = named;
    return fresh ? sg_label(named.value, label) : named.value;
}

sg_value *parse(scope *s, const char *text)
{
    parser p = {.scope = s, .at = text};
    advance(&p, 0);
    sg_value *last = step(&p);
    while (last && accept(&p, ';') && *p.at)
        last = step(&p);
    if (last && *p.at == ')')
        return mistake(&p, p.at, "this ) has no ( to close");
    return last && *p.at ? missing(&p, "an operator") : last;
}
