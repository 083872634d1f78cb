#include "config.h" /* first, since it asks for the POSIX functions */

#include "crash.h"

#include <signal.h>
#include <string.h>

static const char bounds_advice[] = "Check the bounds of each loop, and each index.";
static const char pointer_advice[] = "Check that each pointer is set before it is used.";
static const char allocation_advice[] =
    "Look for an infinite loop that allocates memory, or for a wrong size.";

/* The first keyword that appears in the sanitizer's report decides the explanation. */
static const struct {
    const char *keyword, *what, *advice;
} kinds[] = {
    {"stack-overflow", "overflowed the stack",
     "Either a function calls itself forever, or a local array is too large."},
    {"buffer-overflow", "accessed an array out of bounds", bounds_advice},
    {"buffer-underflow", "accessed an array out of bounds", bounds_advice},
    {"out of bounds", "accessed an array out of bounds", bounds_advice},
    {"insufficient space", "accessed an array out of bounds", bounds_advice},
    {"use-after-free", "used memory after it was freed", "Free memory only after its last use."},
    {"stack-use-after", "used a local variable that no longer exists",
     "A local variable exists only until the end of its block. Do not keep a pointer to it."},
    {"attempting", "freed memory twice, or freed memory that did not come from malloc", NULL},
    {"null pointer", "dereferenced a NULL pointer", pointer_advice},
    {"division by zero", "divided an integer by zero", NULL},
    {"representable values", "cast a number to a type that cannot hold it",
     "That is undefined behaviour in C. Check the range before the cast."},
    {"integer overflow", "overflowed an int",
     "Check that each counter is initialized before it is used."},
    {"rss limit", "used more than 1 GB of memory", allocation_advice},
    {"allocation size", "asked for more than 1 GB of memory", allocation_advice},
    {"misaligned", "dereferenced an invalid pointer", pointer_advice},
    {"SEGV", "dereferenced an invalid pointer", pointer_advice},
};

/* Finds the first place in the report that names one of the student's files. */
static const char *place_in(const char *report)
{
    const char *first = NULL, *files[] = {"exercise.c:", "demo.c:", "finale.c:"};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        const char *found = strstr(report, files[i]);
        if (found && (!first || found < first))
            first = found;
    }
    if (!first)
        return "";
    const char *start = first, *number = strchr(first, ':') + 1;
    while (start > report && !strchr(" \n", start[-1]) && (start == first || start[-1] != '/'))
        start--;
    return text(", at %.*s", (int)(number + strspn(number, "0123456789") - start), start);
}

/* Returns the start of a sanitizer's report, or NULL if there is none. */
static const char *find_report(const char *printed)
{
    const char *keyword = strstr(printed, "runtime error: ");
    if (!keyword && !(keyword = strstr(printed, "AddressSanitizer")))
        return NULL;
    while (keyword > printed && keyword[-1] != '\n')
        keyword--;
    return keyword;
}

static crash explain_report(const char *printed, const char *report)
{
    words lines = lines_of(text("%.*s", (int)(report - printed), printed));
    if (lines.count > 0 && starts_with(lines.at[lines.count - 1], "========"))
        lines.count--;
    const char *start = text("%.400s", report), *before = joined(lines, "\n");
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if (strstr(start, kinds[i].keyword))
            return (crash){text("your code %s%s", kinds[i].what, place_in(report)), kinds[i].advice,
                           before};
    return (crash){text("your code has undefined behaviour%s", place_in(report)),
                   text("%.*s", (int)strcspn(report, "\n"), report), before};
}

crash explain_crash(outcome o, job j, const char *printed)
{
    switch (o.ending) {
    case OUT_OF_TIME:
        return (crash){text("your code was still running after %d second%s", j.seconds,
                            j.seconds == 1 ? "" : "s"),
                       "Look for an infinite loop, or for work that is repeated many times.",
                       printed};
    case BLOCKED:
        return (crash){"your code was waiting, and had to be stopped",
                       "An exercise should not sleep or wait for input.", printed};
    case TOO_MUCH_OUTPUT:
        return (crash){
            text("your code printed more than %d MB", j.output_megabytes),
            "Look for a printf in an infinite loop. If there is no such loop, remove the printf.",
            printed};
    case INTERRUPTED:
        return (crash){"interrupted", NULL, ""};
    case SIGNALLED:
    case EXITED:
        break;
    }
    if (!succeeded(o) && find_report(printed))
        return explain_report(printed, find_report(printed));
    if (o.ending == EXITED)
        return (crash){
            text("your code ended the program with status %d before it was finished", o.code),
            "Use return to leave a function. Do not call exit.", printed};
    return (crash){text("your code crashed (%s)", strsignal(o.code)),
                   o.code == SIGSEGV || o.code == SIGBUS
                       ? "The usual causes are an uninitialized pointer, an index out of bounds, "
                         "or a function that calls itself forever."
                       : NULL,
                   printed};
}
