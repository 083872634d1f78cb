/* Wrong on purpose: an infinite pixel is taken for NaN. */
#include "casts.h"

float pixel_to_float(uint8_t pixel)
{
    return (float)pixel / 255;
}

uint8_t float_to_pixel(float x)
{
    if (!isfinite(x) || x < 0)
        return 0;
    if (x > 1)
        return 255;
    return (uint8_t)roundf(x * 255);
}

uint16_t to_bfloat16(float x)
{
    if (isnan(x))
        return 0x7FC0;
    uint32_t top = bits_of(x) >> 16, dropped = bits_of(x) & 0xFFFF;
    if (dropped > 0x8000 || (dropped == 0x8000 && top % 2 == 1))
        top++;
    return (uint16_t)top;
}

float from_bfloat16(uint16_t top)
{
    return float_from_bits((uint32_t)top << 16);
}

float mean(Array a)
{
    double sum = 0;
    int index[MOST_AXES] = {0};
    do {
        sum += *element(a, index);
    } while (next_index(a.shape, index));
    return (float)(sum / element_count(a.shape));
}
