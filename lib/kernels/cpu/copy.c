/* One kernel copies, casts, broadcasts, transposes and accumulates. */
#include <string.h>

#include "kernels/cpu/stream.h"

typedef struct {
    sg_stream out, in;
    sg_mode mode;
} copy_job;

/* Block b of the input, in the output's type. `buffer` is used only if a copy is needed. */
static const void *read_as_output(const copy_job *job, int64_t b, void *buffer)
{
    if (job->in.dtype == job->out.dtype)
        return sg_stream_read(&job->in, b, buffer);
    sg_block raw, wide;
    int64_t n = sg_block_length(&job->out, b);
    sg_widen(wide.f64, sg_stream_read(&job->in, b, &raw), job->in.dtype, n,
             job->out.dtype != SG_F64);
    sg_narrow(buffer, wide.f64, job->out.dtype, n);
    return buffer;
}

static void copy_blocks(const void *data, int64_t start, int64_t stop)
{
    const copy_job *job = data;
    const sg_stream *out = &job->out;
    sg_block incoming, current;
    for (int64_t b = start; b < stop; b++) {
        if (job->mode == SG_WRITE) {
            sg_stream_write(out, b, read_as_output(job, b, sg_stream_place(out, b, &incoming)));
        } else {
            void *sums = sg_stream_read(out, b, &current);
            sg_add_into(sums, read_as_output(job, b, &incoming), out->dtype,
                        sg_block_length(out, b));
            sg_stream_write(out, b, sums);
        }
    }
}

bool sg_cpu_copy(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode)
{
    copy_job job;
    job.mode = mode;
    sg_stream_open(&job.out, out, &out->shape);
    sg_stream_open(&job.in, x, &out->shape);
    sg_cpu_parallel_for(call, copy_blocks, &job, sg_block_count(job.out.count),
                        2 * (double)job.out.count);
    return true;
}

bool sg_cpu_fill(sg_call call, const sg_array *out, double number)
{
    if (number == 0 && !signbit(number)) { /* +0 is all zero bits in every type */
        memset(out->data, 0, sg_bytes_in(out));
        return true;
    }
    sg_block rounded;
    sg_narrow(&rounded, &number, out->dtype, 1);
    sg_array one = sg_row_major(&rounded, out->dtype, &SG_SCALAR);
    return sg_cpu_copy(call, out, &one, SG_WRITE);
}
