/* Copying blocks between a strided array and a contiguous buffer. */
#include "kernels/cpu/stream.h"

#include <string.h>

/* Adjacent axes are merged if one stride can describe both. This makes the runs longer. */
void sg_stream_open(sg_stream *s, const sg_array *x, const sg_shape *shape)
{
    s->data = x->data;
    s->dtype = x->dtype;
    s->count = s->dim[0] = 1;
    s->size = s->stride[0] = (int64_t)sg_dtype_size(x->dtype);
    int last = 0;
    for (int place = shape->rank; place > 0; place--) {
        int64_t dim = sg_size_from_end(shape, place);
        if (dim == 1)
            continue;
        bool repeats = sg_size_from_end(&x->shape, place) == 1;
        int64_t stride = repeats ? 0 : x->stride[x->shape.rank - place] * s->size;
        if (s->dim[last] != 1 && s->stride[last] != dim * stride)
            s->dim[++last] = 1;
        s->dim[last] *= dim;
        s->stride[last] = stride;
        s->count *= dim;
    }
    s->rank = last + 1;
}

/* With a size that the compiler knows, each memcpy is one load and one store. */
SG_INLINE void move_each(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t n,
                         size_t size)
{
    for (int64_t i = 0; i < n; i++)
        memcpy(to + i * to_step, from + i * from_step, size);
}

/* Broadcasts one element, such as a convolution's bias. Each memcpy doubles the filled part. */
static void repeat(char *to, const char *from, int64_t n, int64_t size)
{
    memcpy(to, from, size);
    for (int64_t done = 1; done < n; done *= 2)
        memcpy(to + done * size, to, sg_smaller(done, n - done) * size);
}

SG_INLINE void move(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t n,
                    int64_t size)
{
    enum { LINE = 64, SHORT_RUN = 4 * LINE };
    bool contiguous = to_step == from_step; /* since the block's step is `size` */
    if (contiguous && n * size <= SHORT_RUN && n * size % LINE == 0) /* a call would cost more */
        move_each(to, LINE, from, LINE, n * size / LINE, LINE);
    else if (contiguous && n > 4)
        memcpy(to, from, n * size);
    else if (from_step == 0 && to_step == size && n > 64)
        repeat(to, from, n, size);
    else if (size == 4)
        move_each(to, to_step, from, from_step, n, 4);
    else if (size == 8)
        move_each(to, to_step, from, from_step, n, 8);
    else if (size == 2)
        move_each(to, to_step, from, from_step, n, 2);
    else
        move_each(to, to_step, from, from_step, n, 1);
}

/* Moves one run along the last axis at a time, and counts through the others like an odometer. */
SG_INLINE void transfer(const sg_stream *s, int64_t b, char *block, bool reading)
{
    int last = s->rank - 1;
    int64_t size = s->size, width = s->dim[last], step = s->stride[last];
    int64_t index[SG_MAX_RANK], row = 0, column = b * SG_BLOCK % width;
    for (int64_t axis = last - 1, rest = b * SG_BLOCK / width; axis >= 0; axis--) {
        index[axis] = rest % s->dim[axis];
        row += index[axis] * s->stride[axis];
        rest /= s->dim[axis];
    }
    for (int64_t left = sg_block_length(s, b); left > 0; column = 0) {
        int64_t run = sg_smaller(left, width - column);
        char *elements = s->data + row + column * step;
        if (reading)
            move(block, size, elements, step, run, size);
        else
            move(elements, step, block, size, run, size);
        block += run * size;
        left -= run;
        for (int axis = last - 1; axis >= 0; axis--) {
            row += s->stride[axis];
            if (++index[axis] < s->dim[axis])
                break;
            row -= s->dim[axis] * s->stride[axis];
            index[axis] = 0;
        }
    }
}

static bool is_contiguous(const sg_stream *s)
{
    return s->rank == 1 && s->stride[0] == s->size;
}

void *sg_stream_place(const sg_stream *s, int64_t b, void *buffer)
{
    return is_contiguous(s) ? s->data + b * SG_BLOCK * s->size : buffer;
}

void *sg_stream_read(const sg_stream *s, int64_t b, void *buffer)
{
    if (!is_contiguous(s))
        transfer(s, b, buffer, true);
    return sg_stream_place(s, b, buffer);
}

void sg_stream_write(const sg_stream *s, int64_t b, const void *block)
{
    if (block != sg_stream_place(s, b, NULL))
        transfer(s, b, (char *)block, false);
}
