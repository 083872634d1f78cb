/* IDX, NPY and safetensors differ in their headers. After those, each has the bare elements. */
#ifndef SG_IO_ELEMENTS_H
#define SG_IO_ELEMENTS_H

#include "array/array.h"
#include "io/reader.h"

/* A type that files have. One that stepgrad lacks widens, without loss, to one that it has. */
typedef struct sg_stored_type {
    const char *name, *in_npy, *in_safetensors, *in_idx; /* "" where a format lacks it */
    int size;
    bool is_signed; /* an integer whose sign must fill the new bits */
    sg_dtype dtype;
} sg_stored_type;

extern const sg_stored_type sg_stored_types[]; /* ends with a NULL name */
const sg_stored_type *sg_stored_as(sg_dtype dtype);

/* What a header says. */
typedef struct sg_layout {
    const sg_stored_type *type; /* NULL if stepgrad cannot hold the array */
    char type_name[48];         /* which then says why */
    sg_shape shape;
    bool big_endian, column_major;
} sg_layout;

void sg_set_stored_type(sg_layout *layout, const sg_stored_type *type);
void sg_add_axis(sg_layout *layout, int64_t size);

/* After the last axis. An array of more axes than stepgrad has can be listed, but not loaded. */
bool sg_finish_layout(const sg_reader *r, sg_layout *layout);

bool sg_read_idx_header(sg_reader *r, sg_layout *layout);
bool sg_read_npy_header(sg_reader *r, sg_layout *layout);

/* That the rest of the file is as long as the header says, where that is known without reading. */
bool sg_check_rest(const sg_reader *r, const sg_layout *layout);

/* The array, in row-major order. If it `is_last`, the file must end with it. */
sg_array sg_read_elements(sg_reader *r, const sg_layout *layout, bool is_last);

/* From any device: row-major, little-endian and cast to `type`. A failed write marks the file. */
bool sg_write_elements(sg_call call, FILE *file, const sg_array *x, sg_dtype type);

uint64_t sg_number_in(const uint8_t *bytes, int size, bool big_endian);
void sg_write_number(FILE *file, uint64_t number, int size); /* little-endian */

#endif
