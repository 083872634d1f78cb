/* Reading the elements of an array, on the host. */
#include "kernels/compute.h"
#include "kernels/cpu/stream.h"

bool sg_read_array(sg_call call, const sg_array *x, sg_dtype type, void *out)
{
    if (!sg_check_array(call, x) || !sg_check_dtype(call, type))
        return false;
    if (!out && sg_shape_count(&x->shape) > 0)
        return SG_FAIL(call, "the place to read into is NULL");
    sg_array to = sg_row_major(out, type, &x->shape);
    return sg_copy(call, &to, x, SG_WRITE);
}

int sg_read_at(sg_array array, sg_dtype type, void *out, sg_site site)
{
    return sg_read_array((sg_call){NULL, site, "read"}, &array, type, out) ? 0 : -1;
}

/* For a read that is part of some other call's work. */
static sg_call reading(const sg_array *x)
{
    return (sg_call){x->home_ ? x->home_->graph : NULL, NULL, "read"};
}

double sg_number_at(const sg_array *x, int64_t index)
{
    double number = NAN;
    if (x->home_) {
        sg_array element = sg_element_of(x, index);
        return sg_read_array(reading(x), &element, SG_F64, &number) ? number : NAN;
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
    sg_statistics survey = {.low = INFINITY, .high = -INFINITY};
    sg_stream stream;
    sg_block raw, numbers;
    sg_array here;
    if (!sg_fetch(reading(x), x, &here))
        return survey;
    sg_stream_open(&stream, &here, &x->shape);
    for (int64_t b = 0; b < sg_block_count(stream.count); b++) {
        int64_t n = sg_block_length(&stream, b);
        sg_widen(numbers.f64, sg_stream_read(&stream, b, &raw), x->dtype, n, false);
        for (const double *e = numbers.f64; e < numbers.f64 + n; e++) {
            survey.nans += isnan(*e) != 0;
            survey.infinities += isinf(*e) != 0;
            survey.low = *e < survey.low ? *e : survey.low;
            survey.high = *e > survey.high ? *e : survey.high;
            survey.mean += isnan(*e) ? 0 : *e;
        }
    }
    sg_array_free(here);
    survey.mean /= (double)(stream.count - survey.nans);
    return survey;
}
