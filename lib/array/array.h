/* The library's own functions on arrays. */
#ifndef SG_ARRAY_ARRAY_H
#define SG_ARRAY_ARRAY_H

#include "array/dtype.h"
#include "array/shape.h"
#include "array/text.h"

/* A view is the same memory under another shape and other strides, so none of these touches an
 * element. They trust their arguments. Row-major means that the last axis runs through memory. */
sg_array sg_row_major(const void *data, sg_dtype type, const sg_shape *shape);
bool sg_is_contiguous(const sg_array *x);
size_t sg_bytes_in(const sg_array *x); /* of its elements, laid side by side */

sg_array sg_reshaped(const sg_array *x, const sg_shape *shape); /* x must be contiguous */
sg_array sg_transposed(const sg_array *x, int axis1, int axis2);
sg_array
sg_matrix_transposed(const sg_array *x); /* each matrix transposed: the last two axes swap */
sg_array sg_sliced(const sg_array *x, int axis, int64_t start, int64_t count);
sg_array sg_unsqueezed(const sg_array *x, int axis);

sg_array sg_broadcast(const sg_array *x, const sg_shape *shape); /* repeats by a stride of 0 */

/* The element that is number `index` in row-major order: its address, and a view of it. */
void *sg_element_at(const sg_array *x, int64_t index);
sg_array sg_element_of(const sg_array *x, int64_t index);
sg_array sg_span_of(const sg_array *x); /* a vector, from x's lowest address to its highest */
bool sg_may_overlap(const sg_array *a, const sg_array *b);

/* For arrays that come from the user. */
bool sg_check_array(sg_call call, const sg_array *x);
sg_array sg_failed_array(void);
bool sg_is_no_array(const sg_array *x); /* SG_NO_ARRAY, which a failed array must not pass for */

/* A label, or an index along an axis, that is out of range. It is number `place` of its array. */
typedef struct sg_bad_index {
    sg_call call;
    bool is_label;
    int axis;
    sg_shape shape; /* of what it should pick from */
    int64_t row_length, place, index;
} sg_bad_index;

void sg_report_bad_index(const sg_bad_index *bad);
bool sg_check_labels(sg_call call, const int64_t *labels, int64_t rows, int64_t classes);

/* Reading, for the host, from any device. A failure gives false, or NaN. */
bool sg_read_array(sg_call call, const sg_array *x, sg_dtype type, void *out);
bool sg_fetch(sg_call call, const sg_array *x, sg_array *here); /* end with sg_array_free(*here) */
double sg_number_at(const sg_array *x, int64_t index);

typedef struct sg_statistics {
    double low, high, mean; /* of the elements that are not NaN */
    int64_t nans, infinities;
} sg_statistics;

sg_statistics sg_statistics_of(const sg_array *x);

#endif
