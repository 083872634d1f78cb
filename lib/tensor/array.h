/* The library's own functions on arrays. */
#ifndef SG_TENSOR_ARRAY_H
#define SG_TENSOR_ARRAY_H

#include "tensor/dtype.h"
#include "tensor/shape.h"
#include "tensor/text.h"

/* A view is the same memory under another shape and other strides, so none of these touches an
 * element. They trust their arguments. Row-major means that the last axis runs through memory. */
sg_array sg_row_major(const void *data, sg_dtype type, const sg_shape *shape);
bool sg_is_contiguous(const sg_array *x);

sg_array sg_reshaped(const sg_array *x, const sg_shape *shape); /* x must be contiguous */
sg_array sg_transposed(const sg_array *x, int axis1, int axis2);
sg_array sg_sliced(const sg_array *x, int axis, int64_t start, int64_t count);
sg_array sg_unsqueezed(const sg_array *x, int axis);

sg_array sg_broadcast(const sg_array *x, const sg_shape *shape); /* repeats by a stride of 0 */

/* The address of the element that is number `index` in row-major order. */
void *sg_element_at(const sg_array *x, int64_t index);
bool sg_may_overlap(const sg_array *a, const sg_array *b);

/* For arrays that come from the user. */
bool sg_check_array(sg_call call, const sg_array *x);
sg_array sg_failed_array(void);
bool sg_check_labels(sg_call call, const int64_t *labels, int64_t rows, int64_t classes);
bool sg_is_no_array(const sg_array *x); /* SG_NO_ARRAY, which a failed array must not pass for */

/* Reading, for the host. */
bool sg_read_array(sg_call call, const sg_array *x, sg_dtype type, void *out);
double sg_number_at(const sg_array *x, int64_t index);

typedef struct sg_survey {
    double low, high, mean; /* of the elements that are not NaN */
    int64_t nans, infinities;
} sg_survey;

sg_survey sg_survey_of(const sg_array *x);

#endif
