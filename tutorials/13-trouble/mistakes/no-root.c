/* Wrong on purpose: the norm is the sum of the squares. */
#include "trouble.h"

double clip_gradients(Value **params, int n, double limit)
{
    double squares = 0;
    for (int i = 0; i < n; i++)
        squares += params[i]->grad * params[i]->grad;
    double norm = squares;
    if (norm > limit)
        for (int i = 0; i < n; i++)
            params[i]->grad *= limit / norm;
    return norm;
}

Value *first_bad(Value *root)
{
    Value **order = malloc(value_count() * sizeof(Value *)), *found = NULL;
    int count = list_nodes(root, order);
    for (int k = 0; k < count && !found; k++)
        if (!isfinite(order[k]->data))
            found = order[k];
    free(order);
    return found;
}

int count_dead(const Layer *layer, const double *examples, int n)
{
    bool alive[MOST_WIDTH] = {false};
    for (int k = 0; k < n; k++) {
        Value *x[MOST_WIDTH], *y[MOST_WIDTH];
        for (int i = 0; i < layer->inputs; i++)
            x[i] = leaf(examples[k * layer->inputs + i]);
        apply_layer(layer, x, y, true);
        for (int j = 0; j < layer->outputs; j++)
            alive[j] = alive[j] || y[j]->data > 0;
    }
    int dead = 0;
    for (int j = 0; j < layer->outputs; j++)
        dead += !alive[j];
    return dead;
}
