#include "zeroing.h"

static Value *bowl(Value **p)
{
    return power(sub(p[0], leaf(3)), leaf(2));
}

int main(void)
{
    Value *stale = leaf(0), *fresh = leaf(0);
    plot_start("The same loss and rate, with and without zeroing", "step", "x");
    printf("%6s %17s %17s\n", "", "never zeroed", "zeroed");
    printf("%6s %8s %8s %8s %8s\n", "step", "x.grad", "new x", "x.grad", "new x");
    for (int step = 1; step <= 60; step++) {
        backward(bowl(&stale));
        descend(&stale, 1, 0.1);
        train_step(bowl, &fresh, 1, 0.1);
        if (step <= 3 || step == 6 || step == 13 || step == 26)
            printf("%6d %8.2f %8.2f %8.2f %8.2f\n", step, stale->grad, stale->data, fresh->grad,
                   fresh->data);
        plot_curve("never zeroed", step, stale->data);
        plot_curve("zeroed", step, fresh->data);
    }
    plot_save("zeroing");

    drop_values(0);
    double start = 0;
    minimise(bowl, &start, 1, 0.1, 1000);
    printf("\nnodes after 1000 steps of minimise:   %d\n", value_count());
    drop_values(0);
    Value *x = leaf(0);
    for (int step = 0; step < 1000; step++)
        train_step(bowl, &x, 1, 0.1);
    printf("nodes after 1000 steps of train_step: %d\n", value_count());
    return 0;
}
