/* The optimizers' rules, as PyTorch has them. Settings are copied to variables of the type `real`
 * first, or the loops would widen every element to double. */

/* No decay is not the same as 0 p, which is NaN for a mask of -infinity. */
SG_INLINE real with_decay(real grad, real decay, real p)
{
    return decay == 0 ? grad : grad + decay * p;
}

/* g = grad + decay p      velocity = momentum velocity + g      p -= lr velocity */
SG_VECTORISED static void sgd_elements(const void *job, int64_t start, int64_t stop)
{
    const sg_descent *step = ((const sg_descend_job *)job)->rule;
    const sg_mover *mover = ((const sg_descend_job *)job)->mover;
    real *p = mover->data, *velocity = mover->mean;
    const real *grad = mover->grad;
    real lr = (real)step->lr, momentum = (real)step->momentum, decay = (real)step->weight_decay;
    if (step->momentum == 0) {
#pragma omp simd
        for (int64_t i = start; i < stop; i++)
            p[i] -= lr * with_decay(grad[i], decay, p[i]);
        return;
    }
#pragma omp simd
    for (int64_t i = start; i < stop; i++) {
        velocity[i] = momentum * velocity[i] + with_decay(grad[i], decay, p[i]);
        p[i] -= lr * velocity[i];
    }
}

/* m and v are running averages of g and g^2. They start at 0, which makes them too small by the
 * factors correction1 and correction2. With those divided out, p -= lr m / (sqrt(v) + eps). */
SG_VECTORISED static void adam_elements(const void *job, int64_t start, int64_t stop)
{
    const sg_descent *step = ((const sg_descend_job *)job)->rule;
    const sg_mover *mover = ((const sg_descend_job *)job)->mover;
    real *p = mover->data, *m = mover->mean, *v = mover->square;
    const real *g = mover->grad;
    real rate1 = (real)(1 - step->beta1), rate2 = (real)(1 - step->beta2),
         beta2 = (real)step->beta2;
    real lr = (real)(step->lr / mover->correction1), unbias = (real)(1 / sqrt(mover->correction2));
    real eps = (real)step->eps, shrink = (real)(1 - step->lr * step->weight_decay);
#pragma omp simd
    for (int64_t i = start; i < stop; i++) {
        m[i] += rate1 * (g[i] - m[i]);
        v[i] = beta2 * v[i] + rate2 * g[i] * g[i];
        p[i] = shrink * p[i] - lr * m[i] / (sqrt(v[i]) * unbias + eps);
    }
}
