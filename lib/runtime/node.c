/* What values and tensors have in common: a number, a gradient, a label, an op and inputs. */
#include <math.h>
#include <string.h>

#include "runtime/runtime.h"

double sg_node_item(const sg_node *node, sg_site site)
{
    sg_call call = sg_call_on(node, "item", site);
    if (!sg_check_node(call, node))
        return NAN;
    return node->op->kind ? node->op->kind->item(node, call) : ((const sg_value *)node)->data;
}

const char *sg_copy_text(sg_call call, sg_arena *arena, const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = sg_alloc(call, arena, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

sg_node *sg_node_label(sg_node *node, const char *label, sg_site site)
{
    sg_call call = sg_call_on(node, "label", site);
    if (!sg_not_null(call, node, "the node"))
        return NULL;
    if (label && node->label && strcmp(label, node->label) == 0)
        return node; /* so that labelling a parameter in every step takes no more memory */
    if (label && !(label = sg_copy_text(call, sg_arena_for(node->graph, node->op), label)))
        return NULL;
    node->label = label;
    return node;
}

const char *sg_node_label_of(const sg_node *node, sg_site site)
{
    return sg_not_null(sg_call_on(node, "label_of", site), node, "the node") ? node->label : NULL;
}

const char *sg_node_op_name(const sg_node *node, sg_site site)
{
    return sg_not_null(sg_call_on(node, "op_name", site), node, "the node") ? node->op->name : NULL;
}

bool sg_node_wants_grad(const sg_node *node, sg_site site)
{
    return sg_not_null(sg_call_on(node, "wants_grad", site), node, "the node") && node->wants_grad;
}

int sg_node_input_count(const sg_node *node, sg_site site)
{
    sg_call call = sg_call_on(node, "input_count", site);
    return sg_not_null(call, node, "the node") ? node->input_count : 0;
}

sg_node *sg_node_input(const sg_node *node, int index, sg_site site)
{
    sg_call call = sg_call_on(node, "input", site);
    if (!sg_not_null(call, node, "the node"))
        return NULL;
    if (index >= 0 && index < node->input_count)
        return node->inputs[index];
    sg_report(call, "there is no input %d: this %s has %d", index, node->op->name,
              node->input_count);
    return NULL;
}
