#include "loss.h"

/* The mean of (y[i] - targets[i])^2, over n examples. */
Value *mean_squared_error(Value **y, const double *targets, int n)
{
    Value *total = leaf(0);
    for (int i = 0; i < n; i++) {
        Value *error = sub(y[i], leaf(targets[i]));
        total = add(total, mul(error, error));
    }
    return divide(total, leaf(n));
}

/* The mean of relu(1 - labels[i] * scores[i]), over n examples. Each label is 1 or -1. */
Value *hinge_loss(Value **scores, const double *labels, int n)
{
    Value *total = leaf(0);
    for (int i = 0; i < n; i++) {
        Value *margin = mul(leaf(labels[i]), scores[i]);
        total = add(total, relu(sub(leaf(1), margin)));
    }
    return divide(total, leaf(n));
}

/* strength times the sum of the squares of the n parameters. */
Value *weight_penalty(Value **params, int n, double strength)
{
    Value *total = leaf(0);
    for (int i = 0; i < n; i++)
        total = add(total, mul(params[i], params[i]));
    return mul(leaf(strength), total);
}
