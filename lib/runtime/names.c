/* The tree of names. */
#include "runtime/names.h"

#include <string.h>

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

bool sg_add_name(sg_call call, sg_node *leaf)
{
    sg_name *name = sg_alloc(call, &call.graph->persistent, sizeof *name);
    if (!name || !sg_name_is_free(call, leaf->label))
        return false;
    *name = (sg_name){.text = leaf->label, .node = leaf};
    *link_to(call.graph, name->text) = name;
    if (call.graph->last_name)
        call.graph->last_name->next = name;
    call.graph->last_name = name;
    return true;
}

/* Only later names hang below a name, so no earlier one is lost with it. */
void sg_forget_names_after(sg_graph *g, sg_name *last)
{
    for (const sg_name *name = last ? last->next : g->names; name; name = name->next)
        *link_to(g, name->text) = NULL;
    if (last)
        last->next = NULL;
    g->last_name = last;
}

sg_node *sg_find_param(sg_graph *g, const char *name)
{
    sg_call call = {g, NULL, "find_param"};
    if (!sg_not_null(call, g, "the graph") || !sg_not_null(call, name, "the name"))
        return NULL;
    const sg_name *found = *link_to(g, name);
    return found ? found->node : NULL;
}
