/* Slips that give no error of their own: a node used after a reset, gradients that are not
 * cleared, and a reset or a backward that is missing. */
#include "debug/hooks.h"

enum { GROWING_STEPS = 10, IDLE_STEPS = 10 }; /* fewer may be a short experiment */

static void exchange(sg_arena *in_use, sg_arena *held)
{
    sg_arena dropped = *in_use;
    *in_use = *held;
    in_use->source = dropped.source;
    *held = dropped;
}

/* The reset gets the oldest of the held arenas to wipe. The nodes just dropped stay readable. */
static void hold_back(sg_loop_checks *h, sg_graph *g)
{
    exchange(&g->step, &h->held[h->oldest]);
    exchange(&g->device->on_gpu[SG_FOR_STEP], &h->held_on_gpu[h->oldest]);
    h->oldest = (h->oldest + 1) % SG_HELD_STEPS;
    h->growing_steps = 0;
    h->nodes = 0;
}

static bool was_dropped(const sg_loop_checks *h, const void *address)
{
    for (int i = 0; i < SG_HELD_STEPS; i++)
        if (sg_arena_holds(&h->held[i], address) || sg_arena_holds(&h->held_on_gpu[i], address))
            return true;
    return false;
}

static bool check_alive(const sg_loop_checks *h, sg_call call, const sg_node *node)
{
    return !was_dropped(h, node) ||
           SG_FAIL(call, "a node is " SG_DROPPED ": the %s from %s. " SG_HOW_TO_KEEP,
                   node->op->name, node->site ? node->site : "an unknown line");
}

/* A program may set a gradient to 0 by hand, so it is the numbers that count. */
static bool all_cleared(const sg_graph *g)
{
    for (int64_t i = 0; i < g->params.count; i++) {
        sg_array grad = sg_grad_of(g->params.nodes[i]);
        sg_statistics survey =
            g->params.nodes[i]->has_grad ? sg_statistics_of(&grad) : (sg_statistics){0};
        if (survey.nans || survey.low < 0 || survey.high > 0)
            return false;
    }
    return true;
}

static bool check_update(sg_loop_checks *h, sg_call call, const void *optimizer)
{
    if (!h->has_walked && optimizer == h->updated[0] && ++h->repeats + 1 == IDLE_STEPS)
        return SG_FAIL(call,
                       "%d updates have had no gradient to follow: call sg_backward on the loss "
                       "in every step",
                       IDLE_STEPS);
    for (int i = 0; i < h->updated_count; i++)
        if (h->updated[i] == optimizer)
            return all_cleared(call.graph) ||
                   SG_FAIL(call,
                           "the gradients have not been cleared since the previous update, so "
                           "they still hold the old ones: call sg_zero_grad in every step");
    if (h->updated_count < SG_MOST_OPTIMIZERS)
        h->updated[h->updated_count++] = optimizer;
    return true;
}

/* A step of training is a backward pass after a leaf has changed. */
static bool check_growth(sg_loop_checks *h, sg_call call)
{
    const sg_graph *g = call.graph;
    if (g->clock == h->clock)
        return true;
    h->growing_steps = g->step_nodes > h->nodes ? h->growing_steps + 1 : 0;
    h->nodes = g->step_nodes;
    h->clock = g->clock;
    return h->growing_steps != GROWING_STEPS ||
           SG_FAIL(call,
                   "the graph has grown in each of %d steps, to %" PRId64 " nodes: call "
                   "sg_graph_reset at the end of every step",
                   GROWING_STEPS, g->step_nodes);
}

bool sg_check_habits(sg_loop_checks *habits, sg_call call, sg_event event, const void *subject)
{
    switch (event) {
    case SG_ON_NODE:
        return check_alive(habits, call, subject);
    case SG_ON_MEMORY:
        return !was_dropped(habits, subject) ||
               SG_FAIL(call,
                       "the array is a tensor's, and is used after sg_graph_reset dropped that");
    case SG_ON_BACKWARD:
        habits->has_walked = true;
        if (habits->updated_count && all_cleared(call.graph))
            habits->updated_count = 0;
        return check_growth(habits, call);
    case SG_ON_UPDATE:
        return check_update(habits, call, subject);
    case SG_ON_RESET:
        hold_back(habits, call.graph);
        return true;
    default:
        return true;
    }
}

void sg_habits_free(sg_loop_checks *habits)
{
    for (int i = 0; i < SG_HELD_STEPS; i++) {
        sg_arena_free(&habits->held[i]);
        sg_arena_free(&habits->held_on_gpu[i]);
    }
}
