/* The graph's random numbers, and the tensors that are drawn from them. */
#include "kernels/random.h"

#include "tensor/tensor.h"

void sg_seed(sg_graph *g, uint64_t seed)
{
    if (!sg_not_null((sg_call){.name = "seed"}, g, "the graph"))
        return;
    g->device->key = sg_random_bits(seed, 0); /* so that similar seeds give unrelated sequences */
    g->device->drawn = 0;
}

double sg_random(sg_graph *g)
{
    if (!sg_not_null((sg_call){.name = "random"}, g, "the graph"))
        return NAN;
    return sg_uniform_at(g->device->key, g->device->drawn++, SG_F64);
}

bool sg_fill_random(sg_call call, const sg_array *out, sg_draw draw)
{
    sg_device *device = call.graph->device;
    draw.key = device->key;
    draw.first = device->drawn;
    device->drawn += sg_shape_count(&out->shape);
    return device->kernels->random(call, out, &draw);
}

typedef struct {
    sg_shape shape;
    sg_dtype type;
    bool normal;
} random_attributes;

static bool random_infer(sg_call call, sg_tensor *y)
{
    const random_attributes *attributes = sg_attributes(y);
    return sg_check_arithmetic(call, attributes->type) &&
           sg_result(call, y, attributes->type, &attributes->shape);
}

static bool random_forward(sg_call call, sg_tensor *y)
{
    const random_attributes *attributes = sg_attributes(y);
    return sg_fill_random(call, &y->data, (sg_draw){.normal = attributes->normal, .scale = 1});
}

static sg_tensor *draw(sg_graph *g, const sg_tensor_op *op, random_attributes attributes,
                       sg_site site)
{
    sg_tensor *y = sg_tensor_new(g, op, 0, &attributes, site);
    return y ? sg_tensor_compute(y) : NULL;
}

sg_tensor *sg_tensor_rand(sg_graph *g, sg_shape shape, sg_dtype type, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("rand", "y is uniform in [0, 1)"), .random = true},
        .attributes_size = sizeof(random_attributes),
        .infer = random_infer,
        .forward = random_forward,
    };
    return draw(g, &op, (random_attributes){shape, type, false}, site);
}

sg_tensor *sg_tensor_randn(sg_graph *g, sg_shape shape, sg_dtype type, sg_site site)
{
    static const sg_tensor_op op = {
        .op = {SG_NO_GRAD_OP("randn", "y is normal, with mean 0 and variance 1"), .random = true},
        .attributes_size = sizeof(random_attributes),
        .infer = random_infer,
        .forward = random_forward,
    };
    return draw(g, &op, (random_attributes){shape, type, true}, site);
}
