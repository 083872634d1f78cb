/* What a column of a table holds. */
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
    int64_t numbers, texts, missing; /* how many cells are each */
    int64_t first_text;              /* a row */
    double low, high, mean, squares; /* the sum of the squared distances from the mean */
    bool whole, counts_up;           /* every number is whole; each is 1 more than the one before */
} survey;

/* One for each column, over these rows, or all of them for NULL. */
survey *survey_columns(const sg_table *table, const row_list *rows);

/* The cell as a category, or NULL if it is missing. 1 and 1.0 are one category. */
const char *category_of(const sg_table *table, int64_t row, int64_t column,
                        char digits[SG_NUMBER_SIZE]);

/* The categories in these rows, the most common first. It stops at MOST_TALLIED of them. */
enum { MOST_TALLIED = 10000 };
words tally(const sg_table *table, int64_t column, const row_list *rows);

#endif
