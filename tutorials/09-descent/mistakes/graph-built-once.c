/* Wrong on purpose: every step uses the gradient at the start. */
#include "descent.h"

void descend(Value **params, int n, double rate)
{
    for (int i = 0; i < n; i++)
        params[i]->data -= rate * params[i]->grad;
}

void minimise(Loss f, double *x, int n, double rate, int steps)
{
    Value *params[MOST_UNKNOWNS];
    for (int i = 0; i < n; i++)
        params[i] = leaf(x[i]);
    backward(f(params));
    for (int step = 0; step < steps; step++) {
        descend(params, n, rate);
        for (int i = 0; i < n; i++)
            x[i] = params[i]->data;
    }
}
