/* A printer writes names, numbers and arrays for the debugging tools. It escapes all text for its
 * kind of output, as base/escape.h describes. */
#ifndef SG_DEBUG_PRINTER_H
#define SG_DEBUG_PRINTER_H

#include "autodiff/index.h"
#include "base/escape.h"

typedef struct sg_printer {
    FILE *file;
    sg_markup markup;
    const sg_index *index; /* gives a number to each node that has no label */
} sg_printer;

/* These write escaped text. Quotes and other markup are written directly to printer->file. */
void sg_put(const sg_printer *printer, const char *text);
void sg_putf(const sg_printer *printer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void sg_put_number(const sg_printer *printer, double x);
void sg_put_array(const sg_printer *printer, sg_array x); /* a large one as a summary */
void sg_put_name(const sg_printer *printer, const sg_node *node);
void sg_put_formula(const sg_printer *printer, const sg_node *node); /* as in tanh(sum) */
void sg_put_axes(const sg_printer *printer, unsigned axes);          /* as in axes 0, 2 */

/* Sets the colour, if the markup is SG_COLOUR. The code is an ANSI one, such as "1" for bold, or ""
 * for normal text. */
void sg_colour(const sg_printer *printer, const char *code);

#endif
