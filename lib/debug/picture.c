#include "debug/picture.h"

#include <string.h>

enum { PART_NODES = 48, PART_INPUTS = 4 }; /* the limits when only a part is drawn */

/* A breadth-first search, so the nodes that are left out are those furthest from the root. */
static void mark_near_root(sg_picture *p)
{
    sg_node *queue[PART_NODES] = {p->index.nodes[p->index.count - 1]};
    int queued = 1;
    p->drawn[p->index.count - 1] = 1;
    for (int next = 0; next < queued; next++)
        for (int i = 0; i < queue[next]->input_count && i < p->inputs && queued < PART_NODES; i++) {
            int *mark = &p->drawn[sg_position_of(&p->index, queue[next]->inputs[i])];
            if (!*mark)
                queue[queued++] = queue[next]->inputs[i];
            *mark = 1;
        }
}

bool sg_picture_choose(sg_picture *picture, sg_call call)
{
    sg_index *index = &picture->index;
    *picture = (sg_picture){.inputs = SG_MOST_DRAWN_EDGES};
    if (!sg_index_build(index, call) ||
        !(picture->drawn = sg_index_zeros(index, index->count, sizeof(int))))
        return false;
    int64_t edges = 0;
    for (int64_t position = 0; position < index->count; position++)
        edges += index->nodes[position]->input_count;
    picture->partial = index->count > SG_MOST_DRAWN || edges > SG_MOST_DRAWN_EDGES;
    if (picture->partial) {
        picture->inputs = PART_INPUTS;
        mark_near_root(picture);
    }
    for (int64_t position = 0; position < index->count; position++)
        if (!picture->partial || picture->drawn[position]) {
            picture->nodes[picture->count] = index->nodes[position];
            picture->drawn[position] = ++picture->count;
        }
    return true;
}

int sg_drawn_as(const sg_picture *picture, const sg_node *node)
{
    return picture->drawn[sg_position_of(&picture->index, node)] - 1;
}

int sg_drawn_input(const sg_picture *picture, const sg_node *node, int i)
{
    return sg_drawn_as(picture, node->inputs[i]);
}

int sg_hidden_inputs(const sg_picture *picture, const sg_node *node)
{
    int hidden = node->input_count;
    for (int i = 0; i < node->input_count && i < picture->inputs; i++)
        hidden -= sg_drawn_input(picture, node, i) >= 0;
    return hidden;
}

/* Writes how many nodes of each op are not drawn. After the first few ops, the rest count as
 * one. */
void sg_put_left_out(const sg_printer *printer, const sg_picture *picture)
{
    enum { MOST_OPS = 12 };
    const char *names[MOST_OPS + 1] = {NULL};
    int64_t counts[MOST_OPS + 1] = {0};
    for (int64_t position = 0; position < picture->index.count; position++) {
        const char *name = picture->index.nodes[position]->op->name;
        int k = 0;
        while (k < MOST_OPS && names[k] && strcmp(names[k], name) != 0)
            k++;
        if (!picture->drawn[position])
            names[k] = k < MOST_OPS ? name : "others", counts[k]++;
    }
    sg_putf(printer,
            "The graph is too large to draw. These are the %d of %" PRId64
            " nodes nearest the root.",
            picture->count, picture->index.count);
    sg_put(printer, " Left out: ");
    for (int k = 0; k <= MOST_OPS && names[k]; k++)
        sg_putf(printer, "%" PRId64 " %s, ", counts[k], names[k]);
    sg_putf(printer, "%seach node's edges after the first %d.", names[0] ? "and " : "",
            picture->inputs);
}
