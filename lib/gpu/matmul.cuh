/* Describing a matrix product to cuBLAS. It reads matrices in column-major order, so it sees each
 * of our row-major matrices as its transpose. We ask it for y^T = b^T a^T, and what it writes is y.
 */
#ifndef SG_GPU_MATMUL_CUH
#define SG_GPU_MATMUL_CUH

#include "gpu/gpu.cuh"

enum { WORKSPACE_SIZE = 32 << 20 }; /* what NVIDIA recommends for an H100 */
enum { Y, A, B };

/* One cuBLAS call multiplies a batch of matrices that are evenly spaced, `step` apart. */
struct product {
    void *first[3];
    int64_t leading[3], step[3];
    int64_t batch, rows, columns, inner;
    cublasOperation_t transpose_a, transpose_b;
    cublasComputeType_t precision;
    sg_mode mode;
};

/* Starts cuBLAS, and describes the product of the first matrices of x[A] and x[B]. An array that
 * cuBLAS cannot read is replaced by a copy. */
bool describe_product(sg_call call, product *p, sg_array (&x)[3], sg_mode mode);

#endif
