/* The command line. */
#ifndef GPT2_OPTIONS_H
#define GPT2_OPTIONS_H

#include <stepgrad.h>

typedef enum { TOKENIZE, GENERATE, SCORE, FINETUNE } command;

typedef struct {
    command command;
    const char *folder;
    const char *text, *file; /* exactly one of the two is given */
    const char *logits, *output;
    bool ids;
    sg_dtype type;
    int64_t tokens, seed, steps, batch, length;
    double lr;
    sg_sample_options sampling;
} options;

options read_options(int argc, char **argv); /* --help or a mistake ends the program */

#endif
