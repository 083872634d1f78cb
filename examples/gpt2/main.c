/* Runs a pretrained GPT-2: it generates text, scores a text, or is fine-tuned on one. model.c has
 * the network, and tokenizer.c has the tokenizer. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "files.h"
#include "folder.h"
#include "options.h"
#include "tokenizer.h"

/* The graph keeps every activation until a reset. So the model reads a long text in chunks of this
 * many tokens, and only the cache is kept from one chunk to the next. */
enum { CHUNK = 64 };

static int64_t smaller(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Returns the features (count, width) of the next ids of a text. */
static sg_tensor *read_chunk(const gpt2 *net, cache *past, const int32_t *ids, int64_t count)
{
    gpt2_reset(net, past);
    sg_tensor *batch = sg_const(net->g, sg_view(ids, SG_SHAPE(1, count)));
    return sg_squeeze(gpt2_features(net, batch, past), 0);
}

static void require_context(const gpt2 *net, tokens text)
{
    if (text.count > net->context)
        fail("the text is too long: it has %" PRId64
             " tokens, and the model reads at most %" PRId64,
             text.count, net->context);
}

/* After the prompt, each step reads only the newest token. The earlier ones are in the cache. */
static void generate(const gpt2 *net, const tokenizer *t, tokens prompt, options o)
{
    if (prompt.count == 0)
        fail("the prompt is empty. For a text from the start, give <|endoftext|>.");
    require_context(net, prompt);
    for (int64_t i = 0; !o.ids && i < prompt.count; i++)
        write_token(t, prompt.ids[i], stdout);
    cache past = {0};
    sg_tensor *features = read_chunk(net, &past, prompt.ids, smaller(CHUNK, prompt.count));
    for (int64_t i = CHUNK; i < prompt.count; i += CHUNK)
        features = read_chunk(net, &past, prompt.ids + i, smaller(CHUNK, prompt.count - i));

    for (int64_t made = 1;; made++) {
        sg_tensor *last = sg_slice(features, 0, -1, features->data.shape.dim[0]);
        sg_tensor *logits = gpt2_logits(net, last);
        int32_t next = (int32_t)sg_item(sg_tensor_sample_with(logits, o.sampling, SG_HERE));
        if (o.ids)
            printf("%s%" PRId32, made > 1 ? " " : "", next);
        else if (next != net->end_of_text)
            write_token(t, next, stdout);
        fflush(stdout);
        if (next == net->end_of_text || made == o.tokens)
            break;
        if (past.length == net->context) {
            fprintf(stderr, "\ngpt2: stopped, because the model reads at most %" PRId64 " tokens",
                    net->context);
            break;
        }
        features = read_chunk(net, &past, &next, 1);
    }
    putchar('\n');
}

/* The loss is the mean cross-entropy of each token after the first, given the tokens before it. */
static void score(const gpt2 *net, tokens text, options o)
{
    if (text.count < 2)
        fail("the text is too short: a score needs at least 2 tokens");
    require_context(net, text);
    sg_array all =
        o.logits ? sg_array_new(o.type, SG_SHAPE(text.count, net->vocabulary)) : SG_NO_ARRAY;
    cache past = {0};
    double loss = 0;
    for (int64_t i = 0; i < text.count; i += CHUNK) {
        const int64_t count = smaller(CHUNK, text.count - i);
        sg_tensor *logits = gpt2_logits(net, read_chunk(net, &past, text.ids + i, count));
        if (o.logits)
            sg_read(logits->data, o.type, sg_rows(all, i, count).data);
        const int64_t known = smaller(count, text.count - 1 - i); /* the last token has no label */
        if (known == 0)
            break;
        sg_tensor *labels = sg_const(net->g, sg_view(text.ids + i + 1, SG_SHAPE(known)));
        double mean = sg_item(sg_cross_entropy(sg_slice(logits, 0, 0, known), labels));
        loss += mean * (double)known / (double)(text.count - 1);
    }
    if (o.logits)
        sg_save(o.logits, all);
    sg_array_free(all);
    printf("%" PRId64 " tokens, loss %.6f, perplexity %.2f\n", text.count, loss, exp(loss));
}

static double train_step(const gpt2 *net, sg_optimizer *adam, sg_tensor *x, sg_tensor *y)
{
    sg_tensor *loss = sg_cross_entropy(gpt2_logits(net, gpt2_features(net, x, &(cache){0})), y);
    sg_zero_grad(net->g);
    sg_backward(loss);
    if (!isfinite(sg_clip_grad_norm(adam, 1)))
        fail("the gradient is not finite, so nothing was saved. Try a smaller --lr.");
    sg_update(adam);
    return sg_item(loss);
}

/* The text is cut into sequences. Their labels are the same tokens, one position later. */
static void finetune(const gpt2 *net, tokens text, options o)
{
    if (o.length > net->context)
        fail("--length is %" PRId64 ", and the model reads at most %" PRId64 " tokens", o.length,
             net->context);
    if (text.count <= o.length)
        fail("the text is too short: --length %" PRId64 " needs %" PRId64 " tokens, and it has "
             "%" PRId64 ".%s",
             o.length, o.length + 1, text.count,
             o.file ? "" : " To read a file, write --file before its name.");
    make_empty_folder(o.output); /* before the training, so that a mistake here costs no time */

    const sg_shape shape = SG_SHAPE((text.count - 1) / o.length, o.length);
    sg_batches *batches =
        sg_batches_new(net->g, sg_view(text.ids, shape), sg_view(text.ids + 1, shape), o.batch);
    sg_optimizer *adam = sg_adam(net->g, o.lr);
    for (int64_t step = 0; step < o.steps;) /* each pass is one epoch */
        for (sg_tensor *x, *y; step < o.steps && sg_next_batch(batches, &x, &y);) {
            printf("step %" PRId64 ", loss %.6f\n", ++step, train_step(net, adam, x, y));
            fflush(stdout);
            sg_graph_reset(net->g);
        }
    gpt2_save(net, o.folder, o.output);
    printf("The model is saved in %s\n", o.output);
}

static void run_model(const tokenizer *t, tokens text, options o)
{
    gpt2 net = gpt2_load(o.folder, o.type);
    for (int64_t i = 0; i < text.count; i++)
        if (text.ids[i] < 0 || text.ids[i] >= net.vocabulary)
            fail("%s: the tokenizer gives the id %" PRId32 ", which the model does not have",
                 o.folder, text.ids[i]);
    sg_seed(net.g, (uint64_t)o.seed);
    sg_grad_enabled(net.g, o.command == FINETUNE);
    if (o.command == GENERATE)
        generate(&net, t, text, o);
    else if (o.command == SCORE)
        score(&net, text, o);
    else
        finetune(&net, text, o);
    sg_graph_free(net.g);
}

int main(int argc, char **argv)
{
    options o = read_options(argc, argv);
    tokenizer *t = tokenizer_load(o.folder);
    char *contents = o.file ? read_text(o.file) : NULL;
    tokens text = o.file ? tokenize(t, contents, o.file) : tokenize(t, o.text, "the text");
    free(contents);
    if (o.command == TOKENIZE) {
        for (int64_t i = 0; i < text.count; i++)
            printf("%s%" PRId32, i ? " " : "", text.ids[i]);
        putchar('\n');
    } else {
        run_model(t, text, o);
    }
    free(text.ids);
    tokenizer_free(t);
    if (fflush(stdout) != 0 || ferror(stdout))
        fail("cannot write the output");
    return 0;
}
