/* Decides how to use each column and row of a table, and reports that on standard output. */
#ifndef CLI_DATA_PLAN_H
#define CLI_DATA_PLAN_H

#include "model.h"

typedef enum { ANY_TASK, CLASSIFICATION, REGRESSION } task;

typedef struct {
    const char *target;
    task task;
    words ignored, categorical; /* names of columns */
} plan_options;

typedef struct {
    model model; /* without weights */
    source source;
    row_list training, validation;
    const survey *in_all_rows, *in_training; /* for each column */
} plan;

plan make_plan(const sg_table *table, const char *path, const plan_options *w, uint64_t seed);

#endif
