/* Attention on a short sequence, in one launch. tensor/ops/attention.c has the mathematics, and
 * handles longer sequences in tiles. A block takes one head of one example, and its scores never
 * leave shared memory. A warp takes one query at a time, with a thread for each key. */
#include "gpu/block.cuh"
#include "gpu/walk.cuh"

namespace
{

static_assert(int{SG_SHORT_SEQUENCE} == int{WARP});
enum { WARPS = BLOCK / WARP };

/* With the extra column, the numbers of one column lie in different banks of shared memory. */
template <class real> using square = real[WARP][WARP + 1];

template <class real> struct matrix {
    real *data;
    int64_t down, right; /* the strides */

    __device__ real &operator()(int64_t i, int64_t j) const
    {
        return data[i * down + j * right];
    }
};

enum { Q, K, V, MASK, Y, STRIDED }; /* in backward, Y is dy */

template <class real> struct problem {
    matrix<real> first[STRIDED]; /* those of the first head */
    walk<STRIDED> heads;
    int64_t length, keys, width, depth, causal;

    __device__ bool sees(int query, int key) const
    {
        return !causal || key <= query;
    }
    __device__ void locate(int64_t head, matrix<real> (&m)[STRIDED]) const
    {
        int64_t at[STRIDED];
        heads.locate(head, at);
        for (int k = 0; k < STRIDED; k++)
            m[k] = {first[k].data + at[k], first[k].down, first[k].right};
    }
};

/* out[i][j] = the dot product of row i of a and row j of b. The rows pass through shared memory in
 * tiles, as in the lesson on the matrix product. Each thread writes and later reads the same
 * elements of out. */
template <class real>
__device__ void dot_products(const problem<real> &t, square<real> &out, matrix<real> a,
                             matrix<real> b, int64_t width)
{
    __shared__ square<real> tile_a, tile_b;
    int j = (int)threadIdx.x;
    for (int i = (int)threadIdx.y; i < WARP; i += WARPS)
        out[i][j] = 0;
    for (int64_t start = 0; start < width; start += WARP) {
        int count = (int)sg_smaller(WARP, width - start);
        for (int i = (int)threadIdx.y; i < WARP && j < count; i += WARPS) {
            tile_a[i][j] = i < t.length ? a(i, start + j) : 0;
            tile_b[i][j] = i < t.keys ? b(i, start + j) : 0;
        }
        __syncthreads();
        for (int i = (int)threadIdx.y; i < t.length; i += WARPS) {
            real sum = out[i][j];
            for (int k = 0; k < count; k++)
                sum += tile_a[i][k] * tile_b[j][k];
            out[i][j] = sum;
        }
        __syncthreads();
    }
}

/* p = softmax(scale q k^T + mask). If the mask hides every key, the weights are 0. */
template <class real>
__device__ void find_weights(const problem<real> &t, square<real> &p,
                             const matrix<real> (&m)[STRIDED], real scale)
{
    dot_products(t, p, m[Q], m[K], t.width);
    int j = (int)threadIdx.x;
    for (int i = (int)threadIdx.y; i < t.length; i += WARPS) {
        real score = j < t.keys && t.sees(i, j) ? p[i][j] * scale : -INFINITY;
        if (j < t.keys && m[MASK].data)
            score += m[MASK](i, j);
        real e = shifted_exp(score, warp_reduce(score, [](real a, real b) { return fmax(a, b); }));
        real sum = warp_reduce(e, [](real a, real b) { return a + b; });
        p[i][j] = m[MASK].data && sum == 0 ? 0 : e / sum;
    }
}

/* out = w x, or w^T x. A pair that is not visible is left out, even if x is infinite there. */
template <class real>
__device__ void weighted_sums(const problem<real> &t, matrix<real> out, const square<real> &w,
                              bool transpose, matrix<real> x, int64_t width)
{
    int rows = (int)(transpose ? t.keys : t.length), terms = (int)(transpose ? t.length : t.keys);
    for (int64_t at = threadIdx.y * WARP + threadIdx.x; at < rows * width; at += BLOCK) {
        int i = (int)quotient(at, width);
        int64_t column = at - i * width;
        real sum = 0;
        for (int k = 0; k < terms; k++)
            if (transpose ? t.sees(k, i) : t.sees(i, k))
                sum += (transpose ? w[k][i] : w[i][k]) * x(k, column);
        out(i, column) = sum;
    }
}

template <class real> __global__ void attend(problem<real> t, real scale)
{
    __shared__ square<real> p;
    for (int64_t head = blockIdx.x; head < t.heads.count; head += gridDim.x) {
        matrix<real> m[STRIDED];
        t.locate(head, m);
        find_weights(t, p, m, scale);
        __syncthreads();
        weighted_sums(t, m[Y], p, false, m[V], t.depth);
        __syncthreads();
    }
}

/* Computing p again is faster than saving it. ds is the gradient of q k^T. */
template <class real>
__global__ void attend_grad(problem<real> t, real scale, real *dq, real *dk, real *dv, real *dmask)
{
    __shared__ square<real> p, ds;
    for (int64_t head = blockIdx.x; head < t.heads.count; head += gridDim.x) {
        matrix<real> m[STRIDED];
        t.locate(head, m);
        find_weights(t, p, m, scale);
        dot_products(t, ds, m[Y], m[V], t.depth);
        int j = (int)threadIdx.x;
        for (int i = (int)threadIdx.y; i < t.length; i += WARPS) {
            real dp = j < t.keys && t.sees(i, j) ? ds[i][j] * scale : 0;
            real mean = warp_reduce(p[i][j] * dp, [](real a, real b) { return a + b; });
            ds[i][j] = p[i][j] * (dp - mean);
            if (dmask && j < t.keys)
                dmask[(head * t.length + i) * t.keys + j] = ds[i][j] / scale;
        }
        __syncthreads();
        auto of_head = [&](real *grad, int64_t rows, int64_t width) {
            return matrix<real>{grad + head * rows * width, width, 1};
        };
        if (dq)
            weighted_sums(t, of_head(dq, t.length, t.width), ds, false, m[K], t.width);
        if (dk)
            weighted_sums(t, of_head(dk, t.keys, t.width), ds, true, m[Q], t.width);
        if (dv)
            weighted_sums(t, of_head(dv, t.keys, t.depth), p, true, m[Y], t.depth);
        __syncthreads();
    }
}

template <class real> problem<real> problem_of(const sg_attention_tile *t)
{
    sg_array x[STRIDED] = {t->q, t->k, t->v, t->mask, t->dy.data ? t->dy : t->y};
    int rows = t->scores.rank - 2, columns = rows + 1;
    problem<real> out = {{},
                         {},
                         t->scores.dim[rows],
                         t->scores.dim[columns],
                         t->q.shape.dim[columns],
                         t->v.shape.dim[columns],
                         t->causal};
    for (int k = 0; k < STRIDED; k++) {
        auto stride = [&](int axis) { return x[k].shape.dim[axis] > 1 ? x[k].stride[axis] : 0; };
        out.first[k] = {data_of(&x[k], real{}), stride(rows), stride(columns)};
        x[k].shape.rank = x[k].data ? rows : 0;
    }
    out.heads = walk_over(x[Y].shape, {&x[Q], &x[K], &x[V], &x[MASK], &x[Y]});
    return out;
}

} // namespace

bool gpu_short_attention(sg_call call, const sg_attention_tile *t)
{
    return with_real(t->q.dtype, [&](auto zero) {
        typedef decltype(zero) real;
        problem<real> p = problem_of<real>(t);
        unsigned blocks = blocks_for(call, p.heads.count, 1);
        if (!t->dy.data)
            return launch(call, attend<real>, blocks, {WARP, WARPS}, p, (real)t->scale);
        return launch(call, attend_grad<real>, blocks, {WARP, WARPS}, p, (real)t->scale,
                      data_of(&t->dq, zero), data_of(&t->dk, zero), data_of(&t->dv, zero),
                      data_of(&t->dmask, zero));
    });
}
