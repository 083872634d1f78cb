/* Each returns the length of the token at the start of the text, or 0 if there is none. */
#ifndef CLI_EXPLAIN_TOKENS_H
#define CLI_EXPLAIN_TOKENS_H

int blank_length(const char *text);
int name_length(const char *text);
int number_length(const char *text); /* in decimal, without a sign */

#endif
