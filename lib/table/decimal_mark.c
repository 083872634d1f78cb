/* Whether a table's numbers have a decimal point or a decimal comma. */
#include <inttypes.h>
#include <string.h>

#include "table/table.h"

/* 12,5 is a number only with a decimal comma, and 12.5 only with a point: each is a vote. 1,234
 * could be either, and so could 1.234 among semicolons, which are the sign of a decimal comma. */
typedef struct {
    int64_t points, commas;
    const char *doubt;
    int64_t doubt_row;
} poll;

static poll take_poll(const sg_table *t)
{
    enum { ENOUGH = 10000 };
    poll p = {0};
    for (int64_t r = 0; r < t->rows && p.points + p.commas < ENOUGH; r++)
        for (int64_t c = 0; c < t->columns; c++) {
            const char *cell = sg_data_cell(t, r, c);
            double x;
            if (!strpbrk(cell, ".,"))
                continue;
            bool point = sg_parse_number(cell, '.', &x), comma = sg_parse_number(cell, ',', &x);
            p.points += point && !comma;
            p.commas += comma && !point;
            if (point && comma && !p.doubt && (t->cells.separator == ';' || strchr(cell, ','))) {
                p.doubt = cell;
                p.doubt_row = r;
            }
        }
    return p;
}

bool sg_find_decimal_mark(sg_call call, sg_table *t, int flags)
{
    const sg_cells *cells = &t->cells;
    t->decimal_mark = flags & SG_DECIMAL_COMMA ? ',' : '.';
    bool may_be_comma = memchr(cells->text, ',', cells->text_size) ||
                        (cells->separator == ';' && memchr(cells->text, '.', cells->text_size));
    if ((flags & (SG_DECIMAL_POINT | SG_DECIMAL_COMMA)) || !may_be_comma)
        return true;
    poll p = take_poll(t);
    if (p.commas > p.points) {
        t->decimal_mark = ',';
        return sg_add_note(call, t, "Numbers have a decimal comma.");
    }
    return p.points > p.commas || !p.doubt ||
           SG_FAIL(call,
                   "%s: line %" PRId64 ": %.40s may have thousands or decimals, and no other "
                   "number tells which: choose with --decimal point or --decimal comma (in C, "
                   "with the flags of sg_table_load)",
                   t->path, sg_line_of(t, p.doubt_row), p.doubt);
}
