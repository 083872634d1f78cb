#include "export/code.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/shortest.h"

void sg_emit(sg_code *code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t needed = code->length + vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    if (!code->failed && needed > code->capacity) {
        char *larger = realloc(code->text, code->capacity = 2 * needed + 4096);
        code->text = larger ? larger : code->text;
        code->failed = !larger;
    }
    if (code->failed)
        return;
    va_start(arguments, format);
    code->length += vsnprintf(code->text + code->length, needed - code->length, format, arguments);
    va_end(arguments);
}

static double round_to_float(double x)
{
    return (float)x;
}

static void put_real(sg_code *code, double x, bool is_float32)
{
    if (!isfinite(x)) {
        sg_emit(code, "%s%s%s", x < 0 ? "-" : "", is_float32 ? "" : "(double)",
                isnan(x) ? "NAN" : "INFINITY");
        return;
    }
    char ignored[SG_NUMBER_SIZE];
    int digits =
        sg_write_shortest(ignored, x, is_float32 ? 6 : 15, is_float32 ? round_to_float : NULL);
    sg_text number = sg_number_text('g', digits, fabs(x));
    sg_emit(code, "%s%s%s%s", signbit(x) ? "-" : "", number.text,
            strpbrk(number.text, ".e") ? "" : ".0", is_float32 ? "f" : "");
}

void sg_emit_element(sg_code *code, const void *elements, sg_dtype type, int64_t index)
{
    if (sg_is_float(type)) {
        put_real(code,
                 type == SG_F32 ? ((const float *)elements)[index]
                                : ((const double *)elements)[index],
                 type == SG_F32);
        return;
    }
    int64_t n = type == SG_U8    ? ((const uint8_t *)elements)[index]
                : type == SG_I32 ? ((const int32_t *)elements)[index]
                                 : ((const int64_t *)elements)[index];
    if (n == INT64_MIN)
        sg_emit(code, "INT64_MIN");
    else
        sg_emit(code, "%" PRId64, n);
}

/* Two question marks could start a trigraph. */
void sg_emit_string(sg_code *code, const char *text)
{
    sg_emit(code, "\"");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++)
        sg_emit(code, *c < ' ' || *c > '~' ? "\\%03o" : strchr("\"\\?", *c) ? "\\%c" : "%c", *c);
    sg_emit(code, "\"");
}

/* The length of a UTF-8 character that is safe to show, or 0. Those from U+2000 to U+207F are left
 * out, because some of them reverse the direction of the text. */
static int printable_length(const unsigned char *c)
{
    int length = *c < 0xc3 ? 0 : *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : *c < 0xf5 ? 4 : 0;
    for (int i = 1; i < length; i++)
        if ((c[i] & 0xc0) != 0x80)
            return 0;
    return *c == 0xe2 && c[1] <= 0x81 ? 0 : *c >= ' ' && *c <= '~' ? 1 : length;
}

void sg_emit_comment(sg_code *code, const char *text, const char *new_line)
{
    for (const char *c = text; *c;) {
        int length = printable_length((const unsigned char *)c);
        bool makes_pair = (c[0] == '*' && c[1] == '/') || (c[0] == '/' && c[1] == '*') ||
                          (c[0] == '?' && c[1] == '?') || (c[0] == '\\' && c[1] == '\n');
        if (length)
            sg_emit(code, "%.*s%s", length, c, makes_pair ? " " : "");
        else if (*c == '\n')
            sg_emit(code, "%s", new_line);
        else
            sg_emit(code, "\\x%02x", (unsigned char)*c);
        c += length ? length : 1;
    }
}

const char *sg_c_type(sg_dtype type)
{
    static const char *const names[] = {[SG_F32] = "float",
                                        [SG_F64] = "double",
                                        [SG_U8] = "uint8_t",
                                        [SG_I32] = "int32_t",
                                        [SG_I64] = "int64_t"};
    return names[type];
}

size_t sg_word_length(const char *text)
{
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

bool sg_is_word(const char *text, size_t length, const char *word)
{
    return strlen(word) == length && strncmp(text, word, length) == 0;
}
