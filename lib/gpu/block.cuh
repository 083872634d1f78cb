/* How the threads of one block work together on a row. A block has a whole number of warps, and all
 * its threads must make the same calls here. */
#ifndef SG_GPU_BLOCK_CUH
#define SG_GPU_BLOCK_CUH

#include "gpu/gpu.cuh"

/* A load takes hundreds of cycles, so a thread starts a handful before it uses any. Neighbouring
 * threads take neighbouring elements, which the card fetches in one go. */
enum { HANDFUL = 8 };

__device__ inline int64_t place_in_handful(int64_t first, int k)
{
    return first + (int64_t)(k * blockDim.x);
}

template <class T>
__device__ void load_handful(T (&handful)[HANDFUL], const T *row, int64_t first, int64_t end,
                             T beyond)
{
    for (int k = 0; k < HANDFUL; k++)
        handful[k] = place_in_handful(first, k) < end ? row[place_in_handful(first, k)] : beyond;
}

/* Enough threads for each to get a handful, up to a limit. */
inline unsigned threads_for_row(int64_t width)
{
    return WARP * (unsigned)sg_smaller(divide_up(width > 0 ? width : 1, int64_t{WARP} * HANDFUL),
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

/* Gives the x of the thread whose number in the warp is this one's, xor `distance`. */
template <class T> __device__ T from_partner(T x, int distance)
{
    return __shfl_xor_sync(0xffffffff, x, distance);
}

/* Merges the x of all threads, and gives each the result. Within a warp, partners swap and merge
 * five times. Then each warp leaves its result in shared memory. The order never varies, so unlike
 * with atomic additions, neither do the bits. */
template <class T, class Merge> __device__ T block_reduce(T x, Merge merge)
{
    __shared__ T of_warp[WARP];
    for (int distance = WARP / 2; distance > 0; distance /= 2)
        x = merge(x, from_partner(x, distance));
    if (blockDim.x == WARP)
        return x;
    if (threadIdx.x % WARP == 0)
        of_warp[threadIdx.x / WARP] = x;
    __syncthreads(); /* every warp has written */
    x = of_warp[0];
    for (unsigned warp = 1; warp < blockDim.x / WARP; warp++)
        x = merge(x, of_warp[warp]);
    __syncthreads(); /* every warp has read, so the next call may write */
    return x;
}

template <class T> __device__ T block_sum(T x)
{
    return block_reduce(x, [](T a, T b) { return a + b; });
}

/* A kernel cannot report an error. So the first index that is out of range is noted on the card,
 * where the next download finds it. Gives how many are not SG_IGNORE. It runs in a single block. */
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

/* The host's part, just before that launch: it encloses `about`, and remembers to look. */
inline const sg_bad_index *ready_to_check(const sg_bad_index &about)
{
    library->gpu_of(about.call)->may_be_bad = true;
    return enclosed(about.call, about);
}

#endif
