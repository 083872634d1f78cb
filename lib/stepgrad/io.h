/* Reading and writing files. A format is recognised by the file's content, not by its name. A save
 * replaces the old file only when the new one is complete, and writes to a stream such as
 * /dev/stdout in place. A loaded array is in host memory, and you must free it. */
#ifndef STEPGRAD_IO_H
#define STEPGRAD_IO_H

#include "array.h"

SG_PUBLIC_BEGIN_

/* sg_load reads one array from IDX, NPY or a CSV file of numbers, which may be gzipped. sg_save
 * writes NPY. */
sg_array sg_load(const char *path);
sg_array sg_load_at(const char *path, sg_site site);
int sg_save(const char *path, sg_array array);
int sg_save_at(const char *path, sg_array array, sg_site site);

/* sg_load_named reads one array from safetensors or NPZ, or one column from CSV. sg_save_named
 * writes `count` arrays as safetensors. The metadata is NULL, or a list that holds a key, its
 * value, the next key, and so on, and ends with NULL. */
sg_array sg_load_named(const char *path, const char *name);
sg_array sg_load_named_at(const char *path, const char *name, sg_site site);
int sg_save_named(const char *path, const char *const *names, const sg_array *arrays, int64_t count,
                  const char *const *metadata);
int sg_save_named_at(const char *path, const char *const *names, const sg_array *arrays,
                     int64_t count, const char *const *metadata, sg_site site);

typedef struct sg_image_options {
    int64_t columns;  /* images in each row of the grid; 0 makes the grid about square */
    double low, high; /* the numbers for black and white; a `high` of 0 means 1, or 255 for uint8 */
} sg_image_options;

/* Saves images (count, channels, height, width) as one grid in a PNG file. There must be 1 channel
 * for grey, or 3 for red, green and blue. */
int sg_array_save_png(sg_array images, const char *path, sg_image_options options, sg_site site);

/* Save or load a graph's parameters and named buffers, as safetensors. A file that is refused
 * changes nothing. */
int sg_save_params(sg_graph *g, const char *path);
int sg_save_params_at(sg_graph *g, const char *path, sg_site site);
int sg_load_params(sg_graph *g, const char *path);
int sg_load_params_at(sg_graph *g, const char *path, sg_site site);

typedef struct sg_load_options {
    const char *prefix; /* is taken off each name in the file that starts with it */
    bool partial;       /* allows missing and unexpected names, as PyTorch's strict=False does */
} sg_load_options;

int sg_graph_load_params_with(sg_graph *g, const char *path, sg_load_options options, sg_site site);

/* Makes a parameter of each float entry of a file, and a buffer of each other entry and of batch
 * norm's running statistics. float16 and bfloat16 become float32. */
int sg_graph_params_from_file(sg_graph *g, const char *path, sg_site site);

/* A checkpoint also holds the state of the optimizers, the batches and the random numbers. */
int sg_save_checkpoint(sg_graph *g, const char *path);
int sg_save_checkpoint_at(sg_graph *g, const char *path, sg_site site);
int sg_load_checkpoint(sg_graph *g, const char *path);
int sg_load_checkpoint_at(sg_graph *g, const char *path, sg_site site);

/* A table holds the cells of a CSV file. You must free it. Its strings are UTF-8, and are valid
 * until then. */
typedef struct sg_table sg_table;

/* Flags for a file that is ambiguous. With 0, everything is detected from the file. */
enum {
    SG_HEADER = 1,
    SG_NO_HEADER = 2,
    SG_DECIMAL_POINT = 4,
    SG_DECIMAL_COMMA = 8,
    SG_DAY_FIRST = 16,
    SG_MONTH_FIRST = 32
};

sg_table *sg_table_load(const char *path, int flags);
sg_table *sg_table_load_at(const char *path, int flags, sg_site site);
void sg_table_free(sg_table *table);

/* How a table was written. A few new rows show too little of that, so sg_table_load_like reads them
 * in the form of an earlier table, wherever neither the flags nor the file say otherwise. */
typedef struct sg_table_form {
    char separator; /* a space stands for runs of spaces and tabs */
    int flags;      /* those that were given or detected */
    int64_t columns;
    const char *const *names; /* the names by which to recognise a header; NULL after the last */
} sg_table_form;

sg_table_form sg_table_form_of(const sg_table *table); /* its names live as long as the table */
sg_table *sg_table_load_like(const char *path, int flags, const sg_table_form *earlier);
sg_table *sg_table_load_like_at(const char *path, int flags, const sg_table_form *earlier,
                                sg_site site);

int64_t sg_table_rows(const sg_table *table);
int64_t sg_table_columns(const sg_table *table);
bool sg_table_has_header(const sg_table *table);
const char *sg_table_name(const sg_table *table, int64_t column); /* by default "column1", ... */
int64_t sg_table_find(const sg_table *table, const char *name);   /* ignores case; -1 if absent */
int64_t sg_table_line(const sg_table *table, int64_t row);        /* in the file, from 1 */

/* For a missing cell the text is NULL. The number is NaN if the cell is missing or not a number. */
const char *sg_table_text(const sg_table *table, int64_t row, int64_t column);
double sg_table_number(const sg_table *table, int64_t row, int64_t column);
sg_array sg_table_array(const sg_table *table); /* float64 (rows, columns); text is an error */

/* Everything that is known about a cell. */
typedef struct sg_table_cell {
    const char *text;    /* as it is written, even if that is "" or "NA" */
    double number;       /* or NaN */
    const char *unit;    /* "date", "%", a currency sign, or "". An ambiguous date is NaN. */
    bool is_missing;     /* it is empty, or a word such as NA */
    bool is_placeholder; /* it is a mark such as -, which among numbers means a missing one */
} sg_table_cell;

sg_table_cell sg_table_get(const sg_table *table, int64_t row, int64_t column);

/* Sentences that say what the reader decided or left out. Returns NULL after the last one. */
const char *sg_table_note(const sg_table *table, int64_t index);

/* An open file, whose arrays can be listed. You must close it. Its entries and strings are valid
 * until then. */
typedef struct sg_file sg_file;

/* Only the library creates entries, because it keeps private data after these fields. */
typedef struct sg_entry {
    const char *name;
    const char *type; /* the type in the file, such as "int16" */
    sg_dtype dtype;   /* the type after loading; SG_NO_DTYPE if it cannot be loaded */
    sg_shape shape;
} sg_entry;

sg_file *sg_file_open(const char *path);
sg_file *sg_file_open_at(const char *path, sg_site site);
void sg_file_close(sg_file *file);

const char *sg_file_format(const sg_file *file); /* "IDX", "NPY", "NPZ", "safetensors" or "CSV" */
int64_t sg_file_count(const sg_file *file);
const sg_entry *sg_file_entry(const sg_file *file, int64_t index);
const sg_entry *sg_file_find(const sg_file *file, const char *name); /* NULL if there is none */
sg_array sg_file_load(sg_file *file, const char *name);
sg_array sg_file_load_at(sg_file *file, const char *name, sg_site site);

const char *sg_file_key(const sg_file *file, int64_t index);        /* NULL after the last */
const char *sg_file_metadata(const sg_file *file, const char *key); /* NULL if there is none */
const sg_table *sg_file_table(const sg_file *file);                 /* NULL unless it is CSV */

SG_PUBLIC_END_
#endif
