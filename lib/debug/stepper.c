/* Backward, one node at a time. A step passes the gradient along one edge after another, with the
 * op's own rule and in the same order as sg_backward, so the bits are the same. */
#include "debug/stepper.h"

#include <limits.h>
#include <stdlib.h>

#include "scalar/value.h"

/* Goes through backward without any numbers, to learn which nodes it reaches. */
static bool make_plan(sg_stepper *s)
{
    sg_index *index = &s->index;
    bool *reached = sg_index_zeros(index, index->count, sizeof *reached);
    if (!reached || !(s->plan = sg_index_zeros(index, index->count, sizeof(sg_node *))))
        return false;
    reached[index->count - 1] = true;
    for (int64_t place = index->count - 1; place >= 0; place--) {
        sg_node *node = index->nodes[place];
        if (!reached[place] || node->op->role != SG_COMPUTED)
            continue;
        s->plan[s->step.count++] = node;
        for (int i = 0; i < node->input_count; i++)
            if (sg_gets_grad(node, i))
                reached[sg_position_of(index, node->inputs[i])] = true;
    }
    return true;
}

sg_stepper *sg_stepper_attach(sg_call call)
{
    sg_stepper *s = calloc(1, sizeof *s);
    if (!s) {
        sg_report(call, "out of memory");
        return NULL;
    }
    s->clock = call.graph->clock;
    s->walks = call.graph->walks;
    if (sg_index_build(&s->index, call) && make_plan(s) && (s->start = sg_save_grads(&s->index)))
        return s;
    sg_stepper_free(s);
    return NULL;
}

sg_stepper *sg_stepper_begin(sg_node *root, sg_call call)
{
    bool ready = sg_backward_prepare(root, call) && root->op->kind->add_grad(root, 1, call);
    return ready ? sg_stepper_attach(call) : NULL;
}

sg_stepper *sg_node_stepper(sg_node *root, sg_site site)
{
    return sg_stepper_begin(root, sg_call_on(root, "stepper", site));
}

void sg_stepper_free(sg_stepper *stepper)
{
    if (!stepper)
        return;
    sg_index_free(&stepper->index);
    sg_arena_free(&stepper->step_memory);
    free(stepper);
}

/* Memory, shaped like x, that lasts for one step. */
static bool room_like(sg_stepper *s, sg_array *out, sg_array x)
{
    void *memory = sg_alloc(s->index.call, &s->step_memory, sg_bytes_in(&x));
    *out = sg_row_major(memory, x.dtype, &x.shape);
    return memory != NULL;
}

static bool keep(sg_stepper *s, sg_array *out, sg_array x)
{
    return room_like(s, out, x) && sg_copy(s->index.call, out, &x, SG_WRITE);
}

static double chain(const sg_node *y, int i, double dy)
{
    return ((const sg_value_op *)y->op)->chain(y, i, dy);
}

static bool record_value_edge(sg_stepper *s, const sg_value *y, sg_step_edge *edge)
{
    double local = chain(&y->node, edge->input, 1), share = chain(&y->node, edge->input, y->grad);
    return keep(s, &edge->local, sg_row_major(&local, SG_F64, &SG_SCALAR)) &&
           keep(s, &edge->contribution, sg_row_major(&share, SG_F64, &SG_SCALAR));
}

/* The contribution is written to one side, to be seen by itself. A step's arrays are the host's. */
static bool record_tensor_edge(sg_stepper *s, const sg_tensor *y, sg_step_edge *edge)
{
    const sg_tensor_op *op = (const sg_tensor_op *)y->node.op;
    sg_call call = sg_call_of(&y->node);
    sg_scratch_reset(call.graph);
    edge->summed_axes = op->summed_axes ? op->summed_axes(y, edge->input) : 0;
    sg_array local, share, x = sg_data_of(edge->node);
    if (op->local && !(sg_scratch(call, &local, y->data.dtype, &y->data.shape) &&
                       op->local(call, y, edge->input, &local) && keep(s, &edge->local, local)))
        return false;
    return sg_scratch(call, &share, x.dtype, &x.shape) &&
           op->backward(call, y, (sg_edge){edge->input, &share, SG_WRITE}) &&
           keep(s, &edge->contribution, share);
}

static bool pass_along(sg_node *y, int i)
{
    if (sg_as_tensor(y))
        return sg_pass_grad((sg_tensor *)y, i);
    sg_node *input = y->inputs[i];
    return input->op->kind->add_grad(input, chain(y, i, ((sg_value *)y)->grad), sg_call_of(y));
}

static bool take_edge(sg_stepper *s, sg_node *y, int i, sg_step_edge *edge)
{
    *edge = (sg_step_edge){.input = i, .node = y->inputs[i]};
    bool recorded = sg_as_tensor(y) ? record_tensor_edge(s, (sg_tensor *)y, edge)
                                    : record_value_edge(s, (sg_value *)y, edge);
    return recorded && pass_along(y, i) && keep(s, &edge->total, sg_grad_of(edge->node));
}

static bool take_step(sg_stepper *s, sg_node *y, int detail)
{
    sg_step *step = &s->step;
    *step = (sg_step){step->number + 1, step->count,   y, y->op->formula,
                      y->site,          sg_grad_of(y), 0, NULL};
    if (!y->has_grad)
        return SG_FAIL(s->index.call, "a gradient was cleared between two steps");
    if (detail == 0)
        return y->op->backward(y);

    sg_arena_reset(&s->step_memory);
    size_t size = sg_smaller(detail, y->input_count) * sizeof(sg_step_edge);
    sg_step_edge *edges = sg_alloc(s->index.call, &s->step_memory, size);
    step->edges = edges;
    for (int i = 0; edges && i < y->input_count; i++)
        if (sg_gets_grad(y, i) &&
            !(i < detail ? take_edge(s, y, i, &edges[step->edge_count++]) : pass_along(y, i)))
            return false;
    return edges && sg_notify(s->index.call, SG_ON_STEP, step);
}

bool sg_stepper_advance(sg_stepper *s, int detail)
{
    s->failed = !take_step(s, s->plan[s->step.number], detail);
    return !s->failed;
}

bool sg_stepper_usable(const sg_stepper *s)
{
    if (!sg_not_null((sg_call){.name = "stepper"}, s, "the stepper"))
        return false;
    const sg_graph *g = s->index.call.graph;
    if (s->failed || sg_error(s->index.call.graph))
        return false;
    return (s->clock == g->clock && s->walks == g->walks) ||
           SG_FAIL(s->index.call, "since this stepper was made, the graph has been reset, changed, "
                                  "recomputed or differentiated again");
}

const sg_step *sg_stepper_next(sg_stepper *stepper)
{
    bool stepped = sg_stepper_usable(stepper) && !sg_stepper_at_end(stepper) &&
                   sg_stepper_advance(stepper, INT_MAX);
    return stepped ? &stepper->step : NULL;
}

bool sg_stepper_finish(sg_stepper *s)
{
    while (sg_stepper_next(s))
        continue;
    return !s->failed;
}

/* An addition cannot be undone to the bit, so going back starts again, and stops one step sooner.
 */
const sg_step *sg_stepper_back(sg_stepper *stepper)
{
    if (!sg_stepper_usable(stepper))
        return NULL;
    int64_t goal = stepper->step.number - 1;
    sg_restore_grads(&stepper->index, stepper->start);
    stepper->step.number = 0;
    while (stepper->step.number < goal - 1)
        if (!sg_stepper_advance(stepper, 0))
            return NULL;
    return goal > 0 ? sg_stepper_next(stepper) : NULL;
}
