/* Helpers for the threads of one block that work together on a row. The block must have a whole
 * number of warps, and all its threads must make the same calls to these functions. */
#ifndef SG_GPU_BLOCK_CUH
#define SG_GPU_BLOCK_CUH

#include "gpu/gpu.cuh"

/* A load takes hundreds of cycles, so a thread starts UNROLL loads before it uses any of them.
 * Adjacent threads load adjacent elements, which the GPU coalesces into one memory access. */
enum { UNROLL = 8 };

__device__ inline int64_t unrolled_index(int64_t first, int k)
{
    return first + (int64_t)(k * blockDim.x);
}

template <class T>
__device__ void load_unrolled(T (&values)[UNROLL], const T *row, int64_t first, int64_t end,
                              T fallback)
{
    for (int k = 0; k < UNROLL; k++)
        values[k] = unrolled_index(first, k) < end ? row[unrolled_index(first, k)] : fallback;
}

/* Enough threads for each to get UNROLL elements, up to the size of a block. */
inline unsigned threads_for_row(int64_t width)
{
    return WARP * (unsigned)sg_smaller(divide_up(width > 0 ? width : 1, int64_t{WARP} * UNROLL),
                                       BLOCK / WARP);
}

/* Launches a kernel with a block for each row of an array of this shape. */
template <class Kernel, class... Arguments>
bool each_row(sg_call call, Kernel kernel, const sg_shape &shape, Arguments... arguments)
{
    int64_t width = sg_size_from_end(&shape, 1), rows = 1;
    for (int axis = 0; axis < shape.rank - 1; axis++)
        rows *= shape.dim[axis];
    return launch(call, kernel, blocks_for(call, rows, 1), threads_for_row(width), rows, width,
                  arguments...);
}

/* Merges the x of all threads in a warp, and returns the result to each of them. Pairs of threads
 * exchange and merge five times. */
template <class T, class Merge> __device__ T warp_reduce(T x, Merge merge)
{
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        x = merge(x, __shfl_xor_sync(0xffffffff, x, distance));
    return x;
}

/* The same for a block. Each warp puts its result in shared memory. The order is fixed, so the
 * result is deterministic, which it would not be with atomic additions. */
template <class T, class Merge> __device__ T block_reduce(T x, Merge merge)
{
    __shared__ T warp_results[WARP];
    x = warp_reduce(x, merge);
    if (blockDim.x == WARP)
        return x;
    if (threadIdx.x % WARP == 0)
        warp_results[threadIdx.x / WARP] = x;
    __syncthreads(); /* every warp has written */
    x = warp_results[0];
    for (unsigned warp = 1; warp < blockDim.x / WARP; warp++)
        x = merge(x, warp_results[warp]);
    __syncthreads(); /* every warp has read, so the next call may write */
    return x;
}

template <class T> __device__ T block_sum(T x)
{
    return block_reduce(x, [](T a, T b) { return a + b; });
}

/* Blocks cannot wait for each other. But if each of `blocks` blocks calls this once, the last to
 * arrive gets true, and can read all that the others have written before. The fences ensure that.
 * The counter starts at 0, and the last atomicInc sets it to 0 again. */
__device__ inline bool is_last_block(unsigned *counter, unsigned blocks)
{
    __shared__ bool is_last;
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        is_last = atomicInc(counter, blocks - 1) == blocks - 1;
        __threadfence();
    }
    __syncthreads();
    return is_last;
}

/* exp(x - maximum). An x of -infinity gives 0, even while the maximum is also -infinity. */
template <class real> __device__ real shifted_exp(real x, real maximum)
{
    return exp(x - (maximum == -INFINITY ? 0 : maximum));
}

/* A kernel cannot report an error. So this records the first index that is out of range in GPU
 * memory, where the next download finds it. It returns the number of ids that are not ignored, and
 * one block must call it. */
__device__ inline int64_t check_indices(const int64_t *ids, int64_t count,
                                        const sg_bad_index &about, sg_bad_index *bad)
{
    int64_t limit = about.shape.dim[about.axis], first = count, counted = 0;
    for (int64_t i = threadIdx.x; i < count; i += blockDim.x) {
        if (about.is_label && ids[i] == SG_IGNORE)
            continue;
        counted++;
        if (ids[i] < 0 || ids[i] >= limit)
            first = sg_smaller(first, i);
    }
    first = block_reduce(first, [](int64_t a, int64_t b) { return sg_smaller(a, b); });
    if (threadIdx.x == 0 && first < count && !bad->call.graph) {
        *bad = about;
        bad->position = first;
        bad->index = ids[first];
    }
    return block_sum(counted);
}

/* Call this just before launching such a check. It stages `about`, and tells the next download to
 * look for a bad index. */
inline const sg_bad_index *stage_index_check(const sg_bad_index &about)
{
    library->gpu_of(about.call)->may_be_bad = true;
    return stage(about.call, about);
}

#endif
