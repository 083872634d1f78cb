#include "autodiff/index.h"

#include <string.h>

void *sg_index_zeros(sg_index *index, int64_t count, size_t size)
{
    void *memory = sg_alloc(index->call, &index->memory, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

/* The slot that holds this node, or the empty one where it would go. */
static int64_t *slot_of(const sg_index *index, const sg_node *node)
{
    uint64_t at = ((uintptr_t)node * 0x9e3779b97f4a7c15U) >> 24;
    while (index->slots[at & index->mask] &&
           index->nodes[index->slots[at & index->mask] - 1] != node)
        at++;
    return &index->slots[at & index->mask];
}

int64_t sg_position_of(const sg_index *index, const sg_node *node)
{
    return *slot_of(index, node) - 1;
}

bool sg_index_build(sg_index *index, sg_call call)
{
    const sg_list *order = &call.graph->order;
    int64_t slots = 2, numbered = 0;
    while (slots < 2 * order->count)
        slots *= 2;
    *index = (sg_index){.call = call, .count = order->count, .mask = slots - 1};
    if (!(index->nodes = sg_index_zeros(index, order->count, sizeof(sg_node *))) ||
        !(index->numbers = sg_index_zeros(index, order->count, sizeof(int64_t))) ||
        !(index->slots = sg_index_zeros(index, slots, sizeof(int64_t)))) {
        sg_index_free(index);
        return false;
    }
    for (int64_t i = 0; i < order->count; i++) {
        sg_node *node = index->nodes[i] = order->nodes[i];
        index->numbers[i] = node->label || sg_is_plain_number(node) ? 0 : ++numbered;
        *slot_of(index, node) = i + 1;
    }
    return true;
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
