#include "judge.h"
#include "newton.h"

typedef Value *(*Binary)(Value *, Value *);

static Value *tanh_first(Value *a, Value *b)
{
    return tanh_of(a);
}

static Value *relu_first(Value *a, Value *b)
{
    return relu(a);
}

static double local_at(Binary op, double a, double b, int i)
{
    return local(op(leaf(a), leaf(b)), i);
}

/* The node must hold the local derivative, and follow it when an input is nudged. */
static void check_local(const char *name, Binary op, double a, double b, int i)
{
    bool one_input = op == tanh_first || op == relu_first;
    trying("local_node(y, %d) for y = %s at a = %g%s", i, name, a,
           one_input ? "" : phrase(", b = %g", b));
    if (one_input)
        suspect_crash("reads-second-input", "This op has one input, so y->inputs[1] is NULL. Read "
                                            "b->data only for the ops that have a b.");

    Value *inputs[] = {leaf(a), leaf(b)}, *slope = local_node(op(inputs[0], inputs[1]), i);
    suspect("tanh-input", op == tanh_first && near(slope->data, 1 - a * a),
            "That is 1 - a * a. The rule needs the output: 1 - y * y.");
    suspect("zero-exponent", op == power && b == 0 && isnan(slope->data),
            "That was 0 times infinity. If b is 0, give leaf(0) without the formula.");
    expect("its data", slope->data, local_at(op, a, b, i));
    for (int k = 0; k < (op == power || one_input ? 1 : 2); k++) {
        double da = k == 0 ? 1e-5 : 0, db = k == 1 ? 1e-5 : 0;
        double got = sum_over_paths(slope, inputs[k]);
        suspect("zero-base", op == power && a == 0 && got == 0,
                "The slope is 0 here, but it changes when a does, so leaf(0) will not do. That is "
                "only for b = 0.");
        suspect("frozen-slope", got == 0,
                "The number is right, but it is frozen in a leaf, which does not know where it "
                "came from. Build it from the nodes y, a and b themselves.");
        expect(phrase("its own slope with respect to %s", k ? "b" : "a"), got,
               (local_at(op, a + da, b + db, i) - local_at(op, a - da, b - db, i)) / 2e-5);
    }
}

static void check_locals(void)
{
    for (int i = 0; i < 2; i++) {
        check_local("a + b", add, 2, 5, i);
        check_local("a - b", sub, 2, 5, i);
        check_local("a * b", mul, 2, 5, i);
        check_local("a / b", divide, 3, 2, i);
    }
    check_local("relu(a)", relu_first, 2, 0, 0);
    check_local("relu(a)", relu_first, -2, 0, 0);
    check_local("tanh(a)", tanh_first, 0.5, 0, 0);
    check_local("a ^ b", power, 2, 3, 0);
    check_local("a ^ b", power, -3, 2, 0);
    check_local("a ^ b", power, 0, 0, 0);
    check_local("a ^ b", power, 0, 2, 0);
    trying("local_node(y, 1) for y = a ^ b at a = 2, b = 3");
    expect("its data", local_node(power(leaf(2), leaf(3)), 1)->data, 0);
}

static void expect_derivatives(Value *y, Value *x, const double *expected)
{
    const char *names[] = {"first", "second", "third"};
    for (int k = 0; k < 3; k++) {
        y = derivative(y, x);
        suspect("frozen-path", k > 0 && y->data == 0,
                "The first derivative has lost its link to x. Build the sum with add and mul, "
                "from local_node and not from local.");
        expect(phrase("the %s derivative", names[k]), y->data, expected[k]);
    }
}

/* For a y whose slope is 0 at x. */
static void expect_curvature(Value *y, Value *x, double expected, const char *mistake,
                             const char *diagnosis)
{
    Value *first = derivative(y, x);
    expect("the first derivative", first->data, 0);
    double second = derivative(first, x)->data;
    suspect(mistake, second == 0, diagnosis);
    expect("the second derivative", second, expected);
}

static void check_flat_places(void)
{
    Value *x = leaf(0);
    trying("derivative, twice, of x^2 at x = 0");
    expect_curvature(power(x, leaf(2)), x, 2, "skips-zero-local",
                     "Do you skip a term whose local derivative is 0? A slope that is 0 here still "
                     "has a slope of its own, so keep every term.");
    trying("derivative, twice, of 3 * (x * x) at x = 0");
    expect_curvature(mul(leaf(3), mul(x, x)), x, 6, "skips-zero-input",
                     "Do you skip a term whose input has the derivative 0? A slope that is 0 here "
                     "still has a slope of its own, so keep every term.");
}

static Value *bowl(Value *x)
{
    return power(sub(x, leaf(3)), leaf(2));
}

static Value *hollow(Value *x)
{
    return add(x, divide(leaf(4), x));
}

void check(void)
{
    set_tolerance(1e-7);
    check_locals();
    Value *x = leaf(2);
    trying("derivative, again and again, of x * x at x = 2");
    expect_derivatives(mul(x, x), x, (double[]){4, 2, 0});
    trying("derivative, again and again, of x^3 + 8 / x at x = 2");
    expect_derivatives(add(power(x, leaf(3)), divide(leaf(8), x)), x, (double[]){10, 14, 3});

    check_flat_places();

    trying("newton on (x - 3)^2 from 0, with steps = 1");
    double end = newton(bowl, 0, 1);
    suspect("finds-a-zero", near(end, 1.5),
            "That step is f / f', which looks for a zero of f. A minimum is a zero of f', so the "
            "step is f' / f''.");
    expect("the end point", end, 3);
    double expected = 1;
    for (int steps = 0; steps <= 3; steps++) {
        trying("newton on x + 4 / x from 1, with steps = %d", steps);
        end = newton(hollow, 1, steps);
        suspect("one-leaf", steps == 2 && (near(end, 1.75) || near(end, 1.375)),
                "The second step used the slopes at the start again. A graph is a snapshot: make a "
                "new leaf at the new position, and call f on it, in every step.");
        expect("the end point", end, expected);
        expected -= (1 - 4 / pow(expected, 2)) / (8 / pow(expected, 3));
    }
}
