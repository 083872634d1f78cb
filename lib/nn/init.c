/* Weight initializers. Weights are random so that the neurons differ. They are scaled so that
 * activations neither vanish nor explode as they pass through the layers. */
#include "kernels/random.h"
#include "runtime/runtime.h"
#include "stepgrad/nn.h"
#include "tensor/tensor.h"

static int fill(sg_call call, sg_tensor *leaf, sg_draw draw)
{
    if (!sg_check_settable(call, (sg_node *)leaf) || !sg_check_arithmetic(call, leaf->data.dtype))
        return -1;
    if (!isfinite(draw.shift) || !isfinite(draw.scale) || draw.scale < 0) {
        sg_report(call, draw.normal ? "the mean and std must be finite, and std must be at least 0"
                                    : "low and high must be finite, and low must not exceed high");
        return -1;
    }
    sg_leaf_changed(&leaf->node);
    return sg_fill_random(call, &leaf->data, draw) ? 0 : -1;
}

int sg_tensor_init_uniform(sg_tensor *leaf, double low, double high, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)leaf, "init_uniform", site);
    return fill(call, leaf, (sg_draw){.shift = low, .scale = high - low});
}

int sg_tensor_init_normal(sg_tensor *leaf, double mean, double std, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)leaf, "init_normal", site);
    return fill(call, leaf, (sg_draw){.normal = true, .shift = mean, .scale = std});
}

/* For a weight (out, in, ...), the fan-in is the number of weights that lead into one output. The
 * fan-out is the number that lead out of one input. */
static bool count_fans(sg_call call, const sg_tensor *weight, double *fan_in, double *fan_out)
{
    if (!sg_not_null(call, weight, "the weight"))
        return false;
    const sg_shape *shape = &weight->data.shape;
    if (shape->rank < 2)
        return SG_FAIL(call, "a weight must have shape (out, in, ...), and this one has shape %s",
                       sg_shape_text(shape).text);
    sg_split split = sg_split_at(shape, 1, 2);
    *fan_in = fmax(1, (double)(split.length * split.inner));
    *fan_out = (double)(split.outer * split.inner);
    return true;
}

/* The variance is 2 / (in + out). This is a compromise between 1 / in, which preserves the variance
 * of the activations, and 1 / out, which preserves that of the gradients. */
int sg_tensor_init_xavier_uniform(sg_tensor *leaf, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)leaf, "init_xavier_uniform", site);
    double in, out;
    if (!count_fans(call, leaf, &in, &out))
        return -1;
    double bound = sqrt(6 / (in + out));
    return fill(call, leaf, (sg_draw){.shift = -bound, .scale = 2 * bound});
}

/* The variance is 2 / in. The factor 2 makes up for relu, which zeroes half of the activations. */
int sg_tensor_init_kaiming_normal(sg_tensor *leaf, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)leaf, "init_kaiming_normal", site);
    double in, out;
    if (!count_fans(call, leaf, &in, &out))
        return -1;
    return fill(call, leaf, (sg_draw){.normal = true, .scale = sqrt(2 / in)});
}
