/* Views of arrays, which need only arithmetic on shapes and strides. */
#include <string.h>

#include "array/array.h"

static void set_row_major_strides(sg_array *x)
{
    int64_t stride = 1;
    for (int i = x->shape.rank - 1; i >= 0; i--) {
        x->stride[i] = stride;
        stride *= x->shape.dim[i];
    }
}

sg_array sg_row_major(const void *data, sg_dtype type, const sg_shape *shape)
{
    sg_array x = {.data = (void *)data, .dtype = type, .device = SG_CPU, .shape = *shape};
    set_row_major_strides(&x);
    return x;
}

size_t sg_bytes_in(const sg_array *x)
{
    return sg_shape_count(&x->shape) * sg_dtype_size(x->dtype);
}

/* The bytes are all 0 if the first one is, and each equals the next. */
bool sg_is_all_zeros(const sg_array *x)
{
    const char *bytes = x->data;
    size_t size = sg_bytes_in(x);
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* The index along an axis of size 1 is always 0, so the stride of that axis does not matter. */
bool sg_is_contiguous(const sg_array *x)
{
    int64_t stride = 1;
    for (int i = x->shape.rank - 1; i >= 0; i--) {
        if (x->shape.dim[i] != 1 && x->stride[i] != stride)
            return false;
        stride *= x->shape.dim[i];
    }
    return true;
}

sg_array sg_reshaped(const sg_array *x, const sg_shape *shape)
{
    sg_array view = *x;
    view.shape = *shape;
    set_row_major_strides(&view);
    return view;
}

sg_array sg_transposed(const sg_array *x, int axis1, int axis2)
{
    sg_array view = *x;
    view.shape.dim[axis1] = x->shape.dim[axis2];
    view.shape.dim[axis2] = x->shape.dim[axis1];
    view.stride[axis1] = x->stride[axis2];
    view.stride[axis2] = x->stride[axis1];
    return view;
}

sg_array sg_matrix_transposed(const sg_array *x)
{
    return sg_transposed(x, x->shape.rank - 2, x->shape.rank - 1);
}

sg_array sg_sliced(const sg_array *x, int axis, int64_t start, int64_t count)
{
    sg_array view = *x;
    view.owned_ = NULL;
    view.shape.dim[axis] = count;
    if (sg_shape_count(&view.shape) > 0)
        view.data = (char *)x->data + start * x->stride[axis] * (int64_t)sg_dtype_size(x->dtype);
    return view;
}

sg_array sg_selected(const sg_array *x, int axis, int64_t index)
{
    sg_array view = sg_sliced(x, axis, index, 1);
    view.shape = sg_without_axis(x->shape, axis);
    for (int i = axis; i < view.shape.rank; i++)
        view.stride[i] = x->stride[i + 1];
    return view;
}

sg_array sg_unsqueezed(const sg_array *x, int axis)
{
    sg_array view = *x;
    for (int i = view.shape.rank++; i > axis; i--) {
        view.shape.dim[i] = x->shape.dim[i - 1];
        view.stride[i] = x->stride[i - 1];
    }
    view.shape.dim[axis] = 1;
    view.stride[axis] = axis < x->shape.rank ? x->shape.dim[axis] * x->stride[axis] : 1;
    return view;
}

sg_array sg_flipped(const sg_array *x, int axis)
{
    sg_array view = sg_sliced(x, axis, x->shape.dim[axis] - 1, x->shape.dim[axis]);
    view.stride[axis] = -x->stride[axis];
    return view;
}

sg_array sg_broadcast(const sg_array *x, const sg_shape *shape)
{
    sg_array view = *x;
    view.shape = *shape;
    for (int place = 1; place <= shape->rank; place++) {
        bool repeats = sg_size_from_end(&x->shape, place) == 1;
        view.stride[shape->rank - place] = repeats ? 0 : x->stride[x->shape.rank - place];
    }
    return view;
}

void *sg_element_at(const sg_array *x, int64_t index)
{
    int64_t offset = 0;
    for (int i = x->shape.rank - 1; i >= 0 && index > 0; i--) {
        offset += index % x->shape.dim[i] * x->stride[i];
        index /= x->shape.dim[i];
    }
    return (char *)x->data + offset * (int64_t)sg_dtype_size(x->dtype);
}

sg_array sg_element_of(const sg_array *x, int64_t index)
{
    sg_array view = sg_reshaped(x, &SG_SCALAR);
    view.data = sg_element_at(x, index);
    return view;
}

/* The lowest address of x, or the one just past its highest. */
static uintptr_t address_bound(const sg_array *x, bool high)
{
    int64_t offset = high ? 1 : 0;
    for (int i = 0; i < x->shape.rank; i++)
        if ((x->stride[i] > 0) == high)
            offset += (x->shape.dim[i] - 1) * x->stride[i];
    return (uintptr_t)x->data + (uintptr_t)offset * sg_dtype_size(x->dtype);
}

sg_array sg_span_of(const sg_array *x)
{
    uintptr_t low = address_bound(x, false),
              bytes = sg_shape_count(&x->shape) ? address_bound(x, true) - low : 0;
    sg_array view = sg_reshaped(x, &SG_SHAPE((int64_t)(bytes / sg_dtype_size(x->dtype))));
    if (bytes)
        view.data = (char *)x->data - ((uintptr_t)x->data - low);
    return view;
}

bool sg_may_overlap(const sg_array *a, const sg_array *b)
{
    return a->home_ == b->home_ && address_bound(a, false) < address_bound(b, true) &&
           address_bound(b, false) < address_bound(a, true);
}
