#include "casts.h"
#include "judge_arrays.h"

static void check_to_float(uint8_t pixel, double expected)
{
    trying("pixel_to_float(%d)", pixel);
    float got = pixel_to_float(pixel);
    suspect("integer-division", got == 0,
            "pixel / 255 divides whole numbers. Make one of the two a float first.");
    expect("the result", got, expected);
}

static void check_to_pixel(float x, int expected)
{
    const char *mistake = "no-saturation",
               *diagnosis = "This is outside what a byte can hold. Test for that before you cast.";
    if (isnan(x)) {
        mistake = "no-isnan";
        diagnosis = "Every comparison with NaN is false, so it gets past your tests of the range. "
                    "Test with isnan first.";
    } else if (fabsf(x) > 1e10F) {
        mistake = "casts-to-int-first";
        diagnosis = "Not even an int can hold this, and to store it in one is a cast too. Test the "
                    "range while the number is still a float.";
    }
    bool inside = x >= 0 && x <= 1;
    trying("float_to_pixel(%g)", x);
    if (!inside)
        suspect_crash(mistake, diagnosis);
    int got = float_to_pixel(x);
    suspect("infinity-is-black", x == INFINITY && got == 0,
            "Infinity is above 1, so it saturates. isfinite is false for it too: test with isnan.");
    suspect(mistake, !inside, diagnosis);
    suspect("cuts-off", got == expected - 1,
            "A cast cuts off the fraction. Round first, with roundf.");
    expect("the pixel", got, expected);
}

static void check_to_bfloat16(uint32_t bits, unsigned expected)
{
    trying("to_bfloat16 of the float whose bits are %04X %04X", (unsigned)(bits >> 16),
           (unsigned)(bits & 0xFFFF));
    unsigned got = to_bfloat16(float_from_bits(bits));
    suspect("drops-bits", got == bits >> 16 && (bits & 0xFFFF) > 0x8000 && expected != 0x7FC0,
            "The dropped part is more than half, so the top must go up by 1.");
    suspect("infinity-is-nan", got == 0x7FC0,
            "This is an infinity, which a bfloat16 can hold. isfinite is false for it too: test "
            "with isnan.");
    suspect("ties-go-up", got == expected + 1 && (bits & 0xFFFF) == 0x8000,
            "This is a tie, and the top is even already, so it stays.");
    insist(got == expected, "the result is %04X, and should be %04X", got, expected);
}

static void check_mean(void)
{
    Array a = array(SHAPE(2, 3), (float[]){1, 2, 3, 4, 5, 9});
    trying("mean of {{1, 2, 3}, {4, 5, 9}}");
    expect("the mean", mean(a), 4);
    trying("mean of {{2, 5}, {3, 9}}, as a view whose strides are {1, 3}");
    expect("the mean", mean(rows(transpose(a), 1, 2)), 4.75);

    trying("mean of 16777216 and 1023 ones");
    a = zeros(SHAPE(1024));
    for (int i = 0; i < 1024; i++)
        a.data[i] = i == 0 ? 16777216 : 1;
    float got = mean(a);
    suspect("float-sum", got == 16384, "The total swallowed every 1. Add up in a double.");
    expect("the mean", got, 16384.9990234375);
}

void check(void)
{
    set_tolerance(2e-7);
    check_to_float(255, 1);
    check_to_float(51, 0.2);
    check_to_float(0, 0);
    const float numbers[] = {0,     1,      0.2F,  0.999F,    0.101F,   0.401F,
                             1.01F, -0.01F, 1e20F, -INFINITY, INFINITY, NAN};
    const int pixels[] = {0, 255, 51, 255, 26, 102, 255, 0, 255, 0, 255, 0};
    for (int i = 0; i < 12; i++)
        check_to_pixel(numbers[i], pixels[i]);

    check_to_bfloat16(0x3FC00000, 0x3FC0);
    check_to_bfloat16(0x3F807FFF, 0x3F80);
    check_to_bfloat16(0x3F808001, 0x3F81);
    check_to_bfloat16(0x3F808000, 0x3F80);
    check_to_bfloat16(0x3F818000, 0x3F82);
    check_to_bfloat16(0xC049C000, 0xC04A);
    check_to_bfloat16(0x3FFFFFFF, 0x4000);
    check_to_bfloat16(0x7F800000, 0x7F80);
    check_to_bfloat16(0xFF800000, 0xFF80);
    trying("to_bfloat16 of a NaN whose bits are 7FFF FFFF");
    unsigned got = to_bfloat16(float_from_bits(0x7FFFFFFF));
    insist(got == 0x7FC0, "the result is %04X, and should be 7FC0: test with isnan first", got);
    trying("from_bfloat16(0x3FC0)");
    expect("the result", from_bfloat16(0x3FC0), 1.5);
    trying("from_bfloat16(0xC049)");
    suspect_crash("signed-shift", "C makes a uint16_t into an int before it shifts, and this top "
                                  "bit does not fit there. Cast to uint32_t first.");
    expect("the result", from_bfloat16(0xC049), -3.140625);
    check_mean();
}
