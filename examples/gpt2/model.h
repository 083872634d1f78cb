/* GPT-2: a transformer that gives, at each position of a text, the logits of the next token. */
#ifndef GPT2_MODEL_H
#define GPT2_MODEL_H

#include <stepgrad.h>

enum { MOST_BLOCKS = 96 };

typedef struct {
    sg_tensor *weight, *bias;
} affine;

typedef struct {
    affine norm1, qkv, proj, norm2, up, down;
} block;

typedef struct {
    sg_graph *g; /* owns the parameters; you must free it */
    int64_t vocabulary, context, width, heads, depth;
    int64_t end_of_text; /* the id of the token that ends a text, or -1 */
    double eps;
    sg_tensor *token, *position; /* the embeddings (vocabulary, width) and (context, width) */
    block blocks[MOST_BLOCKS];
    affine norm;
} gpt2;

/* The key/value cache. A token's keys and values do not depend on later tokens, so they are
 * computed only once. A cache of zeros is empty. */
typedef struct {
    int64_t length; /* the number of tokens that the model has read */
    sg_tensor *keys[MOST_BLOCKS], *values[MOST_BLOCKS]; /* (batch, heads, length, width / heads) */
} cache;

/* Maps ids (batch, length) to features (batch, length, width). The ids continue the text that is in
 * the cache, and are added to it. */
sg_tensor *gpt2_features(const gpt2 *net, sg_tensor *ids, cache *past);

/* Maps features (..., width) to logits (..., vocabulary). */
sg_tensor *gpt2_logits(const gpt2 *net, sg_tensor *features);

/* Resets the graph, and keeps only the parameters and the cache. */
void gpt2_reset(const gpt2 *net, cache *past);

#endif
