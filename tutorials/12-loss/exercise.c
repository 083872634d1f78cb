#include "loss.h"

/* The mean of (y[i] - targets[i])^2, over n examples. */
Value *mean_squared_error(Value **y, const double *targets, int n)
{
    TODO();
}

/* The mean of relu(1 - labels[i] * scores[i]), over n examples. Each label is 1 or -1. */
Value *hinge_loss(Value **scores, const double *labels, int n)
{
    TODO();
}

/* strength times the sum of the squares of the n parameters. */
Value *weight_penalty(Value **params, int n, double strength)
{
    TODO();
}
