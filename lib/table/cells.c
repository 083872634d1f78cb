/* Splits text into rows of cells. libcsv handles quoting, and calls us for each cell and each line
 * end. The separator is the character that gives the longest run of rows of equal width. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include "io/format.h"
#include "table/table.h"

#if HAVE_LIBCSV
#include <csv.h>
#include <stdlib.h>
#include <string.h>

#include "array/shape.h"

enum { SAMPLE_ROWS = 100, PART = 1 << 14 };

typedef struct {
    sg_cells *cells;
    int64_t cell_count, cell_capacity, row_capacity;
    int64_t row_first, row_text, row_line; /* where the row that is being read began */
    int64_t line;
    int last_end; /* the character that ended the line before */
    bool filled;  /* some cell of this row is not empty */
    bool no_memory;
} splitter;

/* Returns the list with twice the capacity. If memory runs out, the list is unchanged. */
__attribute__((cold)) static void *grown(splitter *s, void *list, int64_t *capacity, size_t size)
{
    void *larger = s->no_memory ? NULL : realloc(list, (2 * *capacity + 256) * size);
    s->no_memory = !larger;
    *capacity = larger ? 2 * *capacity + 256 : *capacity;
    return larger ? larger : list;
}

/* libcsv trims only outside quotes, and does not know the no-break space (bytes C2 A0). */
static const char *trim(const char *cell, size_t *size)
{
    const char *end = cell + *size;
    if (cell == end || ((signed char)cell[0] > ' ' && (signed char)end[-1] > ' '))
        return cell;
    while (cell < end &&
           (*cell == ' ' || (cell[0] == '\xc2' && end - cell > 1 && cell[1] == '\xa0')))
        cell += *cell == ' ' ? 1 : 2;
    while (cell < end &&
           (end[-1] == ' ' || (end - cell > 1 && end[-2] == '\xc2' && end[-1] == '\xa0')))
        end -= end[-1] == ' ' ? 1 : 2;
    *size = end - cell;
    return cell;
}

/* Each kind of line end becomes \n, so that the cell is the same on every system. */
static char *copy_cell(char *out, const char *cell, size_t size, int64_t *line)
{
    for (size_t i = 0; i < size; i++) {
        char c = cell[i];
        if (__builtin_expect(c <= '\r', false) && (c == '\r' || c == '\n')) {
            i += c == '\r' && i + 1 < size && cell[i + 1] == '\n';
            c = '\n';
            ++*line;
        }
        *out++ = c;
    }
    *out++ = '\0';
    return out;
}

/* The text cannot overflow, because each cell's zero byte takes the place of its separator. */
static void on_cell(void *data, size_t size, void *state)
{
    splitter *s = state;
    sg_cells *cells = s->cells;
    if (s->cell_count == s->cell_capacity)
        cells->starts = grown(s, cells->starts, &s->cell_capacity, sizeof *cells->starts);
    if (s->no_memory)
        return;
    cells->starts[s->cell_count++] = (uint32_t)cells->text_size;
    const char *cell = data ? trim(data, &size) : "";
    /* In a table of one column, "" marks a missing cell, which differs from a blank line. */
    s->filled |= size > 0 || (data && cells->usual_width == 1);
    cells->text_size =
        copy_cell(cells->text + cells->text_size, cell, size, &s->line) - cells->text;
}

static void on_line_end(int end, void *state)
{
    splitter *s = state;
    sg_cells *cells = s->cells;
    int64_t width = s->cell_count - s->row_first;
    if (cells->row_count == s->row_capacity)
        cells->rows = grown(s, cells->rows, &s->row_capacity, sizeof *cells->rows);
    if (s->no_memory)
        return;
    if (s->filled) {
        cells->rows[cells->row_count++] = (struct sg_row){s->row_first, width, s->row_line};
        s->row_first = s->cell_count;
        s->row_text = cells->text_size;
    }
    s->cell_count = s->row_first; /* this drops a blank row */
    cells->text_size = s->row_text;
    s->line += !(end == '\n' && s->last_end == '\r' && width == 0);
    s->row_line = s->line;
    s->last_end = end;
    s->filled = false;
}

typedef enum { SPLIT, NO_MEMORY, STRAY_QUOTE, OPEN_QUOTE } outcome;

/* It stops soon after `most_rows` rows. *line is set to the line where the last row began. */
static outcome split(sg_cells *cells, const char *text, int64_t size, int64_t most_rows,
                     int64_t *line)
{
    splitter s = {.cells = cells, .line = 1, .row_line = 1};
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL | CSV_EMPTY_IS_NULL);
    csv_set_delim(&parser, cells->separator);
    csv_set_blk_size(&parser, size + 2); /* it would grow a long cell 128 bytes at a time */
    cells->text_size = cells->row_count = 0;

    outcome result = SPLIT;
    int64_t done = 0;
    for (; done < size && result == SPLIT && cells->row_count < most_rows; done += PART) {
        size_t part = sg_smaller(PART, size - done);
        if (csv_parse(&parser, text + done, part, on_cell, on_line_end, &s) < part)
            result = csv_error(&parser) == CSV_EPARSE ? STRAY_QUOTE : NO_MEMORY;
    }
    if (result == SPLIT && done >= size && csv_fini(&parser, on_cell, on_line_end, &s) != 0)
        result = OPEN_QUOTE;
    csv_free(&parser);
    *line = s.row_line;
    return s.no_memory ? NO_MEMORY : result;
}

/* Returns the length of the longest run of rows with the same width, if that width is above 1. In a
 * tie the later run wins, because titles come first. */
static int64_t count_alike(const sg_cells *cells, int64_t *width)
{
    int64_t rows = sg_smaller(cells->row_count, SAMPLE_ROWS), most = 0, run = 0;
    for (int64_t r = 0; r < rows; r++) {
        run = r > 0 && cells->rows[r].width == cells->rows[r - 1].width ? run + 1 : 1;
        if (cells->rows[r].width > 1 && run >= most) {
            most = run;
            *width = cells->rows[r].width;
        }
    }
    /* A few rows of text that hold the separator do not make a table of several columns. */
    return most > 0 && 2 * most < rows && cells->rows[rows - 1].width == 1 ? 0 : most;
}

/* In a tie, as in 1,5;2,5, the comma loses, because it may be a decimal mark. A misplaced quote
 * only ends the sample early. Returns false if memory runs out. */
static bool choose_separator(sg_cells *cells, const char *text, int64_t size)
{
    int64_t best = 0, line;
    cells->separator = ',';
    cells->usual_width = 1;
    for (const char *separator = "\t;,"; *separator; separator++) {
        sg_cells sample = {.text = cells->text, .separator = *separator};
        int64_t width = 1;
        outcome result = split(&sample, text, size, SAMPLE_ROWS, &line);
        int64_t alike = count_alike(&sample, &width);
        if (alike > best) {
            best = alike;
            cells->separator = *separator;
            cells->usual_width = width;
        }
        free(sample.starts);
        free(sample.rows);
        if (result == NO_MEMORY)
            return false;
    }
    return true;
}

bool sg_split_cells(sg_call call, sg_table *t, const char *text, int64_t size)
{
    int64_t line = 0;
    outcome result = NO_MEMORY;
    if ((t->cells.text = malloc(size + 1)) && choose_separator(&t->cells, text, size))
        result = split(&t->cells, text, size, INT64_MAX, &line);
    if (result == NO_MEMORY)
        return SG_FAIL(call, "%s: out of memory", t->path);
    if (result != SPLIT)
        return SG_FAIL(call, "%s: line %" PRId64 " has a quote %s", t->path, line,
                       result == OPEN_QUOTE
                           ? "that is never closed: the file may be truncated"
                           : "out of place: put the cell in quotes, and double those inside it");
    return t->cells.row_count > 0 || SG_FAIL(call, "%s: the file has only blank lines", t->path);
}

#else

bool sg_split_cells(sg_call call, sg_table *t, const char *text, int64_t size)
{
    (void)text, (void)size;
    return sg_lacks_library(call, t->path, SG_CSV, "libcsv-dev");
}

#endif
