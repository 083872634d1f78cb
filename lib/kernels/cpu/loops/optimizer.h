/* The optimizers' loops. */
#include "kernels/optimizer_rules.h"

SG_VECTORISED static void sgd_elements(const void *job, int64_t start, int64_t stop)
{
    const sg_optimizer_rule *rule = ((const sg_optimizer_job *)job)->rule;
    const sg_param_update *param = ((const sg_optimizer_job *)job)->param;
    const sgd_hyperparameters h = sgd_hyperparameters_of(rule);
    real *p = param->data, *velocity = param->mean;
    const real *grad = param->grad;
    if (rule->momentum == 0) {
#pragma omp simd
        for (int64_t i = start; i < stop; i++)
            sgd_step(&h, p + i, grad[i]);
        return;
    }
#pragma omp simd
    for (int64_t i = start; i < stop; i++)
        momentum_step(&h, p + i, grad[i], velocity + i);
}

SG_VECTORISED static void adam_elements(const void *job, int64_t start, int64_t stop)
{
    const sg_param_update *param = ((const sg_optimizer_job *)job)->param;
    const adam_hyperparameters h =
        adam_hyperparameters_of(((const sg_optimizer_job *)job)->rule, param);
    real *p = param->data, *m = param->mean, *v = param->square;
    const real *grad = param->grad;
#pragma omp simd
    for (int64_t i = start; i < stop; i++)
        adam_step(&h, p + i, grad[i], m + i, v + i);
}
