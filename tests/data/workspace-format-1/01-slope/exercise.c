#include "slope.h"

double slope(double (*f)(double), double x, double h)
{
    double rise = f(x + h) - f(x - h);
    return rise / 2 / h;
}

void gradient(double (*f)(const double *x), double *x, int n, double h, double *slopes)
{
    for (int i = 0; i < n; i++) {
        double old = x[i];
        x[i] = old + h;
        slopes[i] = f(x);
        x[i] = old - h;
        slopes[i] = (slopes[i] - f(x)) / 2 / h;
        x[i] = old;
    }
}
