#include "judge.h"
#include "twice.h"

static void check_one_use(void)
{
    trying("pass_back(y) for y = a * b at a = 2, b = 5, with y.grad = 10");
    Value *a = leaf(2), *b = leaf(5), *y = mul(a, b);
    y->grad = 10;
    pass_back(y);
    suspect("no-upstream", a->grad == 5,
            "That is the local derivative alone. Multiply it by y->grad, and leave that as it is.");
    expect("a.grad", a->grad, 50);
    expect("b.grad", b->grad, 20);
    expect("y.grad", y->grad, 10);

    trying("pass_back(y) for y = relu(a) at a = 2, with y.grad = -3");
    suspect_crash("always-two", "Not every node has two inputs. Loop up to y->input_count.");
    a = leaf(2), y = relu(a);
    y->grad = -3;
    pass_back(y);
    expect("a.grad", a->grad, -3);

    trying("pass_back(a) for a leaf");
    suspect_crash("always-two", "A leaf has no inputs. Loop up to y->input_count.");
    pass_back(a);
    expect("a.grad", a->grad, -3);
}

static void check_two_uses(void)
{
    trying("b = a + a at a = 1");
    Value *a = leaf(1), *b = add(a, a);
    b->grad = 1;
    pass_back(b);
    suspect("assigns", a->grad == 1,
            "a is used twice, and only one contribution arrived. Did you "
            "write = where += belongs?");
    expect("a.grad", a->grad, 2);

    trying("b = a * 3 and y = a * b at a = 2, after pass_back(y) alone");
    a = leaf(2), b = mul(a, leaf(3));
    Value *y = mul(a, b);
    y->grad = 1;
    pass_back(y);
    suspect("goes-on", a->grad == 12,
            "pass_back takes one step, and must not call itself. The "
            "next lesson shows why.");
    expect("a.grad", a->grad, 6);

    trying("b = a * 3 and y = a * b at a = 2, after pass_back(y) and pass_back(b)");
    pass_back(b);
    suspect("assigns", a->grad == 6,
            "What y sent to a was wiped out. Add to the grad that is there.");
    expect("a.grad", a->grad, 12);
}

static void check_paths(void)
{
    Value *a = leaf(2), *b = leaf(5);
    trying("sum_over_paths(a, a)");
    expect("the result", sum_over_paths(a, a), 1);
    trying("sum_over_paths(b, a) for two leaves");
    double got = sum_over_paths(b, a);
    suspect("total-not-set", got != 1,
            "A leaf has no inputs, so this is your total as it started. A local variable starts as "
            "rubbish: set it to 0.");
    expect("the result", got, 0);
    trying("sum_over_paths(y, a) for y = (a * 5) * 3");
    got = sum_over_paths(mul(mul(a, b), leaf(3)), a);
    suspect("adds-along-path", got > 7 && got != 15,
            "Along one path, multiply the local derivatives.");
    expect("the result", got, 15);

    trying("sum_over_paths(y, a) for y = a * (a * 3) at a = 2");
    got = sum_over_paths(mul(a, mul(a, leaf(3))), a);
    suspect("one-path", got == 6, "There are two paths from a to y, and only one was counted.");
    expect("the result", got, 12);

    trying("sum_over_paths(y, a) for y = a * b at a = 2, b = 2");
    got = sum_over_paths(mul(a, leaf(2)), a);
    suspect("compares-numbers", got == 4,
            "b was taken for a, since it holds the same number. "
            "Compare the pointers.");
    expect("the result", got, 2);

    trying("sum_over_paths(y, u) for u = a * 5 and y = u * 3");
    Value *u = mul(a, b);
    got = sum_over_paths(mul(u, leaf(3)), u);
    suspect("stops-at-leaves", got == 0,
            "x need not be a leaf. Ask whether y is x first, whatever its op.");
    expect("the result", got, 3);

    trying("sum_over_paths(y, u) for u = a * 5 and y = tanh(u - u / 1.25) at a = 2");
    Value *y = tanh_of(sub(u, divide(u, leaf(1.25))));
    expect("the result", sum_over_paths(y, u), 0.2 / (cosh(2) * cosh(2)));
    insist(a->grad == 0 && u->grad == 0 && y->grad == 0, "a grad has changed");
}

void check(void)
{
    check_one_use();
    check_two_uses();
    check_paths();
}
