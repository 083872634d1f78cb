#include "cheat_checks.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

const char *new_secret(void)
{
    uint64_t bits = 0;
    FILE *file = fopen("/dev/urandom", "rb");
    if (!file || fread(&bits, sizeof bits, 1, file) != 1)
        die("cannot read /dev/urandom");
    fclose(file);
    return text("%016" PRIx64, bits);
}

/* Only the course's own files get the secret. The check prints it when the exercise passes. It is
 * also added to the name of set_tolerance, so that an exercise cannot call that function. For the
 * student's file, the compiler writes a list of the files that it includes. */
words cheat_check_flags(const builder *b, const source *s, const char *object)
{
    words flags = {0};
    if (b->secret && s->keep) {
        add_word(&flags, text("-DSTEPGRAD_SIGNATURE=\"%s\"", b->secret));
        add_word(&flags, text("-Dset_tolerance=set_tolerance_%s", b->secret));
    } else if (b->secret) {
        flags = words_of("-MD -MF");
        add_word(&flags, text("%s.d", object));
    }
    return flags;
}

/* The list is a make rule. In a file name, a space is written as "\ ", # as "\#" and $ as "$$". */
static words names_in_rule(const char *rule)
{
    char *lines = arena_alloc(strlen(rule) + 1), *end = lines;
    for (const char *c = rule; *c; c++) {
        bool escaped = starts_with(c, "\\ ") || starts_with(c, "\\#") || starts_with(c, "$$");
        c += escaped;
        *end++ = (char)(*c == ' ' && !escaped ? '\n' : *c);
    }
    return split(lines, '\n');
}

const char *outside_source(const char *scratch)
{
    const char *here = path_in(full_path("."), "");
    words rules = names_in(scratch, ".d");
    for (int i = 0; i < rules.count; i++) {
        words names = names_in_rule(must_read(path_in(scratch, rules.at[i])));
        for (int k = 0; k < names.count; k++) {
            const char *path = full_path(names.at[k]);
            if (path && (ends_with(path, ".c") || ends_with(path, ".cu")) &&
                !starts_with(path, here) && !starts_with(path, scratch))
                return path;
        }
    }
    return NULL;
}
