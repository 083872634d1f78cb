/* GPT-2's tokenizer, which turns text into token ids and back. */
#ifndef GPT2_TOKENIZER_H
#define GPT2_TOKENIZER_H

#include <stdint.h>
#include <stdio.h>

typedef struct tokenizer tokenizer;

typedef struct {
    int32_t *ids; /* you must free it */
    int64_t count;
} tokens;

tokenizer *tokenizer_load(const char *folder); /* reads tokenizer.json */
void tokenizer_free(tokenizer *t);

/* `source` names the text in an error message. */
tokens tokenize(const tokenizer *t, const char *text, const char *source);

/* Writes the bytes of a token. They may be only a part of a character. */
void write_token(const tokenizer *t, int32_t id, FILE *out);

#endif
