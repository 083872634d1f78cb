#include "autodiff/index.h"

#include <string.h>

void *sg_index_zeros(sg_index *index, int64_t count, size_t size)
{
    void *memory = sg_alloc(index->call, &index->memory, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

int64_t sg_position_of(const sg_index *index, const sg_node *node)
{
    return sg_hash_get(&index->positions, node);
}

static bool fill_index(sg_index *index, const sg_list *order)
{
    if (!(index->nodes = sg_index_zeros(index, order->count, sizeof(sg_node *))) ||
        !(index->numbers = sg_index_zeros(index, order->count, sizeof(int64_t))))
        return false;
    for (int64_t i = 0, numbered = 0; i < order->count; i++) {
        sg_node *node = index->nodes[i] = order->nodes[i];
        index->numbers[i] = node->label || sg_is_plain_number(node) ? 0 : ++numbered;
        if (!sg_hash_put(&index->positions, &index->memory, node, i))
            return SG_FAIL(index->call, "out of memory: no room for an index of the nodes");
    }
    return true;
}

bool sg_index_build(sg_index *index, sg_call call)
{
    const sg_list *order = &call.graph->order;
    *index = (sg_index){.call = call, .count = order->count, .positions.keys = &sg_pointer_keys};
    if (fill_index(index, order))
        return true;
    sg_index_free(index);
    return false;
}

void sg_index_free(sg_index *index)
{
    sg_arena_free(&index->memory);
}

bool sg_is_plain_number(const sg_node *node)
{
    return node->op->role == SG_CONST && !node->label && sg_data_of(node).shape.rank == 0;
}

bool sg_gets_grad(const sg_node *node, int i)
{
    if (node->op->kind == &sg_tensor_kind)
        return node->wants_grad && sg_passes_grad((const sg_tensor *)node, i);
    return node->wants_grad && node->inputs[i]->wants_grad;
}

/* This is the loop of sg_backpropagate, with `reached` in place of has_grad. */
bool sg_plan_backward(sg_index *index, sg_list *plan)
{
    bool *reached = sg_index_zeros(index, index->count, sizeof *reached);
    *plan = (sg_list){.capacity = index->count};
    if (!reached || !(plan->nodes = sg_index_zeros(index, index->count, sizeof(sg_node *))))
        return false;
    reached[index->count - 1] = true;
    for (int64_t at = index->count - 1; at >= 0; at--) {
        sg_node *node = index->nodes[at];
        if (!reached[at] || node->op->role != SG_COMPUTED)
            continue;
        plan->nodes[plan->count++] = node;
        for (int i = 0; i < node->input_count; i++)
            if (sg_gets_grad(node, i))
                reached[sg_position_of(index, node->inputs[i])] = true;
    }
    return true;
}
