/* Checking an array on any device, and reading its elements on the host. */
#include "kernels/read.h"

#include "kernels/compute.h"
#include "kernels/cpu/stream.h"

bool sg_check_array(sg_call call, const sg_array *x)
{
    if (!sg_check_layout(call, x) || (call.graph && !sg_hook_memory(call, x->data)))
        return false;
    if (x->device != (x->home_ ? x->home_->number : SG_CPU))
        return SG_FAIL(call, "the array is on device %d, which does not exist", x->device);
    return sg_write_pending_zeros(call, x->home_);
}

sg_array sg_rows_at(sg_array array, int64_t start, int64_t count, sg_site site)
{
    sg_call call = {NULL, site, "rows"};
    if (!sg_check_array(call, &array))
        return sg_failed_array();
    if (array.shape.rank > 0 && start >= 0 && count >= 0 && count <= array.shape.dim[0] - start)
        return sg_sliced(&array, 0, start, count);
    sg_report(call, "%" PRId64 " rows from row %" PRId64 " are out of range for shape %s", count,
              start, sg_shape_text(&array.shape).text);
    return sg_failed_array();
}

bool sg_read_array(sg_call call, const sg_array *x, sg_dtype type, void *out)
{
    if (!sg_check_array(call, x) || !sg_check_dtype(call, type))
        return false;
    if (!out && sg_shape_count(&x->shape) > 0)
        return SG_FAIL(call, "the output buffer is NULL");
    sg_array to = sg_row_major(out, type, &x->shape);
    return sg_copy(call, &to, x, SG_WRITE);
}

int sg_read_at(sg_array array, sg_dtype type, void *out, sg_site site)
{
    return sg_read_array((sg_call){NULL, site, "read"}, &array, type, out) ? 0 : -1;
}

bool sg_print_array(sg_call call, FILE *file, const sg_array *x)
{
    sg_array on_host;
    if (!sg_not_null(call, file, "the file") || !sg_check_array(call, x) ||
        !sg_fetch(call, x, &on_host))
        return false;
    sg_format_array(file, &on_host);
    sg_array_free(on_host);
    return sg_check_written(call, file);
}

int sg_array_print(FILE *file, sg_array array, sg_site site)
{
    return sg_print_array((sg_call){NULL, site, "print"}, file, &array) ? 0 : -1;
}

/* The call to name in an error from a read that the library makes for itself. */
static sg_call internal_read(const sg_array *x)
{
    return (sg_call){x->home_ ? x->home_->graph : NULL, NULL, "read"};
}

double sg_number_at(const sg_array *x, int64_t index)
{
    double number = NAN;
    if (x->home_) {
        sg_array element = sg_element_of(x, index);
        return sg_read_array(internal_read(x), &element, SG_F64, &number) ? number : NAN;
    }
    sg_widen(&number, sg_element_at(x, index), x->dtype, 1, false);
    return number;
}

double sg_array_element(sg_array array, int64_t index, sg_site site)
{
    sg_call call = {NULL, site, "element"};
    if (!sg_check_array(call, &array))
        return NAN;
    if (index >= 0 && index < sg_count(array))
        return sg_number_at(&array, index);
    sg_report(call, "there is no element %" PRId64 " in shape %s", index,
              sg_shape_text(&array.shape).text);
    return NAN;
}

sg_statistics sg_statistics_of(const sg_array *x)
{
    sg_statistics stats = {.low = INFINITY, .high = -INFINITY};
    sg_stream stream;
    sg_block raw, numbers;
    sg_array on_host;
    if (!sg_fetch(internal_read(x), x, &on_host))
        return stats;
    sg_stream_open(&stream, &on_host, &x->shape);
    for (int64_t b = 0; b < sg_block_count(stream.count); b++) {
        int64_t n = sg_block_length(&stream, b);
        sg_widen(numbers.f64, sg_stream_read(&stream, b, &raw), x->dtype, n, false);
        for (const double *e = numbers.f64; e < numbers.f64 + n; e++) {
            stats.nans += isnan(*e) != 0;
            stats.infinities += isinf(*e) != 0;
            stats.low = *e < stats.low ? *e : stats.low;
            stats.high = *e > stats.high ? *e : stats.high;
            stats.mean += isnan(*e) ? 0 : *e;
        }
    }
    sg_array_free(on_host);
    stats.mean /= (double)(stream.count - stats.nans);
    return stats;
}
