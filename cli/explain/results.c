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

static void put_line(const char *start, const sg_tensor *t)
{
    if (t)
        put_array(&(sg_json){.file = stdout, .markup = SG_JSON}, NULL, t->data, 6,
                  printf("%s", start));
    putchar('\n');
}

static sg_tensor *flattened(sg_tensor *t)
{
    return sg_tensor_reshape(t, SG_SHAPE(-1), NULL);
}

static sg_tensor *jacobian_matrix(sg_tensor *y, const binding *b)
{
    sg_tensor *jacobian = sg_node_jacobian((sg_node *)flattened(y), b->node, NULL);
    return sg_tensor_reshape(jacobian, SG_SHAPE(sg_count(y->data), -1), NULL);
}

void put_jacobians(const scope *s, sg_tensor *y, sg_tensor *upstream)
{
    put_line("value = ", y);
    puts("\nThe Jacobian J has a row for each element of the value, and a column for each element "
         "of\n"
         "the variable. The upstream gradient has a weight for each row:");
    put_line("  upstream = ", flattened(upstream));
    for (const binding *b = s->names; b < s->names + s->variable_count; b++) {
        if (!is_listed(b))
            continue;
        printf("\nFor %.*s:\n", b->length, b->name);
        sg_tensor *jacobian = jacobian_matrix(y, b);
        put_line("  J = ", jacobian);
        put_line("  upstream @ J = ", sg_tensor_matmul(flattened(upstream), jacobian, NULL));
    }
    puts("\nBackward never builds J. It gets upstream @ J, the vector-Jacobian product, in one "
         "pass,\n"
         "as the gradient of sum(value * upstream).");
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

static void put_json_jacobians(sg_json *json, const scope *s, sg_tensor *y)
{
    sg_json_open(json, "jacobians", '{');
    for (const binding *b = s->names; b < s->names + s->variable_count; b++) {
        const sg_tensor *jacobian = is_listed(b) ? jacobian_matrix(y, b) : NULL;
        if (jacobian)
            put_array(json, text("%.*s", b->length, b->name), jacobian->data, EXACT, 0);
    }
    sg_json_close(json, '}');
}

/* If several steps have the same name, only the last one is listed. */
void put_json(const scope *s, const sg_node *root, sg_tensor *y)
{
    sg_json json = {.file = stdout, .markup = SG_JSON};
    sg_json_open(&json, NULL, '{');
    if (y) {
        put_array(&json, "value", y->data, EXACT, 0);
        put_json_jacobians(&json, s, y);
    } else {
        put_number(&json, "value", sg_node_item(root, NULL), EXACT);
    }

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
