#include "zeroing.h"

/* Sets the grad of each of the n parameters to 0. */
void zero_grads(Value **params, int n)
{
    TODO();
}

/* One step of gradient descent on f. Gives the loss before the step. The parameters' grads may hold
 * anything at the start, and hold this step's gradients at the end. Every node that was there
 * before the call stays, and no other. */
double train_step(Loss f, Value **params, int n, double rate)
{
    TODO();
}
