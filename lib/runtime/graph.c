/* The life of a graph, and its switches. */
#include <stdlib.h>

#include "runtime/runtime.h"

sg_graph *sg_graph_create(void)
{
    sg_graph *g = calloc(1, sizeof *g);
    if (g)
        g->grad_enabled = g->training = true;
    else
        sg_report((sg_call){.name = "graph_new"}, "out of memory");
    return g;
}

void sg_graph_reset(sg_graph *g)
{
    if (!sg_not_null((sg_call){.name = "graph_reset"}, g, "the graph"))
        return;
    sg_notify((sg_call){g, NULL, "graph_reset"}, SG_ON_RESET, NULL);
    if (g->on_reset)
        g->on_reset(g);
    sg_arena_reset(&g->step);
    sg_unmark(&g->params); /* of the nodes that a search has marked, only these live on */
    sg_unmark(&g->buffers);
    g->walked = false;
    g->walks++;
    g->step_nodes = 0;
    g->vars = g->order = (sg_list){0}; /* the next root may have the address of the last */
    g->reset_time = g->clock;
    sg_clear_error(g);
}

void sg_graph_free(sg_graph *g)
{
    if (!g)
        return;
    sg_clear_error(g);
    if (g->on_free)
        g->on_free(g);
    sg_arena_free(&g->step);
    sg_arena_free(&g->persistent);
    free(g);
}

void sg_grad_enabled(sg_graph *g, bool on)
{
    if (sg_not_null((sg_call){.name = "grad_enabled"}, g, "the graph"))
        g->grad_enabled = on;
}

void sg_training(sg_graph *g, bool on)
{
    if (sg_not_null((sg_call){.name = "training"}, g, "the graph"))
        g->training = on;
}

bool sg_is_training(const sg_graph *g)
{
    return sg_not_null((sg_call){.name = "is_training"}, g, "the graph") && g->training;
}
