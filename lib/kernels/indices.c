#include "kernels/indices.h"

#include "stepgrad/tensor.h"

void sg_report_bad_index(const sg_bad_index *bad)
{
    int64_t row = bad->position / bad->row_length;
    if (bad->is_label)
        sg_report(bad->call,
                  "label %" PRId64 " in row %" PRId64 " is out of range for %" PRId64 " classes",
                  bad->index, row, bad->shape.dim[bad->axis]);
    else
        sg_report(bad->call,
                  "index %" PRId64 " in row %" PRId64 " is out of range for axis %d of shape %s",
                  bad->index, row, bad->axis, sg_shape_text(&bad->shape).text);
}

bool sg_check_labels(sg_call call, const int64_t *labels, int64_t rows, int64_t classes)
{
    for (int64_t r = 0; r < rows; r++)
        if ((labels[r] < 0 || labels[r] >= classes) && labels[r] != SG_IGNORE) {
            sg_report_bad_index(&(sg_bad_index){call, true, 0, SG_SHAPE(classes), 1, r, labels[r]});
            return false;
        }
    return true;
}
