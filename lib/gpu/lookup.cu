/* The gradient of an embedding. Many tokens may select the same row of the table, and their
 * gradients must be summed without atomics. So the tokens are sorted by id, which makes those of
 * one row adjacent. */
#include <utility>

#include "gpu/block.cuh"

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

/* One level of a tree of sums, so that an id that fills the batch is not added up by one block. The
 * sorted tokens are divided into spans of WAYS * step. In each span, the first token of an id adds
 * up the sums that the level below has left at every step-th token. If that completes the id's sum,
 * it goes into the table. */
template <class real>
static __global__ void lookup_grad(int64_t count, int64_t width, real *dtable, double *sums,
                                   const real *dy, const token *sorted, int64_t rows, int64_t step)
{
    for (int64_t i = blockIdx.x; i < count; i += gridDim.x) {
        int64_t id = sorted[i].id, span = WAYS * step, next = i - i % step + step,
                end = i - i % span + span;
        auto has_id = [&](int64_t k) { return k >= 0 && k < count && sorted[k].id == id; };
        bool is_first = !has_id(i - 1), is_done = step > 1 && is_first && !has_id(next);
        if (id < 0 || id >= rows || is_done || !(is_first || i % span == 0))
            continue;
        for (int64_t j = threadIdx.x; j < width; j += blockDim.x) {
            auto term = [&](int64_t k) {
                return step > 1 ? sums[k * width + j] : dy[sorted[k].position * width + j];
            };
            double sum = term(i);
            for (int64_t k = next; k < end && has_id(k); k += step)
                sum += term(k);
            if (is_first && !has_id(end))
                dtable[id * width + j] += (real)sum;
            else
                sums[i * width + j] = sum;
        }
    }
}

bool gpu_lookup_grad(sg_call call, const sg_array *dtable, const sg_array *dy, const sg_array *ids)
{
    if (sg_shape_count(&dy->shape) == 0)
        return true;
    int64_t count = sg_shape_count(&ids->shape);
    const token *sorted = sort_tokens(call, data_of(ids, int64_t{}), count);
    sg_array sums;
    bool ok = sorted && library->scratch(call, &sums, SG_F64, &dy->shape);
    for (int64_t step = 1; ok && (step == 1 || step < count); step *= WAYS)
        ok = with_real(dy->dtype, [&](auto zero) {
            return each_row(call, lookup_grad<decltype(zero)>, dy->shape, data_of(dtable, zero),
                            data_of(&sums, 0.0), data_of(dy, zero), sorted, dtable->shape.dim[0],
                            step);
        });
    return ok;
}
