/* The emulator's cuBLAS. It computes matrix products with plain loops. */
#ifndef EMULATED_CUBLAS_V2_H
#define EMULATED_CUBLAS_V2_H

#include "cuda_runtime.h"

typedef struct emulated_blas *cublasHandle_t;

enum cublasStatus_t {
    CUBLAS_STATUS_SUCCESS = 0,
    CUBLAS_STATUS_ALLOC_FAILED = 3,
    CUBLAS_STATUS_INVALID_VALUE = 7,
    CUBLAS_STATUS_EXECUTION_FAILED = 13,
    CUBLAS_STATUS_NOT_SUPPORTED = 15
};
enum cublasOperation_t { CUBLAS_OP_N, CUBLAS_OP_T };
enum cudaDataType { CUDA_R_32F, CUDA_R_64F };
enum cublasComputeType_t {
    CUBLAS_COMPUTE_32F = 68,
    CUBLAS_COMPUTE_64F = 70,
    CUBLAS_COMPUTE_32F_FAST_TF32 = 77
};
enum cublasGemmAlgo_t { CUBLAS_GEMM_DEFAULT = -1 };

cublasStatus_t cublasCreate(cublasHandle_t *handle);
cublasStatus_t cublasDestroy(cublasHandle_t handle);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t size);
const char *cublasGetStatusString(cublasStatus_t status);

/* c (m, n) = alpha op(a) (m, k) op(b) (k, n) + beta c, for each matrix of a batch. op transposes
 * its matrix or leaves it unchanged, as trans_a and trans_b say. Element (i, j) of a stored matrix
 * is at i + j * its leading dimension. */
cublasStatus_t cublasGemmStridedBatchedEx_64(
    cublasHandle_t handle, cublasOperation_t trans_a, cublasOperation_t trans_b, int64_t m,
    int64_t n, int64_t k, const void *alpha, const void *a, cudaDataType a_type, int64_t lda,
    long long a_stride, const void *b, cudaDataType b_type, int64_t ldb, long long b_stride,
    const void *beta, void *c, cudaDataType c_type, int64_t ldc, long long c_stride, int64_t batch,
    cublasComputeType_t precision, cublasGemmAlgo_t algorithm);

inline cublasStatus_t cublasGemmEx_64(cublasHandle_t handle, cublasOperation_t trans_a,
                                      cublasOperation_t trans_b, int64_t m, int64_t n, int64_t k,
                                      const void *alpha, const void *a, cudaDataType a_type,
                                      int64_t lda, const void *b, cudaDataType b_type, int64_t ldb,
                                      const void *beta, void *c, cudaDataType c_type, int64_t ldc,
                                      cublasComputeType_t precision, cublasGemmAlgo_t algorithm)
{
    return cublasGemmStridedBatchedEx_64(handle, trans_a, trans_b, m, n, k, alpha, a, a_type, lda,
                                         0, b, b_type, ldb, 0, beta, c, c_type, ldc, 0, 1,
                                         precision, algorithm);
}

#endif
