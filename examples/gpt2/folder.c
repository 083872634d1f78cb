#include "folder.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "files.h"

/* Settings of config.json that would make another network. All but the first may be absent. */
static void require_gpt2(const json_t *config, const char *file)
{
    static const char *const settings[][2] = {{"model_type", "\"gpt2\""},
                                              {"activation_function", "\"gelu_new\""},
                                              {"tie_word_embeddings", "true"},
                                              {"scale_attn_weights", "true"},
                                              {"scale_attn_by_inverse_layer_idx", "false"},
                                              {"add_cross_attention", "false"}};
    for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
        const char *key = settings[i][0], *wanted = settings[i][1];
        char *found = json_dumps(json_object_get(config, key), JSON_ENCODE_ANY);
        if (found ? strcmp(found, wanted) != 0 : i == 0)
            fail("%s: %s is %s, but this program runs only GPT-2, where it is %s", file, key,
                 found ? found : "missing", wanted);
        free(found);
    }
}

static int64_t size_at(const json_t *config, const char *file, const char *key, int64_t most)
{
    int64_t size = json_integer_value(json_object_get(config, key));
    if (size < 1 || size > most)
        fail("%s: %s must be a whole number from 1 to %" PRId64, file, key, most);
    return size;
}

static gpt2 read_config(const char *file)
{
    enum { LARGEST = 1 << 24 };
    json_t *config = read_json(file);
    require_gpt2(config, file);
    const json_t *end = json_object_get(config, "eos_token_id");
    const json_t *eps = json_object_get(config, "layer_norm_epsilon");
    if (eps && !(json_number_value(eps) > 0))
        fail("%s: layer_norm_epsilon must be a number above 0", file);
    gpt2 net = {.vocabulary = size_at(config, file, "vocab_size", LARGEST),
                .context = size_at(config, file, "n_positions", LARGEST),
                .width = size_at(config, file, "n_embd", LARGEST),
                .heads = size_at(config, file, "n_head", LARGEST),
                .depth = size_at(config, file, "n_layer", MOST_BLOCKS),
                .end_of_text = json_is_integer(end) ? json_integer_value(end) : -1,
                .eps = json_is_number(eps) ? json_number_value(eps) : 1e-5};
    if (net.width % net.heads != 0)
        fail("%s: n_embd must be a multiple of n_head", file);
    json_decref(config);
    return net;
}

typedef struct {
    sg_graph *g;
    sg_dtype type;
    const char *path;
    const sg_file *file;
    const char *prefix; /* of every name in the file */
} weights;

/* Makes a parameter of zeros, after checking that the file can fill it. */
static sg_tensor *parameter(weights w, const char *layer, const char *part, sg_shape shape)
{
    char name[128];
    snprintf(name, sizeof name, "%s%s.%s", w.prefix, layer, part);
    const sg_entry *entry = sg_file_find(w.file, name);
    if (!entry)
        fail("%s has no %s", w.path, name);
    if (entry->shape.rank != shape.rank ||
        memcmp(entry->shape.dim, shape.dim, (size_t)shape.rank * sizeof *shape.dim) != 0)
        fail("%s: the shape of %s does not fit the sizes in config.json", w.path, name);
    sg_array zeros = sg_array_new(w.type, shape);
    sg_tensor *made = sg_param(w.g, zeros, name + strlen(w.prefix));
    sg_array_free(zeros);
    return made;
}

static affine layer(weights w, const char *name, sg_shape shape)
{
    sg_tensor *weight = parameter(w, name, "weight", shape);
    return (affine){weight, parameter(w, name, "bias", SG_SHAPE(shape.dim[shape.rank - 1]))};
}

static affine block_layer(weights w, int64_t number, const char *part, sg_shape shape)
{
    char name[64];
    snprintf(name, sizeof name, "h.%" PRId64 ".%s", number, part);
    return layer(w, name, shape);
}

static void make_parameters(gpt2 *net, weights w)
{
    const int64_t width = net->width;
    net->token = parameter(w, "wte", "weight", SG_SHAPE(net->vocabulary, width));
    net->position = parameter(w, "wpe", "weight", SG_SHAPE(net->context, width));
    for (int64_t i = 0; i < net->depth; i++) {
        block *b = &net->blocks[i];
        b->norm1 = block_layer(w, i, "ln_1", SG_SHAPE(width));
        b->qkv = block_layer(w, i, "attn.c_attn", SG_SHAPE(width, 3 * width));
        b->proj = block_layer(w, i, "attn.c_proj", SG_SHAPE(width, width));
        b->norm2 = block_layer(w, i, "ln_2", SG_SHAPE(width));
        b->up = block_layer(w, i, "mlp.c_fc", SG_SHAPE(width, 4 * width));
        b->down = block_layer(w, i, "mlp.c_proj", SG_SHAPE(4 * width, width));
    }
    net->norm = layer(w, "ln_f", SG_SHAPE(width));
}

gpt2 gpt2_load(const char *folder, sg_dtype type)
{
    const path config = path_in(folder, "config.json"),
               model = path_in(folder, "model.safetensors");
    gpt2 net = read_config(config.text);
    net.g = sg_graph_new();
    sg_file *file = sg_file_open(model.text);
    const char *prefix = sg_file_find(file, "transformer.wte.weight") ? "transformer." : "";
    make_parameters(&net, (weights){net.g, type, model.text, file, prefix});
    sg_file_close(file);
    /* The load is partial, because the file may also hold a causal mask for each block. */
    sg_load_params_with(net.g, model.text, .prefix = prefix, .partial = true);
    return net;
}

/* sg_save_params would do this too, but transformers 4 needs the metadata "format". */
static void save_parameters(sg_graph *g, const char *file)
{
    const int64_t count = sg_param_count(g);
    const char **names = allocate((size_t)count, sizeof *names);
    sg_array *arrays = allocate((size_t)count, sizeof *arrays);
    for (int64_t i = 0; i < count; i++) {
        sg_node *node = sg_param_at(g, i);
        names[i] = sg_label_of(node);
        arrays[i] = sg_as_tensor(node)->data;
    }
    const char *metadata[] = {"format", "pt", NULL};
    sg_save_named(file, names, arrays, count, metadata);
    free(names);
    free(arrays);
}

void gpt2_save(const gpt2 *net, const char *original, const char *folder)
{
    static const char *const others[] = {"config.json",       "generation_config.json",
                                         "tokenizer.json",    "tokenizer_config.json",
                                         "vocab.json",        "merges.txt",
                                         "added_tokens.json", "special_tokens_map.json"};
    const path model = path_in(folder, "model.safetensors");
    save_parameters(net->g, model.text);
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        const path from = path_in(original, others[i]), to = path_in(folder, others[i]);
        copy_if_present(from.text, to.text);
    }
}
