#include "judge.h"
#include "trouble.h"

static void check_clip(double a, double b, double limit, double norm, double scale)
{
    trying("clip_gradients of {%g, %g} to the limit %g", a, b, limit);
    Value *p[] = {leaf(7), leaf(7)};
    p[0]->grad = a, p[1]->grad = b;
    double got = clip_gradients(p, 2, limit);
    suspect("no-root", near(got, norm * norm),
            "That is the sum of the squares. The norm is its square root.");
    expect("the norm that it gives", got, norm);
    suspect("clips-each",
            norm > limit && near(fabs(p[0]->grad), fmin(fabs(a), limit)) &&
                near(fabs(p[1]->grad), limit),
            "Each gradient was cut to the limit by itself, which changes the direction. Multiply "
            "them all by one factor.");
    suspect("always-scales", norm < limit && !near(p[0]->grad, a),
            "A gradient that is within the limit must be left alone.");
    expect("the first grad", p[0]->grad, a * scale);
    expect("the second grad", p[1]->grad, b * scale);
    expect("the first data", p[0]->data, 7);
}

static void expect_node(const Value *got, const Value *expected)
{
    insist(got == expected, "it gives %s, and should give %s",
           !got        ? "NULL"
           : got->name ? got->name
                       : "another node",
           expected ? expected->name : "NULL");
}

static void check_first_bad(void)
{
    trying("first_bad(y) for y = 2 * 3");
    expect_node(first_bad(named("y", mul(leaf(2), leaf(3)))), NULL);

    trying("first_bad(y) for r = (-1)^0.5, y = r + 1");
    Value *r = named("r", power(leaf(-1), leaf(0.5))), *y = named("y", add(r, leaf(1)));
    Value *got = first_bad(y);
    suspect("equals-nan", !got,
            "The NaN was not noticed. x == NAN is never true, even for a NaN: use isfinite.");
    suspect("last-bad", got == y,
            "y only caught it from r. Go through the list from its start, and stop at the first.");
    expect_node(got, r);

    trying("first_bad(y) for q = 1 / 0, y = 5 + q * 0");
    Value *q = named("q", divide(leaf(1), leaf(0)));
    y = named("y", add(leaf(5), named("q * 0", mul(q, leaf(0)))));
    got = first_bad(y);
    suspect("misses-infinity", got == y->inputs[1],
            "That is the first NaN, but it came of an infinity. isfinite catches both.");
    expect_node(got, q);

    trying("first_bad(y) for q = 1 / 0, y = tanh(q), which is 1");
    expect_node(first_bad(named("y", tanh_of(q))), q);
}

static void check_dead(const char *what, const double *examples, int n, int dead, int ever_quiet)
{
    trying("count_dead of the neurons relu(x1), relu(x2 - 1), relu(-x1 - x2), for %s", what);
    Layer layer = {2,
                   3,
                   {{leaf(1), leaf(0)}, {leaf(0), leaf(1)}, {leaf(-1), leaf(-1)}},
                   {leaf(0), leaf(-1), leaf(0)}};
    int got = count_dead(&layer, examples, n);
    suspect("quiet-is-not-dead", got == ever_quiet,
            "A neuron that gives 0 for some examples is healthy. It is dead only if it gives 0 "
            "for all of them.");
    expect("the count", got, dead);
}

void check(void)
{
    check_clip(30, -40, 5, 50, 0.1);
    check_clip(3, 4, 10, 5, 1);
    check_clip(-5, 12, 6.5, 13, 0.5);
    check_clip(0, 0, 1, 0, 1);
    check_first_bad();
    check_dead("the example {2, 3}", (double[]){2, 3}, 1, 1, 1);
    check_dead("the example {0, 0}", (double[]){0, 0}, 1, 3, 3);
    check_dead("the examples {2, 0} and {-1, 0}", (double[]){2, 0, -1, 0}, 2, 1, 3);
    check_dead("the examples {2, 0}, {0, 2} and {-1, -1}", (double[]){2, 0, 0, 2, -1, -1}, 3, 0, 3);
}
