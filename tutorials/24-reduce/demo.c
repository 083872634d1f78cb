/* The sum of 1 to 1000: that of each block, and then the total. */
#include "gpu_sum.h"

enum { COUNT = 1000, BLOCKS = 4, PADDED = BLOCKS * THREADS };

int main(void)
{
    static float numbers[PADDED], got[PADDED];
    for (int i = 0; i < COUNT; i++)
        numbers[i] = (float)(i + 1);
    float *x = floats_on_card("x", numbers, PADDED), *sums = floats_on_card("sums", NULL, PADDED);
    try_block_sum(sums, x, BLOCKS, 1);
    copy_from_card(got, sums, sizeof got);
    for (int first = 0; first < PADDED; first += THREADS)
        printf("block %d %8.0f\n", first / THREADS, got[first]);

    float *total = floats_on_card("total", NULL, 1);
    gpu_sum(total, x, COUNT);
    copy_from_card(got, total, sizeof(float));
    printf("total   %8.0f\n", got[0]);
    return 0;
}
