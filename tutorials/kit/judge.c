#include "judge.h"

#include <stdarg.h>

/* `stepgrad grade` defines this, so that an exercise cannot fake a pass by printing the report. */
#ifndef STEPGRAD_SIGNATURE
#define STEPGRAD_SIGNATURE ""
#endif

enum { PHRASES = 8, PHRASE_SIZE = 512 };

static int cases;
static double current_tolerance = 1e-9;
static const char *suspected, *suspected_diagnosis;

static const char *phrase_of(const char *format, va_list arguments)
{
    static char phrases[PHRASES][PHRASE_SIZE];
    static int next;
    next = (next + 1) % PHRASES;
    vsnprintf(phrases[next], PHRASE_SIZE, format, arguments);
    return phrases[next];
}

const char *phrase(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = phrase_of(format, arguments);
    va_end(arguments);
    return text;
}

void trying(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tell_runner("trying\t%s", phrase_of(format, arguments));
    va_end(arguments);
    cases++;
    clear_suspect();
}

void suspect(const char *name, bool sign, const char *diagnosis)
{
    if (sign && !suspected)
        suspected = name, suspected_diagnosis = diagnosis;
}

void clear_suspect(void)
{
    suspected = NULL;
}

void suspect_crash(const char *name, const char *diagnosis)
{
    tell_runner("suspect\t%s\t%s", name, diagnosis);
}

void insist_on(const char *format, ...)
{
    if (suspected)
        tell_runner("mistake\t%s\t%s", suspected, suspected_diagnosis);
    va_list arguments;
    va_start(arguments, format);
    const char *message = phrase_of(format, arguments);
    va_end(arguments);
    give_up("%s", message);
}

bool near(double a, double b)
{
    if (!isfinite(a) || !isfinite(b))
        return a == b || (isnan(a) && isnan(b));
    return fabs(a - b) <= current_tolerance * (1 + fabs(b));
}

void set_tolerance(double tolerance)
{
    current_tolerance = tolerance;
}

static const char *number(double x, int digits)
{
    return isnan(x) ? "NaN" : phrase("%.*g", digits, x + 0.0); /* adding 0.0 turns -0 into 0 */
}

/* Prints six digits, or more if that is needed to show the difference. */
void expect(const char *what, double got, double expected)
{
    int digits = 6;
    while (digits < 17 && fabs(got - expected) < fabs(expected) * pow(10, 2 - digits))
        digits++;
    insist(near(got, expected), "%s is %s, and should be %s", what, number(got, digits),
           number(expected, digits));
}

int main(void)
{
    check();
    if (cases == 0)
        give_up("this check has no test case: it never calls trying");
    tell_runner("passed\t%d\t%s", cases, STEPGRAD_SIGNATURE);
    return EXIT_SUCCESS;
}
