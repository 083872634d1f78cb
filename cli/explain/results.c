#include "results.h"

#include <math.h>

#include "../common/text.h"
#include "base/json.h"
#include "base/shortest.h"

static double tidy(double x)
{
    return isnan(x) || x == 0 ? fabs(x) : x; /* -nan and -0 are shown without their sign */
}

/* Writes x with this many significant digits. For EXACT it writes as many as x needs, and then NaN
 * and the infinities become strings, because JSON has no such numbers. */
enum { EXACT = 0 };

static void put_number(sg_json *json, const char *key, double x, int digits)
{
    char number[SG_NUMBER_SIZE];
    if (digits != EXACT) {
        snprintf(number, sizeof number, "%.*g", digits, tidy(x));
        sg_json_literal(json, key, number);
    } else if (isfinite(x)) {
        sg_json_literal(json, key, sg_write_double(number, x));
    } else {
        sg_json_string(json, key, isnan(x) ? "NaN" : x > 0 ? "Infinity" : "-Infinity");
    }
}

/* How many lists open just before element i. As many close just after element i - 1. */
static int lists_at(const sg_shape *shape, int64_t i)
{
    int lists = 0;
    for (int axis = shape->rank - 1; axis >= 0 && i % shape->dim[axis] == 0; axis--, lists++)
        i /= shape->dim[axis];
    return lists;
}

/* Writes nested lists. If `column` is above 0, the array starts in that column of the screen, and
 * each row gets its own line, aligned with the first row. */
static void put_array(sg_json *json, const char *key, sg_array x, int digits, int column)
{
    for (int64_t i = 0; i < sg_count(x); i++, key = NULL) {
        int opened = lists_at(&x.shape, i);
        if (i > 0 && opened && column)
            sg_json_new_line(json, column + x.shape.rank - opened);
        for (; opened > 0; opened--, key = NULL)
            sg_json_open(json, key, '[');
        put_number(json, key, sg_array_element(x, i, NULL), digits);
        for (int closed = lists_at(&x.shape, i + 1); closed > 0; closed--)
            sg_json_close(json, ']');
    }
}

static sg_array data_of(sg_node *node)
{
    return sg_as_tensor(node) ? sg_as_tensor(node)->data
                              : sg_view(&sg_as_value(node)->data, SG_SCALAR);
}

static sg_array grad_of(sg_node *node)
{
    return sg_as_tensor(node) ? sg_as_tensor(node)->grad
                              : sg_view(&sg_as_value(node)->grad, SG_SCALAR);
}

/* Labels have no gradient, unless the expression also computes with them. */
static bool is_listed(const binding *b)
{
    return !b->is_labels || b->is_operand;
}

void put_value(const sg_node *root)
{
    printf("value = %.12g\n", tidy(sg_node_item(root, NULL)));
}

void put_gradients(const scope *s)
{
    const char *heading = "\nGradients:\n";
    for (const binding *b = s->names; b < s->names + s->variable_count; b++) {
        if (!is_listed(b))
            continue;
        fputs(heading, stdout);
        int column = printf("  d/d%.*s = ", b->length, b->name);
        put_array(&(sg_json){.file = stdout, .markup = SG_JSON}, NULL, grad_of(b->node),
                  b->given.shape.rank ? 6 : 12, column);
        putchar('\n');
        heading = "";
    }
}

/* If several steps have the same name, only the last one is listed. */
void put_json(const scope *s, const sg_node *root)
{
    sg_json json = {.file = stdout, .markup = SG_JSON};
    sg_json_open(&json, NULL, '{');
    put_number(&json, "value", sg_node_item(root, NULL), EXACT);

    sg_json_open(&json, "gradients", '{');
    for (const binding *b = s->names; b < s->names + s->variable_count; b++)
        if (is_listed(b))
            put_array(&json, text("%.*s", b->length, b->name), grad_of(b->node), EXACT, 0);
    sg_json_close(&json, '}');

    sg_json_open(&json, "steps", '{');
    for (const binding *b = s->names + s->variable_count; b < s->names + s->name_count; b++) {
        if (find_name(s, b->name, b->length) != b)
            continue;
        sg_json_open(&json, text("%.*s", b->length, b->name), '{');
        put_array(&json, "value", data_of(b->node), EXACT, 0);
        put_array(&json, "gradient", grad_of(b->node), EXACT, 0);
        sg_json_close(&json, '}');
    }
    sg_json_close(&json, '}');
    sg_json_close(&json, '}');
    putchar('\n');
}
