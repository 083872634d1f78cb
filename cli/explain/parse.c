/* Recursive descent: a function for each line of the grammar.
 *
 *     program  =  step (";" step)* [";"]
 *     step     =  [name "="] sum
 *     sum      =  product (("+" | "-") product)*
 *     product  =  signed (("*" | "/" | "@") signed)*
 *     signed   =  ("-" | "+") signed | power
 *     power    =  atom ["^" signed]          so 2^3^2 is 2^9, and -x^2 is -(x^2)
 *     atom     =  number | name | name "(" sum ("," operand)* ")" | "(" sum ")"
 *     operand  =  sum | axis | labels        as the function asks
 */
#include "parse.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "functions.h"
#include "tokens.h"

enum { LONGEST_LABEL = 16 };

typedef struct {
    scope *scope;
    const char *at, *end; /* the start of the next token, and the end of the previous one */
    int depth;
} parser;

static void advance(parser *p, int length)
{
    p->end = p->at + length;
    p->at = p->end + blank_length(p->end);
}

static bool accept(parser *p, char symbol)
{
    bool found = *p->at == symbol;
    if (found)
        advance(p, 1);
    return found;
}

/* Reports that `wanted` should have come next. */
static sg_node *unexpected(parser *p, const char *wanted)
{
    if (*p->at && !strchr("+-*/@^(),;=.", *p->at) && !name_length(p->at) && !number_length(p->at))
        return mistake(p->scope, p->at, "this character is not allowed here: expected %s", wanted);
    return mistake(p->scope, p->at, "expected %s%s", wanted,
                   *p->at ? "" : ", but the expression ends");
}

/* The same after a complete operand, where the likely mistake is a missing operator. */
static sg_node *missing(parser *p, const char *wanted)
{
    if (*p->at == '(' || name_length(p->at) || number_length(p->at))
        return mistake(p->scope, p->at, "an operator is missing before this: to multiply, write *");
    return unexpected(p, wanted);
}

/* Labels a node with its own part of the expression, if that is short enough. */
static sg_node *labelled(const parser *p, sg_node *node, const char *start)
{
    char label[LONGEST_LABEL + 1] = "";
    int length = 0;
    for (const char *c = start; node && c < p->end; c++) {
        if (blank_length(c))
            continue;
        if (length == LONGEST_LABEL)
            return node;
        label[length++] = *c;
    }
    return node ? sg_label(node, label) : NULL;
}

/* Applies the operator at `place`. Its part of the expression begins at `start`. */
static sg_node *operate(parser *p, const char *start, const char *place, sg_node *a, sg_node *b)
{
    static const char symbols[] = "+-*/@^";
    static const char *const names[] = {"add", "sub", "mul", "div", "matmul", "pow"};
    const char *name = b ? names[strchr(symbols, *place) - symbols] : "neg";
    const function *f = find_function(name, (int)strlen(name));
    return labelled(p, apply(p->scope, place, f, (operands){.a = a, .b = b}), start);
}

static sg_node *named(sg_node *node, const binding *b)
{
    char label[256];
    snprintf(label, sizeof label, "%.*s", b->length, b->name);
    return node ? sg_label(node, label) : NULL;
}

static bool read_axis(parser *p, int *axis)
{
    char *end;
    long number = strtol(p->at, &end, 10);
    if (end == p->at || *end == '.' || number < -SG_MAX_RANK || number >= SG_MAX_RANK) {
        mistake(p->scope, p->at, "expected an axis, such as 0 for the first or -1 for the last");
        return false;
    }
    *axis = (int)number;
    advance(p, (int)(end - p->at));
    return true;
}

/* Copies a variable's numbers into a constant of integers, to be used as class labels. */
static sg_node *labels(parser *p)
{
    binding *b = find_name(p->scope, p->at, name_length(p->at));
    if (!b || !sg_array_ok(b->given))
        return mistake(p->scope, p->at,
                       "expected the name of labels given in the command, as in labels=[2,0]");
    sg_array whole = sg_array_new(SG_I64, b->given.shape);
    bool good = sg_array_ok(whole) && sg_read(b->given, SG_I64, whole.data) == 0;
    for (int64_t i = 0; good && i < sg_count(whole); i++) {
        double x = sg_array_element(b->given, i, NULL);
        if (!(good = x == sg_array_element(whole, i, NULL)))
            mistake(p->scope, p->at, "a label is the number of a class, from 0, and %.12g is not",
                    x);
    }
    sg_node *node = good ? (sg_node *)sg_tensor_const(p->scope->graph, whole, NULL) : NULL;
    sg_array_free(whole);
    b->is_labels = true;
    advance(p, b->length);
    return named(node, b);
}

/* NOLINTBEGIN(misc-no-recursion): signed_term keeps the depth to MOST_NESTING */
static sg_node *sum(parser *p);
static sg_node *signed_term(parser *p);

static sg_node *wrong_count(parser *p, const function *f)
{
    return mistake(p->scope, p->at, "%s takes %s", f->name,
                   f->takes == ONE      ? "one argument"
                   : f->takes == BOUNDS ? "three arguments"
                                        : "two arguments");
}

static sg_node *next_operand(parser *p, const function *f)
{
    if (*p->at == ')')
        return wrong_count(p, f);
    return !accept(p, ',') ? missing(p, "a comma") : f->takes == LABELS ? labels(p) : sum(p);
}

static bool other_operands(parser *p, const function *f, operands *x)
{
    if (f->takes == AXIS)
        return !accept(p, ',') || read_axis(p, &x->axis);
    if (f->takes == ONE)
        return *p->at != ',' || wrong_count(p, f);
    x->b = next_operand(p, f);
    if (x->b && f->takes == BOUNDS)
        x->high = next_operand(p, f);
    return f->takes == BOUNDS ? x->high != NULL : x->b != NULL;
}

static sg_node *call(parser *p, const char *name, int length)
{
    const function *f = find_function(name, length);
    if (!f)
        return mistake(p->scope, name, "there is no function \"%.*s\": --help lists them%s",
                       length > 40 ? 40 : length, name,
                       find_name(p->scope, name, length) ? ". To multiply, write *" : "");
    operands x = {.a = sum(p), .axis = SG_ALL};
    if (!x.a || !other_operands(p, f, &x))
        return NULL;
    if (!accept(p, ')'))
        return missing(p, "a closing )");
    return labelled(p, apply(p->scope, name, f, x), name);
}

static sg_node *number(parser *p, int length)
{
    char *end;
    double x = strtod(p->at, &end);
    if (end != p->at + length) /* strtod has read further, as a hexadecimal number */
        return mistake(p->scope, p->at + length,
                       "an operator is missing before this: to multiply, write *");
    if (isinf(x))
        return mistake(p->scope, p->at, "this number is too large");
    advance(p, length);
    sg_graph *g = p->scope->graph;
    return p->scope->tensors ? (sg_node *)sg_tensor_const(g, sg_view(&x, SG_SCALAR), NULL)
                             : (sg_node *)sg_value_const(g, x, NULL);
}

static sg_node *atom(parser *p)
{
    const char *start = p->at;
    if (number_length(start))
        return number(p, number_length(start));
    if (accept(p, '(')) {
        sg_node *inside = sum(p);
        return !inside || accept(p, ')') ? inside : missing(p, "a closing )");
    }
    if (*start == '[')
        return mistake(p->scope, start, "an array needs a name: add x=[...] to the command");
    int length = name_length(start), shown = length > 40 ? 40 : length;
    if (!length)
        return unexpected(p, "a number, a name or (");
    advance(p, length);
    if (accept(p, '('))
        return call(p, start, length);
    binding *known = find_name(p->scope, start, length);
    if (known) {
        known->is_operand = true;
        return known->node;
    }
    if (find_function(start, length))
        return mistake(p->scope, start, "%.*s is a function: write %.*s(...)", shown, start, shown,
                       start);
    return mistake(p->scope, start, "%.*s has no value: add %.*s=NUMBER to the command", shown,
                   start, shown, start);
}

static sg_node *power(parser *p)
{
    const char *start = p->at;
    sg_node *base = atom(p);
    const char *symbol = p->at;
    if (!base || !accept(p, '^'))
        return base;
    sg_node *exponent = signed_term(p);
    return exponent ? operate(p, start, symbol, base, exponent) : NULL;
}

static sg_node *signed_term(parser *p)
{
    const char *start = p->at;
    if (p->depth > MOST_NESTING)
        return mistake(p->scope, start, "this is nested too deeply: the limit is %d levels",
                       MOST_NESTING);
    p->depth++;
    bool negated = accept(p, '-');
    sg_node *x = negated || accept(p, '+') ? signed_term(p) : power(p);
    p->depth--;
    return x && negated ? operate(p, start, start, x, NULL) : x;
}

static sg_node *product(parser *p)
{
    const char *start = p->at;
    sg_node *a = signed_term(p);
    for (const char *symbol = p->at; a && *symbol && strchr("*/@", *symbol); symbol = p->at) {
        if (strncmp(p->at, "**", 2) == 0)
            return mistake(p->scope, p->at, "a power is written with ^");
        advance(p, 1);
        sg_node *b = signed_term(p);
        a = b ? operate(p, start, symbol, a, b) : NULL;
    }
    return a;
}

static sg_node *sum(parser *p)
{
    const char *start = p->at;
    sg_node *a = product(p);
    for (const char *symbol = p->at; a && *symbol && strchr("+-", *symbol); symbol = p->at) {
        advance(p, 1);
        sg_node *b = product(p);
        a = b ? operate(p, start, symbol, a, b) : NULL;
    }
    return a;
}
/* NOLINTEND(misc-no-recursion) */

/* A step that only repeats a name, as in "b = a", does not rename that node. */
static sg_node *step(parser *p)
{
    binding b = {.name = p->at, .length = name_length(p->at)};
    const char *after = p->at + b.length + blank_length(p->at + b.length);
    if (!b.length || *after != '=')
        return sum(p);
    advance(p, (int)(after + 1 - p->at));
    if (!(b.node = sum(p)))
        return NULL;
    scope *s = p->scope;
    bool fresh = true;
    for (int i = 0; i < s->name_count; i++)
        fresh &= s->names[i].node != b.node;
    s->names[s->name_count++] = b;
    return fresh ? named(b.node, &b) : b.node;
}

static bool make_leaves(scope *s)
{
    for (binding *b = s->names; b < s->names + s->variable_count; b++) {
        sg_node *leaf =
            s->tensors ? (sg_node *)sg_tensor_var(s->graph, b->given, NULL, NULL)
                       : (sg_node *)sg_value_var(s->graph, *(double *)b->given.data, NULL, NULL);
        if (!(b->node = named(leaf, b)))
            return false;
    }
    return true;
}

sg_node *parse(scope *s, const char *text)
{
    parser p = {.scope = s, .at = text};
    advance(&p, 0);
    const char *start = p.at;
    sg_node *last = make_leaves(s) ? step(&p) : NULL;
    while (last && accept(&p, ';') && *p.at) {
        start = p.at;
        last = step(&p);
    }
    if (last && *p.at == ')')
        return mistake(s, p.at, "this ) has no ( to close");
    if (last && *p.at)
        return missing(&p, "an operator");
    int64_t count = sg_as_tensor(last) ? sg_count(sg_as_tensor(last)->data) : 1;
    if (count != 1 && !s->any_shape)
        return mistake(s, start,
                       "the result has %lld numbers, but backward needs exactly one: wrap it in "
                       "sum(), or use --jacobian",
                       (long long)count);
    return last;
}
