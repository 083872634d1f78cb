/* Starting weights. They are random so that neurons differ, and scaled so that a signal neither
 * dies out nor blows up as it passes through the layers. */
#include "kernels/random.h"
#include "runtime/runtime.h"
#include "stepgrad/nn.h"
#include "tensor/tensor.h"

static int fill(sg_call call, sg_tensor *leaf, sg_draw draw)
{
    if (!sg_check_settable(call, (sg_node *)leaf) || !sg_check_arithmetic(call, leaf->data.dtype))
        return -1;
    if (!isfinite(draw.shift) || !isfinite(draw.scale) || draw.scale < 0) {
        sg_report(call, draw.normal ? "the mean and std must be finite, and std not negative"
                                    : "low and high must be finite, and low not above high");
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

/* How many weights of (out, in, ...) lead into one output, and out of one input. */
static bool count_fans(sg_call call, const sg_tensor *weight, double *fan_in, double *fan_out)
{
    if (!sg_not_null(call, weight, "the weight"))
        return false;
    const sg_shape *shape = &weight->data.shape;
    if (shape->rank < 2)
        return SG_FAIL(call, "a weight is (out, in, ...), and this is %s",
                       sg_shape_text(shape).text);
    sg_split split = sg_split_at(shape, 1, 2);
    *fan_in = fmax(1, (double)(split.length * split.inner));
    *fan_out = (double)(split.outer * split.inner);
    return true;
}

/* Variance 2 / (in + out), halfway between what keeps the signal and the gradient steady. */
int sg_tensor_init_xavier_uniform(sg_tensor *leaf, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)leaf, "init_xavier_uniform", site);
    double in, out;
    if (!count_fans(call, leaf, &in, &out))
        return -1;
    double bound = sqrt(6 / (in + out));
    return fill(call, leaf, (sg_draw){.shift = -bound, .scale = 2 * bound});
}

/* Variance 2 / in: twice what keeps the signal steady, since relu then drops half of it. */
int sg_tensor_init_kaiming_normal(sg_tensor *leaf, sg_site site)
{
    sg_call call = sg_call_on((sg_node *)leaf, "init_kaiming_normal", site);
    double in, out;
    if (!count_fans(call, leaf, &in, &out))
        return -1;
    return fill(call, leaf, (sg_draw){.normal = true, .scale = sqrt(2 / in)});
}
