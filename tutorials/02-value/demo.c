#include "value.h"

int main(void)
{
    Value *a = named("a", leaf(2)), *b = named("b", leaf(-3)), *c = named("c", leaf(10));
    Value *ab = named("ab", mul(a, b));
    show(named("y", add(ab, c)));

    printf("\n");
    Value *x = named("x", leaf(2)), *y = x;
    for (int i = 0; i < 2; i++)
        y = mul(y, x);
    show(named("y", y));
    return 0;
}
