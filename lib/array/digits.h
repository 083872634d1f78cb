/* Formatting the elements of an array so that they line up in columns, by NumPy's rules. */
#ifndef SG_ARRAY_DIGITS_H
#define SG_ARRAY_DIGITS_H

#include "array/array.h"

typedef struct sg_style {
    sg_dtype dtype;
    double smallest, largest;      /* absolute values, among the finite numbers that are not 0 */
    int whole, fraction, exponent; /* the largest width of each part */
    int word;                      /* the largest width of "nan", "inf" or an integer */
} sg_style;

/* Start with {dtype, INFINITY}. Pass every element to sg_style_range, and then every element to
 * sg_style_widths. After that, sg_styled formats an element. */
void sg_style_range(sg_style *style, const void *element);
void sg_style_widths(sg_style *style, const void *element);
sg_text sg_styled(const sg_style *style, const void *element);

sg_text sg_lone_number(sg_dtype type, const void *element); /* a scalar, with all its digits */

#endif
