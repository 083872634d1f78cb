#include "debug/hooks.h"

#include <stdlib.h>
#include <string.h>

static bool checked_forward(sg_node *node)
{
    for (int i = 0; i < node->input_count; i++)
        if (!sg_check_node_alive(sg_call_of(node), node->inputs[i]))
            return false;
    return node->op->forward(node) && (!node->graph->debugger->check || sg_check_result(node));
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
    .before_backward = sg_check_loop_at_backward,
    .before_update = sg_check_loop_at_update,
    .use_node = sg_check_node_alive,
    .use_memory = sg_check_memory_alive,
    .before_reset = sg_hold_dropped_memory,
};

static void detach_debugger(sg_graph *g)
{
    sg_loop_checks_free(&g->debugger->loop);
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
