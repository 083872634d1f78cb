#include "debug/printer.h"

#include <stdarg.h>

enum { MOST_ELEMENTS = 12, MOST_INPUTS = 6 }; /* no more than these are written out */

void sg_put(const sg_printer *printer, const char *text)
{
    sg_write_escaped(printer->file, printer->markup, text);
}

void sg_putf(const sg_printer *printer, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sg_put(printer, text);
}

static void put_digits(const sg_printer *printer, double x, int digits)
{
    sg_put(printer, sg_number_text('g', digits, x == 0 ? 0 : x).text); /* -0 is shown as 0 */
}

void sg_put_number(const sg_printer *printer, double x)
{
    put_digits(printer, x, 6);
}

static void put_summary(const sg_printer *printer, const sg_array *x)
{
    sg_statistics stats = sg_statistics_of(x);
    bool any = stats.nans < sg_count(*x);
    if (any)
        sg_putf(printer, "from %s to %s, mean %s", sg_number_text('g', 4, stats.low).text,
                sg_number_text('g', 4, stats.high).text, sg_number_text('g', 4, stats.mean).text);
    if (stats.nans)
        sg_putf(printer, "%s%" PRId64 " nan", any ? ", and " : "", stats.nans);
}

void sg_put_array(const sg_printer *printer, sg_array x)
{
    int64_t count = sg_count(x), width = sg_size_from_end(&x.shape, 1);
    if (x.shape.rank > 0)
        sg_putf(printer, "%s [", sg_shape_text(&x.shape).text);
    if (count > MOST_ELEMENTS)
        put_summary(printer, &x);
    for (int64_t i = 0; i < count && count <= MOST_ELEMENTS; i++) {
        sg_put(printer, i == 0 ? "" : i % width ? " " : "; ");
        put_digits(printer, sg_number_at(&x, i), count > 1 && sg_is_float(x.dtype) ? 4 : 6);
    }
    if (x.shape.rank > 0)
        sg_put(printer, "]");
}

/* A node without a label is shown by its number. A leaf also shows its kind, as in var#2, because
 * no step of the trace describes it. */
void sg_put_name(const sg_printer *printer, const sg_node *node)
{
    if (node->label)
        sg_put(printer, node->label);
    else if (sg_is_plain_number(node))
        sg_put_array(printer, sg_data_of(node));
    else
        sg_putf(printer, "%s#%" PRId64, node->input_count ? "" : node->op->name,
                printer->index->numbers[sg_position_of(printer->index, node)]);
}

void sg_put_formula(const sg_printer *printer, const sg_node *node)
{
    sg_put(printer, node->op->name);
    for (int i = 0; i < node->input_count && i < MOST_INPUTS; i++) {
        sg_put(printer, i ? ", " : "(");
        sg_put_name(printer, node->inputs[i]);
    }
    if (node->input_count > 0)
        sg_put(printer, node->input_count > MOST_INPUTS ? ", ...)" : ")");
}

void sg_put_axes(const sg_printer *printer, unsigned axes)
{
    const char *before = axes & (axes - 1) ? "axes " : "axis ";
    for (int axis = 0; axis < SG_MAX_RANK; axis++)
        if (axes >> axis & 1) {
            sg_putf(printer, "%s%d", before, axis);
            before = ", ";
        }
}

void sg_colour(const sg_printer *printer, const char *code)
{
    if (printer->markup == SG_COLOUR)
        fprintf(printer->file, "\033[%sm", code);
}
