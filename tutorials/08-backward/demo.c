#include "backward.h"

int main(void)
{
    Value *a = named("a", leaf(1)), *b = named("b", mul(a, leaf(2)));
    Value *c = named("c", mul(b, leaf(3))), *d = named("d", add(b, c));
    Value *order[6];
    int count = list_nodes(d, order);
    backward(d);
    for (int k = count - 1; k >= 0; k--)
        if (order[k]->name)
            printf("%s.grad = %g\n", order[k]->name, order[k]->grad);

    Value *x = leaf(1), *y = x;
    for (int k = 0; k < 1000; k++)
        y = add(y, y);
    backward(y);
    printf("\n1000 additions: x.grad = %g, which is 2^%g\n", x->grad, log2(x->grad));
    return 0;
}
