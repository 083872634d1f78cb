/* Embeddings. Many tokens may select the same row of the table, and their gradients must be summed
 * without atomics. So the tokens are sorted by id, which makes those of one row adjacent. */
#include <utility>

#include "gpu/block.cuh"

template <class real>
static __global__ void lookup(int64_t count, int64_t width, real *out, const real *table,
                              const int64_t *ids, int64_t rows)
{
    for (int64_t i = blockIdx.x; i < count; i += gridDim.x)
        for (int64_t j = threadIdx.x; j < width; j += blockDim.x)
            out[i * width + j] = ids[i] >= 0 && ids[i] < rows ? table[ids[i] * width + j] : 0;
}

bool gpu_lookup(sg_call call, const sg_array *out, const sg_array *table, const sg_array *ids)
{
    return check_range(call, ids, table, 0) && with_real(out->dtype, [&](auto zero) {
               return each_row(call, lookup<decltype(zero)>, out->shape, data_of(out, zero),
                               data_of(table, zero), data_of(ids, int64_t{}), table->shape.dim[0]);
           });
}

struct token {
    int64_t id, position;
};

/* Before the first merge there is no array of tokens, so they are read from ids. */
static __device__ token token_at(const token *tokens, const int64_t *ids, int64_t i)
{
    return tokens ? tokens[i] : token{ids[i], i};
}

enum { WAYS = 32 };

/* One pass of a merge sort, which merges each WAYS sorted runs of `run` tokens into one. A token's
 * new position is the number of tokens that sort before it. A binary search counts them in each
 * run. */
static __global__ void merge(token *merged, const token *tokens, const int64_t *ids, int64_t count,
                             int64_t run)
{
    for (int64_t i = first_item(); i < count; i += grid_size()) {
        token own = token_at(tokens, ids, i);
        int64_t first = i - i % (WAYS * run), end = sg_smaller(first + WAYS * run, count);
        int64_t before = 0;
        for (int64_t start = first; start < end; start += run) {
            int64_t low = start, high = sg_smaller(start + run, end);
            while (low < high) {
                int64_t middle = (low + high) / 2;
                token other = token_at(tokens, ids, middle);
                if (other.id < own.id || (other.id == own.id && other.position < own.position))
                    low = middle + 1;
                else
                    high = middle;
            }
            before += low - start;
        }
        merged[first + before] = own;
    }
}

/* There must be at least one id. Returns nullptr on an error. */
static const token *sort_tokens(sg_call call, const int64_t *ids, int64_t count)
{
    sg_array scratch;
    sg_shape shape = {3, {2, count, sizeof(token)}};
    if (!library->scratch(call, &scratch, SG_U8, &shape))
        return nullptr;
    token *sorted = data_of(&scratch, token{}), *spare = sorted + count;
    for (int64_t run = 1; run == 1 || run < count; run *= WAYS) {
        if (!launch(call, merge, blocks_for(call, count), BLOCK, spare, run == 1 ? nullptr : sorted,
                    ids, count, run))
            return nullptr;
        std::swap(sorted, spare);
    }
    return sorted;
}

/* The block that has the first token of a row sums the gradients of all the tokens of that row. */
template <class real>
static __global__ void lookup_grad(int64_t count, int64_t width, real *dtable, const real *dy,
                                   const token *sorted, int64_t rows)
{
    for (int64_t i = blockIdx.x; i < count; i += gridDim.x) {
        int64_t id = sorted[i].id;
        if ((i > 0 && sorted[i - 1].id == id) || id < 0 || id >= rows)
            continue;
        for (int64_t j = threadIdx.x; j < width; j += blockDim.x) {
            double total = 0;
            for (int64_t k = i; k < count && sorted[k].id == id; k++)
                total += dy[sorted[k].position * width + j];
            dtable[id * width + j] += (real)total;
        }
    }
}

bool gpu_lookup_grad(sg_call call, const sg_array *dtable, const sg_array *dy, const sg_array *ids)
{
    if (sg_shape_count(&dy->shape) == 0)
        return true;
    const token *sorted = sort_tokens(call, data_of(ids, int64_t{}), sg_shape_count(&ids->shape));
    return sorted && with_real(dy->dtype, [&](auto zero) {
               return each_row(call, lookup_grad<decltype(zero)>, dy->shape, data_of(dtable, zero),
                               data_of(dy, zero), sorted, dtable->shape.dim[0]);
           });
}
