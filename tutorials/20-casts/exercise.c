#include "casts.h"

/* 0 gives 0, and 255 gives 1. */
float pixel_to_float(uint8_t pixel)
{
    TODO();
}

/* The pixel that is nearest to x * 255. Anything below 0 gives 0, and so does NaN. Anything above 1
 * gives 255. */
uint8_t float_to_pixel(float x)
{
    TODO();
}

/* The top 16 bits of x, rounded to the nearest, and at a tie to the even one. NaN gives 0x7FC0. */
uint16_t to_bfloat16(float x)
{
    TODO();
}

/* The float that has these top 16 bits, and zeros below them. */
float from_bfloat16(uint16_t top)
{
    TODO();
}

/* The mean of all the elements of a, which may be a view, and may be large. */
float mean(Array a)
{
    TODO();
}
