/* Each query scores every key, and takes a mix of the values by the softmax of those scores.
 *
 *     q (..., length, width)   k (..., keys, width)   v (..., keys, depth)   y (..., length, depth)
 *     s = q k^T / sqrt(width)        p = softmax(s)        y = p v
 *
 * Backward is that of two products with a softmax between them. If it is causal, query i may see
 * only the keys up to i: the other scores become -infinity, and so get the weight 0. */
#include "tensor/tensor.h"

enum { Q, K, V };

typedef struct {
    bool causal;
    sg_array factors; /* 1 / sqrt(width) for each score that counts, and 0 for one that is masked */
    sg_array p, ds;   /* ds is the gradient of q k^T, and gets its memory from the first backward */
} attention;

static bool make_factors(sg_call call, attention *a, sg_dtype type, int64_t length, int64_t keys,
                         int64_t width)
{
    double factor = 1 / sqrt(fmax(1, (double)width));
    if (!a->causal)
        return sg_allocate(call, SG_FOR_STEP, &a->factors, type, &SG_SCALAR) &&
               sg_fill(call, &a->factors, factor);

    /* Along a row the factors end after the diagonal. So each row is the same line of `length`
     * factors and then zeros, seen from one place further to the left. */
    sg_array line, head;
    if (!sg_allocate(call, SG_FOR_STEP, &line, type, &SG_SHAPE(length + keys + 1)))
        return false;
    head = sg_sliced(&line, 0, 0, length + 1);
    a->factors = sg_sliced(&line, 0, length, 1);
    a->factors.shape = SG_SHAPE(length, keys);
    a->factors.stride[0] = -1;
    a->factors.stride[1] = 1;
    return sg_fill(call, &line, 0) && sg_fill(call, &head, factor);
}

static bool attention_infer(sg_call call, sg_tensor *y)
{
    attention *a = sg_attributes(y);
    const sg_shape *q = &sg_input_array(y, Q)->shape, *k = &sg_input_array(y, K)->shape,
                   *v = &sg_input_array(y, V)->shape;
    sg_dtype type = sg_input_array(y, Q)->dtype;
    int rank = q->rank;
    bool fits = rank >= 2 && k->rank == rank && v->rank == rank &&
                q->dim[rank - 1] == k->dim[rank - 1] && k->dim[rank - 2] == v->dim[rank - 2];
    for (int axis = 0; fits && axis < rank - 2; axis++)
        fits = q->dim[axis] == k->dim[axis] && q->dim[axis] == v->dim[axis];
    if (!fits)
        return SG_FAIL(call,
                       "q %s, k %s and v %s do not fit: they must be (..., length, width), (..., "
                       "keys, width) and (..., keys, depth)",
                       sg_shape_text(q).text, sg_shape_text(k).text, sg_shape_text(v).text);
    sg_shape scores = *q, shape = *q;
    scores.dim[rank - 1] = k->dim[rank - 2];
    shape.dim[rank - 1] = v->dim[rank - 1];
    return sg_check_operands(call, y) && sg_check_shape(call, &scores) &&
           sg_allocate(call, SG_FOR_STEP, &a->p, type, &scores) &&
           make_factors(call, a, type, q->dim[rank - 2], k->dim[rank - 2], q->dim[rank - 1]) &&
           sg_result(call, y, type, &shape);
}

static bool attention_forward(sg_call call, sg_tensor *y)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    const attention *a = sg_attributes(y);
    sg_array s, keys = sg_matrix_transposed(sg_input_array(y, K));
    return sg_scratch(call, &s, a->p.dtype, &a->p.shape) &&
           kernels->matmul(call, &s, sg_input_array(y, Q), &keys, SG_WRITE) &&
           sg_map_binary(call, &s, SG_RULE_masked, &s, &a->factors, SG_WRITE) &&
           kernels->softmax(call, &a->p, &s, false) &&
           kernels->matmul(call, &y->data, &a->p, sg_input_array(y, V), SG_WRITE);
}

static bool find_ds(sg_call call, const sg_tensor *y)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    attention *a = sg_attributes(y);
    sg_array dp, values = sg_matrix_transposed(sg_input_array(y, V));
    return (a->ds.data || sg_allocate(call, SG_FOR_STEP, &a->ds, a->p.dtype, &a->p.shape)) &&
           sg_scratch(call, &dp, a->p.dtype, &a->p.shape) &&
           kernels->matmul(call, &dp, &y->grad, &values, SG_WRITE) &&
           kernels->softmax_grad(call, &a->ds, &a->p, &dp, false, SG_WRITE) &&
           sg_map_binary(call, &a->ds, SG_RULE_mul, &a->ds, &a->factors, SG_WRITE);
}

/* dq = ds k      dk = ds^T q      dv = p^T dy. Edges are taken in order, so k can use q's ds. */
static bool attention_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const attention *a = sg_attributes(y);
    if ((edge.input == Q || (edge.input == K && !sg_passes_grad(y, Q))) && !find_ds(call, y))
        return false;
    sg_array left =
        edge.input == Q ? a->ds : sg_matrix_transposed(edge.input == K ? &a->ds : &a->p);
    const sg_array *right[] = {
        [Q] = sg_input_array(y, K), [K] = sg_input_array(y, Q), [V] = &y->grad};
    return sg_kernels_for(call)->matmul(call, edge.dx, &left, right[edge.input], edge.mode);
}

sg_tensor *sg_tensor_attention(sg_tensor *q, sg_tensor *k, sg_tensor *v, bool causal, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("attention", "y = softmax(q @ k^T / sqrt(width)) @ v")},
        .attributes_size = sizeof(attention),
        .infer = attention_infer,
        .forward = attention_forward,
        .backward = attention_backward,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){q, k, v}, 3, &(attention){.causal = causal}, site);
}
