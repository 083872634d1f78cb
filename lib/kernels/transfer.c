/* Copies within a device, and between the host and a GPU. Only contiguous bytes can be transferred,
 * so the copy kernel on one side or the other handles strides, casts and additions. */
#include <stdlib.h>

#include "kernels/compute.h"
#include "kernels/cpu/cpu.h"

static bool is_plain_copy(const sg_array *out, const sg_array *x, sg_mode mode)
{
    return mode == SG_WRITE && out->dtype == x->dtype && sg_bytes_in(out) == sg_bytes_in(x) &&
           sg_is_contiguous(out) && sg_is_contiguous(x);
}

/* The call may belong to another graph, or to none. A download reveals any earlier error on the
 * GPU. That error is reported to the graph that owns x, and is also recorded in the caller's
 * graph. */
static bool download(sg_call call, void *to, const sg_array *x)
{
    sg_call owner_call = {x->home_->graph, call.site, call.name};
    if (sg_write_pending_zeros(owner_call, x->home_) &&
        x->home_->module->download(owner_call, to, x->data, sg_bytes_in(x)))
        return true;
    sg_record_error(call, "the array's graph has had an error on the GPU");
    return false;
}

/* Downloads x into `buffer` if it fits there, so that reading a loss does not call malloc. */
static bool fetch(sg_call call, const sg_array *x, sg_array *on_host, void *buffer,
                  size_t buffer_size)
{
    sg_array span = sg_span_of(x);
    bool fits = sg_bytes_in(&span) < buffer_size;
    char *memory = fits ? buffer : malloc(sg_bytes_in(&span) + 1);
    if (!memory)
        return SG_FAIL(call,
                       "out of memory: cannot allocate %zu bytes to copy an array from the GPU",
                       sg_bytes_in(&span));
    *on_host = *x;
    on_host->data = memory + ((char *)x->data - (char *)span.data);
    on_host->device = SG_CPU;
    on_host->home_ = NULL;
    on_host->owned_ = fits ? NULL : memory;
    if (download(call, memory, &span))
        return true;
    free(on_host->owned_);
    on_host->owned_ = NULL;
    return false;
}

bool sg_fetch(sg_call call, const sg_array *x, sg_array *on_host)
{
    *on_host = *x;
    on_host->owned_ = NULL;
    return !x->home_ || fetch(call, x, on_host, NULL, 0);
}

static bool copy_to_gpu(sg_call call, const sg_array *out, sg_array x, sg_mode mode)
{
    const sg_device *device = out->home_;
    if (mode == SG_WRITE && x.dtype == SG_F64 && sg_shape_count(&x.shape) == 1 &&
        sg_is_contiguous(out))
        return device->kernels->fill(
            call, out, *(const double *)x.data); /* such as the 1 that starts backward */
    if (!sg_make_readable(call, &x, x.dtype))
        return false;
    if (is_plain_copy(out, &x, mode))
        return device->module->upload(call, out->data, x.data, sg_bytes_in(&x));
    sg_array uploaded;
    return sg_scratch(call, &uploaded, x.dtype, &x.shape) &&
           device->module->upload(call, uploaded.data, x.data, sg_bytes_in(&x)) &&
           device->kernels->copy(call, out, &uploaded, mode);
}

static bool copy_from_host(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode)
{
    return out->home_ ? copy_to_gpu(call, out, *x, mode) : sg_cpu_copy(call, out, x, mode);
}

bool sg_copy(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode)
{
    if (!x->home_)
        return copy_from_host(call, out, x, mode);
    if (x->home_ == out->home_)
        return x->home_->kernels->copy(call, out, x, mode);
    if (!out->home_ && is_plain_copy(out, x, mode))
        return download(call, out->data, x);
    sg_array on_host;
    double buffer[32];
    if (!fetch(call, x, &on_host, buffer, sizeof buffer))
        return false;
    bool done = copy_from_host(call, out, &on_host, mode);
    sg_array_free(on_host);
    return done;
}

bool sg_fill(sg_call call, const sg_array *out, double number)
{
    if (!out->home_)
        return sg_cpu_fill(call, out, number);
    call.graph = out->home_->graph;
    return out->home_->kernels->fill(call, out, number);
}
