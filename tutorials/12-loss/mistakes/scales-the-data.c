/* Wrong on purpose: the total's number is divided, and the graph does not know. */
#include "loss.h"

Value *mean_squared_error(Value **y, const double *targets, int n)
{
    Value *total = leaf(0);
    for (int i = 0; i < n; i++) {
        Value *error = sub(y[i], leaf(targets[i]));
        total = add(total, mul(error, error));
    }
    total->data /= n;
    return total;
}

Value *hinge_loss(Value **scores, const double *labels, int n)
{
    Value *total = leaf(0);
    for (int i = 0; i < n; i++) {
        Value *margin = mul(leaf(labels[i]), scores[i]);
        total = add(total, relu(sub(leaf(1), margin)));
    }
    return divide(total, leaf(n));
}

Value *weight_penalty(Value **params, int n, double strength)
{
    Value *total = leaf(0);
    for (int i = 0; i < n; i++)
        total = add(total, mul(params[i], params[i]));
    return mul(leaf(strength), total);
}
