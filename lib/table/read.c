/* Runs the steps that table.h lists, and chooses the columns. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "array/shape.h"
#include "io/format.h"
#include "runtime/runtime.h"
#include "table/table.h"

bool sg_add_note(sg_call call, sg_table *t, const char *format, ...)
{
    char note[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(note, sizeof note, format, arguments);
    va_end(arguments);
    return (t->notes[t->note_count++] = sg_copy_text(call, &t->memory, note)) != NULL;
}

/* Counts a row's cells up to the last one that is not empty. */
static int64_t used_width(const sg_cells *cells, int64_t row)
{
    int64_t width = cells->rows[row].width;
    while (width > 1 && !sg_cell(cells, row, width - 1)[0])
        width--;
    return width;
}

/* Every row must have as many cells as the first, apart from empty cells at its end. */
static bool find_width(sg_call call, const sg_table *t, int64_t *width)
{
    const sg_cells *cells = &t->cells;
    int64_t top = t->first_row - t->has_header, most = cells->rows[top].width;
    for (int64_t r = top; r < cells->row_count && *width < most; r++)
        if (used_width(cells, r) > *width)
            *width = sg_smaller(used_width(cells, r), most);
    for (int64_t r = top; r < cells->row_count; r++) {
        const struct sg_row *row = &cells->rows[r];
        if (row->width < *width || (row->width > *width && used_width(cells, r) > *width))
            return SG_FAIL(call,
                           "%s: line %" PRIu32 " has %" PRIu32 " cell%s, and line %" PRIu32
                           " has %" PRId64 "%s",
                           t->path, row->line, row->width, row->width == 1 ? "" : "s",
                           cells->rows[top].line, most,
                           row->width > most && cells->separator == ','
                               ? ": a cell that holds a comma needs quotes"
                               : "");
    }
    return true;
}

static bool is_empty_column(const sg_table *t, int64_t place)
{
    for (int64_t r = t->first_row; r < t->cells.row_count; r++)
        if (sg_cell(&t->cells, r, place)[0])
            return false;
    return true;
}

/* pandas and R write row labels under an empty name, which pandas reads back as "Unnamed: 0". */
static bool is_index(const char *name, int64_t place)
{
    return (place == 0 && !name[0]) || strcmp(name, "Unnamed: 0") == 0;
}

static bool add_column(sg_call call, sg_table *t, const char *name, int64_t place)
{
    char numbered[32];
    snprintf(numbered, sizeof numbered, "column%" PRId64, t->columns + 1);
    name = name[0] ? name : sg_copy_text(call, &t->memory, numbered);
    if (!name)
        return false;
    t->column[t->columns] = (struct sg_column){name, sg_hash_get(&t->by_name, name), place};
    return sg_hash_put(&t->by_name, &t->memory, name, t->columns++) ||
           SG_FAIL(call, "%s: out of memory", t->path);
}

static bool choose_columns(sg_call call, sg_table *t)
{
    int64_t width = 0;
    if (!find_width(call, t, &width) ||
        !(t->column = sg_alloc(call, &t->memory, width * sizeof *t->column)))
        return false;
    t->by_name.keys = &sg_caseless_keys;
    bool has_index = false;
    for (int64_t place = 0; place < width; place++) {
        const char *name = t->has_header ? sg_cell(&t->cells, t->first_row - 1, place) : "";
        if (t->has_header && width > 1 && !name[0] && is_empty_column(t, place))
            continue;
        if (t->has_header && width > 1 && is_index(name, place))
            has_index = true;
        else if (!add_column(call, t, name, place))
            return false;
    }
    return !has_index ||
           sg_add_note(call, t, "The column with no name is treated as row labels, and left out.");
}

static bool fill(sg_reader *r, sg_table *t, int flags)
{
    char *text = NULL;
    int64_t size = 0;
    bool split = (t->path = sg_copy_text(r->call, &t->memory, r->path)) &&
                 sg_read_text(r, t, &text, &size) && sg_split_cells(r->call, t, text, size);
    free(text);
    return split && sg_find_header(r->call, t, flags) && choose_columns(r->call, t) &&
           sg_find_decimal_mark(r->call, t, flags);
}

sg_table *sg_read_table(sg_reader *r, int flags)
{
    sg_table *t = calloc(1, sizeof *t);
    if (t ? fill(r, t, flags) : SG_FAIL(r->call, "%s: out of memory", r->path))
        return t;
    sg_table_free(t);
    return NULL;
}

static bool check_flags(sg_call call, int flags)
{
    int header = SG_HEADER | SG_NO_HEADER, mark = SG_DECIMAL_POINT | SG_DECIMAL_COMMA;
    return (!(flags & ~(header | mark)) && (flags & header) != header && (flags & mark) != mark) ||
           SG_FAIL(call, "the flags %d are unknown, or contradict each other", flags);
}

sg_table *sg_table_load_at(const char *path, int flags, sg_site site)
{
    sg_call call = {NULL, site, "table_load"};
    sg_reader r;
    sg_format format;
    if (!check_flags(call, flags) || !sg_reader_open(&r, call, path))
        return NULL;
    bool is_text =
        sg_tell_format(&r, &format) &&
        (format == SG_CSV ||
         SG_FAIL(call, "%s: this is %s, and a table must be saved as CSV", path,
                 format == SG_NPZ ? "a workbook or another ZIP archive" : sg_format_name(format)));
    sg_table *t = is_text ? sg_read_table(&r, flags) : NULL;
    sg_reader_close(&r);
    return t;
}

void sg_table_free(sg_table *table)
{
    if (!table)
        return;
    free(table->cells.text);
    free(table->cells.starts);
    free(table->cells.rows);
    sg_arena_free(&table->memory);
    free(table);
}
