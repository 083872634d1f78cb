/* Kernels that fill an array with one number, with random numbers, or from another array. */
#include "gpu/convert.cuh"
#include "gpu/walk.cuh"
#include "kernels/random.h"

template <class bits> static __global__ void fill(bits *out, int64_t count, const bits *number)
{
    bits element = *number;
    for (int64_t i = first_item(); i < count; i += grid_size())
        out[i] = element;
}

bool gpu_fill(sg_call call, const sg_array *out, double number)
{
    any_element rounded = {};
    narrow(&rounded, out->dtype, 0, number);
    int64_t count = sg_shape_count(&out->shape);
    const void *element = stage(call, rounded);
    return element && with_bits(out->dtype, [&](auto zero) {
               return launch(call, fill<decltype(zero)>, blocks_for(call, count), BLOCK,
                             data_of(out, zero), count,
                             static_cast<const decltype(zero) *>(element));
           });
}

static __global__ void fill_random(void *out, sg_dtype type, int64_t count, const sg_draw *staged)
{
    sg_draw draw = *staged;
    for (int64_t i = first_item(); i < count; i += grid_size())
        narrow(out, type, i, sg_drawn_at(&draw, i, type));
}

bool gpu_random(sg_call call, const sg_array *out, const sg_draw *draw)
{
    int64_t count = sg_shape_count(&out->shape);
    const sg_draw *staged = stage(call, *draw);
    return staged && launch(call, fill_random, blocks_for(call, count), BLOCK, out->data,
                            out->dtype, count, staged);
}

enum { TO, FROM };

template <class bits> static __global__ void move(bits *out, const bits *x, walk<2> w)
{
    for (int64_t i = first_item(); i < w.count; i += grid_size()) {
        int64_t at[2];
        w.locate(i, at);
        out[at[TO]] = x[at[FROM]];
    }
}

static __global__ void convert(void *out, sg_dtype to, const void *x, sg_dtype from, walk<2> w,
                               sg_mode mode)
{
    for (int64_t i = first_item(); i < w.count; i += grid_size()) {
        int64_t at[2];
        w.locate(i, at);
        double number = widen(x, from, at[FROM], to != SG_F64);
        if (mode == SG_ADD)
            add_into(out, to, at[TO], number);
        else
            narrow(out, to, at[TO], number);
    }
}

bool gpu_copy(sg_call call, const sg_array *out, const sg_array *x, sg_mode mode)
{
    walk<2> w = walk_over(out->shape, {out, x});
    if (mode == SG_ADD || out->dtype != x->dtype)
        return launch(call, convert, blocks_for(call, w.count), BLOCK, out->data, out->dtype,
                      x->data, x->dtype, w, mode);
    return with_bits(out->dtype, [&](auto zero) {
        if (w.rank == 1 && w.stride[TO][0] == 1 && w.stride[FROM][0] == 1)
            return copy_on_gpu(call, out->data, x->data, w.count * sizeof zero);
        return launch(call, move<decltype(zero)>, blocks_for(call, w.count), BLOCK,
                      data_of(out, zero), data_of(x, zero), w);
    });
}
