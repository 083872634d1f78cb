/* A reset that carries some tensors over into the next step.
 *
 * Their numbers are copied to an arena that a reset does not free, and then new constants point at
 * those copies. Such a constant may be carried over again, and cannot be copied onto itself. So two
 * arenas take turns. */
#include "tensor/tensor.h"

static bool check_carried(sg_call call, sg_tensor *const *pointer, int64_t i)
{
    if (!pointer)
        return SG_FAIL(call, "pointer %" PRId64 " is NULL: pass the address of a tensor, as in &h",
                       i);
    const sg_node *node = (const sg_node *)*pointer;
    if (node && node->graph->owner) {
        sg_report_dropped(sg_call_on(node, call.name, call.site), node);
        return false;
    }
    return !node || (node->graph == call.graph
                         ? sg_check_node(call, node)
                         : SG_FAIL(call, "tensor %" PRId64 " belongs to another graph", i));
}

/* A parameter or a buffer needs no copy, because it survives every reset. */
static bool copy_carried(sg_call call, sg_array *copy, const sg_tensor *t)
{
    *copy = SG_NO_ARRAY;
    return !t || sg_is_persistent(t->node.op) ||
           (sg_allocate_in(call, &call.graph->device->carried_before, copy, t->data.dtype,
                           &t->data.shape) &&
            sg_copy(call, copy, &t->data, SG_WRITE));
}

static bool reset_and_carry(sg_call call, sg_tensor **const *kept, int64_t n)
{
    sg_device *device = call.graph->device;
    sg_arena_reset(&device->carried_list);
    sg_arena_reset(&device->carried_before);
    device->carried_before.source = sg_arena_of(call.graph, SG_FOR_STEP)->source;
    sg_array *copies = sg_alloc(call, &device->carried_list, n * sizeof *copies);
    if (!copies)
        return false;
    for (int64_t i = 0; i < n; i++)
        if (!check_carried(call, kept[i], i) || !copy_carried(call, &copies[i], *kept[i]))
            return false;
    sg_arena filled = device->carried_before;
    device->carried_before = device->carried;
    device->carried = filled;

    sg_graph_reset(call.graph);
    for (int64_t i = 0; i < n; i++)
        if (copies[i].data)
            *kept[i] = sg_constant_over(call, &copies[i]);
    return !sg_error(call.graph);
}

int sg_graph_reset_except_list(sg_graph *g, sg_tensor **const *kept, int64_t n, sg_site site)
{
    sg_call call = {g, site, "graph_reset_except"};
    if (!sg_not_null(call, g, "the graph") || sg_error(g) ||
        (n != 0 && !sg_check_list(call, kept, n)))
        return -1;
    return reset_and_carry(call, kept, n) ? 0 : -1;
}
