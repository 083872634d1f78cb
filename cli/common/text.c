#include "text.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct block {
    struct block *below;
    max_align_t bytes[];
} block;

static block *arena;
static const char blanks[] = " \t\r\n";

void *arena_alloc(size_t size)
{
    block *top = calloc(1, sizeof *top + size);
    if (!top)
        die("out of memory");
    top->below = arena;
    arena = top;
    return top->bytes;
}

void *arena_mark(void)
{
    return arena;
}

void arena_release(void *top)
{
    while (arena != top) {
        block *below = arena->below;
        free(arena);
        arena = below;
    }
}

void die(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fflush(stdout);
    fputs("stepgrad: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

char *text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *string = arena_alloc(size);
    va_start(arguments, format);
    vsnprintf(string, size, format, arguments);
    va_end(arguments);
    return string;
}

static char *without_trailing_blanks(char *string)
{
    for (size_t n = strlen(string); n > 0 && strchr(blanks, string[n - 1]); n--)
        string[n - 1] = '\0';
    return string;
}

char *trimmed(const char *string)
{
    return without_trailing_blanks(text("%s", string + strspn(string, blanks)));
}

bool starts_with(const char *string, const char *start)
{
    return strncmp(string, start, strlen(start)) == 0;
}

bool ends_with(const char *string, const char *end)
{
    return strlen(string) >= strlen(end) && same(string + strlen(string) - strlen(end), end);
}

bool same(const char *a, const char *b)
{
    return a && b && strcmp(a, b) == 0;
}

/* UTF-8 continuation bytes do not count. */
int width_of(const char *string)
{
    int width = 0;
    for (; *string; string++)
        width += (*string & 0xc0) != 0x80;
    return width;
}

/* FNV-1a over the string and its terminating zero. */
uint64_t hash(uint64_t so_far, const char *string)
{
    do
        so_far = (so_far ^ (unsigned char)*string) * 0x100000001b3;
    while (*string++);
    return so_far;
}

/* The capacity doubles whenever the count is a power of two. */
void add_word(words *list, const char *word)
{
    if ((list->count & (list->count - 1)) == 0) {
        char **more = arena_alloc((2 * (size_t)list->count + 2) * sizeof *more);
        for (int i = 0; i < list->count; i++)
            more[i] = list->at[i];
        list->at = more;
    }
    list->at[list->count++] = text("%s", word);
}

void add_words(words *list, words more)
{
    for (int i = 0; i < more.count; i++)
        add_word(list, more.at[i]);
}

words one_word(const char *word)
{
    words list = {0};
    add_word(&list, word);
    return list;
}

words split(const char *string, char separator)
{
    words parts = {0};
    for (char *part = text("%s", string), *end = part; end; part = end ? end + 1 : NULL) {
        end = strchr(part, separator);
        if (end)
            *end = '\0';
        add_word(&parts, part);
    }
    return parts;
}

words lines_of(const char *string)
{
    words lines = split(string, '\n');
    for (int i = 0; i < lines.count; i++)
        without_trailing_blanks(lines.at[i]);
    if (lines.count > 0 && !lines.at[lines.count - 1][0])
        lines.count--;
    return lines;
}

words words_of(const char *string)
{
    words list = {0};
    char *word = arena_alloc(strlen(string) + 1);
    for (const char *c = string + strspn(string, blanks); *c; c += strspn(c, blanks)) {
        size_t length = 0;
        for (char quote = 0; *c && (quote || !strchr(blanks, *c)); c++) {
            if (*c == quote)
                quote = 0;
            else if (!quote && (*c == '"' || *c == '\''))
                quote = *c;
            else
                word[length++] = *c;
        }
        word[length] = '\0';
        add_word(&list, word);
    }
    return list;
}

char *joined(words list, const char *separator)
{
    size_t size = 1;
    for (int i = 0; i < list.count; i++)
        size += strlen(list.at[i]) + strlen(separator);
    char *string = arena_alloc(size), *end = string;
    for (int i = 0; i < list.count; i++)
        end += sprintf(end, "%s%s", i ? separator : "", list.at[i]);
    return string;
}

char *replaced(const char *string, char old, const char *replacement)
{
    return joined(split(string, old), replacement);
}

char *quoted(const char *word)
{
    if (*word && !strpbrk(word, " \t\n!\"#$&'()*;<>?[\\]^`{|}~"))
        return text("%s", word);
    return text("'%s'", replaced(word, '\'', "'\\''"));
}
