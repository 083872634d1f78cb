#include "slope.h"

/* The derivative of f at x, estimated by the central difference with the step h. */
double slope(double (*f)(double), double x, double h)
{
    TODO();
}

/* f takes an array of n numbers. Sets slopes[i] to the partial derivative of f with respect to
 * x[i]. When the function returns, x must hold its original numbers. */
void gradient(double (*f)(const double *x), double *x, int n, double h, double *slopes)
{
    TODO();
}
