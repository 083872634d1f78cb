/* An array holds numbers, with a type, a shape and strides. It has no graph and no gradient. */
#ifndef STEPGRAD_ARRAY_H
#define STEPGRAD_ARRAY_H

#include <stdio.h>

#include "graph.h"

SG_PUBLIC_BEGIN_

/* Arithmetic needs SG_F32 or SG_F64. The other types can be stored, rearranged and cast. */
typedef enum sg_dtype {
    SG_NO_DTYPE, /* what a failed call gives */
    SG_F16,
    SG_BF16,
    SG_F32,
    SG_F64,
    SG_U8,
    SG_I32,
    SG_I64
} sg_dtype;

enum { SG_MAX_RANK = 8 };
enum { SG_ALL = -1000000 }; /* as an axis: all of them. Other negative axes count from the last. */
enum { SG_CPU, SG_CUDA };   /* an array's device: "cuda:n" is SG_CUDA + n */

typedef struct sg_shape {
    int rank;
    int64_t dim[SG_MAX_RANK];
} sg_shape;

/* Element (i, j, ...) is data[i * stride[0] + j * stride[1] + ...]. If the array is on a GPU, the
 * host cannot use that pointer, and must call sg_read instead. */
typedef struct sg_array {
    void *data;
    sg_dtype dtype;
    int device;
    sg_shape shape;
    int64_t stride[SG_MAX_RANK]; /* in elements */
    void *owned_;                /* private: what sg_array_free releases */
    struct sg_device *home_;     /* private: the GPU that holds the data, or NULL */
} sg_array;

#ifdef __cplusplus
#define SG_SHAPE(...) (sg_shape{SG_RANK_(__VA_ARGS__, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0), {__VA_ARGS__}})
#define SG_RANK_(a, b, c, d, e, f, g, h, i, rank, ...) rank
#define SG_SCALAR (sg_shape{})
#define SG_NO_ARRAY (sg_array{})
#else
#define SG_SHAPE(...) \
    ((sg_shape){sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t), {__VA_ARGS__}})
#define SG_SCALAR ((sg_shape){.rank = 0})
#define SG_NO_ARRAY ((sg_array){.dtype = SG_NO_DTYPE})
#endif

/* Allocates an array of zeros, which you must free. Freeing a view or a failed array does
 * nothing. */
sg_array sg_array_new(sg_dtype type, sg_shape shape);
sg_array sg_array_new_at(sg_dtype type, sg_shape shape, sg_site site);
void sg_array_free(sg_array array);

/* These copy nothing. sg_array_view wraps your own row-major memory, and sg_rows is a view of
 * `count` rows, starting at row `start`. */
sg_array sg_array_view(sg_dtype type, const void *data, sg_shape shape, sg_site site);
sg_array sg_rows(sg_array array, int64_t start, int64_t count);
sg_array sg_rows_at(sg_array array, int64_t start, int64_t count, sg_site site);

bool sg_array_ok(sg_array array); /* false for the result of a failed call, and SG_NO_ARRAY */
int64_t sg_count(sg_array array); /* the number of elements; 0 if the array is not ok */

/* Copies the elements to `out`, in row-major order, cast to `type`. */
int sg_read(sg_array array, sg_dtype type, void *out);
int sg_read_at(sg_array array, sg_dtype type, void *out, sg_site site);
double sg_array_element(sg_array array, int64_t index, sg_site site); /* reads one element */
int sg_array_print(FILE *file, sg_array array, sg_site site);         /* in NumPy's format */

/* "float16", "bfloat16", "float32", "float64", "uint8", "int32" and "int64". */
sg_dtype sg_dtype_named(const char *name);
sg_dtype sg_dtype_named_at(const char *name, sg_site site);
const char *sg_dtype_name(sg_dtype type); /* "no type" for anything else */
size_t sg_dtype_size(sg_dtype type);      /* in bytes; 0 for anything else */

SG_PUBLIC_END_
#endif
