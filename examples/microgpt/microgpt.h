/* Andrej Karpathy's microgpt: a GPT with one block, which learns from one name in each step.
 * values.c builds it from single numbers, and tensors.c builds the same function from tensors. */
#ifndef EXAMPLES_MICROGPT_H
#define EXAMPLES_MICROGPT_H

#include <stepgrad.h>

enum { TOKENS = 27, CONTEXT = 16, WIDTH = 16, HEADS = 4, HEAD_WIDTH = WIDTH / HEADS };
enum { HIDDEN = 4 * WIDTH };

/* The weight matrices, in the order of the file. Each is (outputs, inputs). */
enum { TOKEN_TABLE, POSITION_TABLE, LOGITS, QUERY, KEY, VALUE, MIX, UP, DOWN, MATRICES };

typedef struct model {
    sg_value *values[MATRICES][HIDDEN * WIDTH];
    sg_tensor *tensors[MATRICES];
} model;

/* The mean loss of predicting tokens[t + 1] from tokens[0] to tokens[t], for each t below n. */
sg_value *loss_of_values(model *m, const int64_t *tokens, int n);
sg_tensor *loss_of_tensors(sg_graph *g, const model *m, const int64_t *tokens, int n);

#endif
