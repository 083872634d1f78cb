/* Copies within a device, and between the host and a GPU. Only whole runs of bytes can cross, so
 * strides, casts and sums are left to the copy kernel on one side or the other. */
#include <stdlib.h>

#include "kernels/cpu/cpu.h"
#include "tensor/tensor.h"

static bool is_plain_copy(const sg_array *out, const sg_array *x, sg_mode mode)
{
    return mode == SG_WRITE && out->dtype == x->dtype && sg_bytes_in(out) == sg_bytes_in(x) &&
           sg_is_contiguous(out) && sg_is_contiguous(x);
}

/* The call may be another graph's, or none's. The errors of x's own graph come to light here, and
 * the caller's graph keeps a note of them. */
static bool download(sg_call call, void *to, const sg_array *x)
{
    sg_call at_home = {x->home_->graph, call.site, call.name};
    if (sg_write_owed_zeros(at_home, x->home_) &&
        x->home_->module->download(at_home, to, x->data, sg_bytes_in(x)))
        return true;
    sg_record_error(call, "the array's graph has met an error on the GPU");
    return false;
}

/* Into `room` if x fits there, so that reading a loss takes no malloc. */
static bool fetch(sg_call call, const sg_array *x, sg_array *here, void *room, size_t room_size)
{
    sg_array span = sg_span_of(x);
    bool fits = sg_bytes_in(&span) < room_size;
    char *memory = fits ? room : malloc(sg_bytes_in(&span) + 1);
    if (!memory)
        return SG_FAIL(call, "out of memory: no room to fetch %zu bytes from the GPU",
                       sg_bytes_in(&span));
    *here = *x;
    here->data = memory + ((char *)x->data - (char *)span.data);
    here->device = SG_CPU;
    here->home_ = NULL;
    here->owned_ = fits ? NULL : memory;
    if (download(call, memory, &span))
        return true;
    free(here->owned_);
    return false;
}

bool sg_fetch(sg_call call, const sg_array *x, sg_array *here)
{
    *here = *x;
    here->owned_ = NULL;
    return !x->home_ || fetch(call, x, here, NULL, 0);
}

static bool copy_to_gpu(sg_call call, const sg_array *out, sg_array x, sg_mode mode)
{
    const sg_device *device = out->home_;
    if (mode == SG_WRITE && x.dtype == SG_F64 && sg_shape_count(&x.shape) == 1 &&
        sg_is_contiguous(out))
        return device->kernels->fill(call, out, *(const double *)x.data); /* as backward starts */
    if (!sg_make_readable(call, &x, x.dtype))
        return false;
    if (is_plain_copy(out, &x, mode))
        return device->module->upload(call, out->data, x.data, sg_bytes_in(&x));
    sg_array landed;
    return sg_scratch(call, &landed, x.dtype, &x.shape) &&
           device->module->upload(call, landed.data, x.data, sg_bytes_in(&x)) &&
           device->kernels->copy(call, out, &landed, mode);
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
    sg_array here;
    double room[32];
    if (!fetch(call, x, &here, room, sizeof room))
        return false;
    bool done = copy_from_host(call, out, &here, mode);
    sg_array_free(here);
    return done;
}

bool sg_fill(sg_call call, const sg_array *out, double number)
{
    if (!out->home_)
        return sg_cpu_fill(call, out, number);
    call.graph = out->home_->graph;
    return out->home_->kernels->fill(call, out, number);
}
