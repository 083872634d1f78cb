#include "broadcast.h"

int main(void)
{
    Array b = array(SHAPE(3), (float[]){10, 20, 30});
    print_array("b", b);
    print_array("stretched", stretch(b, SHAPE(2, 3)));
    printf("\n");

    const float numbers[] = {1, 2, 3, 4};
    print_array("(3, 1) times (4)",
                zip(times, array(SHAPE(3, 1), numbers), array(SHAPE(4), numbers)));
    return 0;
}
