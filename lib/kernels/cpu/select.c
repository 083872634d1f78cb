/* Kernels that select elements. They only move bytes, so they work for every type. */
#include <string.h>

#include "kernels/cpu/stream.h"

/* The element of x that ids[i] selects. It has the same coordinates as ids[i], except along
 * `axis`. */
SG_INLINE void *selected_element(const sg_array *x, int axis, const sg_array *ids, int64_t i,
                                 size_t size)
{
    int64_t offset = ((const int64_t *)ids->data)[i] * x->stride[axis];
    for (int d = ids->shape.rank - 1; d > 0; d--) {
        if (d != axis)
            offset += i % ids->shape.dim[d] * x->stride[d];
        i /= ids->shape.dim[d];
    }
    return (char *)x->data + (offset + (axis == 0 ? 0 : i * x->stride[0])) * (int64_t)size;
}

static bool check_range(sg_call call, const sg_array *ids, const sg_array *x, int axis)
{
    const int64_t *id = ids->data;
    for (int64_t i = 0, count = sg_shape_count(&ids->shape); i < count; i++)
        if (id[i] < 0 || id[i] >= x->shape.dim[axis]) {
            int64_t row_length = ids->shape.rank ? count / ids->shape.dim[0] : 1;
            sg_report_bad_index(&(sg_bad_index){call, false, axis, x->shape, row_length, i, id[i]});
            return false;
        }
    return true;
}

bool sg_cpu_gather(sg_call call, const sg_array *out, const sg_array *x, int axis,
                   const sg_array *ids)
{
    size_t size = sg_dtype_size(x->dtype);
    if (!check_range(call, ids, x, axis))
        return false;
    for (int64_t i = 0, count = sg_shape_count(&ids->shape); i < count; i++)
        if (size == sizeof(double)) /* with a known size, memcpy is one instruction */
            memcpy((double *)out->data + i, selected_element(x, axis, ids, i, size),
                   sizeof(double));
        else
            memcpy((char *)out->data + i * size, selected_element(x, axis, ids, i, size), size);
    return true;
}

/* This runs on one thread, because two indices may select the same element. */
bool sg_cpu_scatter_add(sg_call call, const sg_array *dx, const sg_array *dy, int axis,
                        const sg_array *ids)
{
    (void)call;
    size_t size = sg_dtype_size(dx->dtype);
    for (int64_t i = 0, count = sg_shape_count(&ids->shape); i < count; i++)
        if (dx->dtype == SG_F64)
            *(double *)selected_element(dx, axis, ids, i, size) += ((const double *)dy->data)[i];
        else
            sg_add_into(selected_element(dx, axis, ids, i, size), (char *)dy->data + i * size,
                        dx->dtype, 1);
    return true;
}

static char *row_of(const sg_array *x, int64_t row)
{
    return (char *)x->data + row * sg_size_from_end(&x->shape, 1) * sg_dtype_size(x->dtype);
}

bool sg_cpu_lookup(sg_call call, const sg_array *out, const sg_array *table, const sg_array *ids)
{
    if (!check_range(call, ids, table, 0))
        return false;
    for (int64_t i = 0, count = sg_shape_count(&ids->shape); i < count; i++)
        memcpy(row_of(out, i), row_of(table, ((const int64_t *)ids->data)[i]),
               table->shape.dim[1] * sg_dtype_size(table->dtype));
    return true;
}

bool sg_cpu_lookup_grad(sg_call call, const sg_array *dtable, const sg_array *dy,
                        const sg_array *ids)
{
    (void)call;
    for (int64_t i = 0, count = sg_shape_count(&ids->shape); i < count; i++)
        sg_add_into(row_of(dtable, ((const int64_t *)ids->data)[i]), row_of(dy, i), dy->dtype,
                    dtable->shape.dim[1]);
    return true;
}

typedef struct {
    sg_stream out, mask, a, b;
} where_job;

SG_INLINE void choose(char *out, const double *mask, const char *a, const char *b, int64_t n,
                      size_t size)
{
    const char *sides[] = {b, a}; /* a branch on a random mask would be mispredicted */
    for (int64_t i = 0; i < n; i++)
        memcpy(out + i * size, sides[mask[i] != 0] + i * size, size);
}

static void where_blocks(const void *data, int64_t start, int64_t stop)
{
    const where_job *job = data;
    sg_block mask, buffer_a, buffer_b;
    for (int64_t block = start; block < stop; block++) {
        int64_t n = sg_block_length(&job->out, block);
        sg_widen(mask.f64, sg_stream_read(&job->mask, block, &buffer_a), job->mask.dtype, n, false);
        const char *a = sg_stream_read(&job->a, block, &buffer_a);
        const char *b = sg_stream_read(&job->b, block, &buffer_b);
        char *out = sg_stream_place(&job->out, block, NULL);
        if (job->out.size == sizeof(float)) /* the usual case, in which memcpy is one instruction */
            choose(out, mask.f64, a, b, n, sizeof(float));
        else
            choose(out, mask.f64, a, b, n, job->out.size);
    }
}

bool sg_cpu_where(sg_call call, const sg_array *out, const sg_array *mask, const sg_array *a,
                  const sg_array *b)
{
    where_job job;
    sg_stream_open(&job.out, out, &out->shape);
    sg_stream_open(&job.mask, mask, &out->shape);
    sg_stream_open(&job.a, a, &out->shape);
    sg_stream_open(&job.b, b, &out->shape);
    sg_cpu_parallel_for(call, where_blocks, &job, sg_block_count(job.out.count),
                        4.0 * (double)job.out.count);
    return true;
}
