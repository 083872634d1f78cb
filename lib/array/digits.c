/* Formats numbers as NumPy does, with the fewest digits that identify each one exactly. */
#include "array/digits.h"

#include <stdlib.h>
#include <string.h>

#include "base/shortest.h"

enum { MOST_DECIMALS = 8 }; /* in an array */

static void convert(void *to, sg_dtype to_type, const void *from, sg_dtype from_type)
{
    sg_read_at(sg_row_major(from, from_type, &SG_SCALAR), to_type, to, NULL);
}

static double number_of(sg_dtype type, const void *element)
{
    double x = 0;
    convert(&x, SG_F64, element, type);
    return x;
}

static double to_float16(double x)
{
    return sg_from_half(sg_to_half(x, sg_half_format_of(SG_F16)), sg_half_format_of(SG_F16));
}

static double to_bfloat16(double x)
{
    return sg_from_half(sg_to_half(x, sg_half_format_of(SG_BF16)), sg_half_format_of(SG_BF16));
}

static double to_float32(double x)
{
    return (float)x;
}

static double to_float64(double x)
{
    return x;
}

static double (*const round_to[])(double) = {
    [SG_F16] = to_float16, [SG_BF16] = to_bfloat16, [SG_F32] = to_float32, [SG_F64] = to_float64};

/* How many digits after the point x needs in order to read back as itself. */
static int decimals_needed(sg_dtype type, double x, bool scientific)
{
    char text[SG_NUMBER_SIZE];
    int decimals = sg_write_shortest(text, x, 1, round_to[type]) - 1;
    int exponent = (int)strtol(strchr(sg_number_text('e', decimals, x).text, 'e') + 1, NULL, 10);
    return scientific ? decimals : decimals > exponent ? decimals - exponent : 0;
}

/* From this size on, numbers get an exponent, because the type cannot hold all of their digits. */
static double too_large(sg_dtype type, double for_float64)
{
    return type == SG_F64 ? for_float64 : type == SG_F32 ? 1e6 : 1e3;
}

/* Returns the text of an integer, a NaN or an infinity, and "" for any other number. */
static sg_text special_text(sg_dtype type, const void *element)
{
    sg_text word = {""};
    int64_t whole = 0;
    if (!sg_is_float(type)) {
        convert(&whole, SG_I64, element, type);
        snprintf(word.text, sizeof word.text, "%" PRId64, whole);
    } else if (!isfinite(number_of(type, element))) {
        word = sg_number_text('f', 0, number_of(type, element));
    }
    return word;
}

sg_text sg_lone_number(sg_dtype type, const void *element)
{
    sg_text word = special_text(type, element);
    if (word.text[0])
        return word;
    double x = number_of(type, element);
    bool scientific = x != 0 && (fabs(x) < 1e-4 || fabs(x) >= too_large(type, 1e16));
    int decimals = decimals_needed(type, x, scientific);
    return sg_number_text(scientific ? 'e' : 'f', scientific || decimals ? decimals : 1, x);
}

void sg_style_range(sg_style *style, const void *element)
{
    double size = fabs(number_of(style->dtype, element));
    if (isfinite(size) && size != 0) {
        style->smallest = fmin(style->smallest, size);
        style->largest = fmax(style->largest, size);
    }
}

static bool is_scientific(const sg_style *style)
{
    sg_dtype type = style->dtype;
    return style->largest >= too_large(type, 1e8) || style->smallest < round_to[type](1e-4) ||
           round_to[type](style->largest / style->smallest) > 1000;
}

/* The text of a number, and the lengths of its parts: whole.fraction, and any exponent. */
typedef struct {
    sg_text digits;
    int whole, fraction, exponent;
} parts;

/* Writes x with this many decimals. `fraction` does not count trailing zeros. */
static parts split_number(double x, bool scientific, int decimals)
{
    parts p = {.digits = sg_number_text(scientific ? 'e' : 'f', decimals, x)};
    const char *text = p.digits.text, *e = strchr(text, 'e');
    p.whole = (int)strcspn(text, ".e");
    p.exponent = e ? (int)strlen(e + 2) : 0;
    for (p.fraction = decimals; p.fraction > 0 && text[p.whole + p.fraction] == '0';)
        p.fraction--;
    return p;
}

static parts shortest(const sg_style *style, double x)
{
    bool scientific = is_scientific(style);
    return split_number(
        x, scientific,
        (int)sg_smaller(decimals_needed(style->dtype, x, scientific), MOST_DECIMALS));
}

static void widen_to(int *width, int needed)
{
    if (needed > *width)
        *width = needed;
}

void sg_style_widths(sg_style *style, const void *element)
{
    int word = (int)strlen(special_text(style->dtype, element).text);
    widen_to(&style->word, word);
    if (word)
        return;
    parts p = shortest(style, number_of(style->dtype, element));
    widen_to(&style->whole, p.whole);
    widen_to(&style->fraction, p.fraction);
    widen_to(&style->exponent, p.exponent);
}

sg_text sg_styled(const sg_style *style, const void *element)
{
    sg_text bare = special_text(style->dtype, element), padded;
    double x = number_of(style->dtype, element);
    if (!bare.text[0] && style->exponent) { /* all get the same number of decimals */
        parts p = split_number(x, true, style->fraction);
        const char *text = p.digits.text, *e = strchr(text, 'e');
        snprintf(bare.text, sizeof bare.text, "%.*s.%.*se%c%0*ld", p.whole, text, style->fraction,
                 text + p.whole + 1, e[1], style->exponent, strtol(e + 2, NULL, 10));
    } else if (!bare.text[0]) { /* each gets the decimals it needs, then spaces */
        parts p = shortest(style, x);
        snprintf(bare.text, sizeof bare.text, "%.*s.%-*.*s", p.whole, p.digits.text,
                 style->fraction, p.fraction, p.digits.text + p.whole + 1);
    }
    int width = style->whole ? style->whole + 1 + style->fraction : 0;
    width += style->exponent ? 2 + style->exponent : 0;
    widen_to(&width, style->word);
    snprintf(padded.text, sizeof padded.text, "%*.100s", width, bare.text);
    return padded;
}
