/* Scaled dot-product attention. Each query scores every key, and the result is the average of the
 * values, weighted by the softmax of those scores.
 *
 *     q (..., length, width)   k (..., keys, width)   v (..., keys, depth)   y (..., length, depth)
 *     s = scale q k^T + mask        p = softmax(s)        y = p v
 *
 * Backward applies the chain rule to the two products and the softmax between them. In causal
 * attention, query i sees only the keys up to i. Its other scores become -infinity, so their
 * weights are 0. Both passes work on one tile of queries at a time. */
#include "tensor/ops/attention_tiles.h"
#include "tensor/vjp.h"

enum { Q, K, V, MASK, INPUT_COUNT };

typedef struct {
    bool causal;
    double scale;
} attention_attributes;

typedef struct {
    sg_shape scores;
    bool is_short;    /* the device has one kernel for all of it, which needs no factors and no p */
    sg_array factors; /* the scale for each visible score, and 0 for each other one */
    sg_array p;       /* only if there is just one tile. Otherwise backward computes it again. */
    sg_array grads[INPUT_COUNT]; /* the first backward pass allocates them */
    sg_memo p_node;              /* for the vjp */
} attention_saved;

static bool make_factors(sg_call call, const sg_tensor *y, sg_dtype type)
{
    const attention_attributes *a = sg_attributes(y);
    attention_saved *saved = sg_saved(y);
    int64_t length = sg_size_from_end(&saved->scores, 2),
            keys = sg_size_from_end(&saved->scores, 1);
    if (!a->causal)
        return sg_allocate(call, SG_FOR_STEP, &saved->factors, type, &SG_SCALAR) &&
               sg_fill(call, &saved->factors, a->scale);

    /* Row i has i + 1 factors and then zeros. So all rows can be views of one line that holds
     * factors followed by zeros. Each row starts one element earlier than the row above, which is a
     * stride of -1. */
    sg_array line, head;
    if (!sg_allocate(call, SG_FOR_STEP, &line, type, &SG_SHAPE(length + keys + 1)))
        return false;
    head = sg_sliced(&line, 0, 0, length + 1);
    saved->factors = sg_sliced(&line, 0, length, 1);
    saved->factors.shape = SG_SHAPE(length, keys);
    saved->factors.stride[0] = -1;
    saved->factors.stride[1] = 1;
    return sg_fill(call, &line, 0) && sg_fill(call, &head, a->scale);
}

/* The shape of the batch axes, followed by (rows, columns). */
static sg_shape batch_of(sg_shape shape, int64_t rows, int64_t columns)
{
    shape.dim[shape.rank - 2] = rows;
    shape.dim[shape.rank - 1] = columns;
    return shape;
}

static bool find_scores_shape(sg_call call, const sg_tensor *y, sg_shape *scores)
{
    const sg_shape *q = &sg_input_array(y, Q)->shape, *k = &sg_input_array(y, K)->shape,
                   *v = &sg_input_array(y, V)->shape;
    int64_t length = sg_size_from_end(q, 2), keys = sg_size_from_end(k, 2);
    bool fits = q->rank >= 2 && k->rank >= 2 && v->rank >= 2 &&
                sg_size_from_end(q, 1) == sg_size_from_end(k, 1) && keys == sg_size_from_end(v, 2);
    *scores = SG_SCALAR;
    for (int i = Q; fits && i <= V; i++) {
        sg_shape one = batch_of(sg_input_array(y, i)->shape, length, keys);
        fits = sg_broadcast_shape(scores, &one);
    }
    return fits
               ? sg_check_shape(call, scores)
               : SG_FAIL(call,
                         "q %s, k %s and v %s do not fit: they must be (..., length, width), (..., "
                         "keys, width) and (..., keys, depth), with batch axes that broadcast",
                         sg_shape_text(q).text, sg_shape_text(k).text, sg_shape_text(v).text);
}

static bool check_attention_mask(sg_call call, const sg_array *mask, const sg_shape *scores)
{
    if (!sg_is_float(mask->dtype))
        return SG_FAIL(call,
                       "the mask is %s, but it is added to the scores: make a float mask with "
                       "sg_where(visible, 0, -INFINITY)",
                       sg_dtype_name(mask->dtype));
    sg_shape both = *scores;
    return (sg_broadcast_shape(&both, &mask->shape) && sg_same_shape(&both, scores)) ||
           SG_FAIL(call, "the mask %s does not broadcast to the scores (..., length, keys) = %s",
                   sg_shape_text(&mask->shape).text, sg_shape_text(scores).text);
}

/* The heads of q are usually a transposed view, and the program then transposes the result back. If
 * the result has its axes in the same order in memory, that gives a contiguous array. */
static bool result_like_q(sg_call call, sg_tensor *y, sg_shape shape)
{
    const sg_array *q = sg_input_array(y, Q);
    int rows = shape.rank - 2, heads = rows - 1;
    if (heads < 0 || q->shape.rank != shape.rank || q->stride[heads] >= q->stride[rows])
        return sg_result(call, y, q->dtype, &shape);
    sg_array swapped = sg_transposed(&(sg_array){.shape = shape}, heads, rows);
    if (!sg_result(call, y, q->dtype, &swapped.shape))
        return false;
    y->data = sg_transposed(&y->data, heads, rows);
    return true;
}

static bool attention_infer(sg_call call, sg_tensor *y)
{
    const attention_attributes *a = sg_attributes(y);
    attention_saved *saved = sg_saved(y);
    sg_shape *scores = &saved->scores;
    sg_dtype type = sg_input_array(y, Q)->dtype;
    if (!isfinite(a->scale))
        return SG_FAIL(call, "the scale is %g, and must be finite", a->scale);
    if (!find_scores_shape(call, y, scores) ||
        (y->node.input_count > MASK &&
         !check_attention_mask(call, sg_input_array(y, MASK), scores)) ||
        !sg_check_operands(call, y))
        return false;
    sg_shape shape = batch_of(*scores, sg_size_from_end(scores, 2),
                              sg_size_from_end(&sg_input_array(y, V)->shape, 1));
    saved->is_short = sg_kernels_for(call)->short_attention && sg_shape_count(scores) > 0 &&
                      sg_size_from_end(scores, 1) <= SG_SHORT_SEQUENCE &&
                      sg_size_from_end(scores, 2) <= SG_SHORT_SEQUENCE;
    if (saved->is_short)
        return result_like_q(call, y, shape);
    bool saves_p = y->node.wants_grad && sg_is_one_attention_tile(call, scores, type);
    return (!saves_p || sg_allocate(call, SG_FOR_STEP, &saved->p, type, scores)) &&
           make_factors(call, y, type) && sg_result(call, y, type, &shape);
}

static sg_array with_rank(sg_array x, int rank)
{
    while (x.shape.rank < rank)
        x = sg_unsqueezed(&x, 0);
    return x;
}

/* Input i with the rank of the scores. q, k and v are also broadcast to the whole batch. */
static sg_array attention_input(const sg_tensor *y, int i)
{
    const attention_saved *saved = sg_saved(y);
    const sg_array *x = sg_input_array(y, i);
    sg_shape shape =
        batch_of(saved->scores, sg_size_from_end(&x->shape, 2), sg_size_from_end(&x->shape, 1));
    return i == MASK ? with_rank(*x, shape.rank) : sg_broadcast(x, &shape);
}

static sg_attention_tile whole_attention(const sg_tensor *y)
{
    const attention_attributes *a = sg_attributes(y);
    const attention_saved *saved = sg_saved(y);
    return (sg_attention_tile){
        .scores = saved->scores,
        .q = attention_input(y, Q),
        .k = attention_input(y, K),
        .v = attention_input(y, V),
        .y = y->data,
        .factors = with_rank(saved->factors, saved->scores.rank),
        .mask = y->node.input_count > MASK ? attention_input(y, MASK) : SG_NO_ARRAY,
        .p = saved->p,
        .causal = a->causal,
        .scale = a->scale,
    };
}

/* out = a b, or a^T b, for a triangular a. */
static bool triangular_product(sg_call call, const sg_array *out, const sg_array *a, bool transpose,
                               const sg_array *b, sg_mode mode)
{
    sg_array left = transpose ? sg_matrix_transposed(a) : *a, product = *out;
    return (mode == SG_WRITE || sg_scratch(call, &product, out->dtype, &out->shape)) &&
           sg_kernels_for(call)->triangular_matmul(call, &product, &left, b, transpose) &&
           (mode == SG_WRITE || sg_copy(call, out, &product, SG_ADD));
}

/* out = a b, or a^T b, where a has an element for each query and key. In causal attention, a pair
 * that is not visible is left out, because its 0 times an infinity or a NaN in b would give NaN.
 * The keys before the tile are visible to all its queries, and the visible later ones form a
 * triangle. */
static bool visible_product(sg_call call, const sg_attention_tile *t, const sg_array *out,
                            const sg_array *a, bool transpose, const sg_array *b, sg_mode mode)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    int rows = t->scores.rank - 2;
    int64_t keys = t->scores.dim[rows + 1], before = t->causal ? sg_smaller(t->first, keys) : keys;
    if (t->causal && before == 0)
        return triangular_product(call, out, a, transpose, b, mode);
    const sg_array *of_keys = transpose ? out : b;
    sg_array a1 = sg_sliced(a, rows + 1, 0, before), x1 = sg_sliced(of_keys, rows, 0, before),
             a2 = sg_sliced(a, rows + 1, before, keys - before),
             x2 = sg_sliced(of_keys, rows, before, keys - before);
    if (!transpose)
        return kernels->matmul(call, out, &a1, &x1, mode) &&
               (before == keys || triangular_product(call, out, &a2, false, &x2, SG_ADD));
    a1 = sg_matrix_transposed(&a1);
    return kernels->matmul(call, &x1, &a1, b, mode) &&
           (before == keys || triangular_product(call, &x2, &a2, true, b, mode));
}

/* If the mask hides every key from a query, softmax gives 0 / 0. As in PyTorch, such a query gets
 * weights of 0 instead, so that the padding in a batch does not spread NaN. */
static bool clear_hidden_rows(sg_call call, const sg_array *p, const sg_array *s)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    sg_shape column = batch_of(s->shape, sg_size_from_end(&s->shape, 2), 1);
    sg_split split = sg_split_at(&s->shape, s->shape.rank - 1, s->shape.rank);
    sg_array hidden, lowest, zero;
    return split.length == 0 ||
           (sg_scratch(call, &hidden, s->dtype, &column) &&
            sg_scratch_number(call, &lowest, s->dtype, -INFINITY) &&
            sg_scratch_number(call, &zero, s->dtype, 0) &&
            kernels->max(call, &hidden, NULL, s, split) &&
            sg_map_binary(call, &hidden, SG_RULE_equal, &hidden, &lowest, SG_WRITE) &&
            kernels->where(call, p, &hidden, &zero, p));
}

/* p = softmax(scale q k^T + mask). If *p has no memory, it gets scratch memory. */
static bool attention_weights(sg_call call, const sg_attention_tile *t, sg_array *p)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    sg_array s, keys = sg_matrix_transposed(&t->k);
    bool has_mask = t->mask.dtype != SG_NO_DTYPE;
    return (p->data || sg_scratch(call, p, t->q.dtype, &t->scores)) &&
           sg_scratch(call, &s, t->q.dtype, &t->scores) &&
           kernels->matmul(call, &s, &t->q, &keys, SG_WRITE) &&
           sg_map_binary(call, &s, SG_RULE_masked, &s, &t->factors, SG_WRITE) &&
           (!has_mask || sg_copy(call, &s, &t->mask, SG_ADD)) &&
           kernels->softmax(call, p, &s, false) && (!has_mask || clear_hidden_rows(call, p, &s));
}

static bool attention_tile_forward(sg_call call, const sg_attention_tile *t)
{
    sg_array p = t->p;
    return attention_weights(call, t, &p) &&
           visible_product(call, t, &t->y, &p, false, &t->v, SG_WRITE);
}

static bool run_attention(sg_call call, const sg_tensor *y, const sg_attention_tile *whole,
                          sg_attention_work *work)
{
    const attention_saved *saved = sg_saved(y);
    return saved->is_short ? sg_kernels_for(call)->short_attention(call, whole)
                           : sg_each_attention_tile(call, whole, work);
}

static bool attention_forward(sg_call call, sg_tensor *y)
{
    sg_attention_tile whole = whole_attention(y);
    return run_attention(call, y, &whole, attention_tile_forward);
}

/* ds is the gradient of q k^T. The gradient of softmax is linear in dp, so the factors can be
 * applied to dp first. That also removes what the values that are not visible have put there. */
static bool compute_ds(sg_call call, const sg_attention_tile *t, const sg_array *p, sg_array *ds)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    sg_array dp, values = sg_matrix_transposed(&t->v);
    return sg_scratch(call, ds, p->dtype, &p->shape) &&
           sg_scratch(call, &dp, p->dtype, &p->shape) &&
           kernels->matmul(call, &dp, &t->dy, &values, SG_WRITE) &&
           sg_map_binary(call, &dp, SG_RULE_weighted, &dp, &t->factors, SG_WRITE) &&
           kernels->softmax_grad(call, ds, p, &dp, false, SG_WRITE);
}

/* The mask is added after the scaling, so its gradient is ds / scale. */
static bool attention_mask_grad(sg_call call, const sg_attention_tile *t, const sg_array *ds)
{
    sg_array sum;
    return sg_scratch(call, &sum, ds->dtype, &t->dmask.shape) &&
           sg_unbroadcast(call, &sum, ds, SG_WRITE) && sg_divide(call, &sum, t->scale) &&
           sg_copy(call, &t->dmask, &sum, t->mode);
}

/* dv = p^T dy, dq = ds k, and dk = ds^T q. */
static bool attention_tile_backward(sg_call call, const sg_attention_tile *t)
{
    sg_array p = t->p, ds;
    if (!(p.data || attention_weights(call, t, &p)) ||
        (t->dv.data && !visible_product(call, t, &t->dv, &p, true, &t->dy, t->mode)))
        return false;
    if (!t->dq.data && !t->dk.data && !t->dmask.data)
        return true;
    return compute_ds(call, t, &p, &ds) &&
           (!t->dq.data || visible_product(call, t, &t->dq, &ds, false, &t->k, SG_WRITE)) &&
           (!t->dk.data || visible_product(call, t, &t->dk, &ds, true, &t->q, t->mode)) &&
           (!t->dmask.data || attention_mask_grad(call, t, &ds));
}

static bool compute_attention_grads(sg_call call, const sg_tensor *y)
{
    attention_saved *saved = sg_saved(y);
    sg_attention_tile whole = whole_attention(y);
    sg_array *grads[] = {[Q] = &whole.dq, [K] = &whole.dk, [V] = &whole.dv, [MASK] = &whole.dmask};
    whole.dy = y->grad;
    whole.mode = saved->is_short || sg_is_one_attention_tile(call, &whole.scores, y->data.dtype)
                     ? SG_WRITE
                     : SG_ADD;
    for (int i = 0; i < y->node.input_count; i++) {
        if (!sg_passes_grad(y, i))
            continue;
        sg_array x = attention_input(y, i), *grad = &saved->grads[i];
        x.shape = i == MASK && saved->is_short ? saved->scores : x.shape;
        if (!(grad->data || (sg_check_shape(call, &x.shape) &&
                             sg_allocate(call, SG_FOR_STEP, grad, x.dtype, &x.shape))) ||
            (whole.mode == SG_ADD && !sg_fill(call, grad, 0)))
            return false;
        *grads[i] = *grad;
    }
    return run_attention(call, y, &whole, attention_tile_backward);
}

/* All gradients need the same p and ds, so they are computed together, for the first input that
 * gets one. */
static bool attention_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const attention_saved *saved = sg_saved(y);
    int first = 0;
    while (!sg_passes_grad(y, first))
        first++;
    return (edge.input != first || compute_attention_grads(call, y)) &&
           sg_pass_as_is(call, edge, &saved->grads[edge.input]);
}

/* x where the query can see the key, and `other` elsewhere. */
static sg_tensor *if_visible(const sg_tensor *y, sg_tensor *x, sg_tensor *other, sg_site site)
{
    const attention_attributes *a = sg_attributes(y);
    const attention_saved *saved = sg_saved(y);
    if (!a->causal)
        return x;
    sg_tensor *query = OP(arange, y->node.graph, sg_size_from_end(&saved->scores, 2), SG_F64);
    sg_tensor *key = OP(arange, y->node.graph, sg_size_from_end(&saved->scores, 1), SG_F64);
    return OP(where, OP(less, OP(unsqueeze, query, 1), key), other, x);
}

/* attention_weights, built from ops. */
static sg_tensor *weights_node(const sg_tensor *y, const sg_tensor *dy, sg_site site)
{
    const attention_attributes *a = sg_attributes(y);
    sg_tensor *s = OP(matmul, sg_input_tensor(y, Q), OP(transpose, sg_input_tensor(y, K), -2, -1));
    s = if_visible(y, OP(mul, s, NUM(a->scale)), NUM(-INFINITY), site);
    if (y->node.input_count <= MASK)
        return OP(softmax, s, -1);
    s = OP(add, s, sg_input_tensor(y, MASK));
    sg_tensor *hidden = OP(unsqueeze, OP(equal, OP(max, s, -1), NUM(-INFINITY)), -1);
    return OP(where, hidden, NUM(0), OP(softmax, OP(where, hidden, NUM(0), s), -1));
}

/* This works without tiles, so it holds all the scores. */
static sg_tensor *attention_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    const attention_attributes *a = sg_attributes(y);
    attention_saved *saved = sg_saved(y);
    if (sg_shape_count(&saved->scores) == 0)
        return NULL;
    sg_tensor *p = sg_recall(&saved->p_node, y->node.graph);
    if (!p)
        p = sg_remember(&saved->p_node, y->node.graph, weights_node(y, dy, site));
    if (i == V)
        return OP(sum_to, OP(matmul, OP(transpose, p, -2, -1), dy), sg_input_shape(y, i));
    sg_tensor *dp = OP(matmul, dy, OP(transpose, sg_input_tensor(y, V), -2, -1));
    sg_tensor *ds = OP(softmax_grad, p, if_visible(y, dp, NUM(0), site), -1);
    if (i == MASK)
        return OP(sum_to, ds, sg_input_shape(y, i));
    sg_tensor *dx = i == Q ? OP(matmul, ds, sg_input_tensor(y, K))
                           : OP(matmul, OP(transpose, ds, -2, -1), sg_input_tensor(y, Q));
    return OP(mul, OP(sum_to, dx, sg_input_shape(y, i)), NUM(a->scale));
}

static sg_tensor *attend(sg_tensor *q, sg_tensor *k, sg_tensor *v, sg_attention_options options,
                         sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("attention", "y = softmax(scale * q @ k^T + mask) @ v")},
        .attributes_size = sizeof(attention_attributes),
        .saved_size = sizeof(attention_saved),
        .takes_strided_grad = true,
        .infer = attention_infer,
        .forward = attention_forward,
        .backward = attention_backward,
        .vjp = attention_vjp,
    };
    attention_attributes a = {options.causal, options.scale};
    if (q && a.scale == 0)
        a.scale = 1 / sqrt(fmax(1, (double)sg_size_from_end(&q->data.shape, 1)));
    return sg_tensor_apply(&op, (sg_tensor *[]){q, k, v, options.mask}, options.mask ? 4 : 3, &a,
                           site);
}

sg_tensor *sg_tensor_attention(sg_tensor *q, sg_tensor *k, sg_tensor *v, bool causal, sg_site site)
{
    return attend(q, k, v, (sg_attention_options){.causal = causal}, site);
}

sg_tensor *sg_tensor_attention_with(sg_tensor *q, sg_tensor *k, sg_tensor *v,
                                    sg_attention_options options, sg_site site)
{
    if (q && !options.mask && sg_returned_null)
        sg_record_error(sg_call_on(&q->node, "attention", site),
                        "the mask is NULL, and may be the result of a call that failed");
    return attend(q, k, v, options, site);
}
