#include "io/format.h"

#include <string.h>

/* Formats that stepgrad cannot read, by their first bytes, with advice for the user. */
static const struct {
    const char *start, *advice;
} unsupported[] = {
    {"\x1f\x8b\x08", "it is gzipped twice, or this stepgrad was built without zlib: gunzip it, or "
                     "install zlib1g-dev and build again (for stepgrad.c, see docs/two-files.md)"},
    {"BZh91AY", "it is packed with bzip2: unpack it first"},
    {"\3757zXZ", "it is packed with xz: unpack it first"},
    {"\x28\xb5\x2f\xfd", "it is packed with zstd: unpack it first"},
    {"\xd0\xcf\x11\xe0", "it is an Excel workbook: save the sheet as CSV"},
    {"PAR1\x15", "it is a Parquet file: save the table as CSV"},
    {"\x89HDF", "it is an HDF5 file: save its arrays as NPZ or safetensors"},
    {"version https://git-lfs", "it is only a pointer to a file in Git LFS: run git lfs pull"},
};

static bool starts_with(const sg_reader *r, const char *magic)
{
    size_t size = strlen(magic);
    return r->start_size >= (int64_t)size && memcmp(r->start, magic, size) == 0;
}

bool sg_starts_as_npy(const sg_reader *r)
{
    return starts_with(r, "\x93NUMPY");
}

/* UTF-16 is recognised by its byte-order mark, or by the zero byte in each ASCII character. */
const char *sg_utf16_order(const sg_reader *r)
{
    const uint8_t *b = r->start;
    bool enough = r->start_size >= 4;
    if (starts_with(r, "\xff\xfe") || (enough && b[0] && !b[1] && b[2] && !b[3]))
        return "UTF-16LE";
    if (starts_with(r, "\xfe\xff") || (enough && !b[0] && b[1] && !b[2] && b[3]))
        return "UTF-16BE";
    return NULL;
}

static bool has_control_bytes(const uint8_t *bytes, int64_t size)
{
    for (int64_t i = 0; i < size; i++)
        if (bytes[i] < ' ' && (!bytes[i] || !strchr("\t\n\r\f\033", bytes[i])))
            return true;
    return false;
}

/* safetensors has no magic number. It starts with a 64-bit length, whose high half is zero, and
 * then a brace, which blanks may come before. A length that is far too large is accepted here, so
 * that the reader can report it. */
static bool starts_as_safetensors(const sg_reader *r)
{
    const uint8_t *b = r->start;
    int64_t brace = 8;
    while (brace < r->start_size && sg_is_json_blank(b[brace]))
        brace++;
    if (r->start_size < 9 || (brace < r->start_size && b[brace] != '{'))
        return false;
    bool could_be_idx = !b[0] && !b[1] && b[2];
    return memcmp(b + 4, "\0\0\0\0", 4) == 0 || (!could_be_idx && brace == 8 && b[9] == '"' &&
                                                 (has_control_bytes(b, 8) || b[7] == 0xff));
}

bool sg_tell_format(const sg_reader *r, sg_format *format)
{
    if (r->start_size == 0)
        return SG_FAIL(r->call, "%s: the file is empty", r->path);
    *format = sg_starts_as_npy(r)                                    ? SG_NPY
              : starts_with(r, "PK\3\4") || starts_with(r, "PK\5\6") ? SG_NPZ
              : starts_as_safetensors(r)                             ? SG_SAFETENSORS
              : !r->start[0] && !r->start[1]                         ? SG_IDX
                                                                     : SG_CSV;
    if (*format != SG_CSV)
        return true;
    for (size_t i = 0; i < sizeof unsupported / sizeof unsupported[0]; i++)
        if (starts_with(r, unsupported[i].start))
            return SG_FAIL(r->call, "%s: %s", r->path, unsupported[i].advice);
    bool is_cut_npy = r->start_size < 6 && memcmp(r->start, "\x93NUMPY", r->start_size) == 0;
    return (!is_cut_npy && (sg_utf16_order(r) || !has_control_bytes(r->start, r->start_size))) ||
           SG_FAIL(r->call,
                   "%s: %snot an IDX file, nor NPY, NPZ, safetensors or text: it starts with the "
                   "byte %02x",
                   r->path, r->start_size < 9 ? "truncated, or " : "", r->start[0]);
}

const char *sg_format_name(sg_format format)
{
    static const char *const names[] = {"IDX", "NPY", "NPZ", "safetensors", "CSV"};
    return names[format];
}

bool sg_lacks_library(sg_call call, const char *path, const char *format, const char *package)
{
    return SG_FAIL(call,
                   "%s: this stepgrad was built without %s files: install %s and build again (for "
                   "stepgrad.c, see docs/two-files.md)",
                   path ? path : "NULL", format, package);
}
