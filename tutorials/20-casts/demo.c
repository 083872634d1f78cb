#include "casts.h"

static float rounded(float x)
{
    return from_bfloat16(to_bfloat16(x));
}

int main(void)
{
    const char *names[] = {"double", "float", "bfloat16", "uint8_t"};
    printf("type       bytes each   megabytes in all\n");
    for (int k = 0, bytes = 8; k < 4; k++, bytes /= 2)
        printf("%-10s %10d %18.0f\n", names[k], bytes, 60000.0 * 784 * bytes / 1e6);

    printf("\n       float   gap to the next\n");
    const float places[] = {1, 1000, 16777216, 1e8F};
    for (int k = 0; k < 4; k++)
        printf("%12.0f %17.2g\n", places[k], float_from_bits(bits_of(places[k]) + 1) - places[k]);

    /* A stride of 0 gives many numbers for the memory of one. */
    enum { MANY = 4000000 };
    float tenth = 0.1F, sum = 0;
    for (int i = 0; i < MANY; i++)
        sum += tenth;
    printf("\nThe mean of %d times 0.1\n", MANY);
    printf("added up in a float:    %.6f\n", sum / MANY);
    printf("added up in a double:   %.6f\n", mean((Array){&tenth, SHAPE(MANY), {0}}));

    printf("\nAs a bfloat16, 3.14159 is %g\n", rounded(3.14159F));
    printf("As a bfloat16, 1 + 0.001 is %g\n", rounded(1.001F));
    printf("\nThe pixel 200 is %.4f, and twice that is the pixel %d\n", pixel_to_float(200),
           float_to_pixel(2 * pixel_to_float(200)));
    return 0;
}
