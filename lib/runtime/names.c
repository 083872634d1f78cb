#include "runtime/names.h"

bool sg_name_is_free(sg_call call, const char *name)
{
    return sg_hash_get(&call.graph->name_positions, name) < 0 ||
           SG_FAIL(call, "the graph has a parameter or buffer named \"%s\" already", name);
}

bool sg_add_name(sg_call call, sg_node *leaf)
{
    sg_graph *g = call.graph;
    sg_name *name = sg_alloc(call, &g->persistent, sizeof *name);
    if (!name || !sg_name_is_free(call, leaf->label) ||
        !sg_list_reserve(call, &g->persistent, &g->named))
        return false;
    if (!sg_hash_put(&g->name_positions, &g->persistent, leaf->label, g->named.count))
        return SG_FAIL(call, "out of memory: no room for one more name");
    g->named.nodes[g->named.count++] = leaf;
    *name = (sg_name){.text = leaf->label, .node = leaf};
    *(g->last_name ? &g->last_name->next : &g->names) = name;
    g->last_name = name;
    return true;
}

void sg_forget_names_after(sg_graph *g, sg_name *last)
{
    sg_name **rest = last ? &last->next : &g->names;
    for (const sg_name *name = *rest; name; name = name->next, g->named.count--)
        sg_hash_put(&g->name_positions, &g->persistent, name->text, -1);
    *rest = NULL;
    g->last_name = last;
}

sg_node *sg_find_param(sg_graph *g, const char *name)
{
    sg_call call = {g, NULL, "find_param"};
    if (!sg_not_null(call, g, "the graph") || !sg_not_null(call, name, "the name"))
        return NULL;
    int64_t position = sg_hash_get(&g->name_positions, name);
    return position < 0 ? NULL : g->named.nodes[position];
}
