/* Finding the header, if there is one. A header has as many filled cells as any row, and a title
 * does not. A header also has words in the columns where the rows below it have numbers. */
#include <stdlib.h>
#include <string.h>

#include "array/shape.h"
#include "table/table.h"

enum { MOST_TITLES = 50, SAMPLE_ROWS = 100 };

typedef struct {
    const sg_cells *cells;
    int64_t rows, width; /* of the sample */
    bool *numeric;       /* for each column: most of its lower cells are numbers */
} sample;

typedef enum { MISSING, NUMBER, WORD } cell_kind;

static cell_kind kind_of(const char *cell, double *x)
{
    if (sg_is_missing(cell))
        return MISSING;
    return sg_parse_number(cell, '.', x) || sg_parse_number(cell, ',', x) ? NUMBER : WORD;
}

static void find_numeric_columns(sample *s)
{
    for (int64_t c = 0; c < s->width; c++) {
        int64_t count[3] = {0};
        double x;
        for (int64_t r = s->rows / 2; r < s->rows; r++)
            count[kind_of(sg_cell(s->cells, r, c), &x)]++;
        s->numeric[c] = count[NUMBER] > 0 && count[NUMBER] >= count[WORD];
    }
}

/* The first cell always counts, since pandas leaves it empty in the header. */
static int64_t filled_cells(const sample *s, int64_t row)
{
    int64_t filled = 1;
    for (int64_t c = 1; c < s->width; c++)
        filled += sg_cell(s->cells, row, c)[0] != '\0';
    return filled;
}

/* This test is for a table without numbers. A category appears again further down its column, but
 * the name of a column does not. */
static bool cells_repeat_below(const sample *s, int64_t row)
{
    int64_t again = 0;
    for (int64_t c = 0; c < s->width; c++) {
        const char *cell = sg_cell(s->cells, row, c);
        int64_t r = row + 1;
        while (r < s->rows && strcmp(cell, sg_cell(s->cells, r, c)) != 0)
            r++;
        again += cell[0] && r < s->rows;
    }
    return 2 * again >= s->width;
}

/* By default pandas names its columns 0, 1, 2 and so on. A row of data could look the same, so we
 * need one more sign: an empty cell for the index comes first, or the next row is not all integers,
 * or the count is long and the next row does not continue it. */
static bool is_numbered(const sample *s, int64_t row)
{
    bool has_index = !sg_cell(s->cells, row, 0)[0], only_digits = true;
    for (int64_t c = has_index; c < s->width; c++) {
        const char *cell = sg_cell(s->cells, row, c);
        char number[24];
        snprintf(number, sizeof number, "%" PRId64, c - has_index);
        if (strcmp(cell, number) != 0)
            return false;
        const char *below = row + 1 < s->rows ? sg_cell(s->cells, row + 1, c) : "";
        only_digits &= !below[strspn(below, "-0123456789")];
    }
    bool stops = row + 1 < s->rows && strtoll(sg_cell(s->cells, row + 1, 0), NULL, 10) != s->width;
    return has_index ? s->width > 1 : (s->width > 2 && !only_digits) || (s->width > 10 && stops);
}

/* Some names may be numbers, if those increase from left to right, as years do. */
static bool is_like_header(const sample *s, int64_t row)
{
    int64_t count[3] = {0};
    bool rising = true;
    double x = 0, last = 0;
    for (int64_t c = 0; c < s->width; c++) {
        cell_kind kind = s->numeric[c] ? kind_of(sg_cell(s->cells, row, c), &x) : MISSING;
        if (kind == NUMBER) {
            rising &= count[NUMBER] == 0 || x > last;
            last = x;
        }
        count[kind]++;
    }
    if (count[WORD] + count[NUMBER] == 0)
        return is_numbered(s, row) || !cells_repeat_below(s, row);
    bool named = count[WORD] >= count[NUMBER] || (rising && count[NUMBER] > 2);
    return (count[WORD] > 0 && named) || is_numbered(s, row);
}

static bool has_only_numbers(const sample *s, int64_t row)
{
    int64_t count[3] = {0};
    double x;
    for (int64_t c = 0; c < s->cells->rows[row].width; c++)
        count[kind_of(sg_cell(s->cells, row, c), &x)]++;
    return count[NUMBER] > 0 && count[WORD] == 0;
}

/* Returns the header's row, or -1. The header cannot come after a row that has only numbers. */
static int64_t header_row(const sample *s, int flags, int64_t *fullest)
{
    int64_t most = 0;
    for (int64_t r = 0; r < sg_smaller(s->rows, MOST_TITLES + 1); r++) {
        int64_t filled = filled_cells(s, r);
        if (filled > most) {
            most = filled;
            *fullest = r;
        }
        if (has_only_numbers(s, r))
            break;
    }
    if (flags & SG_NO_HEADER)
        return -1;
    if (is_like_header(s, *fullest))
        return *fullest;
    for (int64_t r = *fullest - 1; r >= 0; r--) /* a header in which some names are missing */
        if (2 * filled_cells(s, r) >= s->width && is_like_header(s, r))
            return r;
    return flags & SG_HEADER ? *fullest : -1;
}

/* A title starts with a word. It has far fewer cells than the data, or it is a single cell above a
 * column of numbers. */
static bool is_title(const sample *s, int64_t row)
{
    double x;
    return kind_of(sg_cell(s->cells, row, 0), &x) == WORD &&
           (2 * (int64_t)s->cells->rows[row].width <= s->width ||
            (s->numeric[0] && filled_cells(s, row) == 1));
}

bool sg_find_header(sg_call call, sg_table *t, int flags)
{
    const sg_cells *cells = &t->cells;
    sample s = {cells, sg_smaller(cells->row_count, SAMPLE_ROWS), cells->usual_width,
                calloc(cells->usual_width, sizeof(bool))};
    if (!s.numeric)
        return SG_FAIL(call, "%s: out of memory", t->path);
    find_numeric_columns(&s);
    int64_t fullest = 0, header = header_row(&s, flags, &fullest);
    int64_t top = header >= 0 ? header : 0;
    while (header < 0 && top < fullest && is_title(&s, top))
        top++;
    free(s.numeric);

    t->has_header = header >= 0;
    t->first_row = top + t->has_header;
    t->rows = cells->row_count - t->first_row;
    if (top > 0 && !sg_add_note(call, t,
                                "The table starts on line %" PRIu32
                                ". The lines above it are treated as titles.",
                                cells->rows[top].line))
        return false;
    return t->has_header || (flags & SG_NO_HEADER) ||
           sg_add_note(call, t,
                       "Line %" PRIu32 " looks like data, not a header, so the columns are named "
                       "column1, column2 and so on.",
                       cells->rows[top].line);
}
