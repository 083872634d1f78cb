/* Plain words for what the compiler or the linker refused. */
#include <string.h>

#include "verdict.h"

/* A linker's own words are of files and sections that the learner has never seen, so only the name
 * is kept. It follows one of these phrases, of GNU's linkers, LLVM's or Apple's. */
static const char *name_after(const char *messages, const char *phrases)
{
    words starts = split(phrases, '|');
    for (int i = 0; i < starts.count; i++) {
        const char *place = strstr(messages, starts.at[i]);
        if (!place)
            continue;
        place += strlen(starts.at[i]);
        if (starts_with(place, " for architecture "))
            place += strcspn(place, ":");
        place += strspn(place, ": \n`'\"_");
        return text("%.*s", (int)strcspn(place, "'\", \n"), place);
    }
    return NULL;
}

/* As gcc and clang put it. */
static bool has_foreign_character(const char *messages)
{
    return strstr(messages, "error: stray '\\3") || strstr(messages, "error: extended character") ||
           strstr(messages, "error: unexpected character <U+") ||
           strstr(messages, "error: character <U+") || strstr(messages, "error: non-ASCII");
}

/* Whether the first error is this one, in the words of gcc or clang. */
static bool lacks_return(const char *messages)
{
    const char *first = strstr(messages, "error: ");
    return first && (starts_with(first, "error: control reaches end of non-void") ||
                     starts_with(first, "error: non-void function does not return a value in"));
}

static const char *advice_on_errors(const char *messages)
{
    if (has_foreign_character(messages))
        return "C does not know one of its characters. Code that is copied from a page may bring "
               "curly quotes, a long minus or a no-break space: type that line again.";
    if (lacks_return(messages))
        return "The function must return a value on every way through it. C cannot see that your "
               "cases cover everything: end with a plain else or return.";
    return "Start with the first error: the others often follow from it.";
}

verdict verdict_on_build(program p)
{
    verdict v = {.result = UNBUILT, .compiler_messages = p.messages};
    if (p.obstacle) {
        v.headline = "this lesson needs a C++ compiler";
        v.advice = p.obstacle;
        return v;
    }
    if (p.failed) {
        v.headline = text("%s does not compile", p.failed->path);
        v.advice = advice_on_errors(p.messages);
        return v;
    }
    const char *missing =
        name_after(p.messages, "undefined reference to|undefined symbol|Undefined symbols");
    const char *twice = name_after(p.messages, "multiple definition of|duplicate symbol");
    v.headline = twice     ? text("%s is defined twice", twice)
                 : missing ? text("%s is used, and is defined nowhere", missing)
                           : "the program cannot be linked";
    if (same(twice, "main"))
        v.advice = "The check has its own main. To try things out, use the lesson's demo.c.";
    else if (twice)
        v.advice = "The course has something of this name. Rename yours, or make it static.";
    else if (missing)
        v.advice = "Keep every function that the exercise came with, under its name. "
                   "`stepgrad learn reset` starts afresh, and keeps a backup.";
    if (v.advice)
        v.compiler_messages = "";
    return v;
}
