/* Leaves are the nodes that no op computes. The graph lists those that collect a gradient, and
 * knows parameters and buffers by name. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "graph/graph.h"

/* The link that leads to this name, or the empty one where it would go. */
static sg_name **link_to(sg_graph *g, const char *text)
{
    uint64_t hash = 0;
    for (const char *c = text; *c; c++)
        hash = (hash ^ (hash >> 32) ^ (unsigned char)*c) * 0x9e3779b97f4a7c15U;
    sg_name **link = &g->names;
    for (; *link && strcmp((*link)->text, text) != 0; hash <<= 2)
        link = &(*link)->below[hash >> 62];
    return link;
}

bool sg_name_is_free(sg_call call, const char *name)
{
    return !*link_to(call.graph, name) ||
           SG_FAIL(call, "the graph has a parameter or buffer named \"%s\" already", name);
}

static bool make_room(sg_call call, sg_arena *arena, sg_list *list)
{
    if (list->count < list->capacity)
        return true;
    int64_t capacity = 2 * list->capacity + 16;
    sg_node **nodes = sg_take(call, arena, capacity * sizeof(sg_node *));
    if (!nodes)
        return false;
    for (int64_t i = 0; i < list->count; i++)
        nodes[i] = list->nodes[i];
    *list = (sg_list){nodes, list->count, capacity};
    return true;
}

static bool add_name(sg_call call, sg_node *leaf)
{
    sg_name *name = sg_take(call, &call.graph->lasting, sizeof *name);
    if (!name || !sg_name_is_free(call, leaf->label))
        return false;
    *name = (sg_name){.text = leaf->label, .node = leaf};
    *link_to(call.graph, name->text) = name;
    if (call.graph->last_name)
        call.graph->last_name->next = name;
    call.graph->last_name = name;
    return true;
}

/* The last step in making a leaf. If it fails, the graph knows nothing of the leaf. */
bool sg_leaf_register(sg_node *leaf, const char *name)
{
    sg_call call = sg_call_of(leaf);
    sg_graph *g = leaf->graph;
    sg_role role = leaf->op->role;
    sg_arena *arena = sg_arena_for(g, leaf->op);
    sg_list *list = role == SG_PARAM ? &g->params : &g->vars;
    leaf->wants_grad = role == SG_PARAM || role == SG_VAR;

    char numbered[32];
    if (role == SG_PARAM && !name) {
        snprintf(numbered, sizeof numbered, "param.%" PRId64, g->params.count);
        name = numbered;
    }
    if (name && !(leaf->label = sg_copy_text(call, arena, name)))
        return false;
    if (leaf->wants_grad && !make_room(call, arena, list))
        return false;
    if (name && sg_lasts(leaf->op) && !add_name(call, leaf))
        return false;
    if (leaf->wants_grad)
        list->nodes[list->count++] = leaf;
    return true;
}

bool sg_settable(sg_call call, const sg_node *node)
{
    if (!sg_usable(call, node))
        return false;
    return node->op->role != SG_COMPUTED ||
           SG_FAIL(call, "this node is computed by sg_%s, and only a leaf can be set",
                   node->op->name);
}

void sg_leaf_changed(sg_node *leaf)
{
    leaf->time = ++leaf->graph->clock;
}

int sg_node_set_number(sg_node *leaf, double number, sg_site site)
{
    if (!sg_settable(sg_call_on(leaf, "set", site), leaf))
        return -1;
    leaf->op->kind->fill(leaf, number);
    sg_leaf_changed(leaf);
    return 0;
}

static void clear_grads(const sg_list *list)
{
    for (int64_t i = 0; i < list->count; i++)
        list->nodes[i]->op->kind->clear_grad(list->nodes[i]);
}

void sg_zero_grad(sg_graph *g)
{
    if (!sg_given((sg_call){.name = "zero_grad"}, g, "the graph"))
        return;
    clear_grads(&g->params);
    clear_grads(&g->vars);
}

int64_t sg_param_count(const sg_graph *g)
{
    return sg_given((sg_call){.name = "param_count"}, g, "the graph") ? g->params.count : 0;
}

sg_node *sg_graph_param(sg_graph *g, int64_t index, sg_site site)
{
    sg_call call = {g, site, "param_at"};
    if (!sg_given(call, g, "the graph"))
        return NULL;
    if (index >= 0 && index < g->params.count)
        return g->params.nodes[index];
    sg_report(call, "there is no parameter %" PRId64 ": the graph has %" PRId64, index,
              g->params.count);
    return NULL;
}

sg_node *sg_find_param(sg_graph *g, const char *name)
{
    sg_call call = {g, NULL, "find_param"};
    if (!sg_given(call, g, "the graph") || !sg_given(call, name, "the name"))
        return NULL;
    const sg_name *found = *link_to(g, name);
    return found ? found->node : NULL;
}
