/* Reading an array on the host, whichever device holds it. A failure returns false or NaN. */
#ifndef SG_KERNELS_READ_H
#define SG_KERNELS_READ_H

#include "array/array.h"

/* sg_check_array checks the layout and the device, and makes x ready to read. */
bool sg_check_array(sg_call call, const sg_array *x);
bool sg_read_array(sg_call call, const sg_array *x, sg_dtype type, void *out);

/* Sets *on_host to x, or to a copy if x is on a GPU. Release it with sg_array_free. */
bool sg_fetch(sg_call call, const sg_array *x, sg_array *on_host);

double sg_number_at(const sg_array *x, int64_t index); /* the index is in row-major order */
bool sg_print_array(sg_call call, FILE *file, const sg_array *x);

typedef struct sg_statistics {
    double low, high, mean; /* of the elements that are not NaN */
    int64_t nans, infinities;
} sg_statistics;

sg_statistics sg_statistics_of(const sg_array *x);

#endif
