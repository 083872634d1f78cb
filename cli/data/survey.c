#include "survey.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash_table.h"

/* Welford's algorithm updates the mean and the sum of squares in one pass. */
static void add_cell(survey *s, const sg_table *table, int64_t row, int64_t column)
{
    double x = sg_table_number(table, row, column);
    if (isnan(x)) {
        if (!sg_table_text(table, row, column))
            s->missing++;
        else if (s->texts++ == 0)
            s->first_text = row;
        return;
    }
    s->whole &= x == floor(x);
    s->counts_up &= s->numbers == 0 || x == s->high + 1;
    s->low = x < s->low ? x : s->low;
    s->high = x > s->high ? x : s->high;
    double distance = x - s->mean;
    s->mean += distance / (double)++s->numbers;
    s->squares += distance * (x - s->mean);
}

/* It goes row by row, because that is the order of the cells in memory. */
survey *survey_columns(const sg_table *table, const row_list *rows)
{
    int64_t columns = sg_table_columns(table), count = rows ? rows->count : sg_table_rows(table);
    survey *surveys = arena_alloc(columns * sizeof *surveys);
    for (int64_t c = 0; c < columns; c++)
        surveys[c] = (survey){.low = INFINITY, .high = -INFINITY, .whole = true, .counts_up = true};
    for (int64_t i = 0; i < count; i++)
        for (int64_t c = 0; c < columns; c++)
            add_cell(&surveys[c], table, rows ? rows->at[i] : i, c);
    return surveys;
}

/* A code such as 007, or a number too long for a double, keeps its original text. */
const char *category_of(const sg_table *table, int64_t row, int64_t column,
                        char digits[SG_NUMBER_SIZE])
{
    const char *cell = sg_table_text(table, row, column);
    double x = sg_table_number(table, row, column);
    bool is_code = cell && cell[0] == '0' && cell[1] >= '0' && cell[1] <= '9';
    return fabs(x) < 1e15 && !is_code ? sg_write_double(digits, x + 0.0) : cell;
}

typedef struct {
    char *name;
    int64_t count;
} category;

static int by_count(const void *a, const void *b)
{
    const category *x = a, *y = b;
    if (x->count != y->count)
        return x->count > y->count ? -1 : 1;
    return strcmp(x->name, y->name);
}

words tally(const sg_table *table, int64_t column, const row_list *rows)
{
    category *seen =
        arena_alloc((rows->count < MOST_TALLIED ? rows->count : MOST_TALLIED) * sizeof *seen);
    sg_hash_table positions = {.keys = &sg_string_keys};
    sg_arena memory = {0};
    int count = 0;
    for (int64_t i = 0; i < rows->count && count < MOST_TALLIED; i++) {
        char digits[SG_NUMBER_SIZE];
        const char *name = category_of(table, rows->at[i], column, digits);
        if (!name)
            continue;
        int64_t position = sg_hash_get(&positions, name);
        if (position < 0) {
            position = count++;
            seen[position].name = text("%s", name);
            if (!sg_hash_put(&positions, &memory, seen[position].name, position))
                die("out of memory");
        }
        seen[position].count++;
    }
    sg_arena_free(&memory);
    qsort(seen, count, sizeof *seen, by_count);
    words names = {0};
    for (int i = 0; i < count; i++)
        add_word(&names, seen[i].name);
    return names;
}
