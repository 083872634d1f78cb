#include "backward.h"

static void visit(Value *v, Value **order, int *count)
{
    if (v->visited)
        return;
    v->visited = true;
    for (int i = 0; i < v->input_count; i++)
        visit(v->inputs[i], order, count);
    order[(*count)++] = v;
}

/* Fills `order` with the root and every node below it: each once, and each after its inputs. Gives
 * their number. No node is marked as visited before the call, and none is after it. */
int list_nodes(Value *root, Value **order)
{
    int count = 0;
    visit(root, order, &count);
    for (int k = 0; k < count; k++)
        order[k]->visited = false;
    return count;
}

/* Gives the root, and every node below it, its gradient. */
void backward(Value *root)
{
    Value **order = malloc(value_count() * sizeof(Value *));
    int count = list_nodes(root, order);
    root->grad = 1;
    for (int k = count - 1; k >= 0; k--)
        pass_back(order[k]);
    free(order);
}
