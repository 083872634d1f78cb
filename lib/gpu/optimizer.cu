/* One launch updates many parameters, because a launch costs more than the arithmetic for a small
 * parameter. The parameters are divided into chunks, and each block looks up the parameter that its
 * chunk belongs to. */
#include <stddef.h>

#include "gpu/gpu.cuh"

enum { CHUNK = 2 * BLOCK, PER_LAUNCH = 128 }; /* elements, and parameters */

/* The same update rules as on the CPU, for either type. */
template <class real> struct rules_for {
#include "kernels/optimizer_rules.h"
};

/* The host computes the hyperparameters, because that needs float64, which is slow on a GPU. */
template <class real> struct hyperparameters {
    typename rules_for<real>::sgd_hyperparameters sgd;
    typename rules_for<real>::adam_hyperparameters adam;
};

template <class real>
static hyperparameters<real> hyperparameters_of(const sg_optimizer_rule *rule,
                                                const sg_param_update *param)
{
    hyperparameters<real> h = {rules_for<real>::sgd_hyperparameters_of(rule), {}};
    if (rule->adam)
        h.adam = rules_for<real>::adam_hyperparameters_of(rule, param);
    return h;
}

struct entry {
    sg_param_update param;
    int64_t first_chunk;
    hyperparameters<float> in_float32;
    hyperparameters<double> in_float64;
};

enum algorithm { SGD, MOMENTUM, ADAM };

template <class real>
static __device__ void update_chunk(algorithm kind, hyperparameters<real> h, sg_param_update param,
                                    int64_t start)
{
    typedef rules_for<real> rules;
    real *p = static_cast<real *>(param.data), *m = static_cast<real *>(param.mean),
         *v = static_cast<real *>(param.square);
    const real *grad = static_cast<const real *>(param.grad);
    for (int64_t i = start + threadIdx.x; i < sg_smaller(start + CHUNK, param.count); i += BLOCK)
        if (kind == ADAM)
            rules::adam_step(&h.adam, p + i, grad[i], m + i, v + i);
        else if (kind == MOMENTUM)
            rules::momentum_step(&h.sgd, p + i, grad[i], m + i);
        else
            rules::sgd_step(&h.sgd, p + i, grad[i]);
}

/* This goes in the staging buffer, because the learning rate and Adam's corrections change. */
struct update {
    algorithm kind;
    entry entries[PER_LAUNCH];
};

/* After a bad label the gradients are wrong. The host does not know that yet, so the kernel itself
 * skips the update. */
static __global__ void optimizer_step(const update *u, int64_t count, int64_t chunks,
                                      const sg_bad_index *bad)
{
    if (bad->call.graph)
        return;
    for (int64_t chunk = blockIdx.x; chunk < chunks; chunk += gridDim.x) {
        /* Entry `low` starts at or before this chunk, and `high` after it. */
        int64_t low = 0, high = count;
        while (high - low > 1) {
            int64_t middle = (low + high) / 2;
            (u->entries[middle].first_chunk <= chunk ? low : high) = middle;
        }
        const entry &e = u->entries[low];
        if (e.param.dtype == SG_F32)
            update_chunk(u->kind, e.in_float32, e.param, (chunk - e.first_chunk) * CHUNK);
        else
            update_chunk(u->kind, e.in_float64, e.param, (chunk - e.first_chunk) * CHUNK);
    }
}

/* The gradients are also wrong if an earlier job could not be sent. */
static gpu_status send_update(const sg_gpu *gpu, const update *u, int64_t count, int64_t chunks)
{
    if (gpu->job_failed)
        return cudaSuccess;
    return send_kernel<const update *, int64_t, int64_t, const sg_bad_index *>(
        gpu, optimizer_step, (unsigned)sg_smaller(chunks, gpu->max_blocks), BLOCK, u, count, chunks,
        gpu->bad);
}

/* The optimizer step ends a training step, so the list of jobs is sent here. */
bool gpu_optimizer_step(sg_call call, const sg_optimizer_rule *rule, const sg_param_update *updates,
                        int64_t count)
{
    update u;
    u.kind = rule->adam ? ADAM : rule->momentum != 0 ? MOMENTUM : SGD;
    for (int64_t done = 0; done < count; done += PER_LAUNCH) {
        int64_t n = sg_smaller(PER_LAUNCH, count - done), chunks = 0;
        for (int64_t k = 0; k < n; k++) {
            const sg_param_update *param = &updates[done + k];
            u.entries[k] = {*param, chunks, hyperparameters_of<float>(rule, param),
                            hyperparameters_of<double>(rule, param)};
            chunks += divide_up(param->count, CHUNK);
        }
        if (chunks == 0)
            continue;
        const void *staged = stage_bytes(call, &u, offsetof(update, entries) + n * sizeof(entry));
        if (!staged ||
            !queue_job(call, send_update, static_cast<const update *>(staged), n, chunks))
            return false;
    }
    return flush(call);
}
