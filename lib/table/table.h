/* A CSV file does not say how it was written, so reading one takes four steps:
 *
 *   encoding.c       bytes become UTF-8
 *   cells.c          the separator is found, and the text is split into rows of cells
 *   header.c         the header is found, among titles above and data below
 *   decimal_mark.c   the decimal mark is found, and numbers.c can then read a cell
 *
 * read.c runs those steps, and table.c has the functions that query the result. */
#ifndef SG_TABLE_TABLE_H
#define SG_TABLE_TABLE_H

#include "base/hash_table.h"
#include "io/reader.h"
#include "stepgrad/io.h"

/* All the rows of the file that are not blank. Offsets have 32 bits, so a file may have 4 GB. */
typedef struct sg_cells {
    char *text;       /* the cells, trimmed, each ending in a zero byte */
    uint32_t *starts; /* the offset of each cell in `text` */
    struct sg_row {
        uint32_t first, width, line; /* its first cell, its number of cells, and its line number */
    } * rows;
    int64_t text_size, row_count;
    int64_t usual_width;
    char separator;
} sg_cells;

enum { SG_MOST_NOTES = 8 };

struct sg_table {
    const char *path;
    sg_arena memory;
    sg_cells cells;
    bool has_header;
    int64_t first_row, rows, columns; /* the data starts at cells.rows[first_row] */
    struct sg_column {
        const char *name;
        int64_t namesake; /* the previous column with this name in any letter case, or -1 */
        int64_t place;    /* its index in a row of the file, where some may be skipped */
    } * column;
    sg_hash_table by_name; /* finds the last column with a name, in any letter case */
    char decimal_mark;
    const char *notes[SG_MOST_NOTES];
    int note_count;
};

/* read.c */
sg_table *sg_read_table(sg_reader *r, int flags);
bool sg_add_note(sg_call call, sg_table *t, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The four steps. The caller must free *text. */
bool sg_read_text(sg_reader *r, sg_table *t, char **text, int64_t *size);
bool sg_split_cells(sg_call call, sg_table *t, const char *text, int64_t size);
bool sg_find_header(sg_call call, sg_table *t, int flags);
bool sg_find_decimal_mark(sg_call call, sg_table *t, int flags);

/* numbers.c */
bool sg_is_missing(const char *cell);
bool sg_parse_number(const char *cell, char decimal_mark, double *x);

/* letters.c */
extern const sg_key_type sg_caseless_keys; /* strings that are equal apart from letter case */

/* table.c */
bool sg_holds_numbers(const sg_table *t, int64_t column);
sg_array sg_table_numbers(sg_call call, const sg_table *t, int64_t first, int64_t count);

/* Cells past the end of a short row are empty. */
static inline const char *sg_cell(const sg_cells *cells, int64_t row, int64_t place)
{
    const struct sg_row *r = &cells->rows[row];
    return place < r->width ? cells->text + cells->starts[r->first + place] : "";
}

static inline const char *sg_data_cell(const sg_table *t, int64_t row, int64_t column)
{
    return sg_cell(&t->cells, t->first_row + row, t->column[column].place);
}

static inline int64_t sg_line_of(const sg_table *t, int64_t row)
{
    return t->cells.rows[t->first_row + row].line;
}

#endif
