#include "debug/hooks.h"

#include <stdlib.h>
#include <string.h>

static bool is_checked(const sg_graph *g)
{
    return g->debugger->check;
}

static bool checked_forward(sg_node *node)
{
    if (!is_checked(node->graph))
        return node->op->forward(node);
    for (int i = 0; i < node->input_count; i++)
        if (!sg_check_node_alive(sg_call_of(node), node->inputs[i]))
            return false;
    return sg_check_op_can_learn(node) && node->op->forward(node) && sg_check_result(node);
}

static bool check_at_backward(sg_call call)
{
    return !is_checked(call.graph) ||
           (sg_check_loop_at_backward(call) && sg_check_learning_at_backward(call));
}

static bool check_at_update(sg_call call, sg_update_plan plan)
{
    if (!is_checked(call.graph))
        return true;
    sg_note_update(call.graph, plan.optimizer);
    return sg_check_learning_at_update(call, plan) && sg_check_loop_at_update(call, plan.optimizer);
}

static bool check_at_use(sg_call call, const sg_node *node)
{
    return !is_checked(call.graph) ||
           (sg_check_node_alive(call, node) && sg_check_replayed(call, node));
}

static bool check_at_read(sg_call call, const void *address)
{
    return !is_checked(call.graph) || sg_check_memory_alive(call, address);
}

static void hold_at_reset(sg_graph *g)
{
    if (is_checked(g))
        sg_hold_dropped_memory(g);
}

static void note_cleared_grads(sg_graph *g)
{
    sg_note_zero_grad(g);
    g->debugger->loop.updated_count = 0;
}

/* The stepper runs the backward pass. It pauses for STEPGRAD_STEP, and checks each step for
 * STEPGRAD_CHECK. */
static bool stepped_backward(sg_call call)
{
    sg_debugger *d = call.graph->debugger;
    sg_stepper *s = sg_stepper_attach(call);
    bool done = s && (!d->step || sg_step_on_terminal(s, stderr, &d->step)) && sg_stepper_finish(s);
    sg_stepper_free(s);
    if (!d->step && !d->check)
        call.graph->hooks = NULL;
    return done;
}

static const sg_hooks debugger_hooks = {
    .forward = checked_forward,
    .backward = stepped_backward,
    .before_backward = check_at_backward,
    .before_update = check_at_update,
    .use_node = check_at_use,
    .use_memory = check_at_read,
    .before_reset = hold_at_reset,
    .before_zero_grad = note_cleared_grads,
    .name_not_found = sg_note_missing_name,
};

static void detach_debugger(sg_graph *g)
{
    sg_loop_checks_free(&g->debugger->loop);
    sg_arena_free(&g->debugger->replay.memory);
    g->debugger->next_on_free(g);
}

static bool is_on(const char *variable)
{
    const char *setting = getenv(variable);
    return setting && setting[0] && strcmp(setting, "0") != 0;
}

bool sg_debugger_attach(sg_call call)
{
    sg_graph *g = call.graph;
    sg_debugger wanted = {.step = is_on("STEPGRAD_STEP"),
                          .check = is_on("STEPGRAD_CHECK"),
                          .next_on_free = g->on_free};
    if (!wanted.step && !wanted.check)
        return true;
    if (!(g->debugger = sg_alloc(call, &g->persistent, sizeof wanted)))
        return false;
    *g->debugger = wanted;
    g->hooks = &debugger_hooks;
    g->on_free = detach_debugger;
    return true;
}
