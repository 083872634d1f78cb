/* A stream presents any array, however it is strided or broadcast, as contiguous blocks of elements
 * in row-major order. So only this code handles strides, and every loop sees plain C arrays. A
 * block is small enough to stay in the L1 cache. */
#ifndef SG_KERNELS_CPU_STREAM_H
#define SG_KERNELS_CPU_STREAM_H

#include "kernels/cpu/cpu.h"

enum { SG_BLOCK = 1024 };

typedef union sg_block {
    _Alignas(64) double f64[SG_BLOCK];
    float f32[SG_BLOCK];
    int64_t i64[SG_BLOCK];
    int32_t i32[SG_BLOCK];
    uint16_t half[SG_BLOCK];
    uint8_t u8[SG_BLOCK];
} sg_block;

typedef struct sg_stream {
    char *data;
    sg_dtype dtype;
    int rank;
    int64_t count, size; /* the number of elements, and the bytes in each */
    int64_t dim[SG_MAX_RANK], stride[SG_MAX_RANK]; /* strides in bytes */
} sg_stream;

void sg_stream_open(sg_stream *s, const sg_array *x, const sg_shape *shape); /* broadcasts x */

/* sg_stream_place returns the memory in which to work on block b: the array itself if it is
 * contiguous, and otherwise `buffer`. sg_stream_read also copies the block there. sg_stream_write
 * copies a block into the array, unless it is already there. */
void *sg_stream_place(const sg_stream *s, int64_t b, void *buffer);
void *sg_stream_read(const sg_stream *s, int64_t b, void *buffer);
void sg_stream_write(const sg_stream *s, int64_t b, const void *block);

/* convert.c: convert n elements to double, convert them from double, and add them to others */
void sg_widen(double *to, const void *from, sg_dtype type, int64_t n, bool to_narrower);
void sg_narrow(void *to, const double *from, sg_dtype type, int64_t n);
void sg_add_into(void *to, const void *from, sg_dtype type, int64_t n);

static inline int64_t sg_block_count(int64_t elements)
{
    return (elements + SG_BLOCK - 1) / SG_BLOCK;
}

static inline int64_t sg_block_length(const sg_stream *s, int64_t b)
{
    return sg_smaller(SG_BLOCK, s->count - b * SG_BLOCK);
}

/* True if the stream repeats one element, so that every block is the same. */
static inline bool sg_stream_is_constant(const sg_stream *s)
{
    return s->rank == 1 && s->stride[0] == 0;
}

#endif
