/* Strided indexing for N arrays at once. locate finds the offset of element i in each of them,
 * where i counts in row-major order. */
#ifndef SG_GPU_WALK_CUH
#define SG_GPU_WALK_CUH

#include "gpu/gpu.cuh"

template <int N> struct walk {
    int64_t count;
    int64_t rank; /* at least 1; the axes are in reverse order, with the fastest first */
    int64_t dim[SG_MAX_RANK], stride[N][SG_MAX_RANK];
    int64_t reach; /* no index or offset is larger */

    template <class index> __host__ __device__ void locate_as(index i, int64_t (&offset)[N]) const
    {
        index sums[N] = {};
        for (int axis = 0; axis < rank; axis++) {
            index size = (index)dim[axis], rest = axis == rank - 1 ? 0 : i / size;
            for (int k = 0; k < N; k++)
                sums[k] += (i - rest * size) * (index)stride[k][axis];
            i = rest;
        }
        for (int k = 0; k < N; k++)
            offset[k] = sums[k];
    }

    __host__ __device__ void locate(int64_t i, int64_t (&offset)[N]) const
    {
        if (reach < MOST_IN_32_BITS)
            locate_as((int32_t)i, offset);
        else
            locate_as(i, offset);
    }
};

/* Broadcasts the arrays to the shape. Each axis costs every thread a division, so two axes are
 * merged if one stride can describe both in every array. Contiguous arrays end up with one axis. */
template <int N> walk<N> walk_over(const sg_shape &shape, const sg_array *const (&arrays)[N])
{
    walk<N> w = {};
    w.reach = w.count = sg_shape_count(&shape);
    w.dim[0] = 1;
    for (int place = 1; place <= shape.rank; place++) {
        int64_t size = sg_size_from_end(&shape, place), stride[N];
        if (size == 1)
            continue;
        bool merges = w.rank > 0;
        for (int k = 0; k < N; k++) {
            const sg_array *x = arrays[k];
            stride[k] =
                sg_size_from_end(&x->shape, place) == 1 ? 0 : x->stride[x->shape.rank - place];
            w.reach += size * (stride[k] < 0 ? -stride[k] : stride[k]);
            merges = merges && stride[k] == w.stride[k][w.rank - 1] * w.dim[w.rank - 1];
        }
        if (merges) {
            w.dim[w.rank - 1] *= size;
            continue;
        }
        for (int k = 0; k < N; k++)
            w.stride[k][w.rank] = stride[k];
        w.dim[w.rank++] = size;
    }
    w.rank = w.rank > 0 ? w.rank : 1;
    return w;
}

#endif
