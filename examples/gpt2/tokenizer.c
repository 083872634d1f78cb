/* Byte-level byte-pair encoding (BPE). A pattern splits the text into words. Each word starts as
 * one token for each of its bytes. Then a list of merges, learnt from much text, joins pairs of
 * neighbours into longer tokens. So every text has tokens, and a common word needs only one. */
#include "tokenizer.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <stdbool.h>
#include <string.h>

#include "files.h"

/* A word is a contraction, or a run of letters, of digits, of other marks, or of white space. The
 * last space before a word belongs to that word. SPACE is Unicode's white space. */
#define SPACE "\\t-\\r\\x{85}\\p{Z}"
static const char word_pattern[] = "'(?:s|t|re|ve|m|ll|d)| ?\\p{L}+| ?\\p{N}+"
                                   "| ?[^" SPACE "\\p{L}\\p{N}]+"
                                   "|[" SPACE "]+(?![^" SPACE "])|[" SPACE "]+";

typedef struct {
    int32_t left, right, joined;
    size_t rank; /* its place in the file; a lower rank is applied first */
} merge;

struct tokenizer {
    path file;
    json_t *json, *vocabulary; /* the vocabulary maps each token's spelling to its id */
    json_t *added;             /* tokens such as <|endoftext|>, which are never split */
    char symbols[256][3];      /* how the vocabulary spells each byte */
    int32_t byte_ids[256];
    merge *merges; /* sorted by their pairs */
    size_t merge_count;
    pcre2_code *pattern;
    pcre2_match_data *match;
};

static const char *string_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static int32_t id_of(const tokenizer *t, const char *spelling)
{
    const json_t *id = json_object_get(t->vocabulary, spelling);
    if (!json_is_integer(id))
        fail("%s: the vocabulary has no token \"%s\"", t->file.text, spelling);
    return (int32_t)json_integer_value(id);
}

/* The file spells a byte as the Latin-1 character with that number, if that is visible. The other
 * bytes take the characters from 256 on. So a space is spelled as character 288. */
static void read_bytes(tokenizer *t)
{
    for (int byte = 0, spare = 256; byte < 256; byte++) {
        bool visible = (byte > 32 && byte < 127) || (byte > 160 && byte != 173);
        int character = visible ? byte : spare++;
        char *utf8 = t->symbols[byte];
        utf8[0] = (char)(character < 128 ? character : 0xC0 | character >> 6);
        utf8[1] = (char)(character < 128 ? 0 : 0x80 | (character & 63));
        t->byte_ids[byte] = id_of(t, utf8);
    }
}

static int compare_pairs(const void *a, const void *b)
{
    const merge *x = a, *y = b;
    if (x->left != y->left)
        return x->left < y->left ? -1 : 1;
    return (x->right > y->right) - (x->right < y->right);
}

/* A merge is written as "a b" in older files, and as ["a", "b"] in newer ones. */
static merge read_merge(const tokenizer *t, json_t *entry, size_t rank)
{
    char first[1024], second[1024], joined[2048];
    const char *left = first, *right = second;
    if (json_is_string(entry) ? sscanf(json_string_value(entry), "%1023s %1023s", first, second) < 2
                              : json_unpack(entry, "[ss!]", &left, &right) != 0)
        fail("%s: merge %zu is not a pair of tokens", t->file.text, rank + 1);
    snprintf(joined, sizeof joined, "%s%s", left, right);
    return (merge){id_of(t, left), id_of(t, right), id_of(t, joined), rank};
}

/* The file can describe other tokenizers too. This one would give wrong ids for them. */
static bool is_like_gpt2(const tokenizer *t)
{
    const json_t *splitter = json_object_get(t->json, "pre_tokenizer");
    for (size_t i = 0; i < json_array_size(t->added); i++) {
        const json_t *token = json_array_get(t->added, i);
        if (!*string_at(token, "content") || json_is_true(json_object_get(token, "lstrip")) ||
            json_is_true(json_object_get(token, "rstrip")) ||
            json_is_true(json_object_get(token, "single_word")))
            return false;
    }
    return strcmp(string_at(splitter, "type"), "ByteLevel") == 0 &&
           !json_is_true(json_object_get(splitter, "add_prefix_space")) &&
           !json_is_false(json_object_get(splitter, "use_regex")) &&
           !json_is_object(json_object_get(t->json, "normalizer"));
}

tokenizer *tokenizer_load(const char *folder)
{
    tokenizer *t = allocate(1, sizeof *t);
    t->file = path_in(folder, "tokenizer.json");
    t->json = read_json(t->file.text);
    const json_t *bpe = json_object_get(t->json, "model"), *merges = json_object_get(bpe, "merges");
    t->vocabulary = json_object_get(bpe, "vocab");
    t->added = json_object_get(t->json, "added_tokens");
    if (!json_is_array(merges) || !is_like_gpt2(t))
        fail("%s is not a byte-level BPE tokenizer with GPT-2's settings", t->file.text);

    read_bytes(t);
    t->merge_count = json_array_size(merges);
    t->merges = allocate(t->merge_count, sizeof *t->merges);
    for (size_t i = 0; i < t->merge_count; i++)
        t->merges[i] = read_merge(t, json_array_get(merges, i), i);
    qsort(t->merges, t->merge_count, sizeof *t->merges, compare_pairs);

    t->pattern = pcre2_compile((PCRE2_SPTR)word_pattern, PCRE2_ZERO_TERMINATED, PCRE2_UTF,
                               &(int){0}, &(PCRE2_SIZE){0}, NULL);
    t->match = pcre2_match_data_create(1, NULL);
    if (!t->pattern || !t->match)
        fail("PCRE2 cannot compile the tokenizer's pattern");
    return t;
}

void tokenizer_free(tokenizer *t)
{
    pcre2_match_data_free(t->match);
    pcre2_code_free(t->pattern);
    json_decref(t->json);
    free(t->merges);
    free(t);
}

/* The merge of the lowest rank that fits two neighbours, or NULL. */
static const merge *best_merge(const tokenizer *t, const int32_t *ids, size_t count)
{
    const merge *best = NULL;
    for (size_t i = 0; i + 1 < count; i++) {
        const merge *m = bsearch(&(merge){.left = ids[i], .right = ids[i + 1]}, t->merges,
                                 t->merge_count, sizeof *m, compare_pairs);
        if (m && (!best || m->rank < best->rank))
            best = m;
    }
    return best;
}

static void append_word(const tokenizer *t, const char *word, size_t count, tokens *out)
{
    int32_t *ids = out->ids + out->count;
    for (size_t i = 0; i < count; i++)
        ids[i] = t->byte_ids[(unsigned char)word[i]];
    for (const merge *m; (m = best_merge(t, ids, count));) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            bool fits = i + 1 < count && ids[i] == m->left && ids[i + 1] == m->right;
            ids[kept++] = fits ? m->joined : ids[i];
            i += fits;
        }
        count = kept;
    }
    out->count += (int64_t)count;
}

static void append_words(const tokenizer *t, const char *text, size_t size, tokens *out)
{
    for (size_t start = 0, end; start < size; start = end) {
        if (pcre2_match(t->pattern, (PCRE2_SPTR)text, size, start, PCRE2_NO_UTF_CHECK, t->match,
                        NULL) < 0)
            fail("PCRE2 cannot split the text into words");
        end = pcre2_get_ovector_pointer(t->match)[1];
        append_word(t, text + start, end - start, out);
    }
}

/* The longest added token that the text starts with, or NULL. */
static const json_t *added_at(const tokenizer *t, const char *text)
{
    const json_t *best = NULL;
    for (size_t i = 0, longest = 0; i < json_array_size(t->added); i++) {
        const json_t *token = json_array_get(t->added, i);
        const char *content = string_at(token, "content");
        if (strlen(content) > longest && strncmp(text, content, strlen(content)) == 0)
            best = token, longest = strlen(content);
    }
    return best;
}

/* A match checks the encoding of the whole text, so the later matches need not. */
static void require_utf8(const tokenizer *t, const char *text, const char *source)
{
    int status = pcre2_match(t->pattern, (PCRE2_SPTR)text, strlen(text), 0, 0, t->match, NULL);
    if (status > PCRE2_ERROR_UTF8_ERR1 || status < PCRE2_ERROR_UTF8_ERR21)
        return;
    size_t line = 1;
    for (size_t i = 0; i < pcre2_get_startchar(t->match); i++)
        line += text[i] == '\n';
    fail("line %zu of %s is not UTF-8 text. Convert it to UTF-8.", line, source);
}

tokens tokenize(const tokenizer *t, const char *text, const char *source)
{
    require_utf8(t, text, source);
    tokens out = {allocate(strlen(text), sizeof *out.ids), 0}; /* a token has at least one byte */
    while (*text) {
        const json_t *added = NULL;
        size_t size = 0;
        while (text[size] && !(added = added_at(t, text + size)))
            size++;
        append_words(t, text, size, &out);
        if (added)
            out.ids[out.count++] = (int32_t)json_integer_value(json_object_get(added, "id"));
        text += size + strlen(string_at(added, "content"));
    }
    return out;
}

static void write_spelling(const tokenizer *t, const char *spelling, FILE *out)
{
    for (; *spelling; spelling++) /* no symbol matches in the middle of another */
        for (int byte = 0; byte < 256; byte++)
            if (strncmp(spelling, t->symbols[byte], strlen(t->symbols[byte])) == 0)
                fputc(byte, out);
}

/* This search takes much less time than the model needs to choose a token. */
void write_token(const tokenizer *t, int32_t id, FILE *out)
{
    for (size_t i = 0; i < json_array_size(t->added); i++) {
        const json_t *token = json_array_get(t->added, i);
        if (json_integer_value(json_object_get(token, "id")) == id) {
            fputs(string_at(token, "content"), out);
            return;
        }
    }
    for (void *i = json_object_iter(t->vocabulary); i; i = json_object_iter_next(t->vocabulary, i))
        if (json_integer_value(json_object_iter_value(i)) == id)
            write_spelling(t, json_object_iter_key(i), out);
}
