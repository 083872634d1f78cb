/* Writing safetensors, which safetensors_read.c describes. The header is padded to 8 bytes, and
 * the widest types go first, so every tensor is aligned for a reader that maps the file. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include "io/file.h"

#if HAVE_JANSSON
#include <errno.h>
#include <jansson.h>
#include <string.h>

#include "io/writer.h"
#include "runtime/runtime.h"

enum { WIDEST = 8 };

/* The header is never held in memory. Its length comes first in the file, so it is printed twice:
 * once only to count its bytes, and once into the file. */
typedef struct {
    sg_call call;
    sg_named_arrays arrays;
    const char *const *metadata;
    size_t widths, width; /* the element sizes that occur, ORed together; the one being written */
    FILE *file;           /* NULL while counting */
    size_t length;        /* of the header so far */
    int64_t offset;       /* of the next tensor in the data */
    sg_hash_table taken;  /* the names so far */
    sg_arena memory;
} output;

static bool claim_name(output *out, const char *name)
{
    if (sg_hash_get(&out->taken, name) >= 0)
        return SG_FAIL(out->call, "the name \"%s\" is taken", name);
    name = sg_copy_text(out->call, &out->memory, name);
    return name &&
           (sg_hash_put(&out->taken, &out->memory, name, 0) || SG_FAIL(out->call, "out of memory"));
}

static bool check_tensor(void *context, const char *name, const sg_array *x)
{
    output *out = context;
    out->widths |= sg_dtype_size(x->dtype);
    return claim_name(out, name);
}

static bool check_names(output *out)
{
    out->taken = (sg_hash_table){.keys = &sg_string_keys};
    for (const char *const *pair = out->metadata; pair && pair[0]; pair += 2) {
        if (!pair[1])
            return SG_FAIL(out->call, "the metadata has no value for \"%s\"", pair[0]);
        if (!claim_name(out, pair[0]))
            return false;
    }
    out->taken = (sg_hash_table){.keys = &sg_string_keys}; /* a tensor may share a key's name */
    return claim_name(out, "__metadata__") &&
           out->arrays.visit(out->arrays.owner, check_tensor, out);
}

/* Each action skips the arrays whose elements do not have the present width. */
static bool visit_widest_first(output *out, sg_array_action *action)
{
    for (out->width = WIDEST; out->width > 0; out->width /= 2)
        if ((out->widths & out->width) && !out->arrays.visit(out->arrays.owner, action, out))
            return false;
    return true;
}

/* This has the form of Jansson's callback. A failed write shows when the file is closed. */
static int put_bytes(const char *bytes, size_t size, void *context)
{
    output *out = context;
    out->length += size;
    if (out->file)
        fwrite(bytes, 1, size, out->file);
    return 0;
}

static void put_text(output *out, const char *text)
{
    put_bytes(text, strlen(text), out);
}

static void put_integer(output *out, const char *before, int64_t number)
{
    char text[48];
    snprintf(text, sizeof text, "%s%" PRId64, before, number);
    put_text(out, text);
}

/* Jansson fails only if the text is not UTF-8, or if memory runs out, and only errno tells which.
 */
static bool put_string(output *out, const char *before, const char *text, const char *key)
{
    put_text(out, before);
    errno = 0;
    json_t *string = json_string(text);
    bool done = string && json_dump_callback(string, put_bytes, out, JSON_ENCODE_ANY) == 0;
    bool lacks_memory = errno == ENOMEM;
    json_decref(string);
    return done ||
           (lacks_memory ? SG_FAIL(out->call, "out of memory")
                         : SG_FAIL(out->call, "\"%s\": names and metadata must be UTF-8", key));
}

static bool put_description(void *context, const char *name, const sg_array *x)
{
    output *out = context;
    if (sg_dtype_size(x->dtype) != out->width)
        return true;
    int64_t start = out->offset;
    if (__builtin_add_overflow(start, sg_count(*x) * (int64_t)out->width, &out->offset))
        return SG_FAIL(out->call, "the arrays are too large for one file");
    if (!put_string(out, ",", name, name))
        return false;
    put_text(out, ":{\"dtype\":\"");
    put_text(out, sg_stored_as(x->dtype)->in_safetensors);
    put_text(out, "\",\"shape\":[");
    for (int i = 0; i < x->shape.rank; i++)
        put_integer(out, i ? "," : "", x->shape.dim[i]);
    put_integer(out, "],\"data_offsets\":[", start);
    put_integer(out, ",", out->offset);
    put_text(out, "]}");
    return true;
}

static bool put_header(output *out)
{
    out->length = 0;
    out->offset = 0;
    put_text(out, "{\"__metadata__\":{");
    for (const char *const *pair = out->metadata; pair && pair[0]; pair += 2)
        if (!put_string(out, pair == out->metadata ? "" : ",", pair[0], pair[0]) ||
            !put_string(out, ":", pair[1], pair[0]))
            return false;
    put_text(out, "}");
    if (!visit_widest_first(out, put_description))
        return false;
    put_text(out, "}");
    while (out->length % WIDEST != 0)
        put_text(out, " ");
    return true;
}

static bool put_elements(void *context, const char *name, const sg_array *x)
{
    const output *out = context;
    (void)name;
    return sg_dtype_size(x->dtype) != out->width ||
           sg_write_elements(out->call, out->file, x, x->dtype);
}

bool sg_write_safetensors(sg_call call, const char *path, sg_named_arrays arrays,
                          const char *const *metadata)
{
    output out = {.call = call, .arrays = arrays, .metadata = metadata};
    bool has_good_names = check_names(&out);
    sg_arena_free(&out.memory);
    if (!has_good_names || !put_header(&out))
        return false;
    if (out.length > SG_MOST_JSON)
        return SG_FAIL(call, "the names and metadata take %zu bytes, but the limit is 100,000,000",
                       out.length);
    sg_writer w;
    if (!sg_writer_open(&w, call, path))
        return false;
    out.file = w.file;
    sg_write_number(out.file, out.length, 8);
    return sg_writer_close(&w, put_header(&out) && visit_widest_first(&out, put_elements));
}

#else

bool sg_write_safetensors(sg_call call, const char *path, sg_named_arrays arrays,
                          const char *const *metadata)
{
    (void)arrays, (void)metadata;
    return sg_lacks_library(call, path, "safetensors", "libjansson-dev");
}

#endif

static bool check_contents(sg_call call, const char *const *names, const sg_array *arrays,
                           int64_t count)
{
    if (count < 0)
        return SG_FAIL(call, "the count is %" PRId64, count);
    if (count > 0 && (!names || !arrays))
        return SG_FAIL(call, "the list of %s is NULL", names ? "arrays" : "names");
    for (int64_t i = 0; i < count; i++)
        if (!sg_not_null(call, names[i], "a name") || !sg_check_array(call, &arrays[i]))
            return false;
    return true;
}

typedef struct {
    const char *const *names;
    const sg_array *arrays;
    int64_t count;
} contents;

static bool visit_contents(void *owner, sg_array_action *action, void *context)
{
    const contents *c = owner;
    for (int64_t i = 0; i < c->count; i++)
        if (!action(context, c->names[i], &c->arrays[i]))
            return false;
    return true;
}

int sg_save_named_at(const char *path, const char *const *names, const sg_array *arrays,
                     int64_t count, const char *const *metadata, sg_site site)
{
    sg_call call = {NULL, site, "save_named"};
    contents c = {names, arrays, count};
    bool saved = check_contents(call, names, arrays, count) &&
                 sg_write_safetensors(call, path, (sg_named_arrays){visit_contents, &c}, metadata);
    return saved ? 0 : -1;
}
