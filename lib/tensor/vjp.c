/* The small ops that only derivatives use. Each has a vjp too, so any order can be built. */
#include "tensor/vjp.h"

static const sg_tensor_op literal_op = {
    .op = {.name = "const", .kind = &sg_tensor_kind, .role = SG_CONST},
    .attributes_size = sizeof(double),
};

sg_tensor *sg_tensor_literal(double number, const sg_tensor *like, sg_site site)
{
    sg_call call = sg_call_on(&like->node, "const", site);
    sg_tensor *t = sg_tensor_new(call.graph, &literal_op, 0, &number, site);
    if (!t || !sg_result(call, t, like->data.dtype, &SG_SCALAR))
        return NULL;
    sg_hide_grad(t);
    return sg_fill(call, &t->data, number) ? t : NULL;
}

bool sg_is_literal(const sg_tensor *x, double number)
{
    while (x->node.input_count == 1 && !((const sg_tensor_op *)x->node.op)->forward)
        x = sg_input_tensor(x, 0);
    return x->node.op == &literal_op.op && *(const double *)sg_attributes(x) == number;
}

sg_tensor *sg_tensor_reshape_to(sg_tensor *x, const sg_shape *shape, sg_site site)
{
    return x && sg_same_shape(&x->data.shape, shape) ? x : OP(reshape, x, *shape);
}

sg_tensor *sg_tensor_expand_to(sg_tensor *x, const sg_shape *shape, sg_site site)
{
    return x && sg_same_shape(&x->data.shape, shape) ? x : OP(expand, x, *shape);
}

static bool sum_to_infer(sg_call call, sg_tensor *y)
{
    return sg_result(call, y, sg_input_array(y, 0)->dtype, sg_attributes(y));
}

static bool sum_to_forward(sg_call call, sg_tensor *y)
{
    sg_array x = *sg_input_array(y, 0);
    return sg_make_contiguous(call, &x, x.dtype) && sg_unbroadcast(call, &y->data, &x, SG_WRITE);
}

static bool sum_to_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    return sg_copy(call, edge.dx, &y->grad, edge.mode);
}

static sg_tensor *sum_to_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    return OP(expand_to, dy, sg_input_shape(y, i));
}

sg_tensor *sg_tensor_sum_to(sg_tensor *x, const sg_shape *shape, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("sum_to", "y = x summed to a smaller shape, dx = dy, repeated")},
        .attributes_size = sizeof *shape,
        .infer = sum_to_infer,
        .forward = sum_to_forward,
        .backward = sum_to_backward,
        .vjp = sum_to_vjp,
    };
    return x && sg_same_shape(&x->data.shape, shape) ? x : sg_tensor_apply(&op, &x, 1, shape, site);
}

static bool scale_forward(sg_call call, sg_tensor *y)
{
    return sg_map_binary(call, &y->data, SG_RULE_weighted, sg_input_array(y, 1),
                         sg_input_array(y, 0), SG_WRITE);
}

static bool scale_backward(sg_call call, const sg_tensor *y, sg_edge edge)
{
    const sg_array *factor = sg_input_array(y, 0);
    if (sg_same_shape(&edge.dx->shape, &y->data.shape))
        return sg_map_binary(call, edge.dx, SG_RULE_weighted, &y->grad, factor, edge.mode);
    sg_array terms;
    return sg_scratch(call, &terms, y->data.dtype, &y->data.shape) &&
           sg_map_binary(call, &terms, SG_RULE_weighted, &y->grad, factor, SG_WRITE) &&
           sg_unbroadcast(call, edge.dx, &terms, edge.mode);
}

static sg_tensor *scale_vjp(sg_tensor *y, int i, sg_tensor *dy, sg_site site)
{
    return OP(sum_to, OP(scale, sg_input_tensor(y, 0), dy), sg_input_shape(y, i));
}

sg_tensor *sg_tensor_scale(sg_tensor *factor, sg_tensor *x, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_TENSOR_OP("scale", "y = a * b for a constant a, db = a * dy")},
        .first_with_grad = 1,
        .infer = sg_elementwise_infer,
        .forward = scale_forward,
        .backward = scale_backward,
        .vjp = scale_vjp,
        .summed_axes = sg_broadcast_axes,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){factor, x}, 2, NULL, site);
}

static bool equal_forward(sg_call call, sg_tensor *y)
{
    return sg_map_binary(call, &y->data, SG_RULE_equal, sg_input_array(y, 0), sg_input_array(y, 1),
                         SG_WRITE);
}

sg_tensor *sg_tensor_equal(sg_tensor *a, sg_tensor *b, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("equal", "y = 1 if a == b, else 0")},
        .infer = sg_elementwise_infer,
        .forward = equal_forward,
    };
    return sg_tensor_apply(&op, (sg_tensor *[]){a, b}, 2, NULL, site);
}

/* The array is found from the input, so that a copy of the graph finds its own. */
typedef struct {
    ptrdiff_t offset; /* in what the op saved, or -1 for the data of its last input */
    sg_dtype type;
    sg_shape shape;
} saved_by_attributes;

static bool saved_by_infer(sg_call call, sg_tensor *y)
{
    const saved_by_attributes *a = sg_attributes(y);
    return sg_result(call, y, a->type, &a->shape);
}

static bool saved_by_forward(sg_call call, sg_tensor *y)
{
    const saved_by_attributes *a = sg_attributes(y);
    const sg_tensor *x = sg_input_tensor(y, 0);
    const sg_array *array = a->offset < 0 ? sg_input_array(x, x->node.input_count - 1)
                                          : (const sg_array *)((char *)sg_saved(x) + a->offset);
    return sg_copy(call, &y->data, array, SG_WRITE);
}

sg_tensor *sg_tensor_saved_by(sg_tensor *y, const sg_array *array, sg_dtype type,
                              const sg_shape *shape, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("saved", "y = what the op of x saved in its forward pass")},
        .attributes_size = sizeof(saved_by_attributes),
        .infer = saved_by_infer,
        .forward = saved_by_forward,
    };
    bool is_input = array == sg_input_array(y, y->node.input_count - 1);
    ptrdiff_t offset = is_input ? -1 : (const char *)array - (char *)sg_saved(y);
    return sg_tensor_apply(&op, &y, 1, &(saved_by_attributes){offset, type, *shape}, site);
}
