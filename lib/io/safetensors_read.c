/* safetensors: the length of the header in 64 bits, the header, and the data. The header is JSON:
 * {"weight": {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}, "__metadata__": {...}}
 * Listing reads the header alone, and loading a tensor reads only its own bytes. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include "io/file.h"

#if HAVE_JANSSON
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool are_sizes(const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *size = json_array_get(list, i);
        if (!json_is_integer(size) || json_integer_value(size) < 0)
            return false;
    }
    return json_is_array(list);
}

static int64_t size_at(const json_t *list, size_t index)
{
    return json_integer_value(json_array_get(list, index));
}

/* Returns the bits in an element, or 0. For a type that stepgrad lacks, such as F8_E4M3, they are
 * read from its name. */
static int64_t take_type(const char *name, sg_layout *layout)
{
    snprintf(layout->type_name, sizeof layout->type_name, "%.40s", name);
    for (const sg_stored_type *type = sg_stored_types; type->name; type++)
        if (strcmp(name, type->in_safetensors) == 0)
            sg_set_stored_type(layout, type);
    if (layout->type)
        return 8 * (int64_t)layout->type->size;
    return strtoll(name + strcspn(name, "123456789"), NULL, 10);
}

/* Returns -1 if the size overflows, or is not a whole number of bytes. */
static int64_t bytes_in(const json_t *shape, int64_t bits)
{
    for (size_t i = 0; i < json_array_size(shape); i++)
        if (__builtin_mul_overflow(bits, size_at(shape, i), &bits))
            return -1;
    return bits % 8 == 0 ? bits / 8 : -1;
}

static bool list_tensor(sg_file *file, const char *name, const json_t *info)
{
    const sg_reader *r = &file->reader;
    const char *type = json_string_value(json_object_get(info, "dtype"));
    const json_t *shape = json_object_get(info, "shape");
    const json_t *offsets = json_object_get(info, "data_offsets");
    if (!type || !are_sizes(shape) || !are_sizes(offsets) || json_array_size(offsets) != 2)
        return SG_FAIL(r->call,
                       "%s: it needs a dtype, a shape and two data_offsets, with whole numbers "
                       "that are not negative",
                       sg_path_of(file, name).text);
    sg_layout layout = {0};
    int64_t bits = take_type(type, &layout), start = size_at(offsets, 0), end = size_at(offsets, 1);
    if (bits == 0)
        return SG_FAIL(r->call, "%s: \"%.40s\" is not a type", sg_path_of(file, name).text, type);
    for (size_t i = 0; i < json_array_size(shape); i++)
        sg_add_axis(&layout, size_at(shape, i));
    if (!sg_finish_layout(r, &layout))
        return false;
    if (end < start || end - start != bytes_in(shape, bits))
        return SG_FAIL(r->call, "%s: bytes %" PRId64 " to %" PRId64 " do not fit %s of shape %s",
                       sg_path_of(file, name).text, start, end, layout.type_name,
                       sg_shape_text(&layout.shape).text);
    if (end > r->size - r->offset)
        return SG_FAIL(r->call,
                       "%s: the file is truncated: this ends at byte %" PRId64
                       " of the data, and there are %" PRId64,
                       sg_path_of(file, name).text, end, r->size - r->offset);
    sg_item *item = sg_file_add(file, name, &layout);
    if (item) {
        item->place = r->offset + start;
        item->end = r->offset + end;
    }
    return item != NULL;
}

static int by_offset(const void *a, const void *b)
{
    const sg_item *x = ((const struct sg_pair *)a)->thing, *y = ((const struct sg_pair *)b)->thing;
    if (x->place != y->place)
        return x->place < y->place ? -1 : 1;
    return x->end != y->end ? (x->end < y->end ? -1 : 1) : strcmp(x->entry.name, y->entry.name);
}

/* Each byte of the data must belong to exactly one tensor, so that the file can hide nothing. */
static bool check_coverage(sg_file *file)
{
    const sg_reader *r = &file->reader;
    if (file->items.count > 0)
        qsort(file->items.listed, file->items.count, sizeof(struct sg_pair), by_offset);
    int64_t covered = r->offset;
    for (int64_t i = 0; i < file->items.count; i++) {
        const sg_item *item = file->items.listed[i].thing;
        if (item->place != covered)
            return SG_FAIL(
                r->call, "%s: %s, at byte %" PRId64, sg_path_of(file, item->entry.name).text,
                item->place < covered ? "it overlaps another tensor" : "there is a gap before it",
                item->place);
        covered = item->end;
    }
    return covered == r->size ||
           SG_FAIL(r->call, "%s: there is more data after byte %" PRId64 ", where the tensors end",
                   r->path, covered);
}

/* A header may have a million entries, and Jansson's tree for an entry is ten times as large as its
 * text. So the outermost object is taken apart here, and Jansson parses one member at a time. */
typedef struct {
    sg_file *file;
    uint8_t *text;
    int64_t length, at;
    bool has_metadata;
} header;

static bool bad_json(const header *h, const char *cause)
{
    const sg_reader *r = &h->file->reader;
    return SG_FAIL(r->call, "%s: the header's JSON goes wrong at byte %" PRId64 ": %s", r->path,
                   r->offset - h->length + h->at, cause);
}

/* Skips blanks, and returns the next byte without taking it. Returns EOF at the end. */
static int peek(header *h)
{
    while (h->at < h->length && sg_is_json_blank(h->text[h->at]))
        h->at++;
    return h->at < h->length ? h->text[h->at] : EOF;
}

static bool take_if(header *h, int c)
{
    bool found = peek(h) == c;
    h->at += found;
    return found;
}

static json_t *take_value(header *h)
{
    const sg_reader *r = &h->file->reader;
    json_error_t error;
    errno = 0;
    json_t *value =
        json_loadb((const char *)h->text + h->at, h->length - h->at,
                   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES, &error);
    h->at += error.position;
    if (!value && errno == ENOMEM)
        sg_report(r->call, "%s: out of memory", r->path);
    else if (!value)
        bad_json(h, error.text);
    return value;
}

static bool list_metadata(header *h, json_t *metadata)
{
    if (h->has_metadata)
        return bad_json(h, "__metadata__ has a duplicate");
    h->has_metadata = true;
    bool only_strings = json_is_object(metadata) || json_is_null(metadata);
    for (void *i = json_object_iter(metadata); i; i = json_object_iter_next(metadata, i)) {
        const char *value = json_string_value(json_object_iter_value(i));
        only_strings &= value != NULL;
        if (value && !sg_file_add_metadata(h->file, json_object_iter_key(i), value))
            return false;
    }
    return only_strings ||
           SG_FAIL(h->file->reader.call, "%s: __metadata__ must map strings to strings",
                   h->file->reader.path);
}

static bool list_member(header *h)
{
    if (peek(h) != '"')
        return bad_json(h, "expected a name in quotes");
    json_t *key = take_value(h);
    bool has_name = key && (take_if(h, ':') || bad_json(h, "expected ':'"));
    json_t *value = has_name ? take_value(h) : NULL;
    const char *name = json_string_value(key);
    bool listed = value && (strcmp(name, "__metadata__") == 0 ? list_metadata(h, value)
                                                              : list_tensor(h->file, name, value));
    json_decref(key);
    json_decref(value);
    return listed;
}

static bool list_members(header *h)
{
    if (!take_if(h, '{'))
        return bad_json(h, "expected '{'");
    for (bool first = true; !take_if(h, '}'); first = false) {
        if (!first && !take_if(h, ','))
            return bad_json(h, "expected ',' or '}'");
        if (!list_member(h))
            return false;
    }
    return peek(h) == EOF || bad_json(h, "expected the end of the header");
}

/* A zero would end a C string early. So the escape \u0000 becomes the replacement character. */
static void replace_zeros(header *h)
{
    for (int64_t i = 0; i + 5 < h->length; i++)
        if (h->text[i] == '\\' && memcmp(h->text + ++i, "u0000", 5) == 0)
            memcpy(h->text + i, "ufffd", 5);
}

/* Jansson 2.14 does not notice when its buffer for a token fails to grow, and then reads past the
 * end of it. That buffer doubles, so it needs up to three times the size of the token. So we first
 * check that this much memory is available. */
static bool check_room(const header *h)
{
    uint8_t *room = NULL;
    bool enough = sg_reader_resize(&h->file->reader, &room, 3 * h->length);
    free(room);
    return enough;
}

static bool read_header(header *h)
{
    sg_reader *r = &h->file->reader;
    uint8_t field[8];
    if (!sg_reader_read_header(r, field, sizeof field))
        return false;
    uint64_t length = sg_number_in(field, sizeof field, false);
    if (length > SG_MOST_JSON || (int64_t)length > r->size - r->offset)
        return SG_FAIL(r->call, "%s: the header claims %" PRIu64 " bytes, %s", r->path, length,
                       length > SG_MOST_JSON ? "but the limit is 100,000,000"
                                             : "so the file is truncated");
    h->length = (int64_t)length;
    if (!sg_reader_resize(r, &h->text, h->length) || !sg_reader_read_header(r, h->text, h->length))
        return false;
    replace_zeros(h);
    return true;
}

static sg_array read_item(sg_file *file, const sg_item *item)
{
    sg_item_path path = sg_path_of(file, item->entry.name);
    sg_layout layout = sg_layout_of(item);
    sg_reader r = file->reader;
    r.path = path.text;
    return sg_reader_seek(&r, item->place) ? sg_read_elements(&r, &layout, false)
                                           : sg_failed_array();
}

bool sg_list_safetensors(sg_file *file)
{
    header h = {.file = file};
    bool listed =
        sg_file_check_plain(file) && read_header(&h) && check_room(&h) && list_members(&h);
    free(h.text);
    file->read = read_item;
    return listed && check_coverage(file);
}

#else

bool sg_list_safetensors(sg_file *file)
{
    return sg_lacks_library(file->reader.call, file->reader.path, "safetensors", "libjansson-dev");
}

#endif
