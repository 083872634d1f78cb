/* The optimizers' rules, as PyTorch has them, for one element of the type `real`, which the
 * including file defines. The CPU and the GPU both compile this. Settings are rounded to `real`
 * first, or every element would be widened to double. */
#include "kernels/kernels.h"

/* An average whose gradients have stopped, as a dead unit's do, shrinks until it is too small for
 * a normal float. Rounding then holds it there, where arithmetic is much slower. So it becomes 0.
 */
SG_SHARED real or_zero(real average)
{
    const real smallest = sizeof(real) == sizeof(float) ? FLT_MIN : (real)DBL_MIN;
    return fabs(average) < smallest ? 0 : average;
}

typedef struct sgd_settings {
    real lr, momentum, decay;
} sgd_settings;

SG_SHARED sgd_settings sgd_settings_of(const sg_optimizer_rule *rule)
{
    sgd_settings s = {(real)rule->lr, (real)rule->momentum, (real)rule->weight_decay};
    return s;
}

/* No decay is not the same as 0 p, which is NaN for a mask of -infinity. */
SG_SHARED real with_decay(real grad, real decay, real p)
{
    return decay == 0 ? grad : grad + decay * p;
}

/* p -= lr (grad + decay p) */
SG_SHARED void sgd_step(const sgd_settings *s, real *p, real grad)
{
    *p -= s->lr * with_decay(grad, s->decay, *p);
}

/* velocity = momentum velocity + grad + decay p      p -= lr velocity */
SG_SHARED void momentum_step(const sgd_settings *s, real *p, real grad, real *velocity)
{
    *velocity = or_zero(s->momentum * *velocity + with_decay(grad, s->decay, *p));
    *p -= s->lr * *velocity;
}

typedef struct adam_settings {
    real rate1, rate2, beta2, lr, unbias, eps, shrink;
} adam_settings;

SG_SHARED adam_settings adam_settings_of(const sg_optimizer_rule *rule,
                                         const sg_param_update *mover)
{
    adam_settings s = {.rate1 = (real)(1 - rule->beta1),
                       .rate2 = (real)(1 - rule->beta2),
                       .beta2 = (real)rule->beta2,
                       .lr = (real)(rule->lr / mover->correction1),
                       .unbias = (real)(1 / sqrt(mover->correction2)),
                       .eps = (real)rule->eps,
                       .shrink = (real)(1 - rule->lr * rule->weight_decay)};
    return s;
}

/* m and v are running averages of g and g^2. They start at 0, which makes them too small by the
 * factors correction1 and correction2. With those divided out, p -= lr m / (sqrt(v) + eps). */
SG_SHARED void adam_step(const adam_settings *s, real *p, real g, real *m, real *v)
{
    real old = *p, mean = *m + s->rate1 * (g - *m), square = s->beta2 * *v + s->rate2 * g * g;
    *m = or_zero(mean);
    /* The root of so small a v is under 1e-19, which is nothing only beside a far larger eps. */
    *v = s->eps > (real)1e-12 ? or_zero(square) : square;
    *p = s->shrink * old - s->lr * mean / (sqrt(square) * s->unbias + s->eps);
}
