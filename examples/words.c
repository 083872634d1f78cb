#include "words.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_WORDS = 2, LINE_SIZE = 256 };

static _Noreturn void refuse(const char *path, const char *problem)
{
    fprintf(stderr, "%s: %s\n", path, problem);
    if (strcmp(path, DICTIONARY) == 0)
        fputs("Name a list of your own, or install a dictionary (Debian: wamerican).\n", stderr);
    exit(EXIT_FAILURE);
}

/* In UTF-8, the later bytes of a character all start with the bits 10. */
static int32_t take_token(word_list *list, const char **text, const char *path)
{
    char character[5] = {*(*text)++};
    for (int i = 1; i < 4 && (**text & 0xc0) == 0x80; i++)
        character[i] = *(*text)++;
    unsigned char first = (unsigned char)character[0];
    if (strlen(character) != (first < 0x80                   ? 1U
                              : first < 0xc2 || first > 0xf4 ? 0U
                              : first < 0xe0                 ? 2U
                              : first < 0xf0                 ? 3U
                                                             : 4U))
        refuse(path, "this is not UTF-8 text");
    int32_t token = 1;
    while (token < list->token_count && strcmp(list->characters[token], character) != 0)
        token++;
    if (token == MOST_TOKENS)
        refuse(path, "it has too many different characters");
    if (token == list->token_count)
        memcpy(list->characters[list->token_count++], character, sizeof character);
    return token;
}

/* Returns a line without surrounding spaces or a byte-order mark, or NULL at the end of the
 * file. */
static const char *read_line(FILE *file, char line[LINE_SIZE], const char *path)
{
    int length = 0, c;
    while ((c = getc(file)) != EOF && c != '\n' && c != '\r') {
        if (c == '\0')
            refuse(path, "this is not UTF-8 text");
        if (length < LINE_SIZE - 1)
            line[length++] = (char)c;
    }
    if (ferror(file))
        refuse(path, strerror(errno));
    if (c == EOF && length == 0)
        return NULL;
    while (length > 0 && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    line[length] = '\0';
    line += strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return line + strspn(line, " \t");
}

word_list *words_load(const char *path)
{
    FILE *file = fopen(path, "rb");
    word_list *list = file ? calloc(1, sizeof *list) : NULL;
    if (!list)
        refuse(path, strerror(errno));
    list->token_count = 1;
    int64_t capacity = 0, too_long = 0;
    char line[LINE_SIZE];
    for (const char *text; (text = read_line(file, line, path));) {
        if (!*text || (strcmp(path, DICTIONARY) == 0 && strstr(text, "'s")))
            continue; /* a dictionary repeats each noun with 's */
        if (list->count == capacity &&
            !(list->words = realloc(list->words, (capacity = 2 * capacity + 1024) * sizeof(word))))
            refuse(path, "out of memory");
        word w = {{0}};
        for (int i = 0; i < MOST_LETTERS && *text; i++)
            w.tokens[i] = take_token(list, &text, path);
        if (*text)
            too_long++;
        else
            list->words[list->count++] = w;
    }
    fclose(file);
    printf("%s has %" PRId64 " words, and %d different characters.\n", path, list->count,
           list->token_count - 1);
    if (too_long)
        printf("%" PRId64 " more are left out, because they are longer than %d characters.\n",
               too_long, MOST_LETTERS);
    if (list->count < LEAST_WORDS)
        refuse(path, "at least two words are needed, each on a line of its own");
    return list;
}

void words_free(word_list *list)
{
    free(list->words);
    free(list);
}

void print_word(const word_list *list, const word *w)
{
    bool known = false;
    for (int64_t i = 0; i < list->count && !known; i++)
        known = memcmp(w, &list->words[i], sizeof *w) == 0;
    printf("  ");
    for (const int32_t *token = w->tokens; *token; token++)
        printf("%s", list->characters[*token]);
    printf("%s\n", known ? "  (in the list)" : "");
}
