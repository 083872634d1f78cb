#include "slope.h"

/* The slope of f at x, by the central difference with a nudge of h. */
double slope(double (*f)(double), double x, double h)
{
    TODO();
}

/* f takes an array of n numbers. Sets slopes[i] to the slope of f along x[i], with the others held
 * still. Afterwards x holds what it held before. */
void gradient(double (*f)(const double *x), double *x, int n, double h, double *slopes)
{
    TODO();
}
