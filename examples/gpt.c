/* A small GPT learns to spell, and then generates new words. At each position in a word, it
 * predicts the next character. Causal self-attention lets it use all the earlier positions. */
#include <stdlib.h>

#include "common.h"
#include "words.h"

enum { LENGTH = MOST_LETTERS + 1, WIDTH = 64, HEADS = 4, DEPTH = 4, BATCH = 32, GENERATED = 20 };

typedef struct {
    sg_layer *norm1, *qkv, *proj, *norm2, *up, *down;
} block;

typedef struct {
    sg_layer *token, *position, *norm, *head;
    block blocks[DEPTH];
} gpt;

static const char *name_in(int block_number, const char *part)
{
    static char name[32];
    snprintf(name, sizeof name, "blocks.%d.%s", block_number, part);
    return name;
}

static gpt gpt_new(sg_graph *g, int tokens)
{
    const int64_t width = WIDTH;
    gpt net;
    net.token = sg_embedding_layer(g, "token", tokens, width);
    net.position = sg_embedding_layer(g, "position", LENGTH, width);
    for (int i = 0; i < DEPTH; i++) {
        block *b = &net.blocks[i];
        b->norm1 = sg_layer_norm_layer(g, name_in(i, "norm1"), width);
        b->qkv = sg_linear_layer(g, name_in(i, "qkv"), width, 3 * width);
        b->proj = sg_linear_layer(g, name_in(i, "proj"), width, width);
        b->norm2 = sg_layer_norm_layer(g, name_in(i, "norm2"), width);
        b->up = sg_linear_layer(g, name_in(i, "up"), width, 4 * width);
        b->down = sg_linear_layer(g, name_in(i, "down"), 4 * width, width);
    }
    net.norm = sg_layer_norm_layer(g, "norm", width);
    net.head = sg_linear_layer_no_bias(g, "head", width, tokens);
    return net;
}

/* x is (words, LENGTH, WIDTH). Attention and the MLP each add their result to x. These residual
 * connections give the gradient a direct path to the earlier blocks. */
static sg_tensor *apply_block(const block *b, sg_tensor *x)
{
    sg_tensor *qkv = sg_apply(b->qkv, sg_apply(b->norm1, x)), *parts[3];
    qkv = sg_transpose(sg_reshape(qkv, SG_SHAPE(x->data.shape.dim[0], LENGTH, -1, WIDTH / HEADS)),
                       1, 2);
    for (int64_t i = 0; i < 3; i++) /* each is (words, HEADS, LENGTH, WIDTH / HEADS) */
        parts[i] = sg_slice(qkv, 1, i * HEADS, (i + 1) * HEADS);
    sg_tensor *mixed = sg_attention(parts[0], parts[1], parts[2], true);
    x = sg_add(x, sg_apply(b->proj, sg_reshape(sg_transpose(mixed, 1, 2), x->data.shape)));
    return sg_add(x, sg_apply(b->down, sg_gelu(sg_apply(b->up, sg_apply(b->norm2, x)))));
}

/* Maps tokens (words, LENGTH) to logits (words, LENGTH, tokens). */
static sg_tensor *logits_of(const gpt *net, sg_tensor *tokens)
{
    sg_tensor *x = sg_add(sg_apply(net->token, tokens), net->position->weight);
    for (int i = 0; i < DEPTH; i++)
        x = apply_block(&net->blocks[i], x);
    return sg_apply(net->head, sg_apply(net->norm, x));
}

/* For "cat", the input x is 0 c a t and the target y is c a t 0. The loss ignores later
 * positions. */
typedef struct {
    sg_array x, y;
} pairs;

static pairs pairs_from(const word_list *list, bool for_validation)
{
    enum { EVERY = 32 };
    int64_t held = (list->count - 1) / EVERY + 1;
    sg_shape shape = SG_SHAPE(for_validation ? held : list->count - held, LENGTH);
    pairs made = {sg_array_new(SG_I32, shape), sg_array_new(SG_I32, shape)};
    int32_t *x = made.x.data, *y = made.y.data;
    for (int64_t i = 0; i < list->count; i++)
        for (int k = 0; (i % EVERY == 0) == for_validation && k < LENGTH; k++, x++, y++) {
            *x = k > 0 ? list->words[i].tokens[k - 1] : 0;
            *y = k == 0 || *x ? list->words[i].tokens[k] : SG_IGNORE;
        }
    return made;
}

/* Returns the mean loss over all positions that are not ignored. Batches have different numbers of
 * those, so each batch is weighted by its count. */
static double loss_on(sg_graph *g, const gpt *net, pairs validation)
{
    sg_batches *batches = sg_batches_new(g, validation.x, validation.y, BATCH);
    double total = 0, positions = 0;
    for (sg_tensor *x, *y; sg_next_batch(batches, &x, &y); sg_graph_reset(g)) {
        double counted = sg_item(sg_sum(sg_less(SG_IGNORE, sg_cast(y, SG_F32)), SG_ALL));
        total += counted * sg_item(sg_cross_entropy(logits_of(net, x), y));
        positions += counted;
    }
    return total / positions;
}

/* All the words grow by one character at a time. The causal mask hides the later positions. */
static void generate(sg_graph *g, const gpt *net, const word_list *list)
{
    int32_t so_far[GENERATED][LENGTH] = {{0}}, next[GENERATED];
    word words[GENERATED] = {{{0}}};
    for (int k = 0; k < MOST_LETTERS; k++, sg_graph_reset(g)) {
        sg_tensor *logits =
            logits_of(net, sg_const(g, sg_view(&so_far[0][0], SG_SHAPE(GENERATED, LENGTH))));
        sg_read_tensor(sg_sample(sg_slice(logits, 1, k, k + 1), 0.8), SG_I32, next, GENERATED);
        for (int i = 0; i < GENERATED; i++)
            words[i].tokens[k] = so_far[i][k + 1] = k == 0 || so_far[i][k] ? next[i] : 0;
    }
    for (int i = 0; i < GENERATED; i++)
        print_word(list, &words[i]);
}

int main(int argc, char **argv)
{
    options o =
        read_options(argc, argv,
                     (options){"gpt", "A small GPT learns a list of words, and generates new ones.",
                               WHAT_A_LIST_IS, DICTIONARY, "gpt-loss.svg", .epochs = 1});
    word_list *list = words_load(o.file);
    pairs train = pairs_from(list, false), validation = pairs_from(list, true);
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    gpt net = gpt_new(g, list->token_count);
    sg_optimizer *opt = sg_adam(g, 1e-3);

    sg_batches *batches = sg_batches_new(g, train.x, train.y, BATCH);
    monitor m = monitor_new(o, sg_batch_count(batches));
    for (int64_t epoch = 0; epoch < o.epochs; epoch++)
        for (sg_tensor *x, *y; sg_next_batch(batches, &x, &y); sg_graph_reset(g)) {
            sg_tensor *loss = sg_cross_entropy(logits_of(&net, x), y);
            sg_zero_grad(g);
            sg_backward(loss);
            sg_update(opt);
            monitor_step(&m, sg_item(loss));
        }
    monitor_finish(&m);
    printf("Loss on the validation set: %.4f\n", loss_on(g, &net, validation));
    generate(g, &net, list);

    sg_graph_free(g);
    sg_array_free(train.x), sg_array_free(train.y), sg_array_free(validation.x),
        sg_array_free(validation.y);
    words_free(list);
    return 0;
}
