/* Dividing attention into tiles: first along the batch axes, and then along the queries. */
#include "tensor/ops/attention_tiles.h"

/* With fewer scores, the products would have too few rows to be fast. A single row is never
 * divided. */
bool sg_is_one_attention_tile(sg_call call, const sg_shape *scores, sg_dtype type)
{
    int64_t count = sg_shape_count(scores), enough = 1 << 19;
    return count <= enough || count == sg_size_from_end(scores, 1) ||
           count <= sg_kernels_for(call)->tile_size((int64_t)sg_dtype_size(type));
}

/* An array that is broadcast along the axis belongs to every part as a whole. */
static void keep_range(sg_array *x, int axis, int64_t start, int64_t count)
{
    if (x->dtype != SG_NO_DTYPE && x->shape.dim[axis] > 1)
        *x = sg_sliced(x, axis, start, count);
}

static sg_attention_tile part_of_tile(sg_attention_tile t, int axis, int64_t start, int64_t count)
{
    sg_array *of_queries[] = {&t.q, &t.y, &t.dq, &t.dy}, *of_keys[] = {&t.k, &t.v, &t.dk, &t.dv},
             *of_scores[] = {&t.factors, &t.mask, &t.dmask};
    int rows = t.scores.rank - 2, columns = rows + 1;
    t.scores.dim[axis] = count;
    t.first += axis == rows ? start : 0;
    if (t.causal && axis == rows) /* no query of this part sees the keys after its last query */
        t.scores.dim[columns] = sg_smaller(t.scores.dim[columns], t.first + count);
    for (int i = 0; i < 4; i++) {
        keep_range(of_queries[i], axis, start, count);
        if (axis == rows)
            keep_range(of_keys[i], rows, 0, t.scores.dim[columns]);
        else
            keep_range(of_keys[i], axis, start, count);
    }
    for (int i = 0; i < 3; i++) {
        keep_range(of_scores[i], axis, start, count);
        keep_range(of_scores[i], columns, 0, t.scores.dim[columns]);
    }
    return t;
}

/* Halves the first axis that can be halved, until the scores are few enough. */
/* NOLINTNEXTLINE(misc-no-recursion): the depth is the logarithm of the number of tiles. */
bool sg_each_attention_tile(sg_call call, const sg_attention_tile *whole, sg_attention_work *work)
{
    if (sg_is_one_attention_tile(call, &whole->scores, whole->q.dtype)) {
        sg_arena *scratch = sg_arena_of(call.graph, SG_FOR_OP), before = *scratch;
        bool done = work(call, whole);
        sg_arena_rewind(scratch, &before); /* the next tile uses the same memory */
        return done;
    }
    int axis = 0;
    while (whole->scores.dim[axis] == 1)
        axis++;
    int64_t size = whole->scores.dim[axis], half = size / 2;
    sg_attention_tile first = part_of_tile(*whole, axis, 0, half),
                      second = part_of_tile(*whole, axis, half, size - half);
    return sg_each_attention_tile(call, &first, work) &&
           sg_each_attention_tile(call, &second, work);
}
