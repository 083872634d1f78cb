/* Prints text for the user. It is coloured and wrapped on a terminal, and plain elsewhere. */
#ifndef CLI_COMMON_SCREEN_H
#define CLI_COMMON_SCREEN_H

#include <stdio.h>

#include "text.h"

typedef enum { PLAIN = 0, BOLD = 1, FAINT = 2, RED = 31, GREEN = 32 } colour;

bool is_terminal(FILE *file);
int rows_of(FILE *file); /* 0 if it is not a terminal */
const char *coloured(FILE *file, colour c, const char *string);

/* `lead` starts the first line, and the other lines are indented by its width. */
void print_wrapped(FILE *file, colour c, const char *lead, const char *string);
void print_choices(FILE *file, colour c, words choices); /* in a row; never splits a choice */

/* Wraps the paragraphs to the width of the terminal. Code and tables are not changed. */
const char *wrap_markdown(FILE *file, const char *markdown);

/* Prints the first and the last lines of a program's output, with ? for each control character. */
void print_excerpt(FILE *file, const char *output, const char *lead, int first, int last);

#endif
