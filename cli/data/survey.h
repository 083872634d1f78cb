/* Statistics of the columns of a table. */
#ifndef CLI_DATA_SURVEY_H
#define CLI_DATA_SURVEY_H

#include <stepgrad.h>

#include "../common/wording.h"
#include "base/shortest.h"

typedef struct {
    int64_t *at;
    int64_t count;
} row_list;

typedef struct {
    int64_t numbers, texts, missing; /* how many cells there are of each kind */
    int64_t first_text;              /* the first row that holds text */
    double low, high, mean, squares; /* squares is the sum of (x - mean)^2 */
    bool whole, counts_up;           /* all are integers; each is the previous one plus 1 */
} survey;

/* Returns a survey for each column. It covers these rows, or all rows if `rows` is NULL. */
survey *survey_columns(const sg_table *table, const row_list *rows);

/* Returns the cell's category, or NULL if it is missing. 1 and 1.0 are the same category. */
const char *category_of(const sg_table *table, int64_t row, int64_t column,
                        char digits[SG_NUMBER_SIZE]);

/* Lists the categories in these rows, the most common first. It stops after MOST_TALLIED. */
enum { MOST_TALLIED = 10000 };
words tally(const sg_table *table, int64_t column, const row_list *rows);

#endif
