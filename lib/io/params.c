/* Saving and loading parameters and checkpoints, as safetensors. A load first compares the file
 * with the graph, then reads all of the file, and only then changes the graph. */
#include <stdarg.h>
#include <string.h>

#include "io/state_dict.h"
#include "runtime/runtime.h"
#include "tensor/tensor.h"

static const char params_key[] = "stepgrad.params", checkpoint_key[] = "stepgrad.checkpoint";
static const char version[] = "1";

static bool write_state_dict(sg_state_dict *dict, const char *path, bool with_state)
{
    sg_call call = dict->visitor.call;
    const char **names = sg_alloc(call, &dict->memory, dict->count * sizeof *names);
    sg_array *arrays = names ? sg_alloc(call, &dict->memory, dict->count * sizeof *arrays) : NULL;
    if (!arrays)
        return false;
    int64_t i = 0;
    for (const sg_dict_entry *e = dict->first; e; e = e->next, i++) {
        names[i] = e->state.name;
        arrays[i] = e->state.array;
    }
    const char *metadata[] = {params_key, version, with_state ? checkpoint_key : NULL, version,
                              NULL};
    return sg_write_safetensors(call, path, names, arrays, i, metadata);
}

static int save(sg_call call, const char *path, bool with_state)
{
    if (!sg_not_null(call, call.graph, "the graph") || sg_error(call.graph))
        return -1;
    sg_state_dict dict;
    bool saved = sg_state_dict_build(call, &dict, with_state, NULL) &&
                 write_state_dict(&dict, path, with_state);
    sg_state_dict_free(&dict);
    return saved ? 0 : -1;
}

/* A list of the differences between a file and a graph. Those that do not fit are only counted. */
typedef struct {
    char text[6000];
    size_t length;
    int64_t count, shown;
} mismatches;

__attribute__((format(printf, 2, 3))) static void add_mismatch(mismatches *c, const char *format,
                                                               ...)
{
    char line[600];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    if (c->count++ == c->shown && c->length + strlen(line) + 3 < sizeof c->text)
        c->length += snprintf(c->text + c->length, sizeof c->text - c->length, "%s%s",
                              c->shown++ ? "; " : "", line);
}

/* Any float type converts to any other. An integer type converts to one that is at least as
 * wide. */
static bool converts(sg_dtype from, sg_dtype to)
{
    return from != SG_NO_DTYPE && sg_is_float(from) == sg_is_float(to) &&
           (sg_is_float(to) || sg_dtype_size(from) <= sg_dtype_size(to));
}

static void compare(mismatches *c, const sg_state_entry *wanted, const sg_entry *in_file)
{
    const sg_array *x = &wanted->array;
    if (!in_file && !wanted->optional)
        add_mismatch(c, "\"%.200s\" is missing", wanted->name);
    else if (in_file && !converts(in_file->dtype, x->dtype))
        add_mismatch(c, "\"%.200s\" is %s, not %s", wanted->name, in_file->type,
                     sg_dtype_name(x->dtype));
    else if (in_file && !sg_same_shape(&in_file->shape, &x->shape))
        add_mismatch(c, "\"%.200s\" has shape %s, not %s", wanted->name,
                     sg_shape_text(&in_file->shape).text, sg_shape_text(&x->shape).text);
}

/* Compares the parameters and buffers, or, if `state` is true, the other entries of a
 * checkpoint. */
static void compare_all(mismatches *c, sg_state_dict *dict, const sg_file *file, bool state)
{
    for (const sg_dict_entry *e = dict->first; e; e = e->next) {
        if (state != !e->leaf)
            continue;
        sg_item *item = (sg_item *)sg_file_find(file, e->state.name);
        compare(c, &e->state, item ? &item->entry : NULL);
        if (item)
            item->wanted = true;
    }
    for (int64_t i = 0; i < sg_file_count(file); i++) {
        const sg_item *item = (const sg_item *)sg_file_entry(file, i);
        bool is_state = strncmp(item->entry.name, SG_STATE_PREFIX, strlen(SG_STATE_PREFIX)) == 0;
        if (!item->wanted && is_state == state)
            add_mismatch(c, "\"%.200s\" is unexpected", item->entry.name);
    }
}

static bool check_fit(sg_state_dict *dict, const sg_file *file, bool with_state)
{
    mismatches c = {0};
    compare_all(&c, dict, file, false);
    /* If the parameters differ, the optimizer's state would only repeat each difference. */
    if (with_state && c.count == 0)
        compare_all(&c, dict, file, true);
    sg_text more = {""};
    if (c.count > c.shown)
        snprintf(more.text, sizeof more.text, "; and %" PRId64 " more", c.count - c.shown);
    return c.count == 0 || SG_FAIL(dict->visitor.call, "%s does not fit the graph: %s%s",
                                   file->reader.path, c.text, more.text);
}

static bool read_entry(sg_call call, sg_file *file, sg_dict_entry *e)
{
    if (!sg_file_find(file, e->state.name))
        return true;
    e->incoming = sg_file_read(call, file, e->state.name);
    for (int64_t i = 0, count = e->state.bound ? sg_count(e->incoming) : 0; i < count; i++) {
        double x = sg_number_at(&e->incoming, i);
        if (x < 0 || x >= (double)e->state.bound)
            return SG_FAIL(call, "%s: %s is out of range", sg_path_of(file, e->state.name).text,
                           sg_number_text('f', 0, x).text);
    }
    return sg_array_ok(e->incoming);
}

static bool read_and_replace(sg_state_dict *dict, sg_file *file)
{
    sg_call call = dict->visitor.call;
    for (sg_dict_entry *e = dict->first; e; e = e->next)
        if (!read_entry(call, file, e))
            return false;
    for (const sg_dict_entry *e = dict->first; e; e = e->next) {
        if (e->leaf)
            sg_leaf_changed(e->leaf);
        sg_scratch_reset(call.graph);
        if (sg_array_ok(e->incoming) ? !sg_copy(call, &e->state.array, &e->incoming, SG_WRITE)
                                     : !sg_fill(call, &e->state.array, 0))
            return false;
    }
    return true;
}

/* A file from another program has no version, and is accepted without one. */
static bool check_version(const sg_file *file, const char *key)
{
    const char *found = sg_file_metadata(file, key);
    if (!found)
        return key == params_key ||
               SG_FAIL(file->reader.call, "%s is not a checkpoint: use sg_load_params",
                       file->reader.path);
    return strcmp(found, version) == 0 || SG_FAIL(file->reader.call,
                                                  "%s has format %.20s of %s, and this stepgrad "
                                                  "reads format %s: it needs a newer stepgrad",
                                                  file->reader.path, found, key, version);
}

static bool list_if_safetensors(sg_file *file)
{
    if (file->format == SG_SAFETENSORS)
        return sg_list_safetensors(file);
    return SG_FAIL(
        file->reader.call, "%s is not safetensors%s", file->reader.path,
        file->format == SG_NPZ ? ": in place of torch.save, use safetensors.torch.save_file" : "");
}

static int load(sg_call call, const char *path, bool with_state)
{
    if (!sg_not_null(call, call.graph, "the graph") || sg_error(call.graph))
        return -1;
    sg_file *file = sg_file_new(call, path, list_if_safetensors);
    sg_state_dict dict = {0};
    bool loaded = file && check_version(file, params_key) &&
                  (!with_state || check_version(file, checkpoint_key)) &&
                  sg_state_dict_build(call, &dict, with_state, file) &&
                  check_fit(&dict, file, with_state) && read_and_replace(&dict, file);
    sg_state_dict_free(&dict);
    sg_file_close(file);
    return loaded ? 0 : -1;
}

int sg_save_params_at(sg_graph *g, const char *path, sg_site site)
{
    return save((sg_call){g, site, "save_params"}, path, false);
}

int sg_load_params_at(sg_graph *g, const char *path, sg_site site)
{
    return load((sg_call){g, site, "load_params"}, path, false);
}

int sg_save_checkpoint_at(sg_graph *g, const char *path, sg_site site)
{
    return save((sg_call){g, site, "save_checkpoint"}, path, true);
}

int sg_load_checkpoint_at(sg_graph *g, const char *path, sg_site site)
{
    return load((sg_call){g, site, "load_checkpoint"}, path, true);
}
