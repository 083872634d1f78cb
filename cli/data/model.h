/* A model holds everything that prediction needs: how to encode a row as numbers, and the network's
 * weights. */
#ifndef CLI_DATA_MODEL_H
#define CLI_DATA_MODEL_H

#include "survey.h"

/* A feature is one column. A number x is standardised to (x - mean) / scale, and a category is
 * one-hot encoded. */
typedef struct {
    const char *name;
    int64_t position; /* in the table that the model was trained on, from 0 */
    words categories; /* empty for a column of numbers */
    double mean, scale;
} feature;

typedef struct {
    feature target, *inputs;
    int input_count;
    int64_t column_count; /* of the table that it was trained on */
    sg_array *weights;    /* on the host: the first layer's weight, its bias, and so on */
    int layer_count;
} model;

enum { MOST_LAYERS = 100 };

static inline bool classifies(const model *m)
{
    return m->target.categories.count > 0;
}

/* encode.c */
int64_t feature_width(const feature *f);
int64_t input_width(const model *m);

/* The model's input i is the table's column columns[i]. */
typedef struct {
    const sg_table *table;
    const char *path;
    const int64_t *columns;
} source;

/* Counts the cells of one input that could not be used. A missing number is replaced by the mean. A
 * missing or unknown category is encoded as all zeros. */
typedef struct {
    int64_t missing, unknown, first_unknown;
} cell_problems;

/* Returns float32 of shape (rows, width), and adds the problems of input i to found[i]. */
sg_array encode_inputs(const model *m, source from, row_list rows, cell_problems *found);

/* Returns int64 labels of shape (rows), or float32 regression targets of shape (rows, 1). */
sg_array encode_targets(const model *m, source from, row_list rows);

_Noreturn void refuse_cell(source from, int64_t row, int64_t column, const char *problem);

/* model_file.c */
void save_model(const model *m, const char *path);
model load_model(const char *path);
void free_model(model *m);

#endif
