/* Kernels that select elements. */
#include "gpu/block.cuh"
#include "gpu/convert.cuh"
#include "gpu/walk.cuh"

/* The size and the stride of the axis that the indices select along. */
struct indexed_axis {
    int64_t size, stride;
};

/* A view of x in the shape of the indices, which stays at position 0 of the axis. Each index then
 * adds its own offset along that axis. */
static sg_array start_of_lines(const sg_array *x, int axis, const sg_shape &shape)
{
    sg_array starts = *x;
    starts.shape = shape;
    starts.stride[axis] = 0;
    return starts;
}

/* The first block also checks the indices. */
template <class bits>
static __global__ void gather(bits *out, const bits *x, const int64_t *ids, int64_t id_count,
                              walk<2> w, indexed_axis axis, const sg_bad_index *about,
                              sg_bad_index *bad)
{
    if (blockIdx.x == 0)
        check_indices(ids, id_count, *about, bad);
    for (int64_t i = first_item(); i < w.count; i += grid_size()) {
        int64_t at[2];
        w.locate(i, at);
        int64_t id = ids[at[1]];
        out[i] = id >= 0 && id < axis.size ? x[at[0] + id * axis.stride] : 0;
    }
}

/* `spread` is a view of the ids that broadcasts to the shape. */
static bool select_along(sg_call call, const sg_array *out, const sg_shape &shape,
                         const sg_array *x, int axis, const sg_array *ids, const sg_array *spread)
{
    int64_t count = sg_shape_count(&ids->shape);
    if (count == 0)
        return true;
    sg_array starts = start_of_lines(x, axis, shape);
    walk<2> w = walk_over(shape, {&starts, spread});
    int64_t row_length = ids->shape.rank ? count / ids->shape.dim[0] : 1;
    const sg_bad_index *about = stage_index_check({call, false, axis, x->shape, row_length, 0, 0});
    return about && with_bits(x->dtype, [&](auto zero) {
               return launch(call, gather<decltype(zero)>, w.count ? blocks_for(call, w.count) : 1,
                             BLOCK, data_of(out, zero), data_of(x, zero), data_of(ids, int64_t{}),
                             count, w, indexed_axis{x->shape.dim[axis], x->stride[axis]}, about,
                             library->gpu_of(call)->bad);
           });
}

bool gpu_gather(sg_call call, const sg_array *out, const sg_array *x, int axis, const sg_array *ids)
{
    return select_along(call, out, ids->shape, x, axis, ids, ids);
}

/* A lookup is a gather in which all the elements of a row have the same index. */
bool gpu_lookup(sg_call call, const sg_array *out, const sg_array *table, const sg_array *ids)
{
    sg_shape shape = table->shape;
    sg_array spread = *ids;
    spread.shape = {shape.rank, {sg_shape_count(&ids->shape), 1, 1, 1, 1, 1, 1, 1}};
    spread.stride[0] = 1;
    shape.dim[0] = spread.shape.dim[0];
    return select_along(call, out, shape, table, 0, ids, &spread);
}

/* Two indices can select the same element only if they lie on the same line along the axis. So one
 * thread handles a whole line, and no two threads ever add to the same element. */
static __global__ void scatter_add(void *dx, const void *dy, sg_dtype type, const int64_t *ids,
                                   walk<2> lines, indexed_axis axis, indexed_axis along)
{
    for (int64_t line = first_item(); line < lines.count; line += grid_size()) {
        int64_t start[2];
        lines.locate(line, start);
        for (int64_t k = 0, i = start[1]; k < along.size; k++, i += along.stride)
            if (ids[i] >= 0 && ids[i] < axis.size)
                add_into(dx, type, start[0] + ids[i] * axis.stride, widen(dy, type, i, false));
    }
}

bool gpu_scatter_add(sg_call call, const sg_array *dx, const sg_array *dy, int axis,
                     const sg_array *ids)
{
    sg_shape shape = ids->shape;
    shape.dim[axis] = 1;
    sg_array starts = start_of_lines(dx, axis, shape);
    walk<2> lines = walk_over(shape, {&starts, ids});
    return launch(call, scatter_add, blocks_for(call, lines.count), BLOCK, dx->data, dy->data,
                  dx->dtype, data_of(ids, int64_t{}), lines,
                  indexed_axis{dx->shape.dim[axis], dx->stride[axis]},
                  indexed_axis{ids->shape.dim[axis], ids->stride[axis]});
}

template <class bits>
static __global__ void choose(bits *out, const void *mask, sg_dtype mask_type, const bits *a,
                              const bits *b, walk<3> w)
{
    for (int64_t i = first_item(); i < w.count; i += grid_size()) {
        int64_t at[3];
        w.locate(i, at);
        out[i] = widen(mask, mask_type, at[0], false) != 0 ? a[at[1]] : b[at[2]];
    }
}

bool gpu_where(sg_call call, const sg_array *out, const sg_array *mask, const sg_array *a,
               const sg_array *b)
{
    walk<3> w = walk_over(out->shape, {mask, a, b});
    return with_bits(out->dtype, [&](auto zero) {
        return launch(call, choose<decltype(zero)>, blocks_for(call, w.count), BLOCK,
                      data_of(out, zero), mask->data, mask->dtype, data_of(a, zero),
                      data_of(b, zero), w);
    });
}
