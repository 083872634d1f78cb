/* Decides whether a table's numbers have a decimal point or a decimal comma. */
#include <inttypes.h>
#include <string.h>

#include "table/table.h"

/* 12,5 is a number only with a decimal comma, and 12.5 only with a point, so each counts as a vote.
 * 1,234 is ambiguous. So is 1.234 in a file with semicolons, which often has decimal commas. */
typedef struct {
    int64_t points, commas;
    const char *ambiguous;
    int64_t ambiguous_row;
} votes;

static votes count_votes(const sg_table *t)
{
    enum { ENOUGH = 10000 };
    votes v = {0};
    for (int64_t r = 0; r < t->rows && v.points + v.commas < ENOUGH; r++)
        for (int64_t c = 0; c < t->columns; c++) {
            const char *cell = sg_data_cell(t, r, c);
            double x;
            if (!strpbrk(cell, ".,"))
                continue;
            bool point = sg_parse_number(cell, '.', &x), comma = sg_parse_number(cell, ',', &x);
            v.points += point && !comma;
            v.commas += comma && !point;
            if (point && comma && !v.ambiguous &&
                (t->cells.separator == ';' || strchr(cell, ','))) {
                v.ambiguous = cell;
                v.ambiguous_row = r;
            }
        }
    return v;
}

bool sg_find_decimal_mark(sg_call call, sg_table *t, int flags)
{
    const sg_cells *cells = &t->cells;
    t->decimal_mark = flags & SG_DECIMAL_COMMA ? ',' : '.';
    bool may_be_comma = memchr(cells->text, ',', cells->text_size) ||
                        (cells->separator == ';' && memchr(cells->text, '.', cells->text_size));
    if ((flags & (SG_DECIMAL_POINT | SG_DECIMAL_COMMA)) || !may_be_comma)
        return true;
    votes v = count_votes(t);
    if (v.commas > v.points) {
        t->decimal_mark = ',';
        return sg_add_note(call, t, "Numbers have a decimal comma.");
    }
    return v.points > v.commas || !v.ambiguous ||
           SG_FAIL(call,
                   "%s: line %" PRId64
                   ": %.40s may have a thousands separator or a decimal mark, and no other number "
                   "shows which: choose with --decimal point or --decimal comma (in C, "
                   "with the flags of sg_table_load)",
                   t->path, sg_line_of(t, v.ambiguous_row), v.ambiguous);
}
