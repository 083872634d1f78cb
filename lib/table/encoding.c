/* Converts a file's bytes to UTF-8. Text that is neither UTF-16 nor valid UTF-8 is read as
 * Windows-1252, which Excel uses for Western European languages. */
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "array/shape.h"
#include "io/format.h"
#include "table/table.h"

static const int64_t most_bytes = 4000000000;

static bool is_ascii(const char *text, int64_t size)
{
    uint8_t all = 0;
#pragma omp simd reduction(| : all)
    for (int64_t i = 0; i < size; i++)
        all |= (uint8_t)text[i];
    return all < 0x80;
}

/* Replaces the text by UTF-8 and returns 0. On an error it returns an errno code, and *bad is the
 * byte where it stopped. */
static int convert(const char *encoding, char **text, int64_t *size, int64_t *bad)
{
    enum { MOST_GROWTH = 3 }; /* the euro sign goes from one byte to three */
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? ENOMEM : ENOTSUP;
    size_t left = *size, room = MOST_GROWTH * left + 1;
    char *converted = malloc(room), *in = *text, *out = converted;
    int cause = !converted                                                ? ENOMEM
                : iconv(converter, &in, &left, &out, &room) == (size_t)-1 ? errno
                                                                          : 0;
    iconv_close(converter);
    *bad = in - *text;
    if (cause || !converted) {
        free(converted);
        return cause;
    }
    free(*text);
    *text = converted;
    *size = out - converted;
    return 0;
}

static bool decode(sg_reader *r, sg_table *t, char **text, int64_t *size)
{
    const char *utf16 = sg_utf16_order(r), *encoding = utf16 ? utf16 : "UTF-8";
    if (!utf16 && is_ascii(*text, *size))
        return true;
    int64_t bad = 0;
    int cause = convert(encoding, text, size, &bad);
    bool marked = utf16 || memcmp(r->start, "\xef\xbb\xbf", 3) == 0;
    if (!marked && (cause == EILSEQ || cause == EINVAL)) {
        encoding = "UTF-8 or Windows-1252";
        int64_t not_utf8 = bad;
        cause = convert("WINDOWS-1252", text, size, &bad);
        if (!cause)
            return sg_add_note(
                r->call, t, "Byte %" PRId64 " is not UTF-8, so the file is read as Windows-1252.",
                not_utf8);
    }
    if (cause == EILSEQ || cause == EINVAL)
        return SG_FAIL(r->call, "%s: byte %" PRId64 " is not %s: save the file as UTF-8", r->path,
                       bad, encoding);
    return !cause ||
           SG_FAIL(r->call, "%s: cannot convert from %s: %s", r->path, encoding, strerror(cause));
}

static bool check_size(const sg_reader *r, int64_t size)
{
    return size <= most_bytes ||
           SG_FAIL(r->call, "%s: a CSV file may hold at most 4 GB: save it as NPY", r->path);
}

bool sg_read_text(sg_reader *r, sg_table *t, char **text, int64_t *size)
{
    uint8_t *bytes = NULL;
    *size = check_size(r, r->size) ? sg_reader_take(r, &bytes, most_bytes + 1) : -1;
    *text = (char *)bytes;
    if (*size < 0 || !check_size(r, *size) || !decode(r, t, text, size) || !check_size(r, *size))
        return false;
    if (*size >= 3 && memcmp(*text, "\xef\xbb\xbf", 3) == 0) /* the byte-order mark */
        memmove(*text, *text + 3, *size -= 3);
    const char *zero = memchr(*text, '\0', *size);
    int64_t line = 1;
    for (const char *c = *text; zero && c < zero; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return !zero || SG_FAIL(r->call, "%s: line %" PRId64 " holds a zero byte, so this is not text",
                            r->path, line);
}
