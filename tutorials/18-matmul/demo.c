#include "matmul.h"

int main(void)
{
    Array a = array(SHAPE(2, 2), (float[]){1, 2, 3, 4}),
          b = array(SHAPE(2, 2), (float[]){5, 6, 7, 8});
    Array dy = array(SHAPE(2, 2), (float[]){1, 0, 0, 2}), da = zeros(a.shape), db = zeros(b.shape);
    matmul_backward_a(da, dy, b);
    matmul_backward_b(db, dy, a);
    print_array("dy", dy);
    print_array("da", da);
    print_array("db", db);
    printf("\n");
    print_array("a @ b", matmul(a, b));
    print_array("b @ a", matmul(b, a));
    return 0;
}
