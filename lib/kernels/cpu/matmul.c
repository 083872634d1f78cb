/* The matmul kernel. It finds each matrix of the batch, divides the work among threads, and chooses
 * between BLAS and our own loop. */
#include "kernels/cpu/blas.h"

sg_simd sg_detect_simd(void)
{
#if HAVE_CPU_SUPPORTS
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return __builtin_cpu_supports("avx512f") ? SG_AVX512 : SG_AVX2;
#endif
    return SG_BASELINE;
}

/* Whether a is one contiguous row, and b is contiguous along an axis that is long enough. */
static bool is_row_product(const sg_array *a, const sg_array *b)
{
    const int64_t *size = &b->shape.dim[b->shape.rank - 2], *stride = &b->stride[b->shape.rank - 2];
    return sg_size_from_end(&a->shape, 2) == 1 && a->stride[a->shape.rank - 1] == 1 &&
           (stride[0] == 1 ? size[0] >= 32 : stride[1] == 1 && size[1] >= 32);
}

/* BLAS copies both factors before it starts, and our loop copies only a transposed b. So our loop
 * is faster on small products. With wide vectors it is also faster on medium ones that fill its
 * tiles, and where the sums are short and a stays in the L2 cache. */
static bool should_use_blas(const sg_array *a, const sg_array *b)
{
    static const double blas_threshold[] = {[SG_BASELINE] = 0, [SG_AVX2] = 3e5, [SG_AVX512] = 1e7};
    int64_t m = sg_size_from_end(&a->shape, 2), n = sg_size_from_end(&b->shape, 1);
    int64_t k = sg_size_from_end(&a->shape, 1);
    double multiplications = (double)m * (double)n * (double)k;
    if (multiplications < 32768 || is_row_product(a, b))
        return false;
    if (m < 8 || n < 16)
        return true;
    bool is_shallow = k <= 256 && m * k * (int64_t)sg_dtype_size(a->dtype) <= 128 << 10;
    if (is_shallow && (n % 16 == 0 || n >= 128) && sg_detect_simd() == SG_AVX2)
        return false;
    return multiplications >= blas_threshold[sg_detect_simd()];
}

/* Each item is one band of one matrix of the batch. */
typedef struct {
    const sg_array *out, *start, *a, *b;
    int64_t bands;
    sg_simd simd;
    bool use_blas, is_row;
} matmul_job;

/* The matrix of x at this position in the batch. x is broadcast along any axis that it lacks. */
static sg_matrix matrix_at(const sg_array *x, const int64_t position[SG_MAX_RANK])
{
    int rank = x->shape.rank;
    int64_t offset = 0;
    for (int back = 3; back <= rank; back++)
        if (x->shape.dim[rank - back] > 1)
            offset += position[back - 3] * x->stride[rank - back];
    return (sg_matrix){(char *)x->data + offset * (x->dtype == SG_F32 ? 4 : 8),
                       x->shape.dim[rank - 2], x->shape.dim[rank - 1], x->stride[rank - 2],
                       x->stride[rank - 1]};
}

static sg_product product_at(const matmul_job *job, int64_t index)
{
    const sg_shape *whole = &job->out->shape;
    int64_t position[SG_MAX_RANK] = {0}; /* from the last axis of the batch to the first */
    for (int back = 3; back <= whole->rank; back++) {
        position[back - 3] = index % whole->dim[whole->rank - back];
        index /= whole->dim[whole->rank - back];
    }
    return (sg_product){matrix_at(job->out, position), matrix_at(job->start, position),
                        matrix_at(job->a, position), matrix_at(job->b, position)};
}

/* Narrows m to one of `bands` bands of its rows, or of its columns. */
static void keep_band(sg_matrix *m, bool of_rows, int64_t band, int64_t bands, sg_dtype type)
{
    int64_t *size = of_rows ? &m->rows : &m->columns;
    int64_t stride = of_rows ? m->row_stride : m->column_stride;
    int64_t start = sg_part_start(*size, bands, band);
    m->data = (char *)m->data + start * stride * (int64_t)sg_dtype_size(type);
    *size = sg_part_start(*size, bands, band + 1) - start;
}

static void multiply_bands(const void *data, int64_t start, int64_t stop)
{
    const matmul_job *job = data;
    sg_dtype type = job->out->dtype;
    sg_mode mode = job->start->data == job->out->data ? SG_ADD : SG_WRITE;
    for (int64_t item = start; item < stop; item++) {
        sg_product p = product_at(job, item / job->bands);
        if (job->bands > 1) {
            bool of_rows = p.out.rows >= p.out.columns;
            keep_band(&p.out, of_rows, item % job->bands, job->bands, type);
            keep_band(&p.start, of_rows, item % job->bands, job->bands, type);
            keep_band(of_rows ? &p.a : &p.b, of_rows, item % job->bands, job->bands, type);
        }
        if (job->is_row)
            sg_loops_for(type)->multiply_row(&p);
        else if (!job->use_blas || !sg_blas_multiply(type, &p.out, &p.a, &p.b, mode))
            sg_loops_for(type)->multiply(&p, job->simd);
    }
}

/* out = start + a b. For BLAS, start must be zeros or out itself. */
static bool multiply(sg_call call, const sg_array *out, const sg_array *start, const sg_array *a,
                     const sg_array *b)
{
    int64_t m = sg_size_from_end(&out->shape, 2), n = sg_size_from_end(&out->shape, 1);
    int64_t k = sg_size_from_end(&a->shape, 1), count = sg_shape_count(&out->shape);
    if (count == 0 || k == 0) /* a sum of no terms is 0 */
        return start == out || sg_cpu_copy(call, out, start, SG_WRITE);

    /* Each result costs as much as in an elementwise op, plus a little for each term, since the
     * terms are summed in registers. With one row, each term is a load from memory. */
    double cost = (double)count * (2 + (double)k / (m == 1 ? 2 : 24));
    int64_t batch = count / (m * n), threads = sg_cpu_thread_count(call, cost);
    int64_t bands = sg_smaller((threads + batch - 1) / batch, m > n ? m : n);
    matmul_job job = {
        out, start, a, b, bands, sg_detect_simd(), should_use_blas(a, b), is_row_product(a, b)};
    sg_cpu_parallel_for(call, multiply_bands, &job, batch * bands, cost);
    return true;
}

bool sg_cpu_matmul(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   sg_mode mode)
{
    float zero32 = 0;
    double zero64 = 0;
    sg_array zeros = {.dtype = out->dtype, .shape = out->shape}; /* every stride is 0 */
    zeros.data = out->dtype == SG_F32 ? (void *)&zero32 : (void *)&zero64;
    return multiply(call, out, mode == SG_ADD ? out : &zeros, a, b);
}

bool sg_cpu_affine(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   const sg_array *bias)
{
    sg_array start = sg_broadcast(bias, &out->shape);
    int64_t stride = start.stride[start.shape.rank - 1];
    if (should_use_blas(a, b) || (stride != 0 && stride != 1))
        return sg_cpu_copy(call, out, bias, SG_WRITE) && multiply(call, out, out, a, b);
    return multiply(call, out, &start, a, b);
}

static double matrix_element(const sg_matrix *m, int64_t i, int64_t j, sg_dtype type)
{
    int64_t at = i * m->row_stride + j * m->column_stride;
    return type == SG_F32 ? ((const float *)m->data)[at] : ((const double *)m->data)[at];
}

/* Computes each NaN of row i again, from the terms inside the triangle only. */
static void recompute_nans(const sg_product *p, int64_t i, bool upper, sg_dtype type)
{
    int64_t start = upper ? i : 0, stop = upper ? p->b.rows : sg_smaller(i + 1, p->b.rows);
    for (int64_t j = 0; j < p->out.columns; j++) {
        if (!isnan(matrix_element(&p->out, i, j, type)))
            continue;
        double sum = 0;
        for (int64_t k = start; k < stop && !isnan(sum); k++)
            sum += matrix_element(&p->a, i, k, type) * matrix_element(&p->b, k, j, type);
        int64_t at = i * p->out.row_stride + j;
        sg_narrow((char *)p->out.data + at * (int64_t)sg_dtype_size(type), &sum, type, 1);
    }
}

/* The full product is much faster than a triangular loop. A term outside the triangle is either 0,
 * which does no harm, or NaN, which shows in the sum of all the results. */
bool sg_cpu_triangular_matmul(sg_call call, const sg_array *out, const sg_array *a,
                              const sg_array *b, bool upper)
{
    int64_t count = sg_shape_count(&out->shape), rows = sg_size_from_end(&out->shape, 2);
    sg_array total;
    if (!sg_cpu_matmul(call, out, a, b, SG_WRITE) ||
        !sg_allocate(call, SG_FOR_OP, &total, out->dtype, &SG_SCALAR) ||
        !sg_cpu_kernels.sum(call, &total, out, (sg_split){1, count, 1}, 1, SG_WRITE))
        return false;
    double sum;
    sg_widen(&sum, total.data, total.dtype, 1, false);
    if (!isnan(sum))
        return true;
    matmul_job job = {.out = out, .start = out, .a = a, .b = b};
    for (int64_t row = 0; row < count / sg_size_from_end(&out->shape, 1); row++) {
        sg_product p = product_at(&job, row / rows);
        recompute_nans(&p, row % rows, upper, out->dtype);
    }
    return true;
}
