#include "judge.h"
#include "slope.h"

/* The smallest and the largest number that f has received as its first input. */
static double lowest, highest;

static double recorded(double x)
{
    lowest = fmin(lowest, x), highest = fmax(highest, x);
    return x;
}

static double line(double x)
{
    return 3 * recorded(x);
}

static double cube(double x)
{
    return pow(recorded(x), 3);
}

static double product(const double *x)
{
    return recorded(x[0]) * x[1];
}

static double mixed(const double *x)
{
    return pow(recorded(x[0]), 3) * x[1] + 5 * x[2];
}

enum { MANY = 1200 };

static double sum_of_squares(const double *x)
{
    double total = 0;
    for (int i = 0; i < MANY; i++)
        total += x[i] * x[i];
    return total / MANY;
}

static void suspect_precision(double got, double expected)
{
    double error = fabs(got - expected);
    diagnose("float", error < 1e-4 * fabs(expected),
             "Only the first digits are correct, so a number was rounded on the way. A float holds "
             "about 7 digits, and the subtraction loses several of them. Use double for every "
             "variable.");
}

/* `x` is the first input, and `got` is the estimate of the derivative with respect to it. */
static void expect_estimate(const char *what, double got, double expected, double x, double h)
{
    bool goes_up = fabs(highest - (x + h)) < 1e-6, goes_down = fabs(lowest - (x - h)) < 1e-6;
    suspect("divides-by-h", near(got, 2 * expected),
            "That is twice too much. How far apart are x - h and x + h?");
    suspect("no-brackets", near(got, expected * h * h),
            "In C, a / 2 * h means (a / 2) * h. Put parentheses around the whole divisor.");
    suspect("bare-difference", goes_up && goes_down && got > 0 && near(got, expected * 2 * h),
            "That is the difference of the two results. Divide it by the distance 2 * h.");
    suspect("backwards", near(got, -expected),
            "The sign is wrong. Subtract f(x - h) from f(x + h).");
    suspect("half-way-back", goes_up && lowest == x && near(got, expected / 2),
            "Subtracting h from x[i] + h only returns to x[i]. The second point is x[i] - h.");
    suspect("int-variables", goes_up && goes_down && near(got * 2 * h, round(got * 2 * h)),
            "The results of f were stored in an int, which drops the fraction. Use double.");
    diagnose("one-sided", (goes_up && lowest == x) || (goes_down && highest == x),
             "f was called on only one side of x. The central difference needs both f(x + h) and "
             "f(x - h).");
    diagnose("own-h", !goes_up && lowest < x && near(highest - x, x - lowest),
             phrase("f was called at a distance of %g from x. Use the step size h that you are "
                    "given, whatever its size.",
                    highest - x));
    diagnose("same-point", lowest == highest,
             "f received the same input in every call. Call it once at x + h and once at x - h. "
             "If you change a copy of the input, pass that copy to f.");
    if (goes_up && goes_down)
        suspect_precision(got, expected);
    expect(what, got, expected);
}

static void check_slope(const char *name, double (*f)(double), double x, double h, double expected)
{
    trying("slope of %s at x = %g, with h = %g", name, x, h);
    lowest = INFINITY, highest = -INFINITY;
    expect_estimate("the result", slope(f, x, h), expected, x, h);
}

static void expect_restored(const double *x, const double *before, int n)
{
    for (int i = 0; i < n; i++) {
        diagnose("float", x[i] == (float)before[i],
                 "x[i] was saved in a float, which holds only about 7 digits. Use double for every "
                 "variable.");
        diagnose("int-copy", x[i] == trunc(before[i]),
                 "x[i] was saved in an int, which drops the fraction. Use double.");
        diagnose("not-restored", true,
                 "The input was not restored. Give each x[i] its original number again, before "
                 "you go on to the next input.");
        expect(phrase("afterwards x[%d]", i), x[i], before[i]);
    }
}

static void check_product(void)
{
    trying("gradient of x[0] * x[1] at (2, 5), with h = 0.125");
    double x[] = {2, 5}, slopes[] = {NAN, NAN};
    lowest = INFINITY, highest = -INFINITY;
    gradient(product, x, 2, 0.125, slopes);
    suspect("all-at-once", near(slopes[0], 7),
            "All the inputs were changed at once. Change only x[i], and keep the others fixed.");
    expect_estimate("slopes[0]", slopes[0], 5, 2, 0.125);
    expect_restored(x, (double[]){2, 5}, 2);
    suspect("restored-late", near(fabs(slopes[1] - 2), 0.125),
            "x[0] was still changed when x[1] had its turn. Restore each input before you go on to "
            "the next one, even if you work on a copy of the array.");
    expect("slopes[1]", slopes[1], 2);
}

/* The central difference of x^3 is exactly 3x^2 + h^2. */
static void check_mixed(double a, double b, double c, double h)
{
    trying("gradient of x[0]^3 * x[1] + 5 * x[2] at (%g, %g, %g), with h = %g", a, b, c, h);
    double x[] = {a, b, c}, slopes[] = {NAN, NAN, NAN};
    const double expected[] = {(3 * a * a + h * h) * b, a * a * a, 5};
    lowest = INFINITY, highest = -INFINITY;
    gradient(mixed, x, 3, h, slopes);
    expect_restored(x, (double[]){a, b, c}, 3);
    expect_estimate("slopes[0]", slopes[0], expected[0], a, h);
    for (int i = 1; i < 3; i++) {
        suspect_precision(slopes[i], expected[i]);
        expect(phrase("slopes[%d]", i), slopes[i], expected[i]);
    }
}

static void check_many_inputs(void)
{
    trying("gradient of the mean of the squares of %d inputs, with h = 0.5", MANY);
    suspect_crash("fixed-size", "The cases with 2 and 3 inputs passed, so an array of a fixed size "
                                "is too small. You need no copy: change x[i], and restore it.");
    double x[MANY], slopes[MANY];
    for (int i = 0; i < MANY; i++)
        x[i] = i % 7, slopes[i] = NAN;
    gradient(sum_of_squares, x, MANY, 0.5, slopes);
    for (int i = 0; i < MANY; i++)
        expect(phrase("slopes[%d]", i), slopes[i], 2.0 * (i % 7) / MANY);
}

void check(void)
{
    check_slope("3x", line, 1, 0.1, 3);
    check_slope("x^3", cube, 2, 0.1, 12.01);
    check_slope("x^3", cube, -3, 1, 28);
    check_slope("x^3", cube, 0, 0.5, 0.25);
    check_slope("x^3", cube, 0.7, 0.001, 1.470001);
    check_product();
    check_mixed(3, -2, 4, 0.5);
    check_mixed(-1, 2, 0, 1);
    check_mixed(1.3, -2.7, 0.6, 0.01);
    check_many_inputs();
}
