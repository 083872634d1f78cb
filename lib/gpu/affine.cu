/* y = a b + bias in one call. cuBLASLt can add a bias to a product before it stores the result. */
#include <cublasLt.h>

#include <initializer_list>

#include "gpu/matmul.cuh"

namespace
{

struct lt_call {
    cublasLtHandle_t handle;
    cublasLtMatmulDescOpaque_t operation;
    cublasLtMatrixLayoutOpaque_t layout[3];
    cublasLtMatmulHeuristicResult_t choice;
};

/* Returns false if cuBLASLt has no algorithm for these sizes, types and addresses. */
bool choose_algorithm(lt_call *c, const sg_gpu *gpu, const product &p, const void *bias)
{
    cudaDataType type = p.precision == CUBLAS_COMPUTE_64F ? CUDA_R_64F : CUDA_R_32F;
    cublasLtMatmulPreferenceOpaque_t limits = {};
    *c = {};
    c->handle = reinterpret_cast<cublasLtHandle_t>(gpu->blas); /* cuBLAS allows this */
    bool ok = true;
    auto expect = [&](gpu_status status) { ok = ok && status.ok(); };
    auto set = [&](cublasLtMatmulDescAttributes_t name, auto value) {
        expect(cublasLtMatmulDescSetAttribute(&c->operation, name, &value, sizeof value));
    };
    auto limit = [&](cublasLtMatmulPreferenceAttributes_t name, auto value) {
        expect(cublasLtMatmulPreferenceSetAttribute(&limits, name, &value, sizeof value));
    };
    auto lay_out = [&](int k, cublasOperation_t transpose, int64_t rows, int64_t columns) {
        bool as_is = transpose == CUBLAS_OP_N;
        expect(cublasLtMatrixLayoutInit(&c->layout[k], type, as_is ? columns : rows,
                                        as_is ? rows : columns, p.leading[k]));
    };
    expect(cublasLtMatmulDescInit(&c->operation, p.precision, type));
    set(CUBLASLT_MATMUL_DESC_TRANSA, p.transpose_b);
    set(CUBLASLT_MATMUL_DESC_TRANSB, p.transpose_a);
    set(CUBLASLT_MATMUL_DESC_EPILOGUE, CUBLASLT_EPILOGUE_BIAS);
    set(CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias);
    lay_out(Y, CUBLAS_OP_N, p.rows, p.columns);
    lay_out(A, p.transpose_a, p.rows, p.inner);
    lay_out(B, p.transpose_b, p.inner, p.columns);

    /* The lowest bit that is set in any address gives the alignment that they all have. */
    uintptr_t bits = 256 | (uintptr_t)bias | (uintptr_t)p.first[Y] | (uintptr_t)p.first[A] |
                     (uintptr_t)p.first[B];
    expect(cublasLtMatmulPreferenceInit(&limits));
    limit(CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, uint64_t{WORKSPACE_SIZE});
    for (auto name :
         {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
          CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES})
        limit(name, (uint32_t)(bits & (~bits + 1)));
    int found = 0;
    if (ok)
        expect(cublasLtMatmulAlgoGetHeuristic(c->handle, &c->operation, &c->layout[B],
                                              &c->layout[A], &c->layout[Y], &c->layout[Y], &limits,
                                              1, &c->choice, &found));
    return ok && found > 0;
}

/* cuBLASLt remembers its choice, so asking again is cheap. */
template <class real> gpu_status send_affine(const sg_gpu *gpu, product p, const real *bias)
{
    real alpha = 1, beta = 0;
    lt_call c;
    if (!choose_algorithm(&c, gpu, p, bias))
        return CUBLAS_STATUS_NOT_SUPPORTED;
    return cublasLtMatmul(c.handle, &c.operation, &alpha, p.first[B], &c.layout[B], p.first[A],
                          &c.layout[A], &beta, p.first[Y], &c.layout[Y], p.first[Y], &c.layout[Y],
                          &c.choice.algo, gpu->blas_workspace, WORKSPACE_SIZE, gpu->stream);
}

} // namespace

/* cuBLASLt adds a bias to each row of one matrix. Any other bias is copied into out first. */
bool gpu_affine(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                const sg_array *bias)
{
    sg_array x[3] = {*out, *a, *b};
    if (out->shape.rank == 2 && bias->shape.rank == 1 && bias->stride[0] == 1 &&
        a->shape.dim[0] > 0 && b->shape.dim[0] > 1 && b->shape.dim[1] > 1) {
        product p;
        lt_call c;
        if (!describe_product(call, &p, x, SG_WRITE) || !make_current(call))
            return false;
        if (choose_algorithm(&c, library->gpu_of(call), p, bias->data))
            return with_real(out->dtype, [&](auto zero) {
                return queue_job(call, send_affine<decltype(zero)>, p, data_of(bias, zero));
            });
    }
    return gpu_copy(call, out, bias, SG_WRITE) && gpu_matmul(call, out, &x[A], &x[B], SG_ADD);
}
