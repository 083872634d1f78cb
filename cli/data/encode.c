/* Encodes the rows of a table as inputs and targets for a network. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include <inttypes.h>
#include <math.h>
#include <strings.h>

#include "model.h"

int64_t feature_width(const feature *f)
{
    return f->categories.count ? f->categories.count : 1;
}

int64_t input_width(const model *m)
{
    int64_t width = 0;
    for (int i = 0; i < m->input_count; i++)
        width += feature_width(&m->inputs[i]);
    return width;
}

void refuse_cell(source from, int64_t row, int64_t column, const char *problem)
{
    die("%s: line %" PRId64 ", column %s: %s %s", shown(from.path), sg_table_line(from.table, row),
        cited(sg_table_name(from.table, column)), cited(sg_table_text(from.table, row, column)),
        problem);
}

static float standardised(const feature *f, source from, int64_t row, int64_t column)
{
    double x = (sg_table_number(from.table, row, column) - f->mean) / f->scale;
    if (isnan(x))
        refuse_cell(from, row, column, "is not a number");
    if (fabs(x) > 1e15) /* its square must still fit a float32 */
        refuse_cell(from, row, column, "is too large");
    return (float)x;
}

/* Returns the index of the cell's category, or -1. It ignores letter case if nothing matches
 * exactly. */
static int index_of(const feature *f, source from, int64_t row, int64_t column)
{
    char digits[SG_NUMBER_SIZE];
    const char *name = category_of(from.table, row, column, digits);
    for (int i = 0; i < f->categories.count; i++)
        if (same(f->categories.at[i], name))
            return i;
    for (int i = 0; i < f->categories.count; i++)
        if (strcasecmp(f->categories.at[i], name) == 0)
            return i;
    return -1;
}

static void encode_cell(const feature *f, source from, int64_t row, int64_t column, float *out,
                        cell_problems *found)
{
    if (!sg_table_text(from.table, row, column)) {
        found->missing++;
    } else if (f->categories.count == 0) {
        *out = standardised(f, from, row, column);
    } else {
        int index = index_of(f, from, row, column);
        if (index >= 0)
            out[index] = 1;
        else if (found->unknown++ == 0)
            found->first_unknown = row;
    }
}

sg_array encode_inputs(const model *m, source from, row_list rows, cell_problems *found)
{
    sg_array x = sg_array_new(SG_F32, SG_SHAPE(rows.count, input_width(m)));
    float *out = x.data;
    for (int64_t r = 0; r < rows.count; r++)
        for (int i = 0; i < m->input_count; i++) {
            encode_cell(&m->inputs[i], from, rows.at[r], from.columns[i], out, &found[i]);
            out += feature_width(&m->inputs[i]);
        }
    return x;
}

sg_array encode_targets(const model *m, source from, row_list rows)
{
    const feature *f = &m->target;
    sg_array y = classifies(m) ? sg_array_new(SG_I64, SG_SHAPE(rows.count))
                               : sg_array_new(SG_F32, SG_SHAPE(rows.count, 1));
    for (int64_t r = 0; r < rows.count; r++)
        if (classifies(m))
            ((int64_t *)y.data)[r] = index_of(f, from, rows.at[r], f->position);
        else
            ((float *)y.data)[r] = standardised(f, from, rows.at[r], f->position);
    return y;
}
