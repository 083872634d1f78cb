#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "files.h"

static const char help[] =
    "Usage: gpt2 COMMAND FOLDER TEXT [OPTION...]\n"
    "       gpt2 COMMAND FOLDER --file FILE [OPTION...]\n\n"
    "Runs a GPT-2 model from Hugging Face. FOLDER holds config.json, tokenizer.json\n"
    "and model.safetensors. Write -- before a TEXT that starts with --.\n\n"
    "tokenize            prints the ids of the text's tokens\n"
    "generate            continues the text; it is greedy without the next three options\n"
    "  --temperature X   samples from softmax(logits / X) (1)\n"
    "  --top-k N         samples from the N most probable tokens\n"
    "  --top-p X         samples from the most probable tokens whose probabilities reach X\n"
    "  --seed N          the seed of the random numbers (0)\n"
    "  --tokens N        the most tokens to add (40)\n"
    "  --ids             prints the ids of the new tokens, instead of the text\n"
    "score               prints the loss and the perplexity of the text\n"
    "  --logits FILE     also saves the logits (tokens, vocabulary) as NPY\n"
    "  --float64         computes in float64, instead of float32\n"
    "finetune            trains the model on the text, with Adam\n"
    "  --output FOLDER   a new or empty folder for the result (required)\n"
    "  --steps N         optimizer steps (100)\n"
    "  --batch N         sequences in each step (4)\n"
    "  --length N        tokens in each sequence (64)\n"
    "  --lr X            the learning rate (5e-5)\n"
    "  --seed N          the seed for the order of the sequences (0)\n\n"
    "STEPGRAD_DEVICE=cuda moves tensors to a GPU.\n";

/* Each of these takes the option at arguments[0], and its value at arguments[1]. */
static const char *value(char **arguments)
{
    if (!arguments[1])
        fail("%s needs a value", arguments[0]);
    return arguments[1];
}

static int64_t whole_number(char **arguments, int least)
{
    char *end;
    long long number = strtoll(value(arguments), &end, 10);
    if (end == arguments[1] || *end || number < least || number > INT32_MAX)
        fail("%s needs a whole number from %d to %d", arguments[0], least, INT32_MAX);
    return number;
}

static double positive_number(char **arguments, double most)
{
    char *end;
    double number = strtod(value(arguments), &end);
    if (*end || !(number > 0 && number <= most))
        fail("%s needs a number above 0, and at most %g", arguments[0], most);
    return number;
}

static bool is(const char *word, const char *name)
{
    return strcmp(word, name) == 0;
}

static void read_option(options *o, char **arguments)
{
    const char *name = arguments[0];
    const bool generates = o->command == GENERATE, trains = o->command == FINETUNE;
    if (is(name, "--file"))
        o->file = value(arguments);
    else if (generates && is(name, "--temperature"))
        o->sampling.temperature = positive_number(arguments, 1000);
    else if (generates && is(name, "--top-k"))
        o->sampling.top_k = whole_number(arguments, 1);
    else if (generates && is(name, "--top-p"))
        o->sampling.top_p = positive_number(arguments, 1);
    else if (generates && is(name, "--tokens"))
        o->tokens = whole_number(arguments, 1);
    else if ((generates || trains) && is(name, "--seed"))
        o->seed = whole_number(arguments, 0);
    else if (o->command == SCORE && is(name, "--logits"))
        o->logits = value(arguments);
    else if (trains && is(name, "--output"))
        o->output = value(arguments);
    else if (trains && is(name, "--steps"))
        o->steps = whole_number(arguments, 1);
    else if (trains && is(name, "--batch"))
        o->batch = whole_number(arguments, 1);
    else if (trains && is(name, "--length"))
        o->length = whole_number(arguments, 1);
    else if (trains && is(name, "--lr"))
        o->lr = positive_number(arguments, 1);
    else
        fail("%s is not an option of this command. Try --help.", name);
}

static command command_named(const char *name)
{
    static const char *const names[] = {"tokenize", "generate", "score", "finetune"};
    for (command c = TOKENIZE; c <= FINETUNE; c++)
        if (is(name, names[c]))
            return c;
    fail("the command must be tokenize, generate, score or finetune. Try --help.");
}

options read_options(int argc, char **argv)
{
    for (int i = 1; i < argc && !is(argv[i], "--"); i++)
        if (is(argv[i], "--help") || is(argv[i], "-h")) {
            fputs(help, stdout);
            exit(EXIT_SUCCESS);
        }
    options o = {.type = SG_F32, .tokens = 40, .steps = 100, .batch = 4, .length = 64, .lr = 5e-5};
    o.command = command_named(argc > 1 ? argv[1] : "");
    for (int i = 2; i < argc; i++) {
        if (o.command == GENERATE && is(argv[i], "--ids"))
            o.ids = true;
        else if (o.command == SCORE && is(argv[i], "--float64"))
            o.type = SG_F64;
        else if (strncmp(argv[i], "--", 2) == 0 && argv[i][2])
            read_option(&o, &argv[i++]);
        else if (!o.folder)
            o.folder = argv[i];
        else if (!o.text)
            o.text = is(argv[i], "--") ? value(&argv[i++]) : argv[i];
        else
            fail("%s is not expected. Put quotes around a text of several words.", argv[i]);
    }
    if (!o.folder || !o.text == !o.file)
        fail("give the model's folder, and then either a text or --file FILE. Try --help.");
    if (o.command == FINETUNE && !o.output)
        fail("finetune needs --output FOLDER, for the new model");
    if (o.sampling.temperature == 0 && (o.sampling.top_k || o.sampling.top_p > 0))
        o.sampling.temperature = 1; /* otherwise it stays 0, which is greedy */
    return o;
}
