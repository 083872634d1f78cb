/* All parameters, or all their gradients, as one vector. Each parameter has a segment of it. */
#include "stepgrad/flat.h"

#include "tensor/tensor.h"

int64_t sg_flat_count(const sg_graph *g)
{
    if (!sg_not_null((sg_call){.name = "flat_count"}, g, "the graph"))
        return 0;
    int64_t count = 0;
    for (int64_t i = 0; i < g->params.count; i++)
        count += sg_count(sg_data_of(g->params.nodes[i]));
    return count;
}

static bool check_flat_vector(sg_call call, const sg_array *vector)
{
    if (!sg_not_null(call, call.graph, "the graph") || sg_error(call.graph) ||
        !sg_check_array(call, vector))
        return false;
    if (!sg_is_arithmetic(vector->dtype))
        return SG_FAIL(call, "the vector is %s, and must be float32 or float64",
                       sg_dtype_name(vector->dtype));
    if (sg_count(*vector) != sg_flat_count(call.graph))
        return SG_FAIL(call,
                       "the vector has %" PRId64 " elements, and the parameters have %" PRId64
                       ": sg_flat_count gives its length",
                       sg_count(*vector), sg_flat_count(call.graph));
    return (vector->device == SG_CPU && sg_is_contiguous(vector)) ||
           SG_FAIL(call, "the vector must be contiguous, and in host memory");
}

/* Copies between a parameter and its segment, which is a view in the parameter's shape. */
typedef bool segment_copy(sg_call call, sg_node *param, const sg_array *segment);

static bool copy_segments(sg_call call, const sg_array *vector, segment_copy *copy)
{
    sg_array all = sg_reshaped(vector, &SG_SHAPE(sg_count(*vector)));
    for (int64_t i = 0, start = 0; i < call.graph->params.count; i++) {
        sg_node *param = call.graph->params.nodes[i];
        sg_array data = sg_data_of(param), numbers = sg_sliced(&all, 0, start, sg_count(data));
        sg_array segment = sg_reshaped(&numbers, &data.shape);
        sg_scratch_reset(call.graph);
        if (!copy(call, param, &segment))
            return false;
        start += sg_count(data);
    }
    return true;
}

static bool copy_from_data(sg_call call, sg_node *param, const sg_array *segment)
{
    sg_array data = sg_data_of(param);
    return sg_copy(call, segment, &data, SG_WRITE);
}

static bool copy_to_data(sg_call call, sg_node *param, const sg_array *segment)
{
    sg_array data = sg_data_of(param);
    sg_leaf_changed(param);
    return sg_copy(call, &data, segment, SG_WRITE);
}

static bool copy_from_grad(sg_call call, sg_node *param, const sg_array *segment)
{
    sg_array grad = sg_grad_of(param);
    return sg_copy(call, segment, &grad, SG_WRITE);
}

/* A frozen parameter gets no gradient, so that no optimizer updates it. */
static bool copy_to_grad(sg_call call, sg_node *param, const sg_array *segment)
{
    if (!param->wants_grad)
        return true;
    sg_array grad = sg_grad_of(param);
    param->has_grad = true;
    return sg_copy(call, &grad, segment, SG_WRITE);
}

/* A gradient on a GPU may have no memory yet. All get theirs before any of them changes. */
static bool open_param_grads(sg_call call)
{
    for (int64_t i = 0; i < call.graph->params.count; i++) {
        sg_tensor *t = sg_as_tensor(call.graph->params.nodes[i]);
        if (t && t->node.wants_grad && !((sg_tensor_body *)t)->grad_memory &&
            !(sg_open_grad(call, t) && sg_fill(call, &t->grad, 0)))
            return false;
    }
    return true;
}

int sg_graph_get_params(sg_graph *g, sg_array vector, sg_site site)
{
    sg_call call = {g, site, "get_params"};
    return check_flat_vector(call, &vector) && copy_segments(call, &vector, copy_from_data) ? 0
                                                                                            : -1;
}

int sg_graph_set_params(sg_graph *g, sg_array vector, sg_site site)
{
    sg_call call = {g, site, "set_params"};
    return check_flat_vector(call, &vector) && copy_segments(call, &vector, copy_to_data) ? 0 : -1;
}

int sg_graph_get_grads(sg_graph *g, sg_array vector, sg_site site)
{
    sg_call call = {g, site, "get_grads"};
    return check_flat_vector(call, &vector) && copy_segments(call, &vector, copy_from_grad) ? 0
                                                                                            : -1;
}

int sg_graph_set_grads(sg_graph *g, sg_array vector, sg_site site)
{
    sg_call call = {g, site, "set_grads"};
    if (!check_flat_vector(call, &vector) || !open_param_grads(call))
        return -1;
    if (g->hooks) /* for STEPGRAD_CHECK, the old gradients are gone, as after sg_zero_grad */
        g->hooks->before_zero_grad(g);
    return copy_segments(call, &vector, copy_to_grad) ? 0 : -1;
}
