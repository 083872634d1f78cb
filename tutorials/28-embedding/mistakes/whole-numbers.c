#include "embedding.h"

int make_examples(const char *word, int *ids, int *labels)
{
    int n = 0;
    ids[0] = MARK;
    for (; word[n] != '\0'; n++) {
        labels[n] = word[n] - 'a' + 1;
        ids[n + 1] = labels[n];
    }
    labels[n] = MARK;
    return n + 1;
}

Array embed(Array table, const int *ids, int n)
{
    Array y = zeros(SHAPE(n, table.shape.size[1]));
    for (int i = 0; i < n; i++)
        for (int j = 0; j < table.shape.size[1]; j++)
            *at(y, i, j) = *at(table, ids[i], j);
    return y;
}

void embed_backward(const int *ids, Array dy, Array dtable)
{
    for (int i = 0; i < dy.shape.size[0]; i++)
        for (int j = 0; j < dy.shape.size[1]; j++)
            *at(dtable, ids[i], j) += (int)*at(dy, i, j);
}
