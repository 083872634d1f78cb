/* Wrong on purpose: the loss is read after its node is gone. */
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
    zero_grads(params, n);
    backward(loss);
    descend(params, n, rate);
    drop_values(keep);
    return loss->data;
}
