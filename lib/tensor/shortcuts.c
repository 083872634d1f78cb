/* Two shortcuts that save passes over memory in backward, and launches on a GPU. They change no
 * result. The stepper takes neither, because it shows each contribution by itself. */
#include "tensor/tensor.h"

/* The gradient of y is complete when y passes it on, so x can share its memory. If x gets a second
 * contribution, grad.c gives it memory of its own. */
bool sg_pass_as_is(sg_call call, sg_edge edge, const sg_array *contribution)
{
    sg_tensor *x = edge.shortcut_to;
    if (!sg_same_shape(&edge.dx->shape, &contribution->shape))
        return sg_pass_sum(call, edge, contribution, NULL);
    if (!x || edge.mode == SG_ADD || x->node.op->role != SG_COMPUTED)
        return sg_copy(call, edge.dx, contribution, edge.mode);
    bool takes_any = contribution->home_ && ((const sg_tensor_op *)x->node.op)->takes_strided_grad;
    if (!takes_any && !sg_is_contiguous(contribution))
        return sg_copy(call, edge.dx, contribution, edge.mode);
    x->grad = *contribution;
    return true;
}

/* Finds the axes of `all` that `kept` also has. They must be adjacent. */
static bool split_around(const sg_shape *kept, const sg_shape *all, sg_split *split)
{
    int first = 0, end = all->rank;
    while (first < end && sg_size_from_end(kept, all->rank - first) == 1)
        first++;
    while (end > first && sg_size_from_end(kept, all->rank - end + 1) == 1)
        end--;
    *split = sg_split_at(all, first, end);
    return split->length == sg_shape_count(kept) && sg_shape_count(all) > 0;
}

static bool finish_sums(sg_call call)
{
    sg_device *device = call.graph->device;
    int count = device->waiting_count;
    device->waiting_count = 0;
    return count == 0 || device->kernels->sums(call, device->waiting_sums, count);
}

bool sg_finish_sums_into(sg_call call, const sg_array *dx)
{
    const sg_device *device = call.graph->device;
    for (int i = 0; i < device->waiting_count; i++)
        if (device->waiting_sums[i].out == dx->data)
            return finish_sums(call);
    return true;
}

/* The gradient of a bias is a small sum, which cannot fill a GPU. Backward never reads the gradient
 * of a leaf, so these sums wait until the end of the pass, and then share one launch. */
bool sg_pass_sum(sg_call call, sg_edge edge, const sg_array *terms, const sg_array *factors)
{
    sg_device *device = call.graph->device;
    sg_split split;
    if (!device->kernels->sums || !split_around(&edge.dx->shape, &terms->shape, &split)) {
        sg_array products = *terms;
        return (!factors ||
                (sg_scratch(call, &products, terms->dtype, &terms->shape) &&
                 sg_map_binary(call, &products, SG_RULE_mul, terms, factors, SG_WRITE))) &&
               sg_unbroadcast(call, edge.dx, &products, edge.mode);
    }
    device->waiting_sums[device->waiting_count++] = (sg_grad_sum){
        edge.dx->data, terms->data, factors ? factors->data : NULL, split, terms->dtype, edge.mode};
    bool may_wait = edge.shortcut_to && edge.shortcut_to->node.op->role != SG_COMPUTED;
    call.graph->after_backward = finish_sums;
    return (may_wait && device->waiting_count < SG_MOST_SUMS) || finish_sums(call);
}
