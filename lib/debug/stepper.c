/* The backward pass, one node at a time. A step passes the gradient along one edge after another.
 * It uses the op's own rule, in the same order as sg_backward, so the results have the same bits.
 */
#include "debug/stepper.h"

#include <limits.h>
#include <stdlib.h>

#include "debug/hooks.h"
#include "runtime/values.h"

sg_stepper *sg_stepper_attach(sg_call call)
{
    sg_stepper *s = calloc(1, sizeof *s);
    if (!s) {
        sg_report(call, "out of memory");
        return NULL;
    }
    s->clock = call.graph->clock;
    s->passes = call.graph->passes;
    sg_list plan;
    if (sg_index_build(&s->index, call) && sg_plan_backward(&s->index, &plan) &&
        (s->start = sg_save_grads(&s->index))) {
        s->plan = plan.nodes;
        s->step.count = plan.count;
        return s;
    }
    sg_stepper_free(s);
    return NULL;
}

sg_stepper *sg_stepper_begin(sg_node *root, sg_call call)
{
    bool ready = sg_backward_prepare(root, call) && sg_add_grad(root, 1, call);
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

/* Allocates an array like x, which lives until the next step. */
static bool allocate_like(sg_stepper *s, sg_array *out, sg_array x)
{
    void *memory = sg_alloc(s->index.call, &s->step_memory, sg_bytes_in(&x));
    *out = sg_row_major(memory, x.dtype, &x.shape);
    return memory != NULL;
}

static bool copy_to_step(sg_stepper *s, sg_array *out, sg_array x)
{
    return allocate_like(s, out, x) && sg_copy(s->index.call, out, &x, SG_WRITE);
}

static bool record_value_edge(sg_stepper *s, const sg_value *y, sg_step_edge *edge)
{
    double local = sg_chain(&y->node, edge->input, 1),
           contribution = sg_chain(&y->node, edge->input, y->grad);
    return copy_to_step(s, &edge->local, sg_row_major(&local, SG_F64, &SG_SCALAR)) &&
           copy_to_step(s, &edge->contribution, sg_row_major(&contribution, SG_F64, &SG_SCALAR));
}

/* The contribution is computed into scratch memory, so that it can be shown by itself. A step's
 * arrays are always on the host. */
static bool record_tensor_edge(sg_stepper *s, const sg_tensor *y, sg_step_edge *edge)
{
    const sg_tensor_op *op = (const sg_tensor_op *)y->node.op;
    sg_call call = sg_call_of(&y->node);
    sg_scratch_reset(call.graph);
    edge->summed_axes = op->summed_axes ? op->summed_axes(y, edge->input) : 0;
    sg_array local, contribution, x = sg_data_of(edge->node);
    if (op->local &&
        !(sg_scratch(call, &local, y->data.dtype, &y->data.shape) &&
          op->local(call, y, edge->input, &local) && copy_to_step(s, &edge->local, local)))
        return false;
    return sg_scratch(call, &contribution, x.dtype, &x.shape) &&
           op->backward(call, y, (sg_edge){.input = edge->input, .dx = &contribution}) &&
           copy_to_step(s, &edge->contribution, contribution);
}

static bool pass_grad(sg_node *y, int i)
{
    if (sg_as_tensor(y))
        return sg_pass_grad((sg_tensor *)y, i);
    return sg_add_grad(y->inputs[i], sg_chain(y, i, ((sg_value *)y)->grad), sg_call_of(y));
}

static bool record_and_pass(sg_stepper *s, sg_node *y, int i, sg_step_edge *edge)
{
    *edge = (sg_step_edge){.input = i, .node = y->inputs[i]};
    bool recorded = sg_as_tensor(y) ? record_tensor_edge(s, (sg_tensor *)y, edge)
                                    : record_value_edge(s, (sg_value *)y, edge);
    return recorded && pass_grad(y, i) && copy_to_step(s, &edge->total, sg_grad_of(edge->node));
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
            !(i < detail ? record_and_pass(s, y, i, &edges[step->edge_count++]) : pass_grad(y, i)))
            return false;
    const sg_graph *g = s->index.call.graph;
    return edges && (!g->hooks || !g->debugger->check || sg_check_step(step));
}

bool sg_stepper_advance(sg_stepper *s, int detail)
{
    sg_graph *g = s->index.call.graph;
    g->is_stepping = true;
    s->failed = !take_step(s, s->plan[s->step.number], detail);
    g->is_stepping = false;
    return !s->failed;
}

bool sg_stepper_usable(const sg_stepper *s)
{
    if (!sg_not_null((sg_call){.name = "stepper"}, s, "the stepper"))
        return false;
    const sg_graph *g = s->index.call.graph;
    if (s->failed || sg_error(s->index.call.graph))
        return false;
    return (s->clock == g->clock && s->passes == g->passes) ||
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

/* A rounded addition cannot be undone exactly. So this starts again, and stops one step earlier. */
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
