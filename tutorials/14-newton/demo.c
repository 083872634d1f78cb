#include "newton.h"

static Value *hollow(Value *x)
{
    return add(x, divide(leaf(4), x));
}

static Value *hill(Value *x)
{
    return sub(leaf(0), mul(x, x));
}

int main(void)
{
    Value *x = leaf(2), *y = power(x, leaf(3));
    for (int k = 1; k <= 4; k++) {
        y = derivative(y, x);
        printf("derivative %d of x^3 at 2: %g\n", k, y->data);
    }

    printf("\nstep   descent at rate 0.1        Newton\n");
    double position = 1;
    for (int step = 0; step <= 6; step++) {
        printf("%4d %21.9f %13.9f\n", step, position, newton(hollow, 1, step));
        x = leaf(position);
        position -= 0.1 * derivative(hollow(x), x)->data;
    }
    printf("\nNewton on -x^2, from 5, ends at %g\n", newton(hill, 5, 1));
    return 0;
}
