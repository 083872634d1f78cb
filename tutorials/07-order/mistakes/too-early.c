/* Wrong on purpose: each node goes once, as soon as it is reached. */
#include "order.h"

bool is_ready(const Value *v, Value **nodes, const bool *done, int n)
{
    for (int k = 0; k < n; k++)
        for (int i = 0; i < nodes[k]->input_count; i++)
            if (nodes[k]->inputs[i] == v && !done[k])
                return false;
    return true;
}

static void recurse(Value *y)
{
    if (y->visited)
        return;
    y->visited = true;
    pass_back(y);
    for (int i = 0; i < y->input_count; i++)
        recurse(y->inputs[i]);
}

void backward_when_ready(Value *root, Value **nodes, int n)
{
    root->grad = 1;
    recurse(root);
}
