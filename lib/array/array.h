/* Internal functions on arrays. Nothing in this folder knows about graphs or devices. */
#ifndef SG_ARRAY_ARRAY_H
#define SG_ARRAY_ARRAY_H

#include "array/dtype.h"
#include "array/shape.h"
#include "array/text.h"

/* A view is the same memory with a different shape and strides, so these functions copy no
 * elements. They do not check their arguments. In row-major order, the last index changes
 * fastest. */
sg_array sg_row_major(const void *data, sg_dtype type, const sg_shape *shape);
bool sg_is_contiguous(const sg_array *x);
bool sg_is_all_zeros(const sg_array *x); /* x must be contiguous, and on the host */
size_t sg_bytes_in(const sg_array *x);   /* the size of a contiguous copy */

sg_array sg_reshaped(const sg_array *x, const sg_shape *shape); /* x must be contiguous */
sg_array sg_transposed(const sg_array *x, int axis1, int axis2);
sg_array sg_matrix_transposed(const sg_array *x); /* swaps the last two axes */
sg_array sg_sliced(const sg_array *x, int axis, int64_t start, int64_t count);
sg_array sg_selected(const sg_array *x, int axis, int64_t index); /* removes the axis */
sg_array sg_unsqueezed(const sg_array *x, int axis);
sg_array sg_flipped(const sg_array *x, int axis); /* with a negative stride */

sg_array sg_broadcast(const sg_array *x, const sg_shape *shape); /* repeats with a stride of 0 */

/* The address of element `index`, counted in row-major order, and a view of that element. */
void *sg_element_at(const sg_array *x, int64_t index);
sg_array sg_element_of(const sg_array *x, int64_t index);
sg_array sg_span_of(const sg_array *x); /* a vector, from x's lowest address to its highest */
bool sg_may_overlap(const sg_array *a, const sg_array *b);

sg_array sg_failed_array(void);         /* what a failed call returns */
bool sg_is_no_array(const sg_array *x); /* true for SG_NO_ARRAY, and false for a failed array */

/* Checks the type, the shape and the data pointer of an array that comes from the user. */
bool sg_check_layout(sg_call call, const sg_array *x);

/* Notes that the memory of a view ends after `room` elements, too soon for its shape. */
void sg_mark_short(sg_array *view, int64_t room);

/* print.c: x must be on the host */
void sg_format_array(FILE *file, const sg_array *x);

#endif
