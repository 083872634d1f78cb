/* The kernel table in CUDA. A CUDA kernel is a function that many threads run at once, each on its
 * own part of the data. The threads of a block can share memory and wait for each other. A block
 * consists of warps: groups of 32 threads that can exchange numbers directly.
 *
 * A launch only adds the kernel to a queue, and the host continues immediately: see jobs.cuh. */
#ifndef SG_GPU_GPU_CUH
#define SG_GPU_GPU_CUH

#include "gpu/jobs.cuh"

enum { WARP = 32, BLOCK = 256 }; /* threads */

/* A GPU has no 64-bit integer unit, so indices below this limit use 32 bits. The tests lower it. */
#ifndef MOST_IN_32_BITS
#define MOST_IN_32_BITS (1 << 30)
#endif

/* transfer.cu */
bool copy_on_gpu(sg_call call, void *to, const void *from, size_t size);
bool upload(sg_call call, void *to, const void *from, size_t size);
bool download(sg_call call, void *to, const void *from, size_t size);

/* The kernels that kernels/kernels.h describes. Each has the type of its field in the table. */
#define KERNEL(name) std::remove_pointer_t<decltype(sg_kernels::name)>
KERNEL(fill) gpu_fill;
KERNEL(copy) gpu_copy;
KERNEL(random) gpu_random;
KERNEL(map) gpu_map_float32, gpu_map_float64;
KERNEL(sum) gpu_sum;
KERNEL(max) gpu_max;
KERNEL(matmul) gpu_matmul;
KERNEL(triangular_matmul) gpu_triangular_matmul;
KERNEL(softmax) gpu_softmax;
KERNEL(softmax_grad) gpu_softmax_grad;
KERNEL(cross_entropy) gpu_cross_entropy;
KERNEL(cross_entropy_grad) gpu_cross_entropy_grad;
KERNEL(gather) gpu_gather;
KERNEL(scatter_add) gpu_scatter_add;
KERNEL(where) gpu_where;
KERNEL(optimizer_step) gpu_optimizer_step;
KERNEL(unfold) gpu_unfold;
KERNEL(fold) gpu_fold;
KERNEL(pool) gpu_pool;
KERNEL(pool_grad) gpu_pool_grad;
KERNEL(normalize) gpu_normalize;
KERNEL(normalize_grad) gpu_normalize_grad;
KERNEL(lookup) gpu_lookup;
KERNEL(lookup_grad) gpu_lookup_grad;
KERNEL(affine) gpu_affine;
KERNEL(convolve) gpu_convolve;
KERNEL(sums) gpu_sums;
KERNEL(pad) gpu_pad;
KERNEL(short_attention) gpu_short_attention;

SG_SHARED int64_t divide_up(int64_t count, int64_t each)
{
    return (count + each - 1) / each;
}

/* a / b, for numbers that are not negative. */
SG_SHARED int64_t quotient(int64_t a, int64_t b)
{
    return (a | b) < MOST_IN_32_BITS ? (uint32_t)a / (uint32_t)b : a / b;
}

/* The kernels use grid-stride loops: each thread handles one item, and then moves on by the size of
 * the grid. So the grid may be smaller than the work, and no array is too large. */
inline unsigned blocks_for(sg_call call, int64_t items, int64_t per_block = BLOCK)
{
    return (unsigned)sg_smaller(divide_up(items, per_block), library->gpu_of(call)->max_blocks);
}

__device__ inline int64_t first_item()
{
    return (int64_t)blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int64_t grid_size()
{
    return (int64_t)gridDim.x * blockDim.x;
}

template <class T> __device__ void store(T *out, T x, sg_mode mode)
{
    *out = mode == SG_ADD ? *out + x : x;
}

/* These call work(zero), where `zero` has the C type to compile the kernel for. with_real passes
 * the element type itself. with_bits passes an integer of the same size, for a kernel that only
 * moves elements. */
template <class Work> bool with_real(sg_dtype type, Work work)
{
    return type == SG_F32 ? work(0.0F) : work(0.0);
}

template <class Work> bool with_bits(sg_dtype type, Work work)
{
    if (type == SG_U8)
        return work(uint8_t{});
    if (type == SG_F16 || type == SG_BF16)
        return work(uint16_t{});
    return type == SG_F32 || type == SG_I32 ? work(uint32_t{}) : work(uint64_t{});
}

/* The data of an array, as elements of the type of `zero`, or nullptr if x is NULL. */
template <class T> T *data_of(const sg_array *x, T /* zero */)
{
    return x ? static_cast<T *>(x->data) : nullptr;
}

#endif
