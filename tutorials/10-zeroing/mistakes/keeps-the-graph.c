/* Wrong on purpose: no node is ever dropped. */
#include "zeroing.h"

void zero_grads(Value **params, int n)
{
    for (int i = 0; i < n; i++)
        params[i]->grad = 0;
}

double train_step(Loss f, Value **params, int n, double rate)
{

    Value *loss = f(params);
    zero_grads(params, n);
    backward(loss);
    descend(params, n, rate);
    double number = loss->data;

    return number;
}
