#include "curves.h"
#include "judge.h"

static void expect_made_of(const Value *y, Op op, const Value *a, const Value *b)
{
    insist(y->op == op, "y's op is not %s", op == DIV ? "DIV" : op == POW ? "POW" : "TANH");
    insist(y->input_count == (b ? 2 : 1) && y->inputs[0] == a && (!b || y->inputs[1] == b),
           "y's inputs are not %s", b ? "a and b, in that order" : "x alone");
}

static void check_divide(double a, double b)
{
    trying("y = divide(a, b) at a = %g, b = %g", a, b);
    Value *top = leaf(a), *bottom = leaf(b), *y = divide(top, bottom);
    expect_made_of(y, DIV, top, bottom);
    expect("y.data", y->data, a / b);
    expect("divide_local(y, 0)", divide_local(y, 0), 1 / b);
    double got = divide_local(y, 1);
    suspect("no-minus", near(got, a / (b * b)),
            "A larger divisor makes a positive y smaller. "
            "The minus sign is missing.");
    suspect("divides-once", near(got, -a / b) || near(got, -a),
            "It is -y / b, or -a / (b * b), with the brackets.");
    expect("divide_local(y, 1)", got, -a / (b * b));
}

static void check_power(double a, double b, double by_base, double by_exponent)
{
    trying("y = power(a, b) at a = %g, b = %g", a, b);
    Value *base = leaf(a), *exponent = leaf(b), *y = power(base, exponent);
    expect_made_of(y, POW, base, exponent);
    const char *no_log = "The log of a base that is not positive is NaN or infinite. ";
    suspect("through-log", isnan(y->data), phrase("%sUse pow(a, b).", no_log));
    expect("y.data", y->data, pow(a, b));

    double got = power_local(y, 0);
    suspect("zero-exponent", isnan(got) && b == 0,
            "That was 0 times infinity. If b is 0, give 0 without the formula.");
    suspect("divides-by-base", isnan(got) && a == 0,
            "b * y / a fails where a is 0. Use b * pow(a, b - 1).");
    suspect("guards-both", got == 0 && a < 0,
            "A negative base has a slope. It is only the exponent that has none.");
    suspect("exponent-not-lowered", near(got, b * pow(a, b)),
            "The power rule also lowers the exponent by 1.");
    expect("power_local(y, 0)", got, by_base);

    got = power_local(y, 1);
    suspect("log-of-negative", !isfinite(got) && a <= 0,
            "You took the log of a base that is negative or 0. There the exponent's local "
            "derivative is 0, by our rule.");
    suspect("zero-guards-both", b == 0 && got == 0,
            "The test for b = 0 is for the base alone. The exponent still has the slope y * log(a) "
            "there.");
    suspect("log-of-exponent", near(got, pow(a, b) * log(b)), "It is the log of the base, a.");
    suspect("log-ten", near(got, pow(a, b) * log10(a)), "It is the natural log: log in C.");
    expect("power_local(y, 1)", got, by_exponent);
}

static void check_tanh(double x)
{
    trying("y = tanh_of(x) at x = %g", x);
    Value *input = leaf(x), *y = tanh_of(input);
    expect_made_of(y, TANH, input, NULL);
    expect("y.data", y->data, tanh(x));
    double got = tanh_local(y, 0);
    suspect("input-for-output", near(got, 1 - x * x),
            "That is 1 - x^2, with the input. The rule needs the output: 1 - y^2.");
    suspect("tanh-twice", near(got, 1 - pow(tanh(tanh(x)), 2)),
            "y->data is tanh(x) already, and you took its tanh again.");
    expect("tanh_local(y, 0)", got, 1 / (cosh(x) * cosh(x)));
}

void check(void)
{
    check_divide(6, 2);
    check_divide(-1, 4);
    check_divide(0, -0.5);
    check_power(2, 3, 12, 8 * log(2));
    check_power(9, 0.5, 1.0 / 6, 3 * log(9));
    check_power(0.5, -1, -4, 2 * log(0.5));
    check_power(-3, 2, -6, 0);
    check_power(-2, 3, 12, 0);
    check_power(0, 2, 0, 0);
    check_power(0, 1, 1, 0);
    check_power(5, 0, 0, log(5));
    check_power(0, 0, 0, 0);
    const double xs[] = {0.5, -2, 0, 1000};
    for (int k = 0; k < 4; k++)
        check_tanh(xs[k]);
}
