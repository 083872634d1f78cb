/* A list of words, as tokens. A token is the number of a character, and 0 separates words. */
#ifndef EXAMPLES_WORDS_H
#define EXAMPLES_WORDS_H

#include <stdbool.h>
#include <stdint.h>

#define DICTIONARY "/usr/share/dict/words"
#define WHAT_A_LIST_IS "UTF-8 text, with a word or a name on each line (" DICTIONARY ")"

enum { MOST_LETTERS = 15, MOST_TOKENS = 4096 };

typedef struct {
    int32_t tokens[MOST_LETTERS + 1]; /* padded with zeros */
} word;

typedef struct {
    word *words;
    int64_t count;
    int token_count;
    char characters[MOST_TOKENS][5]; /* the UTF-8 text of each token */
} word_list;

/* Skips words of more than MOST_LETTERS characters, and says so. It ends the program if the file
 * cannot be used. */
word_list *words_load(const char *path);
void words_free(word_list *list);

void print_word(const word_list *list, const word *w); /* says if the word is in the list */

#endif
