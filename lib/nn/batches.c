/* Shuffled batches. Only a list of row numbers is shuffled, and the data stays where it is. */
#include "runtime/runtime.h"
#include "stepgrad/nn.h"
#include "tensor/state.h"
#include "tensor/tensor.h"

enum { X, Y };

struct sg_batches {
    sg_graph *graph;
    sg_array source[2];
    int sources; /* 1 if there is no y */
    int64_t rows, size;
    bool drop_last;       /* a setting, like the size, so a checkpoint does not hold it */
    int64_t *order, done; /* this epoch's order of the rows, and how many have been used */
    sg_stateful stateful;
};

/* The state dict, for a checkpoint. */
static bool visit_state(void *owner, sg_state_visitor *visitor)
{
    sg_batches *b = owner;
    sg_array order = sg_row_major(b->order, SG_I64, &SG_SHAPE(b->rows));
    sg_array done = sg_array_of_one(&b->done, SG_I64);
    return visitor->visit(visitor,
                          (sg_state_entry){.name = "order", .array = order, .bound = b->rows}) &&
           visitor->visit(visitor,
                          (sg_state_entry){.name = "done", .array = done, .bound = b->rows + 1});
}

static bool check_sources(sg_call call, const sg_batches *b)
{
    for (int i = 0; i < b->sources; i++) {
        const sg_shape *shape = &b->source[i].shape;
        if (!sg_check_array(call, &b->source[i]))
            return false;
        if (shape->rank == 0 || shape->dim[0] == 0)
            return SG_FAIL(call, "%s has shape %s, so it has no rows", i == X ? "x" : "y",
                           sg_shape_text(shape).text);
        if (shape->dim[0] != b->rows)
            return SG_FAIL(call, "x has %" PRId64 " rows and y has %" PRId64, b->rows,
                           shape->dim[0]);
    }
    return b->size > 0 ||
           SG_FAIL(call, "the batch size is %" PRId64 ", and must be at least 1", b->size);
}

sg_batches *sg_batches_new_at(sg_graph *g, sg_array x, sg_array y, int64_t size, sg_site site)
{
    sg_call call = {g, site, "batches_new"};
    sg_batches plan = {.graph = g,
                       .source = {x, y},
                       .sources = sg_is_no_array(&y) ? 1 : 2,
                       .rows = x.shape.dim[0],
                       .size = size};
    if (!sg_not_null(call, g, "the graph") || !check_sources(call, &plan))
        return NULL;
    sg_batches *b = sg_alloc(call, &g->persistent, sizeof *b + plan.rows * sizeof(int64_t));
    if (!b)
        return NULL;
    *b = plan;
    b->order = (int64_t *)(b + 1);
    for (int64_t i = 0; i < b->rows; i++)
        b->order[i] = i;
    b->stateful = (sg_stateful){"batches", b, visit_state, NULL};
    sg_add_stateful(g, &b->stateful);
    return b;
}

int64_t sg_batch_count(const sg_batches *b)
{
    if (!sg_not_null((sg_call){.name = "batch_count"}, b, "the batches"))
        return 0;
    return b->drop_last ? b->rows / b->size : (b->rows - 1) / b->size + 1;
}

static bool check_one_full_batch(sg_call call, const sg_batches *b)
{
    return b->size <= b->rows ||
           SG_FAIL(call, "%" PRId64 " rows cannot fill one batch of %" PRId64, b->rows, b->size);
}

int sg_batches_drop_last_at(sg_batches *b, bool on, sg_site site)
{
    sg_call call = {b ? b->graph : NULL, site, "batches_drop_last"};
    if (!sg_not_null(call, b, "the batches") || (on && !check_one_full_batch(call, b)))
        return -1;
    b->drop_last = on;
    return 0;
}

/* The Fisher-Yates shuffle. Row i takes a random one of the first i + 1 positions, and the row that
 * was there moves to the end. Every order is equally likely. */
static void shuffle(sg_batches *b)
{
    for (int64_t i = 0; i < b->rows; i++) {
        int64_t position = (int64_t)(sg_random(b->graph) * (double)(i + 1));
        b->order[i] = position < i ? b->order[position] : i;
        b->order[position] = i;
    }
}

/* Returns the number of rows in the next batch. If fewer than `min_rows` are left, it ends the
 * epoch and returns 0. */
static int64_t begin_batch(sg_batches *b, int64_t min_rows)
{
    if (b->rows - b->done < min_rows) {
        b->done = 0;
        return 0;
    }
    if (b->done == 0)
        shuffle(b);
    return sg_smaller(b->size, b->rows - b->done);
}

/* An array with the type and shape of a batch of source i. Its elements are not used. */
static sg_array batch_like(const sg_batches *b, int i, int64_t rows)
{
    return sg_sliced(&b->source[i], 0, 0, rows);
}

/* If the data is on the graph's GPU, one kernel collects the rows. Only their numbers are uploaded.
 */
static bool look_up_rows(sg_call call, const sg_batches *b, int i, const sg_array *batch)
{
    sg_array order = sg_row_major(b->order + b->done, SG_I64, &SG_SHAPE(batch->shape.dim[0])), ids;
    return sg_scratch(call, &ids, SG_I64, &order.shape) && sg_copy(call, &ids, &order, SG_WRITE) &&
           sg_kernels_for(call)->lookup(call, batch, &b->source[i], &ids);
}

/* Other data is collected on the host, and then goes to a GPU in one copy. Another graph's GPU is
 * only read from, because other threads may be reading it too. */
static bool copy_rows(sg_call call, const sg_batches *b, int i, sg_tensor *batch)
{
    sg_array rows = batch->data;
    bool uploads = rows.home_ != NULL;
    sg_scratch_reset(call.graph);
    if (uploads && rows.home_ == b->source[i].home_)
        return look_up_rows(call, b, i, &rows);
    if (uploads && !sg_host_scratch(call, &rows, batch->data.dtype, &batch->data.shape))
        return false;
    for (int64_t row = 0; row < rows.shape.dim[0]; row++) {
        sg_array from = sg_sliced(&b->source[i], 0, b->order[b->done + row], 1);
        sg_array to = sg_sliced(&rows, 0, row, 1);
        if (!sg_copy(call, &to, &from, SG_WRITE))
            return false;
    }
    return !uploads || sg_copy(call, &batch->data, &rows, SG_WRITE);
}

bool sg_next_batch_at(sg_batches *b, sg_tensor **x, sg_tensor **y, sg_site site)
{
    sg_call call = {b ? b->graph : NULL, site, "next_batch"};
    sg_tensor **batch[] = {x, y};
    for (int i = X; i <= Y; i++)
        if (batch[i])
            *batch[i] = NULL;
    if (!sg_not_null(call, b, "the batches") ||
        !sg_not_null(call, x, "the pointer that receives x"))
        return false;
    int64_t rows = begin_batch(b, b->drop_last ? b->size : 1);
    for (int i = X; rows > 0 && i <= Y; i++) {
        if (i == b->sources || !batch[i])
            continue;
        sg_array like = batch_like(b, i, rows);
        *batch[i] = sg_tensor_blank(call, SG_CONST, like.dtype, &like.shape);
        if (!*batch[i] || !copy_rows(call, b, i, *batch[i]))
            return false;
    }
    b->done += rows;
    return rows > 0;
}

static bool check_leaf(sg_call call, const sg_batches *b, int i, sg_tensor *leaf)
{
    if (i == b->sources)
        return !leaf || SG_FAIL(call, "these batches have no y, so pass NULL for it");
    if (!sg_not_null(call, leaf, i == X ? "x" : "y") || !sg_check_settable(call, &leaf->node))
        return false;
    if (leaf->node.graph != b->graph)
        return SG_FAIL(call, "the leaf and the batches belong to different graphs");
    sg_array like = batch_like(b, i, b->size);
    return sg_check_fits(call, &like, leaf, i == X ? "a batch of x" : "a batch of y");
}

bool sg_refill_batch_at(sg_batches *b, sg_tensor *x, sg_tensor *y, sg_site site)
{
    sg_call call = {b ? b->graph : NULL, site, "refill_batch"};
    if (!sg_not_null(call, b, "the batches") || !check_one_full_batch(call, b))
        return false;
    if (!check_leaf(call, b, X, x) || !check_leaf(call, b, Y, y) || begin_batch(b, b->size) == 0)
        return false;
    for (int i = X; i < b->sources; i++) {
        sg_tensor *leaf = i == X ? x : y;
        sg_leaf_changed(&leaf->node);
        if (!copy_rows(call, b, i, leaf))
            return false;
    }
    b->done += b->size;
    return true;
}
