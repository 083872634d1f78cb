/* For the finale of unit 5: reads the words to learn. */
#ifndef WORD_LIST_H
#define WORD_LIST_H

#include <ctype.h>
#include <errno.h>
#include <string.h>

#include "common_words.h"
#include "lesson.h"

enum { MOST_LETTERS = 15, FEWEST_WORDS = 50, MOST_WORDS = 1000000 };

typedef struct {
    char letters[MOST_LETTERS + 1];
} Word;

static Word words[MOST_WORDS]; /* in alphabetical order, each once */
static int word_count;

static inline int compare_words(const void *a, const void *b)
{
    return strcmp(((const Word *)a)->letters, ((const Word *)b)->letters);
}

static inline bool is_listed(const Word *word)
{
    return bsearch(word, words, (size_t)word_count, sizeof *words, compare_words) != NULL;
}

/* Gives false for a text that is too long, or has anything but letters. */
static inline bool add_to_list(const char *text, bool allow_capitals)
{
    size_t length = strlen(text);
    if (length > MOST_LETTERS)
        return false;
    Word word = {{0}};
    for (size_t i = 0; i < length; i++) {
        word.letters[i] = (char)(allow_capitals ? tolower((unsigned char)text[i]) : text[i]);
        if (word.letters[i] < 'a' || word.letters[i] > 'z')
            return false;
    }
    if (word_count == MOST_WORDS)
        give_up("there is no room for more than %d words", MOST_WORDS);
    words[word_count++] = word;
    return true;
}

/* Blanks and line ends part the words. Closes the file, and gives the number that it left out. */
static inline int read_words(FILE *file, const char *name, bool allow_capitals)
{
    if (!file)
        give_up("%s cannot be opened: %s. Is that its full path?", name, strerror(errno));
    int left_out = 0;
    for (char text[64]; fscanf(file, "%63s%*[^ \t\r\n]", text) == 1;) {
        const char *start = strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? text + 3 : text; /* a BOM */
        if (start[0] && !add_to_list(start, allow_capitals))
            left_out++;
    }
    if (ferror(file))
        give_up("%s cannot be read: %s", name, strerror(errno));
    fclose(file);
    return left_out;
}

static inline void sort_words(void)
{
    qsort(words, (size_t)word_count, sizeof *words, compare_words);
    int kept = 0;
    for (int i = 0; i < word_count; i++)
        if (kept == 0 || compare_words(&words[kept - 1], &words[i]) != 0)
            words[kept++] = words[i];
    word_count = kept;
}

/* From the file that STEPGRAD_WORDS names, or else from the dictionary. There a capital marks a
 * name or an abbreviation, so those are left out. */
static inline void load_words(const char *dictionary)
{
    const char *name = getenv("STEPGRAD_WORDS");
    bool chosen = name && name[0];
    name = chosen ? name : dictionary;
    FILE *file = fopen(name, "r");
    if (!file && !chosen) {
        printf("There is no dictionary at %s, so the course's own few words must do.\n"
               "On Debian and Ubuntu it is the package wamerican. Or set STEPGRAD_WORDS to the\n"
               "full path of any list of words.\n\n",
               name);
        name = "common_words.h";
        file = fmemopen((void *)common_words, strlen(common_words), "r");
    }
    int left_out = read_words(file, name, chosen);
    sort_words();
    if (word_count < FEWEST_WORDS)
        give_up("%s has %d different words of up to %d letters from a to z, and at least %d are "
                "needed. It must be plain text, in ASCII or UTF-8.",
                name, word_count, MOST_LETTERS, FEWEST_WORDS);
    printf("Read %d different words from %s.\n", word_count, name);
    if (left_out > 0)
        printf("Left out %d that have more than %d letters, or anything but a to z.\n", left_out,
               MOST_LETTERS);
}

#endif
