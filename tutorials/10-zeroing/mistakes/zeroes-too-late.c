/* Wrong on purpose: the gradients are zeroed before they are used. */
#include "zeroing.h"

void zero_grads(Value **params, int n)
{
    for (int i = 0; i < n; i++)
        params[i]->grad = 0;
}

double train_step(Loss f, Value **params, int n, double rate)
{
    int keep = value_count();
    Value *loss = f(params);
    backward(loss);
    zero_grads(params, n);
    descend(params, n, rate);
    double number = loss->data;
    drop_values(keep);
    return number;
}
