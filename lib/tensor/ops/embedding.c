/* An embedding is a table (rows, width) with one row for each token. The indices ids (...) select
 * rows, and give y (..., width). */
#include "tensor/vjp.h"

enum { TABLE, IDS };

static bool embedding_infer(sg_call call, sg_tensor *y)
{
    const sg_array *table = sg_input_array(y, TABLE), *ids = sg_input_array(y, IDS);
    if (table->shape.rank != 2)
        return SG_FAIL(call, "the table is %s, and must be (rows, width)",
                       sg_shape_text(&table->shape).text);
    if (!sg_check_indices(call, ids))
        return false;
    if (ids->shape.rank == SG_MAX_RANK)
        return SG_FAIL(call, "indices %s have the highest rank already",
                       sg_shape_text(&ids->shape).text);
    sg_shape shape = ids->shape;
    shape.dim[shape.rank++] = table->shape.dim[1];
    return sg_check_arithmetic(call, table->dtype) && sg_result(call, y, table->dtype, &shape);
}

static bool embedding_forward(sg_call call, sg_tensor *y)
{
    sg_array table = *sg_input_array(y, TABLE), ids = *sg_input_array(y, IDS);
    return sg_make_contiguous(call, &table, table.dtype) &&
           sg_make_contiguous(call, &ids, SG_I64) &&
           sg_kernels_for(call)->lookup(call, &y->data, &table, &ids);
}

/* A row that was selected twice gets the sum of both gradients. A row that was not selected gets
 * 0. */
static bool embedding_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    sg_array ids = *sg_input_array(y, IDS);
    return sg_make_contiguous(call, &ids, SG_I64) && sg_zero_if_writing(call, edge.dx, edge.mode) &&
           sg_kernels_for(call)->lookup_grad(call, edge.dx, &y->grad, &ids);
}

static sg_tensor *embedding_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const sg_shape *table = sg_input_shape(y, i), *given = sg_input_shape(y, IDS);
    sg_shape rows = SG_SHAPE(sg_shape_count(given), table->dim[1]);
    sg_tensor *ids = OP(saved_by, y, sg_input_array(y, IDS), SG_I64, given);
    ids = OP(expand, OP(reshape, ids, SG_SHAPE(rows.dim[0], 1)), rows);
    return OP(scatter_add, OP(reshape_to, dy, &rows), 0, ids, table);
}

sg_tensor *sg_tensor_embedding(sg_tensor *table, sg_tensor *ids, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("embedding", "y[i] = table[ids[i]], dtable[ids[i]] += dy[i]")},
        .infer = embedding_infer,
        .forward = embedding_forward,
        .backward = embedding_backward,
        .vjp = embedding_vjp,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){table, ids}, 2, NULL, site);
}
