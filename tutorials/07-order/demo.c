#include "order.h"

static Value *a, *two, *three, *b, *c, *d;

static void build(void)
{
    a = leaf(1), two = leaf(2), three = leaf(3);
    b = named("b", mul(a, two));
    c = named("c", mul(b, three));
    d = named("d", add(b, c));
}

/* Takes the nodes in the order of their letters. */
static void try_order(const char *letters)
{
    build();
    d->grad = 1;
    for (const char *letter = letters; *letter; letter++) {
        pass_back(*letter == 'b' ? b : *letter == 'c' ? c : d);
        printf("%c passes back:   c.grad = %g   b.grad = %g   a.grad = %g\n", *letter, c->grad,
               b->grad, a->grad);
    }
    printf("\n");
}

int main(void)
{
    try_order("dbcb");
    try_order("dbc");
    try_order("dcb");

    build();
    backward_when_ready(d, (Value *[]){b, three, d, a, c, two}, 6);
    printf("backward_when_ready gives a.grad = %g\n", a->grad);
    return 0;
}
