#include "random_programs.h"

sg_tensor *leaves[MOST_LEAVES];
int leaf_count;

static int below(int64_t limit)
{
    return (int)(sg_random(g) * (double)limit);
}

sg_tensor *random_leaf(sg_shape shape)
{
    return leaves[leaf_count++] = sg_param(g, sg_randn(g, shape, SG_F64)->data, NULL);
}

/* A shape that broadcasts with this one: some axes dropped, some shrunk to 1, some grown from 1. */
static sg_shape partner_of(sg_shape shape)
{
    sg_shape partner = {.rank = below(shape.rank + 1)};
    for (int i = 0; i < partner.rank; i++) {
        int64_t size = shape.dim[shape.rank - partner.rank + i];
        partner.dim[i] = below(3) ? size : size == 1 ? 2 : 1;
    }
    return partner;
}

static sg_tensor *random_indices(sg_shape shape, int64_t limit)
{
    return sg_cast(sg_mul(sg_rand(g, shape, SG_F64), limit), SG_I64);
}

/* Indices and masks are copied into constants, or a replay would draw them anew. */
static sg_tensor *random_op(sg_tensor *x)
{
    sg_shape shape = x->data.shape;
    int axis = below(shape.rank), start = below(shape.dim[axis]);
    int64_t width = shape.dim[shape.rank - 1];
    switch (below(13)) {
    case 0:
        return sg_transpose(x, axis, below(shape.rank));
    case 1:
        return sg_slice(x, axis, start, start + 1 + below(shape.dim[axis] - start));
    case 2:
        return sg_mul(x, random_leaf(partner_of(shape)));
    case 3:
        return sg_div(random_leaf(partner_of(shape)), sg_add(sg_square(x), 1));
    case 4:
        return sg_add(sg_tanh(x), sg_unsqueeze(sg_mean(x, axis), axis));
    case 5:
        return below(2) ? sg_softmax(x, axis) : sg_log_softmax(x, axis);
    case 6:
        return sg_matmul(x, random_leaf(SG_SHAPE(width, 1 + below(3))));
    case 7:
        return shape.rank > 1 ? sg_tanh(sg_matmul(x, sg_transpose(x, -1, -2))) : sg_mul(x, x);
    case 8:
        return sg_concat((sg_tensor *[]){x, sg_sin(x)}, 2, axis);
    case 9:
        return sg_gather(x, axis, sg_const(g, random_indices(shape, shape.dim[axis])->data));
    case 10:
        return sg_where(sg_const(g, random_indices(partner_of(shape), 2)->data), x,
                        random_leaf(SG_SCALAR));
    case 11:
        return sg_linear(x, random_leaf(SG_SHAPE(2, width)), random_leaf(SG_SHAPE(2)));
    default:
        return sg_reshape(x, SG_SHAPE(shape.dim[axis], -1));
    }
}

sg_tensor *random_program(int seed)
{
    sg_seed(g, seed);
    leaf_count = 0;
    sg_shape shape = {.rank = 1 + below(4)};
    for (int i = 0; i < shape.rank; i++)
        shape.dim[i] = 1 + below(3);
    sg_tensor *y = random_leaf(shape);
    for (int depth = 0; depth < 8; depth++)
        y = random_op(y);
    return y;
}
