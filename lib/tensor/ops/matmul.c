/* Matrix products. For y = a b, each gradient is another product, with one factor replaced by dy
 * and the other transposed:
 *
 *     a (m, k)   b (k, n)   y (m, n)          da = dy b^T        db = a^T dy
 */
#include "tensor/vjp.h"

/* Views x (..., width) as one matrix (rows, width). One large product is faster than many small
 * ones. */
static bool stack_rows(sg_call call, sg_array *x)
{
    if (x->shape.rank == 2)
        return true;
    if (!sg_make_contiguous(call, x, x->dtype))
        return false;
    sg_split split = sg_split_at(&x->shape, x->shape.rank - 1, x->shape.rank);
    *x = sg_reshaped(x, &SG_SHAPE(split.outer, split.length));
    return true;
}

/* The shape of (..., m, k) times (..., k, n). False if the batches do not broadcast. */
static bool product_shape(sg_shape a, sg_shape b, sg_shape *y)
{
    a.dim[a.rank - 1] = 1;
    b.dim[b.rank - 2] = 1;
    *y = a;
    return sg_broadcast_shape(y, &b); /* (m, 1) and (1, n) give (m, n) */
}

/* A vector is treated as a matrix: one row if it is on the left, one column if it is on the
 * right. */
static void factors(const sg_tensor *y, sg_array *a, sg_array *b)
{
    *a = sg_input_array(y, 0)->shape.rank == 1 ? sg_unsqueezed(sg_input_array(y, 0), 0)
                                               : *sg_input_array(y, 0);
    *b = sg_input_array(y, 1)->shape.rank == 1 ? sg_unsqueezed(sg_input_array(y, 1), 1)
                                               : *sg_input_array(y, 1);
}

static bool matmul_infer(sg_call call, sg_tensor *y)
{
    const sg_shape *left = &sg_input_array(y, 0)->shape, *right = &sg_input_array(y, 1)->shape;
    if (!sg_check_operands(call, y))
        return false;
    if (left->rank == 0 || right->rank == 0)
        return SG_FAIL(call,
                       "%s @ %s: a tensor of rank 0 is not a matrix or a vector, so use sg_mul",
                       sg_shape_text(left).text, sg_shape_text(right).text);
    sg_array a, b;
    factors(y, &a, &b);
    int64_t columns = sg_size_from_end(&a.shape, 1), rows = sg_size_from_end(&b.shape, 2);
    if (columns != rows)
        return SG_FAIL(call, "%s @ %s: inner sizes %" PRId64 " and %" PRId64 " differ",
                       sg_shape_text(left).text, sg_shape_text(right).text, columns, rows);
    sg_shape shape;
    if (!product_shape(a.shape, b.shape, &shape))
        return SG_FAIL(call, "%s @ %s: the batch sizes do not broadcast", sg_shape_text(left).text,
                       sg_shape_text(right).text);
    if (left->rank == 1) /* remove the axis that made the vector a matrix */
        shape = sg_without_axis(shape, shape.rank - 2);
    if (right->rank == 1)
        shape = sg_without_axis(shape, shape.rank - 1);
    return sg_result(call, y, a.dtype, &shape);
}

/* Shapes the factors for the kernel, and reshapes `result` (y's data or gradient) to match. */
static bool as_matrices(sg_call call, const sg_tensor *y, sg_array *a, sg_array *b,
                        sg_array *result)
{
    factors(y, a, b);
    if (b->shape.rank == 2 && !stack_rows(call, a))
        return false;
    sg_shape shape;
    product_shape(a->shape, b->shape, &shape);
    *result = sg_reshaped(result, &shape);
    return true;
}

static bool matmul_forward(sg_call call, sg_tensor *y)
{
    sg_array a, b, out = y->data;
    return as_matrices(call, y, &a, &b, &out) &&
           sg_kernels_for(call)->matmul(call, &out, &a, &b, SG_WRITE);
}

static bool matmul_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    sg_array a, b, dy = y->grad;
    if (!as_matrices(call, y, &a, &b, &dy))
        return false;
    sg_array dx = sg_reshaped(edge.dx, edge.input == 0 ? &a.shape : &b.shape);
    sg_array left = edge.input == 0 ? dy : sg_matrix_transposed(&a);
    sg_array right = edge.input == 0 ? sg_matrix_transposed(&b) : dy;

    sg_shape shape;
    product_shape(left.shape, right.shape, &shape);
    if (sg_same_shape(&shape, &dx.shape))
        return kernels->matmul(call, &dx, &left, &right, edge.mode);
    sg_array products; /* a matrix that was broadcast gets the sum over the batch */
    return sg_check_shape(call, &shape) && sg_scratch(call, &products, dx.dtype, &shape) &&
           kernels->matmul(call, &products, &left, &right, SG_WRITE) &&
           sg_unbroadcast(call, &dx, &products, edge.mode);
}

/* x (..., width) as a matrix (rows, width). */
static sg_tensor *as_rows(sg_tensor *x, const sg_shape *shape, sg_site site)
{
    sg_split split = sg_split_at(shape, shape->rank - 1, shape->rank);
    return OP(reshape_to, x, &SG_SHAPE(split.outer, split.length));
}

static sg_tensor *matmul_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    sg_array left, right;
    sg_shape product;
    factors(y, &left, &right);
    product_shape(left.shape, right.shape, &product);
    sg_tensor *a = OP(reshape_to, sg_input_tensor(y, 0), &left.shape);
    sg_tensor *b = OP(reshape_to, sg_input_tensor(y, 1), &right.shape);
    dy = OP(reshape_to, dy, &product);
    if (i == 1 && right.shape.rank == 2) {
        a = as_rows(a, &left.shape, site);
        dy = as_rows(dy, &product, site);
    }
    sg_tensor *dx = i == 0 ? OP(matmul, dy, OP(transpose, b, -2, -1))
                           : OP(matmul, OP(transpose, a, -2, -1), dy);
    return OP(reshape_to, OP(sum_to, dx, i == 0 ? &left.shape : &right.shape),
              sg_input_shape(y, i));
}

/* The first axes of y are the batch axes of the two factors, broadcast together. */
static unsigned matmul_summed_axes(const sg_tensor *y, int i)
{
    sg_array factor[2];
    factors(y, &factor[0], &factor[1]);
    factor[0].shape.rank -= 2;
    factor[1].shape.rank -= 2;
    sg_shape batch = factor[0].shape;
    sg_broadcast_shape(&batch, &factor[1].shape);
    return sg_repeated_axes(&factor[i].shape, &batch);
}

sg_tensor *sg_tensor_matmul(sg_tensor *a, sg_tensor *b, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("matmul", "y = a @ b, da = dy @ b^T, db = a^T @ dy")},
        .infer = matmul_infer,
        .forward = matmul_forward,
        .backward = matmul_backward,
        .vjp = matmul_vjp,
        .summed_axes = matmul_summed_axes,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){a, b}, 2, NULL, site);
}

static bool dot_infer(sg_call call, sg_tensor *y)
{
    const sg_shape *a = &sg_input_array(y, 0)->shape, *b = &sg_input_array(y, 1)->shape;
    if (a->rank != 1 || b->rank != 1)
        return SG_FAIL(call, "%s and %s must both be vectors: use sg_matmul for matrices",
                       sg_shape_text(a).text, sg_shape_text(b).text);
    return matmul_infer(call, y);
}

sg_tensor *sg_tensor_dot(sg_tensor *a, sg_tensor *b, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("dot", "y = sum of a[i] * b[i], da = dy * b, db = dy * a")},
        .infer = dot_infer,
        .forward = matmul_forward,
        .backward = matmul_backward,
        .vjp = matmul_vjp,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){a, b}, 2, NULL, site);
}

/* The linear layer: x (rows, in) times weight (out, in) transposed, plus bias (out) in every row,
 * gives y (rows, out). */
enum { X, WEIGHT, BIAS };

static bool linear_infer(sg_call call, sg_tensor *y)
{
    const sg_shape *x = &sg_input_array(y, X)->shape, *weight = &sg_input_array(y, WEIGHT)->shape;
    if (!sg_check_operands(call, y))
        return false;
    if (weight->rank != 2 || x->rank == 0 || x->dim[x->rank - 1] != weight->dim[1])
        return SG_FAIL(call,
                       "input %s and weight %s do not fit: they must be (..., in) and (out, in)",
                       sg_shape_text(x).text, sg_shape_text(weight).text);
    sg_shape shape = *x;
    shape.dim[shape.rank - 1] = weight->dim[0];
    return sg_check_bias(call, y, BIAS, weight, weight->dim[0]) &&
           sg_result(call, y, sg_input_array(y, X)->dtype, &shape);
}

static bool linear_forward(sg_call call, sg_tensor *y)
{
    sg_array x = *sg_input_array(y, X), weight = sg_matrix_transposed(sg_input_array(y, WEIGHT)),
             out = y->data;
    const sg_array *bias = y->node.input_count > BIAS ? sg_input_array(y, BIAS) : NULL;
    return stack_rows(call, &x) && stack_rows(call, &out) &&
           sg_affine(sg_kernels_for(call), call, &out, &x, &weight, bias);
}

static bool linear_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    if (edge.input == BIAS)
        return sg_pass_sum(call, edge, &y->grad, NULL);
    sg_array dy = y->grad;
    if (!stack_rows(call, &dy))
        return false;
    if (edge.input == X) {
        sg_array dx = *edge.dx;
        return stack_rows(call, &dx) &&
               kernels->matmul(call, &dx, &dy, sg_input_array(y, WEIGHT), edge.mode);
    }
    sg_array x = *sg_input_array(y, X), dy_transposed = sg_matrix_transposed(&dy);
    return stack_rows(call, &x) && kernels->matmul(call, edge.dx, &dy_transposed, &x, edge.mode);
}

static sg_tensor *linear_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    if (i != WEIGHT)
        return i == X ? OP(matmul, dy, sg_input_tensor(y, WEIGHT))
                      : OP(sum_to, dy, sg_input_shape(y, i));
    return OP(matmul, OP(transpose, as_rows(dy, &y->data.shape, site), 0, 1),
              as_rows(sg_input_tensor(y, X), sg_input_shape(y, X), site));
}

static unsigned linear_summed_axes(const sg_tensor *y, int i)
{
    return i == BIAS ? sg_broadcast_axes(y, i) : 0;
}

sg_tensor *sg_tensor_linear(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("linear",
                            "y = x @ W^T + b, dx = dy @ W, dW = dy^T @ x, db = sum of dy's rows")},
        .infer = linear_infer,
        .forward = linear_forward,
        .backward = linear_backward,
        .vjp = linear_vjp,
        .summed_axes = linear_summed_axes,
    };
    return sg_apply_with_bias(&op, x, weight, bias, NULL, site);
}
