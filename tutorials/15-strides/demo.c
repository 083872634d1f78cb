#include "array.h"

int main(void)
{
    float numbers[] = {1, 2, 3, 4, 5, 6};
    Array a = view(numbers, SHAPE(2, 3)), t = transpose(a);
    print_array("a", a);
    print_array("transpose(a)", t);
    printf("\n");
    print_array("rows(transpose(a), 1, 2)", rows(t, 1, 2));

    printf("\nAfter writing 99 to element {2, 0} of the transpose:\n");
    *element(t, (int[]){2, 0}) = 99;
    print_array("a", a);
    return 0;
}
