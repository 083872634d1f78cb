/* All the text that the tools write goes through a printer, which keeps it text: a label can close
 * no quote or tag, and cannot drive a terminal. */
#ifndef SG_DEBUG_PRINTER_H
#define SG_DEBUG_PRINTER_H

#include "autodiff/index.h"
#include "base/escape.h"

typedef struct sg_printer {
    FILE *file;
    sg_markup markup;
    const sg_index *index; /* for names */
} sg_printer;

/* These write inside a string of the markup. Whatever surrounds it goes straight to printer->file.
 */
void sg_put(const sg_printer *printer, const char *text);
void sg_putf(const sg_printer *printer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void sg_put_number(const sg_printer *printer, double x);
void sg_put_array(const sg_printer *printer,
                  sg_array x); /* a number, a few of them, or a summary */
void sg_put_name(const sg_printer *printer, const sg_node *node);
void sg_put_formula(const sg_printer *printer, const sg_node *node); /* as in tanh(sum) */
void sg_put_axes(const sg_printer *printer, unsigned axes);          /* as in axes 0, 2 */

/* Colour, if the printer has it: a code of the terminal's such as "1" for bold, or "" for none. */
void sg_colour(const sg_printer *printer, const char *code);

#endif
