/* Saving the gradients of a graph, and restoring them. */
#include "autodiff/index.h"

struct sg_saved_grad {
    bool has_grad;
    union {
        double number;
        void *elements; /* of a tensor that has a gradient */
    };
};

sg_saved_grad *sg_save_grads(sg_index *index)
{
    sg_saved_grad *saved = sg_index_zeros(index, index->count, sizeof *saved);
    for (int64_t i = 0; saved && i < index->count; i++) {
        sg_node *node = index->nodes[i];
        const sg_tensor *t = sg_as_tensor(node);
        saved[i].has_grad = node->has_grad;
        if (!t) {
            saved[i].number = ((sg_value *)node)->grad;
        } else if (node->has_grad) {
            saved[i].elements = sg_alloc(index->call, &index->memory, sg_bytes_in(&t->grad));
            if (!saved[i].elements ||
                !sg_read_array(index->call, &t->grad, t->grad.dtype, saved[i].elements))
                return NULL;
        }
    }
    return saved;
}

static void clear_grads(const sg_index *index)
{
    for (int64_t i = 0; i < index->count; i++)
        if (index->nodes[i]->wants_grad)
            sg_clear_grad(index->nodes[i]);
}

/* A tensor that had a gradient still has the memory for it, so this cannot fail. */
void sg_restore_grads(const sg_index *index, const sg_saved_grad *saved)
{
    clear_grads(index);
    for (int64_t i = 0; i < index->count; i++) {
        sg_node *node = index->nodes[i];
        sg_tensor *t = sg_as_tensor(node);
        node->has_grad = saved[i].has_grad;
        if (!t) {
            ((sg_value *)node)->grad = saved[i].number;
        } else if (node->has_grad && sg_open_grad(index->call, t)) {
            sg_array elements = sg_row_major(saved[i].elements, t->grad.dtype, &t->grad.shape);
            sg_copy(index->call, &t->grad, &elements, SG_WRITE);
        }
    }
}

bool sg_snapshot_take(sg_snapshot *snapshot, sg_index *index)
{
    sg_graph *g = index->call.graph;
    *snapshot = (sg_snapshot){sg_save_grads(index), g->hooks, g->passes};
    if (!snapshot->grads)
        return false;
    clear_grads(index);
    g->hooks = NULL;
    g->random_frozen = true;
    return true;
}

void sg_snapshot_restore(const sg_snapshot *snapshot, const sg_index *index)
{
    sg_restore_grads(index, snapshot->grads);
    index->call.graph->hooks = snapshot->hooks;
    index->call.graph->passes = snapshot->passes;
    index->call.graph->random_frozen = false;
}
