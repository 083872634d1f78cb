#include "judge.h"
#include "slope.h"

static double line(double x)
{
    return 3 * x;
}

static double square(double x)
{
    return x * x;
}

static double product(const double *x)
{
    return x[0] * x[1];
}

static double mixed(const double *x)
{
    return x[0] * x[0] * x[1] + 5 * x[2];
}

static const char twice[] = "That is twice too much. How far apart are x - h and x + h?";
static const char one_sided[] = "That is the slope on one side only. Nudge both ways.";
static const char brackets[] =
    "In C, a / 2 * h means (a / 2) * h. Put brackets around all that you divide by.";

static void check_slope(void)
{
    trying("slope of 3x at x = 1, with h = 0.1");
    double got = slope(line, 1, 0.1);
    suspect("divides-by-h", near(got, 6), twice);
    suspect("no-brackets", near(got, 0.03), brackets);
    suspect("backwards", near(got, -3), "The sign is wrong. Take f(x - h) from f(x + h).");
    expect("the result", got, 3);

    /* On a parabola the two errors cancel exactly, whatever h is. */
    for (int x = 3; x >= -3; x -= 2) {
        trying("slope of x^2 at x = %d, with h = 0.5", x);
        got = slope(square, x, 0.5);
        suspect("one-sided", near(fabs(got - 2 * x), 0.5), one_sided);
        expect("the result", got, 2 * x);
    }

    trying("slope of exp at x = 0, with h = 1");
    got = slope(exp, 0, 1);
    suspect("own-h", fabs(got - 1) < 0.01, "Use the h that you are given, however large it is.");
    expect("the result", got, sinh(1));
}

static void check_gradient(void)
{
    trying("gradient of x[0] * x[1] at (2, 5), with h = 0.1");
    double x[] = {2, 5}, slopes[] = {NAN, NAN};
    gradient(product, x, 2, 0.1, slopes);
    suspect("divides-by-h", near(slopes[0], 10), twice);
    suspect("no-brackets", near(slopes[0], 0.05), brackets);
    suspect("half-way-back", near(slopes[0], 2.5),
            "That is half. From x[i] + h, taking away h only gets you back to x[i].");
    suspect("all-at-once", near(slopes[0], 7), "Every input was nudged at once. Move only x[i].");
    expect("slopes[0]", slopes[0], 5);
    suspect("not-restored", !near(x[0], 2) || near(fabs(slopes[1] - 2), 0.1),
            "x[0] was still nudged when x[1] had its turn. Put each input back.");
    expect("slopes[1]", slopes[1], 2);

    for (int a = 1; a <= 3; a++) {
        trying("gradient of x[0]^2 * x[1] + 5 * x[2] at (%d, -2, 4), with h = 0.5", a);
        double point[] = {a, -2, 4}, got[] = {NAN, NAN, NAN};
        const double before[] = {a, -2, 4}, wanted[] = {-4 * a, a * a, 5};
        gradient(mixed, point, 3, 0.5, got);
        suspect("one-sided", near(fabs(got[0] - wanted[0]), 1), one_sided);
        for (int i = 0; i < 3; i++) {
            expect(phrase("slopes[%d]", i), got[i], wanted[i]);
            expect(phrase("afterwards x[%d]", i), point[i], before[i]);
        }
    }
}

void check(void)
{
    check_slope();
    check_gradient();
}
