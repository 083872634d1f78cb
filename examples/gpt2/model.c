#include "model.h"

#include <math.h>

/* GPT-2 stores a weight as (in, out), which is the transpose of PyTorch's nn.Linear. */
static sg_tensor *linear(affine layer, sg_tensor *x)
{
    return sg_linear(x, sg_transpose(layer.weight, 0, 1), layer.bias);
}

static sg_tensor *normalize(const gpt2 *net, affine layer, sg_tensor *x)
{
    return sg_layer_norm(x, layer.weight, layer.bias, net->eps);
}

/* The queries are at the positions from `start` to `end`, and the keys at those from 0 to `end`.
 * The mask (queries, keys) hides each key that comes after its query. The option .causal cannot do
 * that here, because it takes the first query to be at position 0. */
static sg_tensor *causal_mask(const gpt2 *net, int64_t start, int64_t end)
{
    sg_tensor *keys = sg_arange(net->g, end, net->token->data.dtype);
    sg_tensor *queries = sg_unsqueeze(sg_slice(keys, 0, start, end), 1);
    return sg_where(sg_less(queries, keys), -INFINITY, 0);
}

static sg_tensor *append(sg_tensor *old, sg_tensor *fresh)
{
    sg_tensor *both[] = {old, fresh};
    return old ? sg_concat(both, 2, 2) : fresh;
}

/* The self-attention of block i. x and the result are (batch, length, width). */
static sg_tensor *attend(const gpt2 *net, int64_t i, sg_tensor *x, sg_tensor *mask, cache *past)
{
    const int64_t batch = x->data.shape.dim[0], length = x->data.shape.dim[1], heads = net->heads;
    sg_tensor *qkv = linear(net->blocks[i].qkv, x);
    qkv = sg_transpose(sg_reshape(qkv, SG_SHAPE(batch, length, 3 * heads, -1)), 1, 2);
    sg_tensor *queries = sg_slice(qkv, 1, 0, heads); /* (batch, heads, length, width / heads) */
    past->keys[i] = append(past->keys[i], sg_slice(qkv, 1, heads, 2 * heads));
    past->values[i] = append(past->values[i], sg_slice(qkv, 1, 2 * heads, 3 * heads));
    sg_tensor *mixed = sg_attention_with(queries, past->keys[i], past->values[i], .mask = mask);
    return linear(net->blocks[i].proj, sg_reshape(sg_transpose(mixed, 1, 2), x->data.shape));
}

sg_tensor *gpt2_features(const gpt2 *net, sg_tensor *ids, cache *past)
{
    const int64_t start = past->length, end = start + ids->data.shape.dim[1];
    sg_tensor *mask = causal_mask(net, start, end);
    sg_tensor *x = sg_add(sg_embedding(net->token, ids), sg_slice(net->position, 0, start, end));
    for (int64_t i = 0; i < net->depth; i++) {
        const block *b = &net->blocks[i];
        x = sg_add(x, attend(net, i, normalize(net, b->norm1, x), mask, past));
        x = sg_add(x, linear(b->down, sg_gelu(linear(b->up, normalize(net, b->norm2, x)))));
    }
    past->length = end;
    return normalize(net, net->norm, x);
}

/* The weights are tied: the logit of a token is the dot product with its own embedding. */
sg_tensor *gpt2_logits(const gpt2 *net, sg_tensor *features)
{
    return sg_linear(features, net->token, NULL);
}

void gpt2_reset(const gpt2 *net, cache *past)
{
    sg_tensor **kept[2 * MOST_BLOCKS];
    for (int64_t i = 0; i < net->depth; i++) {
        kept[2 * i] = &past->keys[i];
        kept[2 * i + 1] = &past->values[i];
    }
    sg_graph_reset_except_list(net->g, kept, 2 * net->depth, SG_HERE);
}
