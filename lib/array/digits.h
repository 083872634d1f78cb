/* How the numbers of one array are written, so that they line up. The choices are NumPy's. */
#ifndef SG_ARRAY_DIGITS_H
#define SG_ARRAY_DIGITS_H

#include "array/array.h"

typedef struct sg_style {
    sg_dtype dtype;
    double smallest, largest;      /* in size, of the finite numbers that are not 0 */
    int whole, fraction, exponent; /* the widest of each part */
    int word;                      /* and the widest "nan", "inf" or integer */
} sg_style;

/* Start from {dtype, INFINITY}. Show every element to sg_style_range, then to sg_style_widths. */
void sg_style_range(sg_style *style, const void *element);
void sg_style_widths(sg_style *style, const void *element);
sg_text sg_styled(const sg_style *style, const void *element);

sg_text sg_lone_number(sg_dtype type, const void *element); /* with every digit that it needs */

#endif
