#include "debug/hooks.h"

#include <stdlib.h>
#include <string.h>

typedef struct sg_watcher {
    bool step, check;
    sg_loop_checks habits;
    void (*next_on_free)(sg_graph *g);
} watcher;

static bool checked_forward(watcher *w, sg_call call, sg_node *node)
{
    for (int i = 0; i < node->input_count; i++)
        if (!sg_check_habits(&w->habits, call, SG_ON_NODE, node->inputs[i]))
            return false;
    return node->op->forward(node) && sg_check_result(node);
}

/* The stepper tells of each step that it takes, and that is when its numbers are checked. */
static bool walk(watcher *w, sg_call call)
{
    sg_stepper *s = sg_stepper_attach(call);
    bool done = s && (!w->step || sg_step_on_terminal(s, stderr, &w->step)) && sg_stepper_finish(s);
    sg_stepper_free(s);
    if (!w->step && !w->check)
        call.graph->observer = NULL;
    return done;
}

static bool observe(sg_call call, sg_event event, const void *subject)
{
    watcher *w = call.graph->watcher;
    sg_node *node = (sg_node *)subject;
    if (event == SG_DO_WALK)
        return walk(w, call);
    if (event == SG_DO_FORWARD)
        return w->check ? checked_forward(w, call, node) : node->op->forward(node);
    if (!w->check)
        return true;
    return event == SG_ON_STEP ? sg_check_step(subject)
                               : sg_check_habits(&w->habits, call, event, subject);
}

static void detach_watcher(sg_graph *g)
{
    sg_habits_free(&g->watcher->habits);
    g->watcher->next_on_free(g);
}

static bool is_on(const char *variable)
{
    const char *setting = getenv(variable);
    return setting && setting[0] && strcmp(setting, "0") != 0;
}

bool sg_watcher_attach(sg_call call)
{
    sg_graph *g = call.graph;
    watcher wanted = {.step = is_on("STEPGRAD_STEP"),
                      .check = is_on("STEPGRAD_CHECK"),
                      .next_on_free = g->on_free};
    if (!wanted.step && !wanted.check)
        return true;
    if (!(g->watcher = sg_alloc(call, &g->persistent, sizeof wanted)))
        return false;
    *g->watcher = wanted;
    g->observer = observe;
    g->on_free = detach_watcher;
    return true;
}
