/* The part of cuBLASLt that lib/gpu/affine.cu uses. */
#include "cublasLt.h"

#include "emulator_internal.h"

using namespace emulation;

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDescOpaque_t *product,
                                      cublasComputeType_t precision, cudaDataType /* scale_type */)
{
    *product = {precision, {}};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayoutOpaque_t *layout, cudaDataType type,
                                        uint64_t rows, uint64_t columns, int64_t leading)
{
    *layout = {type, (int64_t)rows, (int64_t)columns, leading};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreferenceOpaque_t *limits)
{
    *limits = {{0, 0, 0, 0, 0, 256, 256, 256, 256}};
    return CUBLAS_STATUS_SUCCESS;
}

static cublasStatus_t set(uint64_t *attribute, bool has_8_bytes, const void *value, size_t size)
{
    if (size != (has_8_bytes ? 8 : 4))
        return CUBLAS_STATUS_INVALID_VALUE;
    memcpy(attribute, value, size);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDescOpaque_t *product,
                                              cublasLtMatmulDescAttributes_t name,
                                              const void *value, size_t size)
{
    return set(&product->attributes[name], name == CUBLASLT_MATMUL_DESC_BIAS_POINTER, value, size);
}

cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreferenceOpaque_t *limits,
                                                    cublasLtMatmulPreferenceAttributes_t name,
                                                    const void *value, size_t size)
{
    return set(&limits->attributes[name], name == CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, value,
               size);
}

/* The algorithm needs all that the limits allow. */
cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t /* handle */,
                                              const cublasLtMatmulDescOpaque_t * /* product */,
                                              emulated_layout a, emulated_layout /* b */,
                                              emulated_layout /* c */, emulated_layout /* d */,
                                              const cublasLtMatmulPreferenceOpaque_t *limits,
                                              int /* wanted */,
                                              cublasLtMatmulHeuristicResult_t *results, int *found)
{
    *found = a->type == CUDA_R_32F;
    results->algo = {0, limits->attributes[CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES]};
    for (int i = 0; i < 4; i++)
        results->algo.alignment |=
            limits->attributes[CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES + i] - 1;
    results->algo.alignment++;
    return *found ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, const cublasLtMatmulDescOpaque_t *product,
                              const void *alpha, const void *a, emulated_layout a_layout,
                              const void *b, emulated_layout b_layout, const void *beta,
                              const void *c, emulated_layout c_layout, void *d,
                              emulated_layout d_layout, const cublasLtMatmulAlgo_t *algorithm,
                              void *workspace, size_t workspace_size, cudaStream_t stream)
{
    const uint64_t *attributes = product->attributes;
    auto trans_a = (cublasOperation_t)attributes[CUBLASLT_MATMUL_DESC_TRANSA],
         trans_b = (cublasOperation_t)attributes[CUBLASLT_MATMUL_DESC_TRANSB];
    const float *bias;
    memcpy(&bias, &attributes[CUBLASLT_MATMUL_DESC_BIAS_POINTER], sizeof bias);
    int64_t m = d_layout->rows, n = d_layout->columns, leading = d_layout->leading;
    int64_t k = trans_a == CUBLAS_OP_N ? a_layout->columns : a_layout->rows;
    uintptr_t addresses = (uintptr_t)a | (uintptr_t)b | (uintptr_t)d | (uintptr_t)bias;
    if (c != d || c_layout != d_layout || a_layout->rows + a_layout->columns != m + k ||
        (trans_b == CUBLAS_OP_N ? b_layout->rows : b_layout->columns) != k ||
        b_layout->rows + b_layout->columns != k + n ||
        attributes[CUBLASLT_MATMUL_DESC_EPILOGUE] != CUBLASLT_EPILOGUE_BIAS ||
        addresses % algorithm->alignment != 0 || workspace_size < algorithm->workspace ||
        !is_device_memory(workspace, workspace_size) || !is_device_memory(bias, m * sizeof *bias))
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasStatus_t status =
        cublasGemmEx_64(reinterpret_cast<cublasHandle_t>(handle), trans_a, trans_b, m, n, k, alpha,
                        a, a_layout->type, a_layout->leading, b, b_layout->type, b_layout->leading,
                        beta, d, d_layout->type, leading, product->precision, CUBLAS_GEMM_DEFAULT);
    if (status != CUBLAS_STATUS_SUCCESS)
        return status;
    cudaError_t result = enqueue(stream, [=] {
        for (int64_t j = 0; j < n; j++)
            for (int64_t i = 0; i < m; i++)
                static_cast<float *>(d)[i + j * leading] += bias[i];
    });
    return result == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}
