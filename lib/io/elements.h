/* IDX, NPY and safetensors have different headers, but all store the elements in the same way. This
 * file reads and writes those elements. */
#ifndef SG_IO_ELEMENTS_H
#define SG_IO_ELEMENTS_H

#include "io/reader.h"
#include "kernels/read.h"

/* An element type in a file. If stepgrad does not have it, it is loaded as a wider type. */
typedef struct sg_stored_type {
    const char *name, *in_npy, *in_safetensors, *in_idx; /* "" where a format lacks it */
    int size;
    bool is_signed; /* a signed integer, which needs sign extension */
    sg_dtype dtype;
} sg_stored_type;

extern const sg_stored_type sg_stored_types[]; /* ends with a NULL name */
const sg_stored_type *sg_stored_as(sg_dtype dtype);

/* What a header says about its array. */
typedef struct sg_layout {
    const sg_stored_type *type; /* NULL if stepgrad cannot hold the array */
    char type_name[48];         /* if `type` is NULL, this says why */
    sg_shape shape;
    bool big_endian, column_major;
} sg_layout;

void sg_set_stored_type(sg_layout *layout, const sg_stored_type *type);
void sg_add_axis(sg_layout *layout, int64_t size);

/* Call this after the last axis. An array with too many axes can be listed, but not loaded. */
bool sg_finish_layout(const sg_reader *r, sg_layout *layout);

bool sg_read_idx_header(sg_reader *r, sg_layout *layout);
bool sg_read_npy_header(sg_reader *r, sg_layout *layout);

/* Checks that the rest of the file is as long as the header says, if the file's size is known. */
bool sg_check_rest(const sg_reader *r, const sg_layout *layout);

/* Reads the array into row-major order. If `is_last` is true, the file must end with it. */
sg_array sg_read_elements(sg_reader *r, const sg_layout *layout, bool is_last);

/* Reads the next elements of a little-endian array into `block`, which is on the host. */
bool sg_read_block(sg_reader *r, const sg_stored_type *type, const sg_array *block);

/* Writes an array from any device: row-major, little-endian and cast to `type`. A failed write sets
 * the file's error flag, which sg_writer_close checks. */
bool sg_write_elements(sg_call call, FILE *file, const sg_array *x, sg_dtype type);

uint64_t sg_number_in(const uint8_t *bytes, int size, bool big_endian);
void sg_write_number(FILE *file, uint64_t number, int size); /* little-endian */

#endif
