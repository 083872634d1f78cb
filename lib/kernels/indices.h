/* Reporting a label or an index that is out of range, in the same words on every device. */
#ifndef SG_KERNELS_INDICES_H
#define SG_KERNELS_INDICES_H

#include "array/array.h"

typedef struct sg_bad_index {
    sg_call call;
    bool is_label;
    int axis;
    sg_shape shape;     /* of the array that is indexed */
    int64_t row_length; /* of the array of indices */
    int64_t position;   /* of the bad index in that array, in row-major order */
    int64_t index;
} sg_bad_index;

void sg_report_bad_index(const sg_bad_index *bad);
bool sg_check_labels(sg_call call, const int64_t *labels, int64_t rows, int64_t classes);

#endif
