/* The trace, which prints each step of backward like this:
 *
 *     y = tanh(#2) = 0.462117    [y = tanh(x), dy/dx = 1 - y^2]
 *         #2.grad += -0.537883 * 0.786448 = -0.423017    now -0.423017
 */
#include <string.h>

#include "debug/stepper.h"

static const char bold[] = "1", faint[] = "2", green[] = "32", cyan[] = "36", plain[] = "";

static void put_coloured(const sg_printer *printer, const char *before, const char *colour,
                         sg_array x)
{
    fputs(before, printer->file);
    sg_colour(printer, colour);
    sg_put_array(printer, x);
    sg_colour(printer, plain);
}

static void put_bold_name(const sg_printer *printer, const char *before, const sg_node *node)
{
    fputs(before, printer->file);
    sg_colour(printer, bold);
    sg_put_name(printer, node);
    sg_colour(printer, plain);
}

/* A label such as x*w gets parentheses, or x*w.grad would read as a product. */
static void put_target(const sg_printer *printer, const sg_node *node)
{
    bool compound = node->label && strpbrk(node->label, "+-*/@^");
    put_bold_name(printer, compound ? "    (" : "    ", node);
    fputs(compound ? ").grad += " : ".grad += ", printer->file);
}

static void put_value_edge(const sg_printer *printer, const sg_step *step, const sg_step_edge *edge)
{
    put_target(printer, edge->node);
    put_coloured(printer, "", cyan, step->upstream);
    put_coloured(printer, " * ", plain, edge->local);
    put_coloured(printer, " = ", green, edge->contribution);
    put_coloured(printer, "    now ", bold, edge->total);
    fputc('\n', printer->file);
}

/* Each array gets its own line, because arrays are long. */
static void put_tensor_edge(const sg_printer *printer, const sg_step_edge *edge)
{
    put_target(printer, edge->node);
    put_coloured(printer, "", green, edge->contribution);
    if (edge->summed_axes) {
        sg_put(printer, ", summed over ");
        sg_put_axes(printer, edge->summed_axes);
    }
    if (sg_array_ok(edge->local))
        put_coloured(printer, "\n        local ", plain, edge->local);
    put_coloured(printer, "\n        now ", bold, edge->total);
    fputc('\n', printer->file);
}

void sg_put_step(const sg_printer *printer, const sg_step *step)
{
    put_bold_name(printer, "", step->node);
    sg_put(printer, " = ");
    sg_put_formula(printer, step->node);
    put_coloured(printer, " = ", plain, sg_data_of(step->node));
    sg_colour(printer, faint);
    sg_putf(printer, "    [%s]", step->rule);
    sg_colour(printer, plain);
    if (sg_as_tensor(step->node))
        put_coloured(printer, "\n    upstream ", cyan, step->upstream);
    fputc('\n', printer->file);
    for (int i = 0; i < step->edge_count; i++)
        if (sg_as_tensor(step->node))
            put_tensor_edge(printer, &step->edges[i]);
        else
            put_value_edge(printer, step, &step->edges[i]);
}

int sg_stepper_print(const sg_stepper *stepper, FILE *file)
{
    if (!sg_stepper_usable(stepper) || !sg_not_null(stepper->index.call, file, "the file"))
        return -1;
    if (stepper->step.number > 0)
        sg_put_step(&(sg_printer){file, SG_PLAIN, &stepper->index}, &stepper->step);
    return sg_check_written(stepper->index.call, file) ? 0 : -1;
}

bool sg_trace_rest(sg_stepper *s, FILE *file)
{
    while (sg_stepper_next(s))
        sg_put_step(&(sg_printer){file, SG_PLAIN, &s->index}, &s->step);
    return !s->failed && sg_check_written(s->index.call, file);
}

int sg_node_trace(sg_node *root, FILE *file, sg_site site)
{
    sg_call call = sg_call_on(root, "trace", site);
    sg_stepper *s = sg_not_null(call, file, "the file") ? sg_stepper_begin(root, call) : NULL;
    bool done = s && sg_trace_rest(s, file);
    sg_stepper_free(s);
    return done ? 0 : -1;
}
