/* The number of brackets before the first number is the rank. At each depth, the first list to
 * close gives the size of that axis, and all other lists must have the same size. */
#include "literal.h"

#include <math.h>
#include <stdlib.h>

#include "tokens.h"

typedef struct {
    scope *scope;
    const char *at;
    sg_shape shape;  /* a size is 0 until it is known */
    double *numbers; /* where the next one is stored; NULL in the pass that finds the shape */
} reader;

static const char expected_number[] = "expected a number, such as 2, -0.5 or 1e-3";

static bool refuse(const reader *r, const char *place, const char *problem)
{
    bool ends_early = r->shape.rank > 0 && !*place; /* the shell may have split it at a space */
    mistake(r->scope, place, "%s%s", problem,
            ends_early ? ". An array with spaces needs quotes" : "");
    return false;
}

static bool accept(reader *r, char symbol)
{
    r->at += blank_length(r->at);
    if (*r->at != symbol)
        return false;
    r->at += 1 + blank_length(r->at + 1);
    return true;
}

static bool read_number(reader *r)
{
    const char *digits = r->at + (*r->at == '-' || *r->at == '+');
    const char *end = digits + number_length(digits);
    if (end == digits || (r->shape.rank == 0 && *end))
        return refuse(r, end, expected_number);
    double x = strtod(r->at, NULL);
    if (isinf(x))
        return refuse(r, r->at, "this number is too large");
    if (r->numbers)
        *r->numbers++ = x;
    r->at = end;
    return true;
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than SG_MAX_RANK */
static bool read_item(reader *r, int axis)
{
    const char *start = r->at;
    if (axis == r->shape.rank)
        return *start == '[' ? refuse(r, start, "expected a number, as in the first row")
                             : read_number(r);
    if (!accept(r, '['))
        return refuse(r, start, "expected [ and another row");
    int64_t length = 0, *size = &r->shape.dim[axis];
    do {
        if (!read_item(r, axis + 1))
            return false;
        length++;
    } while (accept(r, ','));
    if (!accept(r, ']'))
        return refuse(r, r->at, "expected a comma or a closing ]");
    if (*size && *size != length) {
        mistake(r->scope, start, "this row has length %lld, and the first has length %lld",
                (long long)length, (long long)*size);
        return false;
    }
    *size = length;
    return true;
}

static bool find_shape(reader *r)
{
    for (const char *c = r->at; *c == '['; c += 1 + blank_length(c + 1))
        if (++r->shape.rank > SG_MAX_RANK) {
            mistake(r->scope, c, "an array has at most %d axes", SG_MAX_RANK);
            return false;
        }
    return read_item(r, 0) &&
           (!*r->at || refuse(r, r->at, "the array has ended: put all its rows inside one [ ]"));
}

sg_array read_literal(scope *s, const char *text)
{
    if (text[blank_length(text)] == '[')
        text += blank_length(text);
    reader r = {.scope = s, .at = text};
    sg_array x = find_shape(&r) ? sg_array_new(SG_F64, r.shape) : SG_NO_ARRAY;
    if (sg_array_ok(x))
        read_item(&(reader){s, text, r.shape, x.data}, 0);
    return x;
}
