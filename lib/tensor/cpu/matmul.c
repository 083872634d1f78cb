/* The matmul kernel: finds each matrix of the batch, shares the work among threads, and chooses
 * between BLAS and our own loop. */
#include "tensor/cpu/blas.h"

/* Below this many multiplications, BLAS takes longer to get ready than our loop takes to finish. */
static const double small_product = 32768;

/* An item is one piece of one matrix of the batch. */
typedef struct {
    const sg_array *out, *a, *b;
    int64_t pieces;
    sg_mode mode;
} matmul_job;

/* The matrix of x that goes with matrix `index` of `whole`, to whose batch x is broadcast. */
static sg_matrix matrix_at(const sg_array *x, const sg_shape *whole, int64_t index)
{
    int rank = x->shape.rank;
    int64_t offset = 0;
    for (int place = 3; place <= rank; place++) {
        int64_t size = sg_size_from_end(whole, place);
        if (x->shape.dim[rank - place] > 1)
            offset += index % size * x->stride[rank - place];
        index /= size;
    }
    return (sg_matrix){(char *)x->data + offset * (int64_t)sg_dtype_size(x->dtype),
                       x->shape.dim[rank - 2], x->shape.dim[rank - 1], x->stride[rank - 2],
                       x->stride[rank - 1]};
}

/* Keeps one of `pieces` bands of m's rows, or of its columns. */
static void keep_band(sg_matrix *m, bool of_rows, int64_t piece, int64_t pieces, sg_dtype type)
{
    int64_t *size = of_rows ? &m->rows : &m->columns;
    int64_t stride = of_rows ? m->row_stride : m->column_stride;
    int64_t each = *size / pieces, extra = *size % pieces;
    int64_t start = piece * each + sg_smaller(piece, extra);
    m->data = (char *)m->data + start * stride * (int64_t)sg_dtype_size(type);
    *size = each + (piece < extra);
}

static void multiply_pieces(const void *data, int64_t start, int64_t stop)
{
    const matmul_job *job = data;
    const sg_shape *whole = &job->out->shape;
    sg_dtype type = job->out->dtype;
    for (int64_t item = start; item < stop; item++) {
        int64_t index = item / job->pieces, piece = item % job->pieces;
        sg_matrix out = matrix_at(job->out, whole, index);
        sg_matrix a = matrix_at(job->a, whole, index), b = matrix_at(job->b, whole, index);
        if (job->pieces > 1) {
            bool of_rows = out.rows >= out.columns;
            keep_band(&out, of_rows, piece, job->pieces, type);
            keep_band(of_rows ? &a : &b, of_rows, piece, job->pieces, type);
        }
        double size = (double)(out.rows * out.columns) * (double)a.columns;
        if (size < small_product || !sg_blas_multiply(type, &out, &a, &b, job->mode))
            sg_loops_for(type)->multiply(&out, &a, &b, job->mode);
    }
}

bool sg_cpu_matmul(sg_call call, const sg_array *out, const sg_array *a, const sg_array *b,
                   sg_mode mode)
{
    int64_t m = sg_size_from_end(&out->shape, 2), n = sg_size_from_end(&out->shape, 1);
    int64_t k = sg_size_from_end(&a->shape, 1), count = sg_shape_count(&out->shape);
    if (count == 0 || k == 0) /* a sum of no terms is 0 */
        return mode == SG_ADD || sg_cpu_fill(call, out, 0);

    double cost = (double)count * (double)k / 8; /* a product keeps its numbers in registers */
    int64_t batch = count / (m * n), threads = sg_threads_for(call, cost);
    matmul_job job = {out, a, b, sg_smaller((threads + batch - 1) / batch, m > n ? m : n), mode};
    sg_parallel(call, multiply_pieces, &job, batch * job.pieces, cost);
    return true;
}
