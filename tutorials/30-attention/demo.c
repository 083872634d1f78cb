#include "attention.h"

static void print_rows(const char *name, Array a)
{
    for (int i = 0; i < a.shape.size[0]; i++) {
        printf("%-3s", i == 0 ? name : "");
        for (int j = 0; j < a.shape.size[1]; j++)
            printf(" %7.3f", *at(a, i, j));
        printf("\n");
    }
}

int main(void)
{
    Array q = array(SHAPE(3, 4), (float[]){1, 0, 0, 1, 2, 2, 0, 0, 0, 0, 2, 2});
    Array k = array(SHAPE(3, 4), (float[]){1, 1, 0, 0, 0, 0, 1, 1, 1, 0, 1, 0});
    Array v = array(SHAPE(3, 2), (float[]){10, 0, 0, 10, 5, 5}), p = attention_weights(q, k);
    print_rows("p", p);
    printf("\n");
    print_rows("y", attention(q, k, v));

    printf("\nthe last token, for dy = {1, 0}\n");
    Array dy = array(v.shape, (float[]){0, 0, 0, 0, 1, 0}), dp = matmul(dy, transpose(v));
    Array dq = zeros(q.shape);
    attention_backward(q, k, v, dy, dq, zeros(k.shape), zeros(v.shape));
    print_rows("p", rows(p, 2, 1));
    print_rows("dp", rows(dp, 2, 1));
    print_rows("dz", rows(scores_gradient(p, dp), 2, 1));
    print_rows("dq", rows(dq, 2, 1));
    return 0;
}
