/* A convolution is one linear layer, applied to every window of a picture. So we unfold the picture
 * into a matrix with a column for each window, and the rest is a product:
 *
 *     weight (out, taps)   columns (taps, places)   y (out, places)   taps = in * a window's area
 *     y = weight columns        dweight = dy columns^T        dx = fold(weight^T dy)
 *
 * The columns are many times the size of the picture. They are made for a few pictures at a time,
 * so that they stay in the cache, and are made again in backward. */
#include "kernels/tiles.h"
#include "tensor/ops/windows.h"

enum { X, WEIGHT, BIAS };

typedef struct {
    sg_windows windows;
    int64_t pictures, in, out, taps, places;
} conv;

static bool conv_infer(sg_call call, sg_tensor *y)
{
    conv *c = sg_attributes(y);
    const sg_shape *x = &sg_input_array(y, X)->shape, *weight = &sg_input_array(y, WEIGHT)->shape;
    if (!sg_check_operands(call, y))
        return false;
    if (weight->rank != 4)
        return SG_FAIL(call, "the weight is %s, and must be (out, in, rows, columns)",
                       sg_shape_text(weight).text);
    if (x->rank >= 3 && weight->dim[1] != sg_size_from_end(x, 3))
        return SG_FAIL(call,
                       "input %s and weight %s do not fit: their channels, %" PRId64 " and %" PRId64
                       ", differ in (batch, in, height, width) "
                       "and (out, in, rows, columns)",
                       sg_shape_text(x).text, sg_shape_text(weight).text, sg_size_from_end(x, 3),
                       weight->dim[1]);
    c->windows.rows = weight->dim[2];
    c->windows.columns = weight->dim[3];
    sg_shape shape;
    if (!sg_check_bias(call, y, BIAS, weight) || !sg_fit_windows(call, x, &c->windows, &shape) ||
        !sg_check_shape(call, &SG_SHAPE(weight->dim[1], weight->dim[2], weight->dim[3],
                                        c->windows.down, c->windows.across)))
        return false;
    c->pictures = sg_size_from_end(x, 4);
    c->out = shape.dim[shape.rank - 3] = weight->dim[0];
    c->in = weight->dim[1];
    c->taps = c->in * weight->dim[2] * weight->dim[3];
    c->places = c->windows.down * c->windows.across;
    return sg_result(call, y, sg_input_array(y, X)->dtype, &shape);
}

/* The arrays of one pass, as matrices. x and y have an axis of pictures in front, and columns and
 * shares are scratch for the pictures of a tile. */
typedef struct {
    const conv *c;
    sg_array x, weight, y, columns, shares;
    const sg_array *bias;
    sg_mode mode;
    sg_tiling tiling;
} pass;

static bool scratch_for(sg_call call, const pass *p, sg_array *out, int64_t rows, int64_t columns)
{
    sg_shape shape = SG_SHAPE(p->tiling.lanes * p->tiling.at_once, rows, columns);
    return sg_check_shape(call, &shape) && sg_scratch(call, out, p->x.dtype, &shape);
}

static bool prepare(sg_call call, const sg_tensor *y, const sg_array *x, const sg_array *result,
                    pass *p)
{
    const conv *c = sg_attributes(y);
    *p = (pass){.c = c, .x = *x, .weight = *sg_input_array(y, WEIGHT)};
    if (!sg_make_contiguous(call, &p->x, x->dtype) ||
        !sg_make_contiguous(call, &p->weight, x->dtype))
        return false;
    p->x = sg_reshaped(&p->x, &SG_SHAPE(c->pictures, c->in, c->windows.height, c->windows.width));
    p->weight = sg_reshaped(&p->weight, &SG_SHAPE(c->out, c->taps));
    p->y = sg_reshaped(result, &SG_SHAPE(c->pictures, c->out, c->places));
    int64_t bytes_each = c->taps * (c->places + c->out) * (int64_t)sg_dtype_size(x->dtype);
    p->tiling = sg_plan_tiles(call, c->pictures, bytes_each,
                              (double)(c->taps * c->places) * (1 + (double)c->out / 8));
    return scratch_for(call, p, &p->columns, c->taps, c->places);
}

/* The tile's part of a pass. */
typedef struct {
    sg_array x, y, columns;
    sg_windows windows;
} pictures;

static pictures pictures_of(const pass *p, const sg_tile *t)
{
    pictures some = {sg_items_of(&p->x, t), sg_items_of(&p->y, t), sg_room_in(&p->columns, t),
                     p->c->windows};
    some.windows.planes = t->count * p->c->in;
    return some;
}

static bool forward_tile(const void *job, const sg_tile *t)
{
    const pass *p = job;
    pictures some = pictures_of(p, t);
    return t->kernels->unfold(t->call, &some.columns, &some.x, &some.windows) &&
           sg_affine(t->kernels, t->call, &some.y, &p->weight, &some.columns, p->bias);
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

/* From here on y is dy. In this one, x is dx. */
static bool input_tile(const void *job, const sg_tile *t)
{
    const pass *p = job;
    pictures some = pictures_of(p, t);
    sg_array turned = sg_matrix_transposed(&p->weight);
    return t->kernels->matmul(t->call, &some.columns, &turned, &some.y, SG_WRITE) &&
           t->kernels->fold(t->call, &some.x, &some.columns, &some.windows, p->mode);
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
    pictures some = pictures_of(p, t);
    sg_array shares = sg_room_in(&p->shares, t), turned = sg_matrix_transposed(&some.y);
    return t->kernels->unfold(t->call, &some.columns, &some.x, &some.windows) &&
           t->kernels->matmul(t->call, &shares, &some.columns, &turned,
                              t->starts_lane ? SG_WRITE : SG_ADD);
}

/* Every picture uses the same weight, so each has a share in its gradient. The shares are found
 * as their transposes, columns dy^T, since a transposed factor gets copied and dy is smaller. */
static bool grad_of_weight(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const conv *c = sg_attributes(y);
    sg_array total, dx = sg_reshaped(edge.dx, &SG_SHAPE(c->out, c->taps)),
                    turned = sg_matrix_transposed(&dx);
    pass p;
    return prepare(call, y, sg_input_array(y, X), &y->grad, &p) &&
           scratch_for(call, &p, &p.shares, c->taps, c->out) &&
           sg_scratch(call, &total, dx.dtype, &turned.shape) &&
           sg_each_tile(call, &p.tiling, weight_tile, &p) &&
           sg_unbroadcast(call, &total, &p.shares, SG_WRITE) &&
           sg_copy(call, &turned, &total, edge.mode);
}

static bool conv_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    if (edge.input != BIAS)
        return edge.input == X ? grad_of_input(call, y, edge) : grad_of_weight(call, y, edge);
    const conv *c = sg_attributes(y);
    sg_array dx = sg_reshaped(edge.dx, &SG_SHAPE(c->out, 1, 1));
    return sg_unbroadcast(call, &dx, &y->grad, edge.mode);
}

sg_tensor *sg_tensor_conv2d(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, int64_t stride,
                            int64_t padding, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("conv2d",
                            "y = W @ windows(x) + b, dx = fold(W^T @ dy), dW = dy @ windows(x)^T")},
        .attributes_size = sizeof(conv),
        .infer = conv_infer,
        .forward = conv_forward,
        .backward = conv_backward,
    };
    conv c = {.windows = {.stride = stride, .padding = padding}};
    return sg_apply_with_bias(&op, x, weight, bias, &c, site);
}
