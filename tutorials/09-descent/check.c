#include "descent.h"
#include "judge.h"

static int graphs_built;

static Value *bowl(Value **p)
{
    graphs_built++;
    return power(sub(p[0], leaf(3)), leaf(2));
}

static Value *valley(Value **p)
{
    return add(mul(p[0], p[0]), mul(mul(p[0], p[1]), p[1]));
}

static void check_descend(double data, double grad, double rate)
{
    trying("descend at rate %g, for data = %g and grad = %g", rate, data, grad);
    Value *p = leaf(data);
    p->grad = grad;
    descend(&p, 1, rate);
    suspect("uphill", near(p->data, data + rate * grad),
            "The gradient points uphill, and you went with it. Subtract the step.");
    suspect("no-rate", near(p->data, data - grad),
            "You took the whole gradient as the step. Multiply it by the rate.");
    expect("data", p->data, data - rate * grad);
    expect("grad", p->grad, grad);
}

/* Each step shrinks the distance to 3 by the factor 1 - 2 * rate. */
static void check_bowl(double rate, int steps)
{
    trying("minimise (x - 3)^2 from x = 0, at rate %g, with steps = %d", rate, steps);
    double x = 0;
    graphs_built = 0;
    minimise(bowl, &x, 1, rate, steps);
    suspect("not-copied-back", x == 0,
            "x has not moved. Call backward and then descend, and copy each leaf's data into x.");
    suspect("graph-built-once", graphs_built < steps,
            "f was called less often than once a step. A graph holds the numbers of the point at "
            "which it was built, so each step needs a new one.");
    suspect("old-leaves", steps == 2 && near(x, 6 * rate + rate * (12 - 12 * rate)),
            "The second step used the first gradient and the second, added up. Make new leaves in "
            "every step: their grad starts at 0.");
    expect("x", x, 3 - 3 * pow(1 - 2 * rate, steps));
}

void check(void)
{
    check_descend(0, -6, 0.1);
    check_descend(5, 2, 0.25);

    trying("descend at rate 0.5, for three parameters at 0 with gradients 2, 4 and 6");
    Value *p[3];
    for (int i = 0; i < 3; i++)
        p[i] = leaf(0), p[i]->grad = 2 * (i + 1);
    descend(p, 3, 0.5);
    for (int i = 0; i < 3; i++)
        expect(phrase("params[%d]->data", i), p[i]->data, -(i + 1));

    check_bowl(0.1, 1);
    check_bowl(0.1, 2);
    check_bowl(0.1, 0);
    check_bowl(0.3, 7);

    trying("minimise a*a + a*b*b from a = 1, b = 2, at rate 0.05, with steps = 3");
    double x[] = {1, 2}, a = 1, b = 2;
    minimise(valley, x, 2, 0.05, 3);
    for (int step = 0; step < 3; step++) {
        double da = 2 * a + b * b, db = 2 * a * b;
        a -= 0.05 * da, b -= 0.05 * db;
    }
    expect("a", x[0], a);
    expect("b", x[1], b);
}
