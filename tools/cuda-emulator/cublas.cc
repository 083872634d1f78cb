/* The part of cuBLAS that lib/gpu/matmul.cu uses. */
#include <vector>

#include "cublas_v2.h"
#include "emulator_internal.h"

using namespace emulation;

struct emulated_blas {
    cudaStream_t stream;
    bool has_workspace; /* without one, a product may allocate */
};

cublasStatus_t cublasCreate(cublasHandle_t *handle)
{
    device_lock lock(device_mutex);
    if (invalidates_capture())
        return CUBLAS_STATUS_ALLOC_FAILED;
    *handle = new emulated_blas{nullptr, false};
    emulated_so_far.live++;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    device_lock lock(device_mutex);
    delete handle;
    emulated_so_far.live--;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream)
{
    *handle = {stream, false}; /* real cuBLAS also resets the workspace here */
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t size)
{
    if (reinterpret_cast<uintptr_t>(workspace) % 256 != 0 || !is_device_memory(workspace, size))
        return CUBLAS_STATUS_INVALID_VALUE;
    handle->has_workspace = true;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_INVALID_VALUE ? "an argument is invalid"
                                                 : "the matrix product failed";
}

/* A batch of matrices. Each has the shape (rows, columns) after `trans` is applied. */
struct matrices {
    const void *data;
    cublasOperation_t trans;
    int64_t rows, columns, leading, stride;

    bool is_valid(int64_t batch, size_t size) const
    {
        int64_t height = trans == CUBLAS_OP_N ? rows : columns, width = rows + columns - height;
        return height > 0 && width > 0 && leading >= height && stride >= 0 &&
               is_device_memory(data,
                                ((batch - 1) * stride + (width - 1) * leading + height) * size);
    }

    /* Copies one matrix in column-major order. TF32 keeps 10 of a float's 23 fraction bits. */
    template <class real> std::vector<real> unpack(int64_t index, bool tf32) const
    {
        std::vector<real> out(rows * columns);
        const real *x = static_cast<const real *>(data) + index * stride;
        for (int64_t j = 0; j < columns; j++)
            for (int64_t i = 0; i < rows; i++)
                out[i + j * rows] = trans == CUBLAS_OP_N ? x[i + j * leading] : x[j + i * leading];
        for (size_t i = 0; tf32 && i < out.size(); i++) {
            int exponent;
            real fraction = frexp(out[i], &exponent);
            out[i] = ldexp(rint(ldexp(fraction, 11)), exponent - 11);
        }
        return out;
    }
};

/* If beta is 0, c is not read, so it may be uninitialized. */
template <class real>
static void multiply(real alpha, const matrices &a, const matrices &b, real beta, const matrices &c,
                     int64_t index, bool tf32)
{
    std::vector<real> left = a.unpack<real>(index, tf32), right = b.unpack<real>(index, tf32), sums;
    for (int64_t j = 0; j < c.columns; j++) {
        sums.assign(c.rows, 0);
        for (int64_t p = 0; p < a.columns; p++) {
            const real *column = &left[p * a.rows], factor = right[p + j * b.rows];
            real *sum = sums.data();
            for (int64_t i = 0; i < c.rows; i++)
                sum[i] += column[i] * factor;
        }
        real *out =
            static_cast<real *>(const_cast<void *>(c.data)) + index * c.stride + j * c.leading;
        for (int64_t i = 0; i < c.rows; i++)
            out[i] = alpha * sums[i] + (beta == 0 ? 0 : beta * out[i]);
    }
}

cublasStatus_t cublasGemmStridedBatchedEx_64(
    cublasHandle_t handle, cublasOperation_t trans_a, cublasOperation_t trans_b, int64_t m,
    int64_t n, int64_t k, const void *alpha, const void *a, cudaDataType a_type, int64_t lda,
    long long a_stride, const void *b, cudaDataType b_type, int64_t ldb, long long b_stride,
    const void *beta, void *c, cudaDataType c_type, int64_t ldc, long long c_stride, int64_t batch,
    cublasComputeType_t precision, cublasGemmAlgo_t /* algorithm */)
{
    matrices left = {a, trans_a, m, k, lda, a_stride}, right = {b, trans_b, k, n, ldb, b_stride},
             out = {c, CUBLAS_OP_N, m, n, ldc, c_stride};
    bool is_double = c_type == CUDA_R_64F, tf32 = precision == CUBLAS_COMPUTE_32F_FAST_TF32;
    size_t size = is_double ? sizeof(double) : sizeof(float);
    if (a_type != c_type || b_type != c_type || is_double != (precision == CUBLAS_COMPUTE_64F) ||
        batch < 1 || (batch > 1 && c_stride == 0) || !left.is_valid(batch, size) ||
        !right.is_valid(batch, size) || !out.is_valid(batch, size))
        return CUBLAS_STATUS_INVALID_VALUE;
    device_lock lock(device_mutex);
    if (should_fail("cublasGemm") || (!handle->has_workspace && invalidates_capture()))
        return CUBLAS_STATUS_ALLOC_FAILED;
    emulated_so_far.products++;
    double alpha_value =
        is_double ? *static_cast<const double *>(alpha) : *static_cast<const float *>(alpha);
    double beta_value =
        is_double ? *static_cast<const double *>(beta) : *static_cast<const float *>(beta);
    cudaError_t result = enqueue(handle->stream, [=] {
        for (int64_t index = 0; index < batch; index++)
            if (is_double)
                multiply(alpha_value, left, right, beta_value, out, index, tf32);
            else
                multiply((float)alpha_value, left, right, (float)beta_value, out, index, tf32);
    });
    return result == cudaSuccess ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_EXECUTION_FAILED;
}
