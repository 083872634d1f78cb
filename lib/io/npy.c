/* NPY is NumPy's format for one array: a magic string, a version, the length of the header, the
 * header, and the elements. The header is a Python dictionary, such as {'descr': '<f4',
 * 'fortran_order': False, 'shape': (2, 3)}. */
#include <stdlib.h>
#include <string.h>

#include "io/elements.h"
#include "io/writer.h"
#include "stepgrad/io.h"

enum { MOST_HEADER = 1 << 20, ALIGNMENT = 64 };

static void skip_blanks(const char **at)
{
    *at += strspn(*at, " \t\r\n");
}

/* Each take_ function moves *at past the text that it has read. */
static bool take_word(const char **at, const char *word)
{
    skip_blanks(at);
    size_t length = strlen(word);
    bool found = strncmp(*at, word, length) == 0;
    *at += found ? length : 0;
    return found;
}

static bool take_string(const char **at, sg_text *string)
{
    take_word(at, "u"); /* Python 2 */
    char quote = **at;
    if (quote != '\'' && quote != '"')
        return false;
    const char *end = *at + 1;
    for (; *end && *end != quote; end++)
        end += end[0] == '\\' && end[1];
    if (!*end)
        return false;
    snprintf(string->text, sizeof string->text, "%.*s", (int)(end - *at - 1), *at + 1);
    *at = end + 1;
    return true;
}

static bool take_shape(const char **at, sg_layout *layout)
{
    if (!take_word(at, "("))
        return false;
    while (!take_word(at, ")")) {
        if (**at < '0' || **at > '9')
            return false;
        char *end;
        sg_add_axis(layout, strtoll(*at, &end, 10)); /* a larger size becomes INT64_MAX */
        *at = end + (*end == 'L');                   /* Python 2 */
        if (!take_word(at, ","))
            return take_word(at, ")");
    }
    return true;
}

/* Skips the fields of a structured array. The opening bracket has been read already. */
static bool take_fields(const char **at)
{
    sg_text unused;
    for (int depth = 1; depth > 0;) {
        if (take_string(at, &unused))
            continue;
        if (!**at || **at == '\'' || **at == '"')
            return false;
        depth += (**at == '[') - (**at == ']');
        ++*at;
    }
    return true;
}

static const char *kind_in_words(const char *code)
{
    static const char letters[] = "OUScMmV";
    static const char *const kinds[] = {
        "Python objects", "text", "text", "complex numbers", "dates", "durations", "raw bytes"};
    const char *letter = code[0] ? strchr(letters, code[0]) : NULL;
    return letter ? kinds[letter - letters] : strcmp(code, "u8") == 0 ? "uint64" : "this type";
}

/* A type such as '<f4' gives the byte order, the kind of number, and the size in bytes. */
static bool take_type(const char **at, sg_layout *layout)
{
    if (take_word(at, "[")) {
        snprintf(layout->type_name, sizeof layout->type_name, "structured records");
        return take_fields(at);
    }
    sg_text descr;
    if (!take_string(at, &descr) || !descr.text[0])
        return false;
    const char *code = descr.text + (strchr("<>|=", descr.text[0]) != NULL);
    layout->big_endian = descr.text[0] == '>';
    snprintf(layout->type_name, sizeof layout->type_name, "%s (%.20s)", kind_in_words(code),
             descr.text);
    for (const sg_stored_type *type = sg_stored_types; type->name; type++)
        if (code[0] && strcmp(code, type->in_npy) == 0)
            sg_set_stored_type(layout, type);
    return true;
}

static bool take_order(const char **at, sg_layout *layout)
{
    layout->column_major = take_word(at, "True");
    return layout->column_major || take_word(at, "False");
}

/* Each of the three keys appears once, in any order. */
static bool take_dict(const char **at, sg_layout *layout)
{
    enum { KEYS = 3 };
    static const char *const keys[KEYS] = {"descr", "fortran_order", "shape"};
    static bool (*const take_value[KEYS])(const char **, sg_layout *) = {take_type, take_order,
                                                                         take_shape};
    bool seen[KEYS] = {false};
    for (int n = 0; n < KEYS; n++) {
        sg_text key;
        if (!take_word(at, n == 0 ? "{" : ",") || !take_string(at, &key) || !take_word(at, ":"))
            return false;
        int k = 0;
        while (k < KEYS && strcmp(key.text, keys[k]) != 0)
            k++;
        if (k == KEYS || seen[k] || !take_value[k](at, layout))
            return false;
        seen[k] = true;
    }
    take_word(at, ",");
    if (!take_word(at, "}"))
        return false;
    skip_blanks(at);
    return !**at;
}

static bool read_dict(sg_reader *r, sg_layout *layout, char *header, int64_t length)
{
    const char *at = header;
    if (!sg_reader_read_header(r, header, length))
        return false;
    header[length] = '\0';
    return take_dict(&at, layout) || SG_FAIL(r->call,
                                             "%s: the NPY header must give descr, fortran_order "
                                             "and shape, and it goes wrong at byte %" PRId64,
                                             r->path, r->offset - length + (at - header));
}

bool sg_read_npy_header(sg_reader *r, sg_layout *layout)
{
    uint8_t start[8], field[4], *header = NULL;
    *layout = (sg_layout){0};
    if (!sg_reader_read_header(r, start, sizeof start))
        return false;
    if (start[6] < 1 || start[6] > 3 || start[7] != 0)
        return SG_FAIL(r->call, "%s: NPY version %d.%d is not one of 1.0, 2.0 and 3.0", r->path,
                       start[6], start[7]);
    int field_size = start[6] == 1 ? 2 : 4;
    if (!sg_reader_read_header(r, field, field_size))
        return false;
    int64_t length = (int64_t)sg_number_in(field, field_size, false);
    if (length > MOST_HEADER)
        return SG_FAIL(r->call, "%s: the NPY header claims %" PRId64 " bytes, but the limit is %d",
                       r->path, length, MOST_HEADER);
    bool read =
        sg_reader_resize(r, &header, length + 1) && read_dict(r, layout, (char *)header, length);
    free(header);
    return read && sg_finish_layout(r, layout);
}

/* Spaces and a line end pad the header, so that the elements are aligned. */
static void write_header(FILE *file, sg_dtype type, const sg_shape *shape)
{
    static const char start[8] = "\x93NUMPY\1";
    char dict[2 * sizeof(sg_text)];
    int length =
        snprintf(dict, sizeof dict, "{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }",
                 type == SG_U8 ? '|' : '<', sg_stored_as(type)->in_npy, sg_shape_text(shape).text);
    int before = sizeof start + 2,
        padded = ((before + length) / ALIGNMENT + 1) * ALIGNMENT - before;
    fwrite(start, 1, sizeof start, file);
    sg_write_number(file, padded, 2);
    fprintf(file, "%-*s\n", padded - 1, dict);
}

int sg_save_at(const char *path, sg_array array, sg_site site)
{
    sg_call call = {NULL, site, "save"};
    sg_writer w;
    if (!sg_check_array(call, &array) || !sg_writer_open(&w, call, path))
        return -1;
    sg_dtype type = array.dtype == SG_BF16 ? SG_F32 : array.dtype; /* NumPy has no bfloat16 */
    write_header(w.file, type, &array.shape);
    return sg_writer_close(&w, sg_write_elements(call, w.file, &array, type)) ? 0 : -1;
}
