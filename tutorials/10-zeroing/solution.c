#include "zeroing.h"

/* Sets the grad of each of the n parameters to 0. */
void zero_grads(Value **params, int n)
{
    for (int i = 0; i < n; i++)
        params[i]->grad = 0;
}

/* One step of gradient descent on f. Gives the loss before the step. The parameters' grads may hold
 * anything at the start, and hold this step's gradients at the end. Every node that was there
 * before the call stays, and no other. */
double train_step(Loss f, Value **params, int n, double rate)
{
    int keep = value_count();
    Value *loss = f(params);
    zero_grads(params, n);
    backward(loss);
    descend(params, n, rate);
    double number = loss->data;
    drop_values(keep);
    return number;
}
