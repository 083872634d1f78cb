/* Products go to cuBLAS. It reads matrices column by column, so to it each of our row-major ones is
 * its own transpose. We ask it for y^T = b^T a^T, and what it writes is y. */
#include <utility>

#include "gpu/walk.cuh"

static bool check_blas(sg_call call, cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS)
        library->report(call, "cuBLAS failed: %s",
                        status == CUBLAS_STATUS_ALLOC_FAILED ? "out of memory on the GPU"
                                                             : cublasGetStatusString(status));
    return status == CUBLAS_STATUS_SUCCESS;
}

static cublasHandle_t handle_for(sg_call call)
{
    sg_gpu *gpu = enter(call);
    if (!gpu || gpu->blas)
        return gpu ? gpu->blas : nullptr;
    cublasHandle_t blas;
    if (!check_blas(call, cublasCreate(&blas)))
        return nullptr;
    if (check_blas(call, cublasSetStream(blas, gpu->stream)))
        return gpu->blas = blas;
    cublasDestroy(blas); /* its status could add nothing to the error above */
    return nullptr;
}

/* cuBLAS takes a matrix whose rows, or else whose columns, are contiguous and `leading` apart. */
struct operand {
    sg_array x;
    cublasOperation_t turn;
    int64_t leading;
};

static bool fits_blas(operand *m)
{
    int rank = m->x.shape.rank;
    for (int along = rank - 1, across = rank - 2; across < rank; along--, across++) {
        int64_t length = m->x.shape.dim[along];
        m->turn = along == rank - 1 ? CUBLAS_OP_N : CUBLAS_OP_T;
        m->leading = m->x.shape.dim[across] == 1 ? length : m->x.stride[across];
        if ((length == 1 || m->x.stride[along] == 1) && m->leading >= length)
            return true;
    }
    return false;
}

/* Any other is copied. */
static bool prepare(sg_call call, const sg_array *x, operand *m)
{
    m->x = *x;
    return fits_blas(m) || (library->scratch(call, &m->x, x->dtype, &x->shape) &&
                            gpu_copy(call, &m->x, x, SG_WRITE) && fits_blas(m));
}

enum { Y, A, B };

/* One call does the matrices along one axis of the batch, which are evenly spaced. */
template <class real>
static bool multiply(sg_call call, cublasHandle_t blas, const operand (&m)[3],
                     const int64_t (&at)[3], const int64_t (&step)[3], int64_t batch, sg_mode mode)
{
    real one = 1, keep = mode == SG_ADD ? 1 : 0; /* y = one * a b + keep * y */
    cudaDataType type = sizeof(real) == 4 ? CUDA_R_32F : CUDA_R_64F;
    cublasComputeType_t precision = sizeof(real) == 8            ? CUBLAS_COMPUTE_64F
                                    : library->allows_tf32(call) ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                                 : CUBLAS_COMPUTE_32F;
    real *y = data_of(&m[Y].x, one) + at[Y], *a = data_of(&m[A].x, one) + at[A],
         *b = data_of(&m[B].x, one) + at[B];
    int64_t rows = sg_size_from_end(&m[Y].x.shape, 2), columns = sg_size_from_end(&m[Y].x.shape, 1),
            inner = sg_size_from_end(&m[A].x.shape, 1);
    if (batch == 1)
        return check_blas(call,
                          cublasGemmEx_64(blas, m[B].turn, m[A].turn, columns, rows, inner, &one, b,
                                          type, m[B].leading, a, type, m[A].leading, &keep, y, type,
                                          m[Y].leading, precision, CUBLAS_GEMM_DEFAULT));
    return check_blas(call, cublasGemmStridedBatchedEx_64(blas, m[B].turn, m[A].turn, columns, rows,
                                                          inner, &one, b, type, m[B].leading,
                                                          step[B], a, type, m[A].leading, step[A],
                                                          &keep, y, type, m[Y].leading, step[Y],
                                                          batch, precision, CUBLAS_GEMM_DEFAULT));
}

static sg_array batch_of(sg_array x)
{
    x.shape.rank -= 2;
    return x;
}

bool gpu_matmul(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                sg_mode mode)
{
    if (sg_shape_count(&out->shape) == 0 || sg_size_from_end(&a->shape, 1) == 0)
        return mode == SG_ADD || gpu_fill(call, out, 0); /* a sum of no terms is 0 */
    operand m[3];
    cublasHandle_t blas = handle_for(call);
    if (!blas || !prepare(call, out, &m[Y]) || !prepare(call, a, &m[A]) || !prepare(call, b, &m[B]))
        return false;

    sg_array batches[] = {batch_of(*out), batch_of(m[A].x), batch_of(m[B].x)};
    walk<3> w = walk_over(batches[Y].shape, {&batches[Y], &batches[A], &batches[B]});
    int longest = 0;
    for (int axis = 1; axis < w.rank; axis++)
        longest = w.dim[axis] > w.dim[longest] ? axis : longest;
    int64_t batch = std::exchange(w.dim[longest], 1), at[3];
    const int64_t step[] = {w.stride[Y][longest], w.stride[A][longest], w.stride[B][longest]};
    for (int64_t i = 0; i < w.count / batch; i++) {
        w.locate(i, at);
        if (!with_real(out->dtype, [&](auto zero) {
                return multiply<decltype(zero)>(call, blas, m, at, step, batch, mode);
            }))
            return false;
    }
    return true;
}
