#include "chain.h"
#include "judge.h"

static void check_local(const char *formula, const Value *y, double first, double second)
{
    trying("y = %s", formula);
    for (int i = 0; i < y->input_count; i++) {
        double got = local(y, i);
        suspect("op-left-out", got == 0, "Is there a case for this op?");
        suspect("same-input", i == 1 && near(got, first), "Pass i on to the rule.");
        expect(phrase("local(y, %d)", i), got, i == 0 ? first : second);
    }
}

/* `other` is the local derivative for the node's other input. */
static void expect_link(const char *name, const Value *v, const char *user, int i, double upstream,
                        double slope, double other)
{
    suspect("wrong-order", v->grad == 0,
            "Either this line is missing, or it runs before the upstream gradient is set. Work "
            "from the loss down.");
    suspect("no-upstream", near(v->grad, slope),
            "That is the local derivative alone. Multiply it by the upstream gradient.");
    suspect("adds-slopes", near(v->grad, upstream + slope),
            "Along a chain, slopes are multiplied, and not added.");
    suspect("other-input", near(v->grad, upstream * other),
            "That is the gradient of the op's other input. See chain.h for which is input 0.");
    suspect("wrong-node", true,
            phrase("%s is input %d of %s, and the local derivative belongs to the node that uses "
                   "it. So this line needs n.%s->grad and local(n.%s, %d).",
                   name, i, user, user, user, i));
    expect(phrase("%s.grad", name), v->grad, upstream * slope);
}

static void check_neuron(double x, double w, double b, double target)
{
    trying("the neuron at x = %g, w = %g, b = %g, target = %g", x, w, b, target);
    Neuron n = build_neuron(x, w, b, target);
    backward_by_hand(n);
    suspect("no-start", n.loss->grad == 0,
            "Every gradient is a multiple of this one, so start with d loss / d loss.");
    expect("loss.grad", n.loss->grad, 1);
    double y = tanh(x * w + b), at_y = 2 * (y - target), at_sum = at_y * (1 - y * y);
    expect_link("error", n.error, "loss", 0, 1, at_y, INFINITY);
    expect_link("y", n.y, "error", 0, at_y, 1, -1);
    expect_link("sum", n.sum, "y", 0, at_y, 1 - y * y, INFINITY);
    expect_link("xw", n.xw, "sum", 0, at_sum, 1, INFINITY);
    expect_link("b", n.b, "sum", 1, at_sum, 1, INFINITY);
    expect_link("w", n.w, "xw", 1, at_sum, x, w);
    expect_link("x", n.x, "xw", 0, at_sum, w, x);
}

void check(void)
{
    Value *two = leaf(2), *five = leaf(5);
    check_local("2 + 5", add(two, five), 1, 1);
    check_local("2 * 5", mul(two, five), 5, 2);
    check_local("2 - 5", sub(two, five), 1, -1);
    check_local("relu(2)", relu(two), 1, 0);
    check_local("relu(-2)", relu(leaf(-2)), 0, 0);
    check_local("2 / 5", divide(two, five), 0.2, -0.08);
    check_local("2 ^ 5", power(two, five), 80, 32 * log(2));
    check_local("tanh(2)", tanh_of(two), 1 / (cosh(2) * cosh(2)), 0);
    check_neuron(2, -0.5, 1.5, 1);
    check_neuron(-3, 0.25, 0.1, -1);
    check_neuron(0.5, 4, -1, 0.3);
}
