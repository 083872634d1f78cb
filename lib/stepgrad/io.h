/* Files. A format is told by content, and a save replaces the old file only when the new one is
 * whole. Arrays that are loaded are on the host, and yours to free. */
#ifndef STEPGRAD_IO_H
#define STEPGRAD_IO_H

#include "array.h"

SG_PUBLIC_BEGIN_

/* One array: from IDX, NPY or a CSV of numbers, gzipped or not; and to NPY. */
sg_array sg_load(const char *path);
sg_array sg_load_at(const char *path, sg_site site);
int sg_save(const char *path, sg_array array);
int sg_save_at(const char *path, sg_array array, sg_site site);

/* Named arrays: one from safetensors or NPZ, or a column from CSV; and `count` to safetensors.
 * The metadata is NULL, or a key, its value, another key, and so on, with NULL at the end. */
sg_array sg_load_named(const char *path, const char *name);
sg_array sg_load_named_at(const char *path, const char *name, sg_site site);
int sg_save_named(const char *path, const char *const *names, const sg_array *arrays, int64_t count,
                  const char *const *metadata);
int sg_save_named_at(const char *path, const char *const *names, const sg_array *arrays,
                     int64_t count, const char *const *metadata, sg_site site);

/* A graph's parameters and named buffers, as safetensors. A load is all or nothing. */
int sg_save_params(sg_graph *g, const char *path);
int sg_save_params_at(sg_graph *g, const char *path, sg_site site);
int sg_load_params(sg_graph *g, const char *path);
int sg_load_params_at(sg_graph *g, const char *path, sg_site site);

/* The same, and also its optimizers, its place in its batches, and its random numbers. */
int sg_save_checkpoint(sg_graph *g, const char *path);
int sg_save_checkpoint_at(sg_graph *g, const char *path, sg_site site);
int sg_load_checkpoint(sg_graph *g, const char *path);
int sg_load_checkpoint_at(sg_graph *g, const char *path, sg_site site);

/* A CSV file with its text. It is yours to free, and its strings, in UTF-8, last until then. */
typedef struct sg_table sg_table;

/* Flags settle what a file leaves open. With 0, all is told from the file. */
enum { SG_HEADER = 1, SG_NO_HEADER = 2, SG_DECIMAL_POINT = 4, SG_DECIMAL_COMMA = 8 };

sg_table *sg_table_load(const char *path, int flags);
sg_table *sg_table_load_at(const char *path, int flags, sg_site site);
void sg_table_free(sg_table *table);

int64_t sg_table_rows(const sg_table *table);
int64_t sg_table_columns(const sg_table *table);
bool sg_table_has_header(const sg_table *table);
const char *sg_table_name(const sg_table *table, int64_t column); /* or else "column1", ... */
int64_t sg_table_find(const sg_table *table, const char *name);   /* in any letter case; or -1 */
int64_t sg_table_line(const sg_table *table, int64_t row);        /* in the file, from 1 */

/* A cell that is missing has the text NULL. One that is missing or no number is NaN. */
const char *sg_table_text(const sg_table *table, int64_t row, int64_t column);
double sg_table_number(const sg_table *table, int64_t row, int64_t column);
sg_array sg_table_array(const sg_table *table); /* float64 (rows, columns); text is an error */

/* What the reader decided or left out, as sentences for people. NULL after the last. */
const char *sg_table_note(const sg_table *table, int64_t index);

/* What a file holds. It is yours to close, and its entries and strings last until then. */
typedef struct sg_file sg_file;

/* Only the library makes entries: it keeps more behind these fields. */
typedef struct sg_entry {
    const char *name;
    const char *type; /* as it is stored: "int16", say */
    sg_dtype dtype;   /* as it would load; SG_NO_DTYPE if it cannot */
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
