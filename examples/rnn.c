/* A recurrent network reads a stream of words one character at a time. It remembers the
 * past only through its hidden state, a vector that each character c updates:
 *
 *     state = tanh(input[c] + W state + b)
 *
 * The C loop below unrolls the network, so sg_backward does backpropagation through time. */
#include "common.h"
#include "words.h"

enum { STREAMS = 32, WIDTH = 128, UNROLLED = 16, GENERATED = 20 };

typedef struct {
    sg_layer *input, *recurrent, *output;
} rnn;

static sg_tensor *next_state(rnn net, sg_tensor *state, sg_tensor *tokens)
{
    return sg_tanh(sg_add(sg_apply(net.input, tokens), sg_apply(net.recurrent, state)));
}

/* A stream is a sequence of randomly chosen words, with the token 0 after each. */
typedef struct {
    const int32_t *at;
} stream;

static sg_tensor *next_tokens(sg_graph *g, const word_list *list, stream *streams)
{
    int32_t tokens[STREAMS];
    for (int i = 0; i < STREAMS; i++) {
        if (!streams[i].at || *streams[i].at == 0)
            streams[i].at = list->words[(int64_t)(sg_random(g) * (double)list->count)].tokens;
        else
            streams[i].at++;
        tokens[i] = *streams[i].at;
    }
    return sg_const(g, sg_view(tokens, SG_SHAPE(STREAMS)));
}

/* Truncated backpropagation through time. A buffer survives the reset, so the hidden state carries
 * over to the next step, but no gradient flows back to the previous one. */
static void train(sg_graph *g, rnn net, const word_list *list, options o)
{
    stream streams[STREAMS] = {{NULL}};
    sg_tensor *kept_state =
        sg_buffer(g, sg_full(g, SG_SHAPE(STREAMS, WIDTH), SG_F32, 0)->data, NULL);
    sg_tensor *kept_tokens = sg_buffer(g, sg_full(g, SG_SHAPE(STREAMS), SG_I32, 0)->data, NULL);
    sg_optimizer *opt = sg_adam(g, 0);
    monitor m =
        monitor_new(o, 1 + list->count * 8 / STREAMS / UNROLLED); /* about 8 tokens a word */
    for (int64_t step = 0; step < m.steps; step++, sg_graph_reset(g)) {
        sg_tensor *state = kept_state, *tokens = kept_tokens,
                  *loss = sg_full(g, SG_SCALAR, SG_F32, 0);
        for (int t = 0; t < UNROLLED; t++) {
            state = next_state(net, state, tokens);
            tokens = next_tokens(g, list, streams);
            loss = sg_add(loss, sg_cross_entropy(sg_apply(net.output, state), tokens));
        }
        loss = sg_div(loss, UNROLLED);
        sg_zero_grad(g);
        sg_backward(loss);
        sg_clip_grad_norm(opt, 1); /* W is applied many times, so its gradient can explode */
        opt->lr = 0.01 * sg_warmup_schedule(step, 20) * sg_cosine_schedule(step, m.steps);
        sg_update(opt);
        monitor_step(&m, sg_item(loss));
        sg_set(kept_state, state->data);
        sg_set(kept_tokens, tokens->data);
    }
    monitor_finish(&m);
}

/* Each sampled character becomes the next input. */
static void generate(sg_graph *g, rnn net, const word_list *list)
{
    sg_tensor *state = sg_full(g, SG_SHAPE(1, WIDTH), SG_F32, 0);
    for (int i = 0; i < GENERATED; i++) {
        sg_tensor *token = sg_full(g, SG_SHAPE(1), SG_I32, 0);
        word w = {{0}};
        for (int k = 0; k < MOST_LETTERS && (k == 0 || w.tokens[k - 1]); k++) {
            state = next_state(net, state, token);
            token = sg_sample(sg_apply(net.output, state), 0.8);
            w.tokens[k] = (int32_t)sg_item(token);
        }
        print_word(list, &w);
    }
}

int main(int argc, char **argv)
{
    options o = read_options(
        argc, argv,
        (options){"rnn", "A recurrent network learns a list of words, and generates new ones.",
                  WHAT_A_LIST_IS, DICTIONARY, "rnn-loss.svg", .epochs = 3});
    word_list *list = words_load(o.file);
    sg_graph *g = sg_graph_new();
    sg_seed(g, o.seed);
    rnn net;
    net.input = sg_embedding_layer(g, "input", list->token_count, WIDTH);
    net.recurrent = sg_linear_layer(g, "recurrent", WIDTH, WIDTH);
    net.output = sg_linear_layer(g, "output", WIDTH, list->token_count);
    sg_init_normal(net.input->weight, 0, 0.3); /* so that tanh does not start saturated */

    train(g, net, list, o);
    generate(g, net, list);
    sg_graph_free(g);
    words_free(list);
    return 0;
}
