#include "io/file.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/runtime.h"

typedef struct sg_pair pair;

/* Returns the directory's own copy of the name, or NULL on an error. */
static const char *enter(sg_file *file, sg_directory *d, const char *name, const void *thing)
{
    if (d->count == d->capacity) {
        d->capacity = 2 * d->capacity + 16;
        pair *larger = sg_alloc(file->reader.call, &file->memory, d->capacity * sizeof *larger);
        if (!larger)
            return NULL;
        for (int64_t i = 0; i < d->count; i++)
            larger[i] = d->listed[i];
        d->listed = larger;
    }
    name = sg_copy_text(file->reader.call, &file->memory, name);
    d->listed[d->count++] = (pair){.name = name, .thing = thing};
    return name;
}

/* This runs when the list is complete, because a format may sort the list after it is filled. */
static bool index_names(sg_file *file, sg_directory *d, const char *if_repeated)
{
    d->positions = (sg_hash_table){.keys = &sg_string_keys};
    for (int64_t i = 0; i < d->count; i++) {
        int64_t first = sg_hash_get(&d->positions, d->listed[i].name);
        if (first >= 0 && file->format == SG_SAFETENSORS)
            return SG_FAIL(file->reader.call, "%s: %s", sg_path_of(file, d->listed[i].name).text,
                           if_repeated);
        if (first >= 0)
            d->listed[first].is_repeated = true;
        else if (!sg_hash_put(&d->positions, &file->memory, d->listed[i].name, i))
            return SG_FAIL(file->reader.call, "%s: out of memory", file->reader.path);
    }
    return true;
}

static bool index_all_names(sg_file *file, const char *if_repeated)
{
    return index_names(file, &file->items, if_repeated) &&
           index_names(file, &file->metadata, if_repeated);
}

sg_file *sg_file_new(sg_call call, const char *path, bool (*list)(sg_file *file))
{
    sg_file *file = calloc(1, sizeof *file);
    if (!file) {
        sg_report(call, "out of memory");
        return NULL;
    }
    if (sg_reader_open(&file->reader, call, path) &&
        (file->reader.path = sg_copy_text(call, &file->memory, path)) &&
        sg_tell_format(&file->reader, &file->format) && list(file) &&
        index_all_names(file, "the header has a duplicate of this name"))
        return file;
    sg_file_close(file);
    return NULL;
}

void sg_file_close(sg_file *file)
{
    if (!file)
        return;
    if (file->source)
        file->close_source(file->source);
    sg_reader_close(&file->reader);
    sg_arena_free(&file->memory);
    free(file);
}

sg_item *sg_file_add(sg_file *file, const char *name, const sg_layout *layout)
{
    sg_item *item = sg_alloc(file->reader.call, &file->memory, sizeof *item);
    if (!item || !(name = enter(file, &file->items, name, item)))
        return NULL;
    const sg_stored_type *type = layout->type;
    const char *type_name =
        type ? type->name : sg_copy_text(file->reader.call, &file->memory, layout->type_name);
    *item = (sg_item){.entry = {name, type_name, type ? type->dtype : SG_NO_DTYPE, layout->shape},
                      .type = type,
                      .big_endian = layout->big_endian,
                      .column_major = layout->column_major};
    return type_name ? item : NULL;
}

sg_layout sg_layout_of(const sg_item *item)
{
    sg_layout layout = {item->type, "", item->entry.shape, item->big_endian, item->column_major};
    if (!item->type)
        snprintf(layout.type_name, sizeof layout.type_name, "%s", item->entry.type);
    return layout;
}

bool sg_file_add_metadata(sg_file *file, const char *key, const char *value)
{
    value = sg_copy_text(file->reader.call, &file->memory, value);
    return value && enter(file, &file->metadata, key, value);
}

static const char *without_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

/* For tied weights, the keys and values of the metadata are names too. */
bool sg_file_remove_prefix(sg_file *file, const char *prefix)
{
    for (int64_t i = 0; i < file->items.count; i++)
        file->items.listed[i].name = without_prefix(file->items.listed[i].name, prefix);
    for (int64_t i = 0; i < file->metadata.count; i++) {
        pair *alias = &file->metadata.listed[i];
        alias->name = without_prefix(alias->name, prefix);
        alias->thing = without_prefix(alias->thing, prefix);
    }
    return index_all_names(file, "the file has this name both with the prefix and without it");
}

bool sg_file_check_plain(const sg_file *file)
{
    return file->reader.size >= 0 ||
           SG_FAIL(file->reader.call, "%s: %s must be a plain file, neither gzipped nor a pipe",
                   file->reader.path, sg_format_name(file->format));
}

sg_item_path sg_path_of(const sg_file *file, const char *name)
{
    sg_item_path path;
    snprintf(path.text, sizeof path.text, "%.4096s, \"%.256s\"", file->reader.path, name);
    return path;
}

/* Lists the first few names, for the error about a name that is not there. */
static sg_text some_names(const sg_directory *d)
{
    enum { MOST = 4 };
    sg_text out = {"nothing"};
    size_t used = 0;
    for (int64_t i = 0; i < sg_smaller(d->count, MOST); i++)
        used += snprintf(out.text + used, sizeof out.text - used, "%s\"%.36s\"", i ? ", " : "",
                         d->listed[i].name);
    if (d->count > MOST)
        snprintf(out.text + used, sizeof out.text - used, " and %" PRId64 " more", d->count - MOST);
    return out;
}

sg_array sg_file_read(sg_call call, sg_file *file, const char *name)
{
    if (!sg_not_null(call, file, "the file") || !sg_not_null(call, name, "the name"))
        return sg_failed_array();
    const sg_directory *items = &file->items;
    int64_t position = sg_hash_get(&items->positions, name);
    file->reader.call = call;
    if (position < 0)
        sg_report(call, "%s: there is no \"%s\": it holds %s", file->reader.path, name,
                  some_names(items).text);
    else if (items->listed[position].is_repeated)
        sg_report(call, "%s: two arrays are named \"%s\"", file->reader.path, name);
    else
        return file->read(file, items->listed[position].thing);
    return sg_failed_array();
}

sg_array sg_file_load_at(sg_file *file, const char *name, sg_site site)
{
    return sg_file_read((sg_call){NULL, site, "file_load"}, file, name);
}

static bool is_open(const sg_file *file, const char *function)
{
    return sg_not_null((sg_call){.name = function}, file, "the file");
}

static const void *look_up(const sg_directory *d, const char *name, const char *function)
{
    if (!sg_not_null((sg_call){.name = function}, name, "the name"))
        return NULL;
    int64_t position = sg_hash_get(&d->positions, name);
    return position >= 0 ? d->listed[position].thing : NULL;
}

const char *sg_file_format(const sg_file *file)
{
    return is_open(file, "file_format") ? sg_format_name(file->format) : NULL;
}

int64_t sg_file_count(const sg_file *file)
{
    return is_open(file, "file_count") ? file->items.count : 0;
}

const sg_entry *sg_file_entry(const sg_file *file, int64_t index)
{
    if (!is_open(file, "file_entry"))
        return NULL;
    if (index >= 0 && index < file->items.count)
        return file->items.listed[index].thing;
    sg_report((sg_call){.name = "file_entry"},
              "there is no entry %" PRId64 ": the file has %" PRId64, index, file->items.count);
    return NULL;
}

const sg_entry *sg_file_find(const sg_file *file, const char *name)
{
    return is_open(file, "file_find") ? look_up(&file->items, name, "file_find") : NULL;
}

const char *sg_file_key(const sg_file *file, int64_t index)
{
    bool exists = is_open(file, "file_key") && index >= 0 && index < file->metadata.count;
    return exists ? file->metadata.listed[index].name : NULL;
}

const char *sg_file_metadata(const sg_file *file, const char *key)
{
    return is_open(file, "file_metadata") ? look_up(&file->metadata, key, "file_metadata") : NULL;
}

const sg_table *sg_file_table(const sg_file *file)
{
    return is_open(file, "file_table") && file->format == SG_CSV ? file->source : NULL;
}
