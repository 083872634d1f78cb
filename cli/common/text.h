/* Strings, and lists of strings. They are allocated from one arena, which frees in stack order, so
 * no string is freed on its own. Running out of memory ends the program. */
#ifndef CLI_COMMON_TEXT_H
#define CLI_COMMON_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(first) __attribute__((format(printf, first, (first) + 1)))

void *arena_alloc(size_t size); /* allocates zeroed memory from the arena */
void *arena_mark(void);         /* marks the current top of the arena */
void arena_release(void *top);  /* frees everything that was allocated after that mark */

/* Prints an error message, and ends the program with status 1. */
PRINTF_LIKE(1) _Noreturn void die(const char *format, ...);

PRINTF_LIKE(1) char *text(const char *format, ...); /* sprintf into a new string */
char *trimmed(const char *string);
bool starts_with(const char *string, const char *start);
bool ends_with(const char *string, const char *end);
bool same(const char *a, const char *b); /* false if either is NULL */
int width_of(const char *string);        /* in characters */
uint64_t hash(uint64_t so_far, const char *string);

typedef struct {
    char **at; /* if the list is not empty, it ends in NULL, as execvp needs */
    int count;
} words;

void add_word(words *list, const char *word);
void add_words(words *list, words more);
words one_word(const char *word);
words split(const char *string, char separator);
words lines_of(const char *string); /* without their line ends and trailing blanks */
words words_of(const char *string); /* splits at white space, except inside quotes */
char *joined(words list, const char *separator);
char *replaced(const char *string, char old, const char *replacement);
char *quoted(const char *word); /* quoted for a shell, if that is needed */

#endif
