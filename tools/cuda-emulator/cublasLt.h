/* The emulator's cuBLASLt: a matrix product that also adds a bias to each column of its result. */
#ifndef EMULATED_CUBLASLT_H
#define EMULATED_CUBLASLT_H

#include "cublas_v2.h"

typedef struct emulated_light_blas *cublasLtHandle_t; /* a cublasHandle_t may be cast to it */

enum cublasLtEpilogue_t { CUBLASLT_EPILOGUE_BIAS = 4 };
enum cublasLtMatmulDescAttributes_t {
    CUBLASLT_MATMUL_DESC_TRANSA = 3,
    CUBLASLT_MATMUL_DESC_TRANSB = 4,
    CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
    CUBLASLT_MATMUL_DESC_BIAS_POINTER = 8
};
enum cublasLtMatmulPreferenceAttributes_t {
    CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES = 1,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES = 5,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES,
    CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES
};

struct cublasLtMatmulDescOpaque_t {
    cublasComputeType_t precision;
    uint64_t attributes[9];
};
struct cublasLtMatmulPreferenceOpaque_t {
    uint64_t attributes[9];
};
struct cublasLtMatrixLayoutOpaque_t {
    cudaDataType type;
    int64_t rows, columns, leading; /* as the matrix is stored */
};
struct cublasLtMatmulAlgo_t {
    uint64_t alignment, workspace; /* what it needs */
};
struct cublasLtMatmulHeuristicResult_t {
    cublasLtMatmulAlgo_t algo;
};

cublasStatus_t cublasLtMatmulDescInit(cublasLtMatmulDescOpaque_t *product,
                                      cublasComputeType_t precision, cudaDataType scale_type);
cublasStatus_t cublasLtMatrixLayoutInit(cublasLtMatrixLayoutOpaque_t *layout, cudaDataType type,
                                        uint64_t rows, uint64_t columns, int64_t leading);
cublasStatus_t cublasLtMatmulPreferenceInit(cublasLtMatmulPreferenceOpaque_t *limits);
cublasStatus_t cublasLtMatmulDescSetAttribute(cublasLtMatmulDescOpaque_t *product,
                                              cublasLtMatmulDescAttributes_t name,
                                              const void *value, size_t size);
cublasStatus_t cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreferenceOpaque_t *limits,
                                                    cublasLtMatmulPreferenceAttributes_t name,
                                                    const void *value, size_t size);

typedef const cublasLtMatrixLayoutOpaque_t *emulated_layout;

/* It finds no algorithm for float64, so that the tests also run the code for that case. */
cublasStatus_t
cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, const cublasLtMatmulDescOpaque_t *product,
                               emulated_layout a, emulated_layout b, emulated_layout c,
                               emulated_layout d, const cublasLtMatmulPreferenceOpaque_t *limits,
                               int wanted, cublasLtMatmulHeuristicResult_t *results, int *found);

/* d = alpha op(a) op(b) + beta c + bias. Here c must be d. */
cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, const cublasLtMatmulDescOpaque_t *product,
                              const void *alpha, const void *a, emulated_layout a_layout,
                              const void *b, emulated_layout b_layout, const void *beta,
                              const void *c, emulated_layout c_layout, void *d,
                              emulated_layout d_layout, const cublasLtMatmulAlgo_t *algorithm,
                              void *workspace, size_t workspace_size, cudaStream_t stream);

#endif
