#include "slope.h"

static double cube(double x)
{
    return x * x * x;
}

static double f(const double *x)
{
    return x[0] * x[0] * x[1];
}

int main(void)
{
    plot_start("Error in the derivative of x^3 at 2", "k, where h = 10^-k", "error");
    plot_log_y();
    printf("    h         forward         central\n");
    for (int k = 1; k <= 16; k++) {
        double h = pow(10, -k);
        double forward = (cube(2 + h) - cube(2)) / h, central = slope(cube, 2, h);
        if (k <= 3 || k % 3 == 2 || k == 16)
            printf("1e-%02d  %14.10f  %14.10f\n", k, forward, central);
        plot_curve("forward difference", k, fabs(forward - 12));
        plot_curve("central difference", k, fabs(central - 12));
    }
    plot_save("errors");

    double x[] = {3, 2}, slopes[2];
    gradient(f, x, 2, 1e-5, slopes);
    printf("\nf(3, 2) = %g    df/da = %.6f    df/db = %.6f\n", f(x), slopes[0], slopes[1]);

    printf("\nx^3 is %g at 1.9 and %g at 2.1, and so up by %g from 2.\n", cube(1.9), cube(2.1),
           cube(2.1) - cube(2));
    return 0;
}
