/* One launch moves many parameters, since a launch costs more than a small parameter's arithmetic.
 * The parameters are cut into chunks, and a block looks up whose chunk it has. */
#include <stddef.h>

#include "gpu/gpu.cuh"

enum { CHUNK = 2 * BLOCK, AT_ONCE = 128 }; /* elements, and parameters */

struct entry {
    sg_param_update mover;
    int64_t first_chunk;
};

/* The CPU's own code, for either type. */
template <class real> struct rules_for {
#include "kernels/optimizer_rules.h"
};

template <class real>
static __device__ void move_chunk(const sg_optimizer_rule &rule, const sg_param_update &mover,
                                  int64_t start)
{
    typedef rules_for<real> rules;
    real *p = static_cast<real *>(mover.data), *m = static_cast<real *>(mover.mean),
         *v = static_cast<real *>(mover.square);
    const real *grad = static_cast<const real *>(mover.grad);
    auto sgd = rules::sgd_settings_of(&rule);
    auto adam =
        rule.adam ? rules::adam_settings_of(&rule, &mover) : typename rules::adam_settings{};
    for (int64_t i = start + threadIdx.x; i < sg_smaller(start + CHUNK, mover.count); i += BLOCK)
        if (rule.adam)
            rules::adam_step(&adam, p + i, grad[i], m + i, v + i);
        else if (rule.momentum != 0)
            rules::momentum_step(&sgd, p + i, grad[i], m + i);
        else
            rules::sgd_step(&sgd, p + i, grad[i]);
}

/* It goes in the parcel, since the learning rate and Adam's corrections change. */
struct update {
    sg_optimizer_rule rule;
    entry entries[AT_ONCE];
};

/* After a bad label the gradients are wrong. The host does not know yet, so the kernel refuses. */
static __global__ void optimizer_step(const update *u, int64_t count, int64_t chunks,
                                      const sg_bad_index *bad)
{
    if (bad->call.graph)
        return;
    sg_optimizer_rule rule = u->rule;
    for (int64_t chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x) {
        /* Entry `low` starts at or before this chunk, and `high` after it. */
        int64_t low = 0, high = count;
        while (high - low > 1) {
            int64_t middle = (low + high) / 2;
            (u->entries[middle].first_chunk <= chunk ? low : high) = middle;
        }
        entry e = u->entries[low];
        if (e.mover.dtype == SG_F32)
            move_chunk<float>(rule, e.mover, (chunk - e.first_chunk) * CHUNK);
        else
            move_chunk<double>(rule, e.mover, (chunk - e.first_chunk) * CHUNK);
    }
}

/* They are wrong, too, if an earlier job could not be sent. */
static outcome send_update(const sg_gpu *gpu, const update *u, int64_t count, int64_t chunks)
{
    if (gpu->has_lost_a_job)
        return cudaSuccess;
    return send_kernel<const update *, int64_t, int64_t, const sg_bad_index *>(
        gpu, optimizer_step, (unsigned)sg_smaller(chunks, gpu->most_blocks), BLOCK, u, count,
        chunks, gpu->bad);
}

/* An update ends a step, and so here the list of jobs is sent. */
bool gpu_optimizer_step(sg_call call, const sg_optimizer_rule *rule, const sg_param_update *updates,
                        int64_t count)
{
    update u;
    u.rule = *rule;
    for (int64_t done = 0; done < count; done += AT_ONCE) {
        int64_t n = sg_smaller(AT_ONCE, count - done), chunks = 0;
        for (int64_t k = 0; k < n; k++) {
            u.entries[k] = {updates[done + k], chunks};
            chunks += divide_up(updates[done + k].count, CHUNK);
        }
        if (chunks == 0)
            continue;
        const void *given = enclose(call, &u, offsetof(update, entries) + n * sizeof(entry));
        if (!given || !later(call, send_update, static_cast<const update *>(given), n, chunks))
            return false;
    }
    return flush(call);
}
