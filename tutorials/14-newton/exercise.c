#include "newton.h"

/* A node for d y / d y->inputs[i], built on y and its inputs. y is not a leaf. */
Value *local_node(Value *y, int i)
{
    TODO();
}

/* A node for dy/dx, as the sum over all paths. */
Value *derivative(Value *y, Value *x)
{
    TODO();
}

/* Takes `steps` steps of Newton's method towards a minimum of f, and gives the end point. */
double newton(Value *(*f)(Value *x), double start, int steps)
{
    TODO();
}
