/* microgpt on tensors. It reads all the tokens at once, as the rows of a matrix. */
#include "microgpt.h"

/* A linear layer, whose result (n, WIDTH) is viewed as (HEADS, n, HEAD_WIDTH). */
static sg_tensor *heads_of(sg_tensor *x, sg_tensor *weight)
{
    return sg_transpose(sg_reshape(sg_linear(x, weight, NULL), SG_SHAPE(-1, HEADS, HEAD_WIDTH)), 0,
                        1);
}

sg_tensor *loss_of_tensors(sg_graph *g, const model *m, const int64_t *tokens, int n)
{
    sg_tensor *const *w = m->tensors;
    sg_tensor *x = sg_embedding(w[TOKEN_TABLE], sg_const(g, sg_view(tokens, SG_SHAPE(n))));
    x = sg_rms_norm(sg_add(x, sg_slice(w[POSITION_TABLE], 0, 0, n)), NULL, 1e-5);

    sg_tensor *normal = sg_rms_norm(x, NULL, 1e-5);
    sg_tensor *heads = sg_attention(heads_of(normal, w[QUERY]), heads_of(normal, w[KEY]),
                                    heads_of(normal, w[VALUE]), true);
    x = sg_add(x, sg_linear(sg_reshape(sg_transpose(heads, 0, 1), x->data.shape), w[MIX], NULL));

    sg_tensor *hidden = sg_relu(sg_linear(sg_rms_norm(x, NULL, 1e-5), w[UP], NULL));
    x = sg_add(x, sg_linear(hidden, w[DOWN], NULL));
    return sg_cross_entropy(sg_linear(x, w[LOGITS], NULL),
                            sg_const(g, sg_view(tokens + 1, SG_SHAPE(n))));
}
