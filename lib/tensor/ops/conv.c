/* A convolution applies one linear layer to every window of an image. We unfold the image into a
 * matrix with one column for each window (im2col), and the rest is a matrix product:
 *
 *     weight (out, fan_in)   columns (fan_in, positions)   y (out, positions)
 *     fan_in = in * kernel_height * kernel_width           positions = out_height * out_width
 *     y = weight columns        dweight = dy columns^T        dx = fold(weight^T dy)
 *
 * With groups, each group of channels has such a product of its own. A transposed convolution
 * exchanges the roles of x and y: its forward pass is the formula for dx, and its dx is the formula
 * for y. So below, the `image` is the side that has the windows, and the `features` are the side
 * that has one position for each window.
 *
 * The columns are many times larger than the image. So they are computed for a few images at a
 * time, which keeps them in the cache, and backward computes them again. */
#include "kernels/tiles.h"
#include "tensor/ops/conv_sizes.h"
#include "tensor/vjp.h"

enum { X, WEIGHT, BIAS };

/* The three arrays of a convolution. Each of the formulas above gives one from the other two. */
typedef enum { IMAGE, KERNEL, FEATURES, ROLE_COUNT } role;

typedef struct {
    sg_conv_transpose_options options; /* these include all the options of a convolution */
    bool is_2d;
    role roles[2];           /* of the inputs. The result has the third role. */
    const sg_tensor *origin; /* for conv_grad: the node whose gradient it is, */
    const sg_shape *shape;   /* and the shape of that gradient */
} conv_attributes;

static bool conv_infer(sg_call call, sg_tensor *y)
{
    const conv_attributes *a = sg_attributes(y);
    const sg_shape *x = &sg_input_array(y, X)->shape, *weight = &sg_input_array(y, WEIGHT)->shape;
    sg_shape shape;
    if (!sg_check_operands(call, y))
        return false;
    if (a->is_2d && weight->rank != 4)
        return SG_FAIL(call, "the weight is %s, and must be (out, in, kernel_height, kernel_width)",
                       sg_shape_text(weight).text);
    return sg_fit_conv(call, sg_saved(y), &a->options, a->roles[X] == FEATURES, x, weight,
                       &shape) &&
           sg_check_bias(call, y, BIAS, weight, sg_size_from_end(&shape, weight->rank - 1)) &&
           sg_result(call, y, sg_input_array(y, X)->dtype, &shape);
}

/* The arrays of one forward or backward pass. columns and partial_sums are scratch arrays for the
 * images of a tile. */
typedef struct {
    const sg_conv_sizes *c;
    sg_array image;        /* (images, groups * in, height, width) */
    sg_array weight;       /* (groups, out, fan_in) */
    sg_array features;     /* (images, groups, out, positions) */
    sg_array columns;      /* (a few images, groups, fan_in, positions) */
    sg_array partial_sums; /* (a few images, groups, fan_in, out) */
    const sg_array *bias;  /* (groups, out, 1), or NULL */
    sg_mode mode;
    sg_tiling tiling;
} pass;

static bool scratch_for(sg_call call, const pass *p, sg_array *out, int64_t columns)
{
    sg_shape shape =
        SG_SHAPE(p->tiling.chunks * p->tiling.tile_size, p->c->groups, p->c->fan_in, columns);
    return sg_check_shape(call, &shape) && sg_scratch(call, out, p->image.dtype, &shape);
}

static bool view_as(sg_call call, sg_array *x, const sg_shape *shape)
{
    if (!sg_make_contiguous(call, x, x->dtype))
        return false;
    *x = sg_reshaped(x, shape);
    return true;
}

static bool prepare(sg_call call, const sg_conv_sizes *c, const sg_array *const arrays[ROLE_COUNT],
                    sg_mode mode, pass *p)
{
    *p = (pass){c, *arrays[IMAGE], *arrays[KERNEL], *arrays[FEATURES], .mode = mode};
    int64_t rows = c->groups * c->fan_in, size = (int64_t)sg_dtype_size(p->image.dtype);
    p->tiling = sg_plan_tiles(call, c->images, rows * (c->positions + c->out) * size,
                              (double)(rows * c->positions) * (1 + (double)c->out / 8));
    return view_as(call, &p->image,
                   &SG_SHAPE(c->images, c->groups * c->in, c->windows.rows.length,
                             c->windows.columns.length)) &&
           view_as(call, &p->weight, &SG_SHAPE(c->groups, c->out, c->fan_in)) &&
           view_as(call, &p->features, &SG_SHAPE(c->images, c->groups, c->out, c->positions));
}

/* The tile's part of a pass. */
typedef struct {
    sg_array image, features, columns;
    sg_windows windows;
} pass_tile;

static pass_tile tile_of(const pass *p, const sg_tile *t)
{
    pass_tile part = {sg_items_of(&p->image, t), sg_items_of(&p->features, t),
                      sg_scratch_of(&p->columns, t), p->c->windows};
    part.windows.planes = t->count * p->image.shape.dim[1];
    return part;
}

/* features = weight unfold(image) + bias */
static bool features_tile(const void *job, const sg_tile *t)
{
    const pass *p = job;
    pass_tile part = tile_of(p, t);
    if (!t->kernels->unfold(t->call, &part.columns, &part.image, &part.windows))
        return false;
    return p->bias
               ? sg_affine(t->kernels, t->call, &part.features, &p->weight, &part.columns, p->bias)
               : t->kernels->matmul(t->call, &part.features, &p->weight, &part.columns, p->mode);
}

/* image = fold(weight^T features) */
static bool image_tile(const void *job, const sg_tile *t)
{
    const pass *p = job;
    pass_tile part = tile_of(p, t);
    sg_array transposed = sg_matrix_transposed(&p->weight);
    return t->kernels->matmul(t->call, &part.columns, &transposed, &part.features, SG_WRITE) &&
           t->kernels->fold(t->call, &part.image, &part.columns, &part.windows, p->mode);
}

/* partial_sums += unfold(image) features^T */
static bool weight_tile(const void *job, const sg_tile *t)
{
    const pass *p = job;
    pass_tile part = tile_of(p, t);
    sg_array partial_sums = sg_scratch_of(&p->partial_sums, t),
             transposed = sg_matrix_transposed(&part.features);
    return t->kernels->unfold(t->call, &part.columns, &part.image, &part.windows) &&
           t->kernels->matmul(t->call, &partial_sums, &part.columns, &transposed,
                              t->starts_chunk ? SG_WRITE : SG_ADD);
}

/* All images use the same weight, so its gradient is the sum of their contributions. Each one is
 * computed as its transpose, columns dy^T, because matmul copies a transposed factor and dy is
 * smaller than the columns. */
static bool sum_over_images(sg_call call, pass *p)
{
    sg_array total, transposed = sg_matrix_transposed(&p->weight);
    return scratch_for(call, p, &p->partial_sums, p->c->out) &&
           sg_scratch(call, &total, transposed.dtype, &transposed.shape) &&
           sg_each_tile(call, &p->tiling, weight_tile, p) &&
           sg_unbroadcast(call, &total, &p->partial_sums, SG_WRITE) &&
           sg_copy(call, &transposed, &total, p->mode);
}

static bool run_pass(sg_call call, pass *p, role wanted)
{
    const sg_kernels *kernels = sg_kernels_for(call);
    const sg_array *arrays[] = {&p->image, &p->weight, &p->features};
    if (kernels->convolve && p->c->out * p->c->fan_in <= kernels->most_direct_weights)
        return kernels->convolve(call, arrays, (int)wanted, &p->c->windows, p->bias, p->mode);
    if (!scratch_for(call, p, &p->columns, p->c->positions))
        return false;
    return wanted == KERNEL
               ? sum_over_images(call, p)
               : sg_each_tile(call, &p->tiling, wanted == IMAGE ? image_tile : features_tile, p);
}

/* Computes arrays[wanted], which is contiguous, from the other two. */
static bool compute_role(sg_call call, const sg_conv_sizes *c,
                         const sg_array *const arrays[ROLE_COUNT], role wanted, sg_mode mode)
{
    pass p;
    return prepare(call, c, arrays, mode, &p) && run_pass(call, &p, wanted);
}

static bool conv_forward(sg_call call, sg_tensor *y)
{
    const sg_array *arrays[] = {sg_input_array(y, X), sg_input_array(y, WEIGHT), &y->data};
    pass p;
    sg_array bias;
    if (!prepare(call, sg_saved(y), arrays, SG_WRITE, &p))
        return false;
    if (y->node.input_count > BIAS) {
        bias = *sg_input_array(y, BIAS);
        if (!view_as(call, &bias, &SG_SHAPE(p.c->groups, p.c->out, 1)))
            return false;
        p.bias = &bias;
    }
    return run_pass(call, &p, FEATURES);
}

/* The shape in which the bias broadcasts to y: it has a 1 for each spatial axis. */
static sg_shape bias_shape(const sg_tensor *y)
{
    sg_shape shape = SG_SHAPE(sg_input_shape(y, BIAS)->dim[0], 1, 1);
    shape.rank = sg_input_shape(y, WEIGHT)->rank - 1;
    return shape;
}

/* y starts as the bias, and each window adds to it. */
static bool conv_transpose_forward(sg_call call, sg_tensor *y)
{
    const sg_array *arrays[] = {&y->data, sg_input_array(y, WEIGHT), sg_input_array(y, X)};
    if (y->node.input_count <= BIAS)
        return compute_role(call, sg_saved(y), arrays, IMAGE, SG_WRITE);
    sg_array bias = *sg_input_array(y, BIAS);
    sg_shape shape = bias_shape(y);
    return view_as(call, &bias, &shape) && sg_copy(call, &y->data, &bias, SG_WRITE) &&
           compute_role(call, sg_saved(y), arrays, IMAGE, SG_ADD);
}

static role role_of_input(const sg_tensor *y, int i)
{
    return ((const conv_attributes *)sg_attributes(y))->roles[i];
}

static role role_of_result(const sg_tensor *y)
{
    return (role)(IMAGE + KERNEL + FEATURES - role_of_input(y, 0) - role_of_input(y, 1));
}

/* The gradient of one input is the formula for its role, with dy in the role of the result. */
static bool conv_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    if (edge.input == BIAS) {
        sg_shape shape = bias_shape(y);
        sg_array dx = sg_reshaped(edge.dx, &shape);
        edge.dx = &dx;
        return sg_pass_sum(call, edge, &y->grad, NULL);
    }
    const sg_array *arrays[ROLE_COUNT] = {&y->grad, &y->grad, &y->grad};
    arrays[role_of_input(y, edge.input)] = edge.dx;
    arrays[role_of_input(y, 1 - edge.input)] = sg_input_array(y, 1 - edge.input);
    return compute_role(call, sg_saved(y), arrays, role_of_input(y, edge.input), edge.mode);
}

/* So one more op, for any choice of roles, gives the derivatives of every order. */
static bool conv_grad_infer(sg_call call, sg_tensor *y)
{
    const conv_attributes *a = sg_attributes(y);
    *(sg_conv_sizes *)sg_saved(y) = *(const sg_conv_sizes *)sg_saved(a->origin);
    return sg_result(call, y, a->origin->data.dtype, a->shape);
}

static bool conv_grad_forward(sg_call call, sg_tensor *y)
{
    const sg_array *arrays[ROLE_COUNT] = {&y->data, &y->data, &y->data};
    for (int i = 0; i < 2; i++)
        arrays[role_of_input(y, i)] = sg_input_array(y, i);
    return compute_role(call, sg_saved(y), arrays, role_of_result(y), SG_WRITE);
}

static sg_tensor *conv_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site);

#define CONV_OP(name, formula, infer_shape, forward_pass)                                       \
    {                                                                                           \
        .op = {SG_TENSOR_OP(name, formula)}, .attributes_size = sizeof(conv_attributes),        \
        .saved_size = sizeof(sg_conv_sizes), .infer = (infer_shape), .forward = (forward_pass), \
        .backward = conv_backward, .vjp = conv_vjp                                              \
    }

static sg_tensor *conv_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    static const sg_tensor_op op =
        CONV_OP("conv_grad", "y = the gradient of one input of a convolution", conv_grad_infer,
                conv_grad_forward);
    if (i == BIAS) {
        sg_shape shape = bias_shape(y);
        return OP(reshape, OP(sum_to, dy, &shape), *sg_input_shape(y, i));
    }
    conv_attributes a = {.roles = {role_of_result(y), role_of_input(y, 1 - i)},
                         .origin = y,
                         .shape = sg_input_shape(y, i)};
    return sg_tensor_apply(&op, (sg_tensor *[]){dy, sg_input_tensor(y, 1 - i)}, 2, &a, site);
}

static const char conv_formula[] =
    "y = W @ windows(x) + b, dx = fold(W^T @ dy), dW = dy @ windows(x)^T";

sg_tensor *sg_tensor_conv(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, sg_conv_options options,
                          sg_site site)
{
    static const sg_tensor_op op = CONV_OP("conv", conv_formula, conv_infer, conv_forward);
    conv_attributes a = {.options = {.stride = options.stride,
                                     .padding = options.padding,
                                     .dilation = options.dilation,
                                     .groups = options.groups},
                         .roles = {IMAGE, KERNEL}};
    return sg_apply_with_bias(&op, x, weight, bias, &a, site);
}

sg_tensor *sg_tensor_conv2d(sg_tensor *x, sg_tensor *weight, sg_tensor *bias, int64_t stride,
                            int64_t padding, sg_site site)
{
    static const sg_tensor_op op = CONV_OP("conv2d", conv_formula, conv_infer, conv_forward);
    conv_attributes a = {{.stride = SG_SHAPE(stride), .padding = SG_SHAPE(padding)},
                         .is_2d = true,
                         .roles = {IMAGE, KERNEL}};
    return sg_apply_with_bias(&op, x, weight, bias, &a, site);
}

sg_tensor *sg_tensor_conv_transpose(sg_tensor *x, sg_tensor *weight, sg_tensor *bias,
                                    sg_conv_transpose_options options, sg_site site)
{
    static const sg_tensor_op op = CONV_OP(
        "conv_transpose", "y = fold(W^T @ x) + b, dx = W @ windows(dy), dW = x @ windows(dy)^T",
        conv_infer, conv_transpose_forward);
    conv_attributes a = {options, .roles = {FEATURES, KERNEL}};
    return sg_apply_with_bias(&op, x, weight, bias, &a, site);
}
