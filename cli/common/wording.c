#include "wording.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Escapes every control character that is not in `allowed`. In UTF-8, the control characters above
 * ASCII are the bytes C2 80 to C2 9F. */
static char *escaped(const char *string, size_t length, const char *allowed)
{
    const unsigned char *c = (const unsigned char *)string;
    char *result = arena_alloc(4 * length + 1), *out = result;
    for (size_t i = 0; i < length; i++) {
        i += c[i] == 0xc2 && (c[i + 1] & 0xe0) == 0x80;
        bool high_control = i > 0 && c[i - 1] == 0xc2 && (c[i] & 0xe0) == 0x80;
        if ((high_control || c[i] < ' ' || c[i] == 0x7f) && !strchr(allowed, c[i]))
            out += snprintf(out, 5, "\\x%02x", c[i]);
        else
            *out++ = string[i];
    }
    return result;
}

char *shown(const char *string)
{
    return escaped(string, strlen(string), "");
}

char *cited(const char *string)
{
    size_t length = 0;
    while (string[length] && (length < 60 || (string[length] & 0xc0) == 0x80))
        length++;
    return text("\"%s%s\"", escaped(string, length, ""), string[length] ? "..." : "");
}

/* A spreadsheet runs a cell that starts with one of these signs as a formula. An apostrophe in
 * front prevents that. */
static bool is_like_formula(const char *string)
{
    if (!string[0] || !strchr("=+-@\t\n", string[0]))
        return false;
    char *end;
    strtod(string, &end);
    bool is_harmless = strchr("+-", string[0]) && (!*end || !string[1]);
    return !is_harmless;
}

char *as_cell(const char *string)
{
    char *plain =
        text("%s%s", is_like_formula(string) ? "'" : "", escaped(string, strlen(string), "\t\n"));
    if (!strpbrk(plain, ",;\"\t\n"))
        return plain;
    return text("\"%s\"", replaced(plain, '"', "\"\""));
}

char *counted(int64_t count, const char *noun)
{
    return text("%" PRId64 " %s%s", count, noun, count == 1 ? "" : "s");
}

char *some_of(words list)
{
    enum { MOST = 12 };
    words first = {0};
    for (int i = 0; i < list.count && i < MOST; i++)
        add_word(&first, cited(list.at[i]));
    char *all = joined(first, ", ");
    return list.count > MOST ? text("%s and %d more", all, list.count - MOST) : all;
}
