/* Writing safetensors, which safetensors_read.c describes. The header is padded to 8 bytes, and
 * the widest types go first, so every tensor is aligned for a reader that maps the file. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include "io/file.h"

#if HAVE_JANSSON
#include <errno.h>
#include <jansson.h>
#include <stdlib.h>

#include "io/writer.h"

enum { WIDEST = 8 };

typedef struct {
    const char *const *names;
    const sg_array *arrays;
    int64_t count;
} contents;

/* Takes ownership of the value. Jansson fails only if a key or a string is not UTF-8, or if memory
 * runs out, and only errno tells which. */
static bool put(sg_call call, json_t *object, const char *key, json_t *value)
{
    if (json_object_get(object, key)) {
        json_decref(value);
        return SG_FAIL(call, "the name \"%s\" is taken", key);
    }
    return json_object_set_new(object, key, value) == 0 ||
           (errno == ENOMEM ? SG_FAIL(call, "out of memory")
                            : SG_FAIL(call, "\"%s\": names and metadata must be UTF-8", key));
}

static bool put_metadata(sg_call call, json_t *header, const char *const *metadata)
{
    json_t *object = json_object();
    if (!put(call, header, "__metadata__", object))
        return false;
    for (; metadata && metadata[0]; metadata += 2) {
        if (!metadata[1])
            return SG_FAIL(call, "the metadata has no value for \"%s\"", metadata[0]);
        if (!put(call, object, metadata[0], json_string(metadata[1])))
            return false;
    }
    return true;
}

static json_t *describe(const sg_array *x, json_int_t start, json_int_t end)
{
    json_t *shape = json_array();
    for (int i = 0; i < x->shape.rank; i++)
        if (json_array_append_new(shape, json_integer(x->shape.dim[i])) != 0) {
            json_decref(shape);
            return NULL;
        }
    return json_pack("{s:s, s:o, s:[I,I]}", "dtype", sg_stored_as(x->dtype)->in_safetensors,
                     "shape", shape, "data_offsets", start, end);
}

static bool put_tensors(sg_call call, json_t *header, contents c)
{
    int64_t start = 0, end;
    for (int64_t size = WIDEST; size > 0; size /= 2)
        for (int64_t i = 0; i < c.count; i++) {
            if ((int64_t)sg_dtype_size(c.arrays[i].dtype) != size)
                continue;
            if (__builtin_add_overflow(start, sg_count(c.arrays[i]) * size, &end))
                return SG_FAIL(call, "the arrays are too large for one file");
            if (!put(call, header, c.names[i], describe(&c.arrays[i], start, end)))
                return false;
            start = end;
        }
    return true;
}

/* When memory runs out, json_dumps may silently leave out a name. json_dumpb returns 0 instead. */
static bool write_file(sg_call call, const char *path, const json_t *header, contents c)
{
    size_t length = json_dumpb(header, NULL, 0, JSON_COMPACT), padding = -length % WIDEST;
    if (length + padding > SG_MOST_JSON)
        return SG_FAIL(call, "the names and metadata take %zu bytes, but the limit is 100,000,000",
                       length);
    char *text = length ? malloc(length) : NULL;
    sg_writer w;
    bool opened = text && json_dumpb(header, text, length, JSON_COMPACT) == length
                      ? sg_writer_open(&w, call, path)
                      : SG_FAIL(call, "out of memory");
    if (opened) {
        sg_write_number(w.file, length + padding, 8);
        fprintf(w.file, "%.*s%*s", (int)length, text, (int)padding, "");
    }
    free(text);
    bool good = opened;
    for (size_t size = WIDEST; size > 0; size /= 2)
        for (int64_t i = 0; good && i < c.count; i++)
            if (sg_dtype_size(c.arrays[i].dtype) == size)
                good = sg_write_elements(call, w.file, &c.arrays[i], c.arrays[i].dtype);
    return opened && sg_writer_close(&w, good);
}

bool sg_write_safetensors(sg_call call, const char *path, const char *const *names,
                          const sg_array *arrays, int64_t count, const char *const *metadata)
{
    contents c = {names, arrays, count};
    errno = 0;
    json_t *header = json_object();
    bool written = put_metadata(call, header, metadata) && put_tensors(call, header, c) &&
                   write_file(call, path, header, c);
    json_decref(header);
    return written;
}

#else

bool sg_write_safetensors(sg_call call, const char *path, const char *const *names,
                          const sg_array *arrays, int64_t count, const char *const *metadata)
{
    (void)names, (void)arrays, (void)count, (void)metadata;
    return sg_lacks_library(call, path, SG_SAFETENSORS, "libjansson-dev");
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

int sg_save_named_at(const char *path, const char *const *names, const sg_array *arrays,
                     int64_t count, const char *const *metadata, sg_site site)
{
    sg_call call = {NULL, site, "save_named"};
    bool saved = check_contents(call, names, arrays, count) &&
                 sg_write_safetensors(call, path, names, arrays, count, metadata);
    return saved ? 0 : -1;
}
