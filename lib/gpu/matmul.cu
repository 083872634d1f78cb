/* Matrix products. Nearly all of them use cuBLAS. */
#include <utility>

#include "gpu/matmul.cuh"
#include "gpu/walk.cuh"

/* Without our own workspace, cuBLAS would put allocations into a CUDA graph. We set the workspace
 * last, because setting the stream resets it. */
static bool start_blas(sg_call call)
{
    sg_gpu *gpu = library->gpu_of(call);
    if (gpu->blas)
        return true;
    cublasHandle_t blas;
    if (!make_current(call) ||
        (!gpu->blas_workspace && !check(call, cudaMalloc(&gpu->blas_workspace, WORKSPACE_SIZE))) ||
        !check(call, cublasCreate(&blas)))
        return false;
    if (check(call, cublasSetStream(blas, gpu->stream)) &&
        check(call, cublasSetWorkspace(blas, gpu->blas_workspace, WORKSPACE_SIZE)))
        gpu->blas = blas;
    else
        cublasDestroy(blas); /* its status could add nothing to the error above */
    return gpu->blas != nullptr;
}

/* cuBLAS accepts a matrix whose rows, or whose columns, are contiguous and `leading` apart. */
struct operand {
    sg_array x;
    cublasOperation_t transpose;
    int64_t leading;
};

static bool fits_blas(operand *m)
{
    int rank = m->x.shape.rank;
    for (int along = rank - 1, across = rank - 2; across < rank; along--, across++) {
        int64_t length = m->x.shape.dim[along];
        m->transpose = along == rank - 1 ? CUBLAS_OP_N : CUBLAS_OP_T;
        m->leading = m->x.shape.dim[across] == 1 ? length : m->x.stride[across];
        if ((length == 1 || m->x.stride[along] == 1) && m->leading >= length)
            return true;
    }
    return false;
}

/* A matrix that does not fit is copied. */
static bool prepare(sg_call call, const sg_array *x, operand *m)
{
    m->x = *x;
    return fits_blas(m) || (library->scratch(call, &m->x, x->dtype, &x->shape) &&
                            gpu_copy(call, &m->x, x, SG_WRITE) && fits_blas(m));
}

bool describe_product(sg_call call, product *p, sg_array (&x)[3], sg_mode mode)
{
    operand m[3];
    *p = {};
    for (int k : {Y, A, B}) {
        if (!prepare(call, &x[k], &m[k]))
            return false;
        x[k] = m[k].x;
        p->first[k] = x[k].data;
        p->leading[k] = m[k].leading;
    }
    p->rows = sg_size_from_end(&x[Y].shape, 2);
    p->columns = sg_size_from_end(&x[Y].shape, 1);
    p->inner = sg_size_from_end(&x[A].shape, 1);
    p->transpose_a = m[A].transpose;
    p->transpose_b = m[B].transpose;
    p->precision = x[Y].dtype == SG_F64         ? CUBLAS_COMPUTE_64F
                   : library->allows_tf32(call) ? CUBLAS_COMPUTE_32F_FAST_TF32
                                                : CUBLAS_COMPUTE_32F;
    p->mode = mode;
    return start_blas(call);
}

/* cuBLAS reads alpha and beta during the call, even when a CUDA graph is being captured. */
template <class real> static gpu_status send_product(const sg_gpu *gpu, product p)
{
    real alpha = 1, beta = p.mode == SG_ADD ? 1 : 0; /* y = alpha * a b + beta * y */
    cudaDataType type = sizeof(real) == 4 ? CUDA_R_32F : CUDA_R_64F;
    if (p.batch == 1)
        return cublasGemmEx_64(gpu->blas, p.transpose_b, p.transpose_a, p.columns, p.rows, p.inner,
                               &alpha, p.first[B], type, p.leading[B], p.first[A], type,
                               p.leading[A], &beta, p.first[Y], type, p.leading[Y], p.precision,
                               CUBLAS_GEMM_DEFAULT);
    return cublasGemmStridedBatchedEx_64(
        gpu->blas, p.transpose_b, p.transpose_a, p.columns, p.rows, p.inner, &alpha, p.first[B],
        type, p.leading[B], p.step[B], p.first[A], type, p.leading[A], p.step[A], &beta, p.first[Y],
        type, p.leading[Y], p.step[Y], p.batch, p.precision, CUBLAS_GEMM_DEFAULT);
}

static walk<3> walk_over_batches(sg_array y, sg_array a, sg_array b)
{
    y.shape.rank -= 2;
    a.shape.rank -= 2;
    b.shape.rank -= 2;
    return walk_over(y.shape, {&y, &a, &b});
}

/* Each cuBLAS call covers the longest axis of the batch, and a loop covers the other axes. */
template <class real> static bool multiply_with_blas(sg_call call, sg_array (&x)[3], sg_mode mode)
{
    product p;
    if (!describe_product(call, &p, x, mode))
        return false;
    walk<3> w = walk_over_batches(x[Y], x[A], x[B]);
    int longest = 0;
    for (int axis = 1; axis < w.rank; axis++)
        longest = w.dim[axis] > w.dim[longest] ? axis : longest;
    p.batch = std::exchange(w.dim[longest], 1);
    for (int64_t i = 0, at[3]; i < w.count / p.batch; i++) {
        w.locate(i, at);
        for (int k : {Y, A, B}) {
            p.first[k] = data_of(&x[k], real{}) + at[k];
            p.step[k] = w.stride[k][longest];
        }
        if (!queue_job(call, send_product<real>, p))
            return false;
    }
    return true;
}

/* Each thread computes one element of y, as the dot product of a row of a and a column of b. */
template <class real>
static __global__ void multiply(real *y, const real *a, const real *b, walk<3> w, int64_t inner,
                                int64_t stride_a, int64_t stride_b, sg_mode mode)
{
    for (int64_t i = first_item(); i < w.count; i += grid_size()) {
        int64_t at[3];
        w.locate(i, at);
        real sum = 0;
        for (int64_t k = 0; k < inner; k++)
            sum += a[at[A] + k * stride_a] * b[at[B] + k * stride_b];
        store(y + at[Y], sum, mode);
    }
}

template <class real>
static bool multiply_with_kernel(sg_call call, const sg_array *y, sg_array a, sg_array b,
                                 sg_mode mode)
{
    int axis_a = a.shape.rank - 1, axis_b = b.shape.rank - 2; /* the inner axis */
    int64_t inner = a.shape.dim[axis_a];
    a.shape.dim[axis_a] = b.shape.dim[axis_b] = 1;
    walk<3> w = walk_over(y->shape, {y, &a, &b});
    return launch(call, multiply<real>, blocks_for(call, w.count), BLOCK, data_of(y, real{}),
                  data_of(&a, real{}), data_of(&b, real{}), w, inner, a.stride[axis_a],
                  b.stride[axis_b], mode);
}

/* cuBLAS would need many calls for small matrices that are not evenly spaced. */
static bool should_use_kernel(const sg_array *y, const sg_array *a, const sg_array *b)
{
    enum { SMALL = 32 };
    return sg_size_from_end(&y->shape, 1) <= SMALL && sg_size_from_end(&y->shape, 2) <= SMALL &&
           sg_size_from_end(&a->shape, 1) <= SMALL && walk_over_batches(*y, *a, *b).rank > 1;
}

bool gpu_matmul(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                sg_mode mode)
{
    if (sg_shape_count(&out->shape) == 0 || sg_size_from_end(&a->shape, 1) == 0)
        return mode == SG_ADD || gpu_fill(call, out, 0); /* a sum of no terms is 0 */
    return with_real(out->dtype, [&](auto zero) {
        if (should_use_kernel(out, a, b))
            return multiply_with_kernel<decltype(zero)>(call, out, *a, *b, mode);
        sg_array x[3] = {*out, *a, *b};
        return multiply_with_blas<decltype(zero)>(call, x, mode);
    });
}

struct triangle {
    int64_t rows, columns, inner; /* of the product */
    int64_t stride_a, stride_b;   /* along the inner axis */
    int64_t upper;                /* a bool, widened so that the struct has no padding */
};

/* Computes each NaN of y again, with only the terms inside the triangle of a. */
template <class real>
static __global__ void multiply_triangle(real *y, const real *a, const real *b, walk<3> w,
                                         triangle t)
{
    for (int64_t i = first_item(); i < w.count; i += grid_size()) {
        if (!isnan(y[i]))
            continue;
        int64_t at[3], row = i / t.columns % t.rows;
        int64_t start = t.upper ? row : 0, stop = t.upper ? t.inner : sg_smaller(row + 1, t.inner);
        w.locate(i, at);
        real sum = 0;
        for (int64_t k = start; k < stop; k++)
            sum += a[at[A] + k * t.stride_a] * b[at[B] + k * t.stride_b];
        y[i] = sum;
    }
}

/* The full product by cuBLAS is much faster than a triangular loop. A term outside the triangle is
 * either 0, which does no harm, or NaN. So only the NaNs are then computed again. */
bool gpu_triangular_matmul(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                           bool upper)
{
    if (sg_shape_count(&out->shape) == 0)
        return true;
    if (!gpu_matmul(call, out, a, b, SG_WRITE))
        return false;
    int last = out->shape.rank - 1;
    triangle t = {out->shape.dim[last - 1], out->shape.dim[last], a->shape.dim[last],
                  a->stride[last],          b->stride[last - 1],  upper};
    sg_array rows = *a, columns = *b; /* the first element of each */
    rows.shape.dim[last] = columns.shape.dim[last - 1] = 1;
    walk<3> w = walk_over(out->shape, {out, &rows, &columns});
    return with_real(out->dtype, [&](auto zero) {
        return launch(call, multiply_triangle<decltype(zero)>, blocks_for(call, w.count), BLOCK,
                      data_of(out, zero), data_of(a, zero), data_of(b, zero), w, t);
    });
}
