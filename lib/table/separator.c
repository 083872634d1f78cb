/* Chooses the separator. It is the one that gives the longest run of rows of equal width. In a tie,
 * it is the one that makes the most cells numbers: 1,5;2,5;3,5 has three, and 1,a;b,2 has two. */
#include <stdlib.h>
#include <string.h>

#include "array/shape.h"
#include "io/format.h"
#include "table/table.h"

enum { SAMPLE_COLUMNS = 32 };

/* What the first rows look like with one separator. */
typedef struct {
    char separator;
    sg_split_result result;
    int64_t run, width; /* of the longest run; the run is 0 for a table of one column */
    int64_t rows, cells, numbers, words;
    int64_t first_width;
    bool ends_in_number;
} trial;

/* In a tie the later run wins, because titles come first. */
static void measure(trial *t, const sg_cells *cells)
{
    t->rows = sg_smaller(cells->row_count, SG_SAMPLE_ROWS);
    for (int64_t r = 0, run = 0; r < t->rows; r++) {
        int64_t width = cells->rows[r].width;
        run = r > 0 && width == cells->rows[r - 1].width ? run + 1 : 1;
        if (width > 1 && run >= t->run) {
            t->run = run;
            t->width = width;
        }
        t->first_width = cells->rows[0].width;
        for (int64_t c = 0; c < sg_smaller(width, SAMPLE_COLUMNS); c++, t->cells++) {
            sg_cell_kind kind = sg_kind_of(sg_cell(cells, r, c));
            t->words += kind == SG_CELL_WORD;
            t->ends_in_number = kind == SG_CELL_NUMBER;
            t->numbers += t->ends_in_number;
        }
    }
    /* A few rows of text that hold the separator do not make a table of several columns. */
    if (t->run > 0 && 2 * t->run < t->rows && cells->rows[t->rows - 1].width == 1 &&
        2 * t->numbers < t->cells) {
        t->run = 0;
        t->width = 1;
    }
}

/* The sample borrows the memory for the text of the table. A misplaced quote only ends the sample
 * early. */
static trial try_separator(char separator, const sg_cells *room, const char *text, int64_t size)
{
    sg_cells sample = {.text = room->text, .separator = separator};
    trial t = {.separator = separator, .width = 1};
    int64_t line;
    t.result = sg_split_rows(&sample, text, size, SG_SAMPLE_ROWS, &line);
    measure(&t, &sample);
    free(sample.starts);
    free(sample.rows);
    return t;
}

static bool is_better(trial a, trial b)
{
    return a.run > b.run || (a.run == b.run && a.run > 0 && a.numbers > b.numbers);
}

/* Ordinary text such as "Room 1" has spaces too, so they need more evidence. Beside another
 * separator they must not cut words apart, and must mend rows or find several numbers in a cell. */
static bool spaces_fit(trial spaces, trial best, const sg_table_form *earlier)
{
    if (best.result == SG_STRAY_QUOTE)
        return spaces.result == SG_SPLIT && spaces.first_width > 1 &&
               (best.run == 0 || spaces.numbers > best.numbers);
    if (best.run > 0)
        return spaces.words <= best.words && spaces.numbers > 0 &&
               spaces.numbers >= best.numbers + (spaces.run > best.run ? 0 : 3 * best.run / 2);
    bool expects_one_column = earlier && earlier->columns == 2;
    return !expects_one_column && spaces.numbers > best.numbers &&
           (spaces.first_width > 1 || 2 * spaces.numbers > spaces.cells);
}

/* An earlier table's separator is kept if it gives that table's columns, or all but one of them. */
static bool fits_earlier(trial t, const sg_table_form *earlier)
{
    return earlier && t.separator == earlier->separator &&
           (t.width == earlier->columns || t.width == earlier->columns - 1) &&
           (t.width > 1 ? t.run == t.rows : t.ends_in_number);
}

static bool has_wider_row(const sg_cells *cells)
{
    for (int64_t r = 0; r < cells->row_count; r++)
        if (sg_used_width(cells, r) > cells->usual_width)
            return true;
    return false;
}

bool sg_split_cells(sg_call call, sg_table *t, const char *text, int64_t size,
                    const sg_table_form *earlier)
{
    sg_cells *cells = &t->cells;
    trial best = {.separator = ',', .width = 1}, last = {0};
    bool has_memory = (cells->text = malloc(size + 1)) != NULL;
    for (const char *c = "\t;|, "; has_memory && *c && !fits_earlier(last, earlier); c++) {
        if (*c != ',' && !(earlier && earlier->separator == *c) && !memchr(text, *c, size) &&
            !(*c == ' ' && best.separator == '\t'))
            continue;
        last = try_separator(*c, cells, text, size);
        has_memory = last.result != SG_NO_MEMORY;
        if (fits_earlier(last, earlier) || (*c == ',' && best.run == 0) ||
            (is_better(last, best) && (*c != ' ' || spaces_fit(last, best, earlier))))
            best = last;
    }
    int64_t line = 0;
    cells->separator = best.separator;
    cells->usual_width = best.width;
    sg_split_result result =
        has_memory ? sg_split_rows(cells, text, size, INT64_MAX, &line) : SG_NO_MEMORY;
    /* If tabs and spaces gave the same first rows, a later row with two tabs in a row decides. */
    if (result == SG_SPLIT && best.separator == '\t' && last.separator == ' ' &&
        last.run == best.run && last.width == best.width && has_wider_row(cells)) {
        cells->separator = ' ';
        result = sg_split_rows(cells, text, size, INT64_MAX, &line);
    }
    if (result == SG_NO_LIBCSV)
        return sg_lacks_library(call, t->path, "CSV", "libcsv-dev");
    if (result == SG_NO_MEMORY)
        return SG_FAIL(call, "%s: out of memory", t->path);
    if (result != SG_SPLIT)
        return SG_FAIL(call, "%s: line %" PRId64 " has a quote %s", t->path, line,
                       result == SG_OPEN_QUOTE
                           ? "that is never closed: the file may be truncated"
                           : "out of place: put the cell in quotes, and double those inside it");
    if (cells->row_count == 0)
        return SG_FAIL(call, "%s: the file has only blank lines", t->path);
    for (int64_t i = 1; i < sg_smaller(size, 1 << 16); i++)
        cells->has_quote_at_start |= text[i] == '"' && (text[i - 1] == '\n' || text[i - 1] == '\r');
    return cells->separator != ' ' || sg_add_note(call, t, "Spaces separate the cells.");
}
