/* A convolution applies one linear layer to every window of an image. We unfold the image into a
 * matrix with one column for each window (im2col), and the rest is a matrix product:
 *
 *     weight (out, fan_in)   columns (fan_in, positions)   y (out, positions)
 *     fan_in = in * kernel_height * kernel_width           positions = out_height * out_width
 *     y = weight columns        dweight = dy columns^T        dx = fold(weight^T dy)
 *
 * The columns are many times larger than the image. So they are computed for a few images at a
 * time, which keeps them in the cache, and backward computes them again. */
#include "kernels/tiles.h"
#include "tensor/ops/windows.h"

enum { X, WEIGHT, BIAS };

typedef struct {
    int64_t stride, padding;
} conv_attributes;

/* The sizes that infer computes, and saves for forward and backward. */
typedef struct {
    sg_windows windows;
    int64_t images, in, out, fan_in, positions;
} conv_sizes;

static bool conv_infer(sg_call call, sg_tensor *y)
{
    const conv_attributes *attributes = sg_attributes(y);
    conv_sizes *c = sg_saved(y);
    const sg_shape *x = &sg_input_array(y, X)->shape, *weight = &sg_input_array(y, WEIGHT)->shape;
    if (!sg_check_operands(call, y))
        return false;
    if (weight->rank != 4)
        return SG_FAIL(call, "the weight is %s, and must be (out, in, kernel_height, kernel_width)",
                       sg_shape_text(weight).text);
    if (x->rank >= 3 && weight->dim[1] != sg_size_from_end(x, 3))
        return SG_FAIL(call,
                       "input %s and weight %s do not fit: their channels, %" PRId64 " and %" PRId64
                       ", differ in (batch, in, height, width) "
                       "and (out, in, kernel_height, kernel_width)",
                       sg_shape_text(x).text, sg_shape_text(weight).text, sg_size_from_end(x, 3),
                       weight->dim[1]);
    c->windows = (sg_windows){.kernel_height = weight->dim[2],
                              .kernel_width = weight->dim[3],
                              .stride = attributes->stride,
                              .padding = attributes->padding};
    sg_shape shape;
    if (!sg_check_bias(call, y, BIAS, weight) || !sg_fit_windows(call, x, &c->windows, &shape) ||
        !sg_check_shape(call, &SG_SHAPE(weight->dim[1], weight->dim[2], weight->dim[3],
                                        c->windows.out_height, c->windows.out_width)))
        return false;
    c->images = sg_size_from_end(x, 4);
    c->out = shape.dim[shape.rank - 3] = weight->dim[0];
    c->in = weight->dim[1];
    c->fan_in = c->in * weight->dim[2] * weight->dim[3];
    c->positions = c->windows.out_height * c->windows.out_width;
    return sg_result(call, y, sg_input_array(y, X)->dtype, &shape);
}

/* The arrays of one forward or backward pass, as matrices. The first axis of x and y counts the
 * images. columns and partial_sums are scratch arrays for the images of a tile. */
typedef struct {
    const conv_sizes *c;
    sg_array x, weight, y, columns, partial_sums;
    const sg_array *bias;
    sg_mode mode;
    sg_tiling tiling;
} pass;

static bool scratch_for(sg_call call, const pass *p, sg_array *out, int64_t rows, int64_t columns)
{
    sg_shape shape = SG_SHAPE(p->tiling.chunks * p->tiling.tile_size, rows, columns);
    return sg_check_shape(call, &shape) && sg_scratch(call, out, p->x.dtype, &shape);
}

static bool prepare(sg_call call, const sg_tensor *y, const sg_array *x, const sg_array *result,
                    pass *p)
{
    const conv_sizes *c = sg_saved(y);
    *p = (pass){.c = c, .x = *x, .weight = *sg_input_array(y, WEIGHT)};
    if (!sg_make_contiguous(call, &p->x, x->dtype) ||
        !sg_make_contiguous(call, &p->weight, x->dtype))
        return false;
    p->x = sg_reshaped(&p->x, &SG_SHAPE(c->images, c->in, c->windows.height, c->windows.width));
    p->weight = sg_reshaped(&p->weight, &SG_SHAPE(c->out, c->fan_in));
    p->y = sg_reshaped(result, &SG_SHAPE(c->images, c->out, c->positions));
    int64_t bytes_each = c->fan_in * (c->positions + c->out) * (int64_t)sg_dtype_size(x->dtype);
    p->tiling = sg_plan_tiles(call, c->images, bytes_each,
                              (double)(c->fan_in * c->positions) * (1 + (double)c->out / 8));
    return scratch_for(call, p, &p->columns, c->fan_in, c->positions);
}

/* The tile's part of a pass. */
typedef struct {
    sg_array x, y, columns;
    sg_windows windows;
} pass_tile;

static pass_tile tile_of(const pass *p, const sg_tile *t)
{
    pass_tile part = {sg_items_of(&p->x, t), sg_items_of(&p->y, t), sg_scratch_of(&p->columns, t),
                      p->c->windows};
    part.windows.planes = t->count * p->c->in;
    return part;
}

static bool forward_tile(const void *job, const sg_tile *t)
{
    const pass *p = job;
    pass_tile part = tile_of(p, t);
    return t->kernels->unfold(t->call, &part.columns, &part.x, &part.windows) &&
           sg_affine(t->kernels, t->call, &part.y, &p->weight, &part.columns, p->bias);
}

static bool conv_forward(sg_call call, sg_tensor *y)
{
    bool has_bias = y->node.input_count > BIAS;
    sg_array bias = has_bias ? sg_unsqueezed(sg_input_array(y, BIAS), 1) : SG_NO_ARRAY;
    pass p;
    if (!prepare(call, y, sg_input_array(y, X), &y->data, &p))
        return false;
    p.bias = has_bias ? &bias : NULL;
    return sg_each_tile(call, &p.tiling, forward_tile, &p);
}

/* In the backward functions below, p->y is dy. In input_tile, p->x is dx. */
static bool input_tile(const void *job, const sg_tile *t)
{
    const pass *p = job;
    pass_tile part = tile_of(p, t);
    sg_array transposed = sg_matrix_transposed(&p->weight);
    return t->kernels->matmul(t->call, &part.columns, &transposed, &part.y, SG_WRITE) &&
           t->kernels->fold(t->call, &part.x, &part.columns, &part.windows, p->mode);
}

static bool grad_of_input(sg_call call, const sg_tensor *y, sg_edge edge)
{
    pass p;
    if (!prepare(call, y, edge.dx, &y->grad, &p))
        return false;
    p.mode = edge.mode;
    return sg_each_tile(call, &p.tiling, input_tile, &p);
}

static bool weight_tile(const void *job, const sg_tile *t)
{
    const pass *p = job;
    pass_tile part = tile_of(p, t);
    sg_array partial_sums = sg_scratch_of(&p->partial_sums, t),
             transposed = sg_matrix_transposed(&part.y);
    return t->kernels->unfold(t->call, &part.columns, &part.x, &part.windows) &&
           t->kernels->matmul(t->call, &partial_sums, &part.columns, &transposed,
                              t->starts_chunk ? SG_WRITE : SG_ADD);
}

/* All images use the same weight, so its gradient is the sum of their contributions. Each one is
 * computed as its transpose, columns dy^T, because matmul copies a transposed factor and dy is
 * smaller than the columns. */
static bool grad_of_weight(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const conv_sizes *c = sg_saved(y);
    sg_array total, dx = sg_reshaped(edge.dx, &SG_SHAPE(c->out, c->fan_in)),
                    transposed = sg_matrix_transposed(&dx);
    pass p;
    return prepare(call, y, sg_input_array(y, X), &y->grad, &p) &&
           scratch_for(call, &p, &p.partial_sums, c->fan_in, c->out) &&
           sg_scratch(call, &total, dx.dtype, &transposed.shape) &&
           sg_each_tile(call, &p.tiling, weight_tile, &p) &&
           sg_unbroadcast(call, &total, &p.partial_sums, SG_WRITE) &&
           sg_copy(call, &transposed, &total, edge.mode);
}

static bool conv_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    if (edge.input != BIAS)
        return edge.input == X ? grad_of_input(call, y, edge) : grad_of_weight(call, y, edge);
    const conv_sizes *c = sg_saved(y);
    sg_array dx = sg_reshaped(edge.dx, &SG_SHAPE(c->out, 1, 1));
    return sg_unbroadcast(call, &dx, &y->grad, edge.mode);
}

sg_tensor *sg_tensor_conv2d(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, int64_t stride,
                            int64_t padding, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("conv2d",
                            "y = W @ windows(x) + b, dx = fold(W^T @ dy), dW = dy @ windows(x)^T")},
        .attributes_size = sizeof(conv_attributes),
        .saved_size = sizeof(conv_sizes),
        .infer = conv_infer,
        .forward = conv_forward,
        .backward = conv_backward,
    };
    return sg_apply_with_bias(&op, x, weight, bias, &(conv_attributes){stride, padding}, site);
}
