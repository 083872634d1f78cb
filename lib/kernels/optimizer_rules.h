/* The update rules of SGD and Adam, as in PyTorch, for one element. The including file defines the
 * type `real`, and both the CPU and the GPU compile this code. The hyperparameters are rounded to
 * `real` first, so that the arithmetic on each element is not done in double. */
#include "kernels/kernels.h"

/* When a gradient stays 0, as a dead neuron's does, its running average decays into a subnormal
 * number. Rounding keeps it there, and arithmetic on subnormals is slow. So it is flushed to 0. */
SG_SHARED real flush_subnormal(real average)
{
    const real smallest = sizeof(real) == sizeof(float) ? FLT_MIN : (real)DBL_MIN;
    return fabs(average) < smallest ? 0 : average;
}

typedef struct sgd_hyperparameters {
    real lr, momentum, decay;
} sgd_hyperparameters;

SG_SHARED sgd_hyperparameters sgd_hyperparameters_of(const sg_optimizer_rule *rule)
{
    sgd_hyperparameters h = {(real)rule->lr, (real)rule->momentum, (real)rule->weight_decay};
    return h;
}

/* Without weight decay, p is not used at all: 0 p would be NaN where p is a mask of -infinity. */
SG_SHARED real with_decay(real grad, real decay, real p)
{
    return decay == 0 ? grad : grad + decay * p;
}

/* p -= lr (grad + decay p) */
SG_SHARED void sgd_step(const sgd_hyperparameters *h, real *p, real grad)
{
    *p -= h->lr * with_decay(grad, h->decay, *p);
}

/* velocity = momentum velocity + grad + decay p      p -= lr velocity */
SG_SHARED void momentum_step(const sgd_hyperparameters *h, real *p, real grad, real *velocity)
{
    *velocity = flush_subnormal(h->momentum * *velocity + with_decay(grad, h->decay, *p));
    *p -= h->lr * *velocity;
}

typedef struct adam_hyperparameters {
    real rate1, rate2, beta2, lr, unbias, eps, shrink;
} adam_hyperparameters;

SG_SHARED adam_hyperparameters adam_hyperparameters_of(const sg_optimizer_rule *rule,
                                                       const sg_param_update *param)
{
    adam_hyperparameters h = {.rate1 = (real)(1 - rule->beta1),
                              .rate2 = (real)(1 - rule->beta2),
                              .beta2 = (real)rule->beta2,
                              .lr = (real)(rule->lr / param->correction1),
                              .unbias = (real)(1 / sqrt(param->correction2)),
                              .eps = (real)rule->eps,
                              .shrink = (real)(1 - rule->lr * rule->weight_decay)};
    return h;
}

/* m and v are running averages of g and g^2. They start at 0, so they are too small by the factors
 * correction1 and correction2. After dividing by those, the update is p -= lr m / (sqrt(v) +
 * eps). */
SG_SHARED void adam_step(const adam_hyperparameters *h, real *p, real g, real *m, real *v)
{
    real old = *p, mean = *m + h->rate1 * (g - *m), square = h->beta2 * *v + h->rate2 * g * g;
    *m = flush_subnormal(mean);
    /* The square root of a subnormal v is about 1e-19 or less. That is negligible only if eps is
     * much larger. */
    *v = h->eps > (real)1e-12 ? flush_subnormal(square) : square;
    *p = h->shrink * old - h->lr * mean / (sqrt(square) * h->unbias + h->eps);
}
