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

template <class T> static __global__ void move(T *out, const T *x, walk<2> w, sg_mode mode)
{
    for (int64_t i = first_item(); i < w.count; i += grid_size()) {
        int64_t at[2];
        w.locate(i, at);
        store(out + at[TO], x[at[FROM]], mode);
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
    if (out->dtype != x->dtype || (mode == SG_ADD && !sg_is_arithmetic(out->dtype)))
        return launch(call, convert, blocks_for(call, w.count), BLOCK, out->data, out->dtype,
                      x->data, x->dtype, w, mode);
    auto copy_as = [&](auto zero) {
        if (mode == SG_WRITE && w.rank == 1 && w.stride[TO][0] == 1 && w.stride[FROM][0] == 1)
            return copy_on_gpu(call, out->data, x->data, w.count * sizeof zero);
        return launch(call, move<decltype(zero)>, blocks_for(call, w.count), BLOCK,
                      data_of(out, zero), data_of(x, zero), w, mode);
    };
    return mode == SG_ADD ? with_real(out->dtype, copy_as) : with_bits(out->dtype, copy_as);
}

/* In each row of `width` elements, those from `start` on come from a row of x. */
template <class real>
static __global__ void pad(real *out, int64_t count, int64_t width, const real *x, int64_t start,
                           int64_t x_width)
{
    for (int64_t i = first_item(); i < count; i += grid_size()) {
        int64_t row = quotient(i, width), column = i - row * width - start;
        out[i] = column >= 0 && column < x_width ? x[row * x_width + column] : 0;
    }
}

bool gpu_pad(sg_call call, const sg_array *out, const sg_array *x, int axis, int64_t start)
{
    int64_t count = sg_shape_count(&out->shape), inner = 1;
    for (int later = axis + 1; later < out->shape.rank; later++)
        inner *= out->shape.dim[later];
    return with_real(out->dtype, [&](auto zero) {
        return launch(call, pad<decltype(zero)>, blocks_for(call, count), BLOCK, data_of(out, zero),
                      count, out->shape.dim[axis] * inner, data_of(x, zero), start * inner,
                      x->shape.dim[axis] * inner);
    });
}
