/* Making a tensor from the inputs of a group's members. */
#include <string.h>

#include "tensor/vjp.h"
#include "vectorize/vectorize.h"

static int64_t count_in_box(const sg_box *box)
{
    return box->size[0] * box->size[1] * box->size[2];
}

/* The order of a sum's terms is free. So they take the order of the tensor that they come from. */
static sg_term *ordered_run(sg_vectorizer *v, const sg_term *terms, int64_t length)
{
    sg_term *order = sg_index_zeros(&v->index, length, sizeof *order);
    int side = sg_is_in_tensor(v, terms->node[1]);
    bool has_order = sg_is_in_tensor(v, terms->node[side]);
    for (int64_t k = 0; order && k < length; k++)
        order[k] = (sg_term){.key = {has_order ? v->plans[terms[k].node[side]].place : 0, 0, k}};
    if (order)
        sg_sort_terms(order, length);
    return order;
}

/* If the nodes repeat along the first or the last axis, it keeps them once, to be broadcast. */
static void collapse_axis(sg_box *box, int axis)
{
    int64_t step = axis == 0 ? box->size[1] * box->size[2] : 1;
    int64_t span = step * box->size[axis], count = count_in_box(box);
    for (int64_t i = 0; i < count; i++)
        if (box->nodes[i] != box->nodes[i / span * span + i % step])
            return;
    for (int64_t i = 0; i < count / box->size[axis]; i++)
        box->nodes[i] = box->nodes[i / step * span + i % step];
    box->size[axis] = 1;
}

/* boxes[1] gets the second factors. If there are none, it has no nodes. */
bool sg_fill_boxes(sg_vectorizer *v, const sg_group *group, sg_run run, sg_box boxes[2])
{
    const sg_term *first = v->plans[group->members[0]].terms + run.start;
    const sg_term *order = ordered_run(v, first, run.length);
    for (int side = 0; order && side < 2; side++) {
        sg_box *box = &boxes[side];
        *box = (sg_box){{group->rows, run.length, group->columns}, NULL};
        if (first->node[side] == SG_NO_FACTOR)
            break;
        if (!(box->nodes = sg_index_zeros(&v->index, count_in_box(box), sizeof *box->nodes)))
            return false;
        for (int64_t i = 0; i < group->count; i++) {
            const sg_term *terms = v->plans[group->members[i]].terms + run.start;
            int64_t row = i / group->columns, column = i % group->columns;
            for (int64_t k = 0; k < run.length; k++)
                box->nodes[(row * run.length + k) * group->columns + column] =
                    terms[order[k].key[2]].node[side];
        }
        collapse_axis(box, 0);
        collapse_axis(box, 2);
    }
    return order != NULL;
}

/* All users share the vector, so it passes a gradient on if the matrix wants one. */
static sg_tensor *flat_tensor_of(sg_group *group)
{
    sg_graph *g = group->tensor->node.graph;
    bool was_enabled = g->grad_enabled;
    g->grad_enabled = true;
    if (!group->flat)
        group->flat =
            sg_tensor_reshape(group->tensor, SG_SHAPE(group->count), group->tensor->node.site);
    g->grad_enabled = was_enabled;
    return group->flat;
}

/* A node of a tensor becomes a value only when a value needs it. */
sg_value *sg_new_value_of(sg_vectorizer *v, int64_t node)
{
    sg_plan *plan = &v->plans[node];
    if (plan->value)
        return plan->value;
    sg_graph *g = v->index.call.graph;
    sg_site site = v->index.nodes[node]->site;
    bool was_enabled = g->grad_enabled;
    g->grad_enabled = true;
    sg_tensor *all = flat_tensor_of(sg_group_of(v, node));
    plan->value = OP(to_value, OP(slice, all, 0, plan->place, plan->place + 1));
    g->grad_enabled = was_enabled;
    return plan->value;
}

static sg_tensor *tensor_of_values(sg_vectorizer *v, const sg_box *box, sg_shape shape,
                                   sg_site site)
{
    int64_t count = count_in_box(box);
    sg_value **values = sg_index_zeros(&v->index, count, sizeof(sg_value *));
    double *numbers = values ? sg_index_zeros(&v->index, count, sizeof *numbers) : NULL;
    if (!numbers)
        return NULL;
    for (int64_t i = 0; i < count; i++) {
        values[i] = v->plans[box->nodes[i]].value;
        numbers[i] = values[i]->data;
    }
    if (sg_group_of(v, box->nodes[0])->kind == SG_GROUP_OF_NUMBERS)
        return OP(const, v->index.call.graph, sg_row_major(numbers, SG_F64, &shape));
    return OP(from_values, values, shape, SG_F64);
}

/* Whether the places are places[0] plus the indices of a row-major matrix, or of its transpose. */
static bool has_strides(const int64_t *places, int64_t count, int64_t columns, bool is_transposed)
{
    for (int64_t i = 0; i < count; i++)
        if (places[i] !=
            places[0] + (is_transposed ? i % columns * (count / columns) + i / columns : i))
            return false;
    return true;
}

/* The nodes are elements of one tensor. A view of it is cheaper than a gather. */
static sg_tensor *part_of_tensor(sg_vectorizer *v, const sg_box *box, sg_shape shape, sg_site site)
{
    sg_group *source = sg_group_of(v, box->nodes[0]);
    int64_t count = count_in_box(box), *places = sg_index_zeros(&v->index, count, sizeof *places);
    if (!places)
        return NULL;
    for (int64_t i = 0; i < count; i++)
        places[i] = v->plans[box->nodes[i]].place;
    int64_t start = places[0], width = source->columns;
    sg_tensor *part = source->tensor;
    if (count == source->count && has_strides(places, count, source->rows, true) && width > 1 &&
        source->rows > 1)
        part = OP(transpose, part, 0, 1);
    else if (!has_strides(places, count, count, false))
        part = OP(gather, flat_tensor_of(source), 0,
                  OP(const, part->node.graph, sg_row_major(places, SG_I64, &SG_SHAPE(count))));
    else if (start % width != 0 || count % width != 0)
        part = OP(slice, flat_tensor_of(source), 0, start, start + count);
    else if (count < source->count)
        part = OP(slice, part, 0, start / width, (start + count) / width);
    return OP(reshape_to, part, &shape);
}

/* Groups that need the same nodes in the same shape share the tensor. */
sg_tensor *sg_operand(sg_vectorizer *v, const sg_box *box, sg_shape shape, sg_site site)
{
    enum { HEADER = 5 };
    int64_t count = count_in_box(box);
    int64_t header[HEADER] = {HEADER - 1 + count, v->index.call.graph->grad_enabled, shape.rank,
                              shape.dim[0], shape.dim[1]};
    memcpy(v->key, header, sizeof header);
    memcpy(v->key + HEADER, box->nodes, count * sizeof *box->nodes);
    int64_t at = sg_look_up_key(v, &v->operand_keys, v->operands.count);
    if (at < 0 || !sg_list_reserve(v->index.call, &v->index.memory, &v->operands))
        return NULL;
    if (at == v->operands.count)
        v->operands.nodes[v->operands.count++] =
            (sg_node *)(sg_is_in_tensor(v, box->nodes[0]) ? part_of_tensor(v, box, shape, site)
                                                          : tensor_of_values(v, box, shape, site));
    return (sg_tensor *)v->operands.nodes[at];
}
