#include "base/escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_DOT_STRING = 200 }; /* in characters: Graphviz refuses a string of many kilobytes */

/* Decodes one UTF-8 character into *code, and returns its length in bytes. Returns 0 if the bytes
 * are not valid UTF-8, which forbids surrogates and any encoding that is longer than needed. */
static int decode_utf8(const unsigned char *c, uint32_t *code)
{
    static const uint32_t smallest_code[] = {0, 0, 0x80, 0x800, 0x10000}; /* for each length */
    *code = c[0];
    if (c[0] < 0x80)
        return 1;
    if (c[0] < 0xc0 || c[0] >= 0xf8)
        return 0;
    int length = c[0] >= 0xf0 ? 4 : c[0] >= 0xe0 ? 3 : 2;
    *code &= 0xffU >> (length + 1);
    for (int i = 1; i < length; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (c[i] & 0x3f);
    }
    bool is_surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code >= smallest_code[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

/* False for control characters, and for the two codes that XML forbids. */
static bool is_printable(uint32_t code)
{
    return code >= ' ' && (code < 0x7f || code >= 0xa0) && code != 0xfffe && code != 0xffff;
}

static void write_ascii(FILE *file, sg_markup markup, int c)
{
    bool ends_string = c == '"' || c == '\\', is_html = strchr("<>&", c) != NULL;
    if (markup == SG_JSON && c == '\n')
        fputs("\\n", file);
    else if ((markup == SG_JSON && (ends_string || c < ' ')) ||
             (markup == SG_JSON_IN_HTML && (ends_string || is_html)))
        fprintf(file, "\\u%04x", c);
    else if ((markup == SG_XML && (ends_string || is_html)) || (markup == SG_DOT && c == '&'))
        fprintf(file, "&#%d;", c);
    else if (markup == SG_DOT && ends_string)
        fprintf(file, "\\%c", c);
    else
        fputc(c, file);
}

static void write_bad_byte(FILE *file, sg_markup markup, int byte)
{
    if (markup == SG_JSON) {
        fputs("\\ufffd", file);
    } else {
        write_ascii(file, markup, '\\');
        fprintf(file, "x%02x", byte);
    }
}

void sg_write_escaped(FILE *file, sg_markup markup, const char *text)
{
    const unsigned char *c = (const unsigned char *)text;
    size_t limit = markup == SG_DOT ? LONGEST_DOT_STRING : SIZE_MAX;
    for (size_t written = 0; *c && written < limit; written++) {
        uint32_t code;
        int length = decode_utf8(c, &code);
        if (length == 0 || (markup != SG_JSON && !is_printable(code))) {
            write_bad_byte(file, markup, *c++);
        } else if (length == 1) {
            write_ascii(file, markup, *c++);
        } else {
            fwrite(c, 1, (size_t)length, file);
            c += length;
        }
    }
    if (*c)
        fputs("...", file);
}
