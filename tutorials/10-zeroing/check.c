#include "judge.h"
#include "zeroing.h"

enum { BOWL_NODES = 4 }; /* how many it makes */

static Value *bowl(Value **p)
{
    return power(sub(p[0], leaf(3)), leaf(2));
}

static Value *product(Value **p)
{
    return mul(p[0], p[1]);
}

/* One step on the bowl, at the rate 0.1. */
static void expect_step(Value *x)
{
    double start = x->data, old = x->grad, slope = 2 * (start - 3);
    int nodes = value_count();
    double loss = train_step(bowl, &x, 1, 0.1);
    suspect("keeps-the-difference", value_count() == BOWL_NODES,
            "Did you give drop_values the number of nodes to drop? It takes the number to keep, "
            "which is value_count() at the start.");
    suspect("drops-too-much", value_count() < nodes,
            "Nodes from before the step are gone. Ask value_count() how many there are at the "
            "start, and keep that many.");
    suspect("keeps-the-graph", value_count() > nodes,
            "The step's graph is still there. Take value_count() before you call f, and give it "
            "to drop_values at the end.");
    expect("the number of nodes afterwards", value_count(), nodes);
    suspect("zeroes-too-late", x->data == start && x->grad == 0,
            "x has not moved. Zero the gradients before backward: after it, they are needed.");
    suspect("stale-gradients", near(x->data, start - 0.1 * (old + slope)),
            "The old gradient was added to the new one. Zero the gradients before backward.");
    expect("x.data", x->data, start - 0.1 * slope);
    suspect("zeroes-afterwards", x->grad == 0,
            "Leave this step's gradients in place, for the caller to look at. Zero them before "
            "backward, and not at the end.");
    expect("x.grad", x->grad, slope);
    suspect("reads-dropped-loss", isnan(loss),
            "The loss was read after its node had been dropped. Copy the number out first.");
    expect("the loss", loss, (start - 3) * (start - 3));
}

void check(void)
{
    trying("zero_grads of three parameters with data 7 and grad 5");
    Value *p[3];
    for (int i = 0; i < 3; i++)
        p[i] = leaf(7), p[i]->grad = 5;
    zero_grads(p, 3);
    for (int i = 0; i < 3; i++) {
        expect(phrase("params[%d]->grad", i), p[i]->grad, 0);
        expect(phrase("params[%d]->data", i), p[i]->data, 7);
    }

    leaf(0); /* so that the number to keep is not BOWL_NODES */
    Value *x = leaf(0);
    for (int step = 1; step <= 3; step++) {
        trying("train_step number %d on (x - 3)^2, from x = %g at rate 0.1, with %d nodes in all",
               step, x->data, value_count());
        expect_step(x);
    }

    trying("train_step on a * b from a = 2, b = 5 at rate 0.5, with old gradients of 9");
    p[0] = leaf(2), p[1] = leaf(5);
    p[0]->grad = p[1]->grad = 9;
    expect("the loss", train_step(product, p, 2, 0.5), 10);
    expect("a.data", p[0]->data, -0.5);
    expect("b.data", p[1]->data, 4);
}
