/* The optimizers' loops. */
#include "kernels/optimizer_rules.h"

SG_VECTORISED static void sgd_elements(const void *job, int64_t start, int64_t stop)
{
    const sg_optimizer_rule *rule = ((const sg_optimizer_job *)job)->rule;
    const sg_param_update *mover = ((const sg_optimizer_job *)job)->mover;
    const sgd_settings settings = sgd_settings_of(rule);
    real *p = mover->data, *velocity = mover->mean;
    const real *grad = mover->grad;
    if (rule->momentum == 0) {
#pragma omp simd
        for (int64_t i = start; i < stop; i++)
            sgd_step(&settings, p + i, grad[i]);
        return;
    }
#pragma omp simd
    for (int64_t i = start; i < stop; i++)
        momentum_step(&settings, p + i, grad[i], velocity + i);
}

SG_VECTORISED static void adam_elements(const void *job, int64_t start, int64_t stop)
{
    const sg_param_update *mover = ((const sg_optimizer_job *)job)->mover;
    const adam_settings settings = adam_settings_of(((const sg_optimizer_job *)job)->rule, mover);
    real *p = mover->data, *m = mover->mean, *v = mover->square;
    const real *grad = mover->grad;
#pragma omp simd
    for (int64_t i = start; i < stop; i++)
        adam_step(&settings, p + i, grad[i], m + i, v + i);
}
