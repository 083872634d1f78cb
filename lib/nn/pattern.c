#include "nn/pattern.h"

#include <string.h>

#include "runtime/names.h"

/* Whether the start of the name matches the pattern up to its next '|'. After a mismatch, the last
 * '*' takes one more character, and matching continues from there. */
static bool matches_prefix(const char *pattern, const char *name)
{
    const char *after_star = NULL, *retry = NULL;
    while (*pattern && *pattern != '|') {
        if (*pattern == '*')
            after_star = ++pattern, retry = name;
        else if (*pattern == *name)
            pattern++, name++;
        else if (after_star && *retry)
            pattern = after_star, name = ++retry;
        else
            return false;
    }
    return true;
}

static const char *next_alternative(const char *pattern)
{
    const char *bar = strchr(pattern, '|');
    return bar ? bar + 1 : NULL;
}

bool sg_matches(const char *pattern, const char *name)
{
    while (pattern && !matches_prefix(pattern, name))
        pattern = next_alternative(pattern);
    return pattern != NULL;
}

bool sg_check_pattern(sg_call call, const char *pattern)
{
    if (pattern && strchr(pattern, '|') &&
        (pattern[0] == '|' || strstr(pattern, "||") || !strrchr(pattern, '|')[1]))
        return SG_FAIL(call, "\"%s\" has an empty alternative, which would match every name",
                       pattern);
    for (; pattern; pattern = next_alternative(pattern)) {
        const sg_name *name = call.graph->names;
        while (name && !(name->node->op->role == SG_PARAM && matches_prefix(pattern, name->text)))
            name = name->next;
        if (!name)
            return SG_FAIL(call,
                           "no parameter's name matches \"%.*s\": sg_print_summary lists them",
                           (int)strcspn(pattern, "|"), pattern);
    }
    return true;
}
