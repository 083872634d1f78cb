/* Casts, against NumPy and PyTorch, and bit by bit. */
#include "support/reference.h"

START_TEST(every_pair_of_types_agrees_with_numpy)
{
    const reference *c = reference_case("casts.txt", _i);
    sg_tensor *y = sg_cast(sg_const(g, c->in[0]), c->out.dtype);
    ck_assert_int_eq(y->data.dtype, c->out.dtype);
    assert_arrays(y->data, c->out, 0, c->where);
    size_t size = sg_count(c->out) * sg_dtype_size(c->out.dtype);
    void *bits = raw_copy_of(y->data);
    ck_assert_msg(memcmp(bits, c->out.data, size) == 0, "%s: the bits differ", c->where);
    free(bits);
}
END_TEST

static uint16_t bits_of(double x, sg_dtype type)
{
    uint16_t bits = 0;
    sg_read(sg_view(&x, SG_SCALAR), type, &bits);
    return bits;
}

static double number_of(uint16_t bits, sg_dtype type)
{
    double x = 0;
    sg_read(sg_array_view(type, &bits, SG_SCALAR, SG_HERE), SG_F64, &x);
    return x;
}

START_TEST(float16_has_the_bits_of_ieee_754)
{
    static const struct {
        double x;
        uint16_t bits;
    } known[] = {{0x1p-25, 0x0000}, {0x1p-24, 0x0001},
                 {0x1p-14, 0x0400}, {1 + 3 * 0x1p-11, 0x3c02},
                 {65519, 0x7bff},   {65520, 0x7c00},
                 {-1e300, 0xfc00},  {-0.0, 0x8000},
                 {-2, 0xc000},      {1 + 0x1p-11 + 0x1p-40, 0x3c01},
                 {NAN, 0x7e00},     {1e-320, 0x0000}};
    for (int i = 0; i < COUNT(known); i++)
        ck_assert_int_eq(bits_of(known[i].x, SG_F16), known[i].bits);
    ck_assert_double_eq(number_of(0x03ff, SG_F16), 1023 * 0x1p-24);
    ck_assert_double_nan(number_of(0xfc01, SG_F16));
}
END_TEST

START_TEST(bfloat16_is_the_top_half_of_float32)
{
    int right = 0;
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++) {
        uint32_t wide = bits << 16;
        float expected;
        memcpy(&expected, &wide, sizeof expected);
        right += is_close(number_of((uint16_t)bits, SG_BF16), expected, 0);
    }
    ck_assert_int_eq(right, UINT16_MAX + 1);
}
END_TEST

START_TEST(every_tie_goes_to_even_and_its_neighbours_to_the_nearest)
{
    sg_dtype type = _i ? SG_BF16 : SG_F16;
    uint16_t largest = _i ? 0x7f7f : 0x7bff;
    int right = 0;
    for (uint16_t low = 0; low < largest; low++) {
        double tie = (number_of(low, type) + number_of(low + 1, type)) / 2;
        right += bits_of(nextafter(tie, 0), type) == low && bits_of(tie, type) == low + low % 2 &&
                 bits_of(nextafter(tie, INFINITY), type) == low + 1;
    }
    ck_assert_int_eq(right, largest);
}
END_TEST

START_TEST(a_large_int64_is_rounded_once)
{
    const int64_t tie = ((int64_t)1 << 60) + ((int64_t)1 << 52);
    sg_tensor *x = I64(SG_SHAPE(3), tie, tie + 1, -tie - 1);
    assert_elements(sg_cast(x, SG_BF16)->data, 0, 0x1p60, 0x1p60 + 0x1p53, -0x1p60 - 0x1p53);
}
END_TEST

START_TEST(integers_truncate_and_saturate_and_take_nan_for_zero)
{
    sg_tensor *x = F64(SG_SHAPE(7), -1.9, 1.9, 300, 1e19, -INFINITY, NAN, 0x1p63);
    assert_elements(sg_cast(x, SG_U8)->data, 0, 0, 1, 255, 255, 0, 0, 255);
    assert_elements(sg_cast(x, SG_I32)->data, 0, -1, 1, 300, INT32_MAX, INT32_MIN, 0, INT32_MAX);
    const int64_t expected[] = {-1, 1, 300, INT64_MAX, INT64_MIN, 0, INT64_MAX};
    int64_t got[COUNT(expected)];
    sg_read(sg_cast(x, SG_I64)->data, SG_I64, got);
    ck_assert_mem_eq(got, expected, sizeof expected);
    sg_tensor *whole = I64(SG_SHAPE(3), -5, 256, INT64_MIN);
    assert_elements(sg_cast(whole, SG_U8)->data, 0, 0, 255, 0);
    assert_elements(sg_cast(whole, SG_I32)->data, 0, -5, 256, INT32_MIN);
}
END_TEST

START_TEST(the_gradient_is_cast_back)
{
    sg_tensor *x = F64(SG_SHAPE(2), 1, 2), *half = sg_cast(x, SG_F16);
    sg_tensor *y = sg_add(sg_mul(sg_cast(half, SG_F32), 0.1), sg_cast(half, SG_F32));
    sg_backward(sg_sum(y, 0));
    ck_assert(x->grad.dtype == SG_F64 && half->grad.dtype == SG_F16);
    assert_elements(x->grad, 0, 1.099609375, 1.099609375); /* the float16 nearest to 1.1 */
}
END_TEST

START_TEST(an_integer_carries_no_gradient)
{
    sg_tensor *x = F32(SG_SHAPE(1), 2.5F);
    sg_backward(sg_mul(sg_cast(sg_cast(x, SG_I32), SG_F32), x));
    assert_elements(x->grad, 0, 2);
}
END_TEST

START_TEST(half_floats_can_be_rearranged_with_their_gradients)
{
    sg_tensor *x = variable(sg_cast(F32(SG_SHAPE(2), 1, 2), SG_BF16));
    sg_tensor *chosen = sg_where(I64(SG_SHAPE(3, 1), 1, 0, 1), x, 0);
    sg_tensor *picked = sg_gather(chosen, 1, I64(SG_SHAPE(3, 3), 0, 0, 1, 0, 0, 0, 0, 1, 0));
    sg_backward(sg_sum(sg_cast(picked, SG_F32), SG_ALL));
    assert_elements(picked->data, 0, 1, 1, 2, 0, 0, 0, 1, 2, 1);
    assert_elements(x->grad, 0, 4, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, every_pair_of_types_agrees_with_numpy, 0,
                        reference_count("casts.txt"));
    tcase_add_test(tests, float16_has_the_bits_of_ieee_754);
    tcase_add_test(tests, bfloat16_is_the_top_half_of_float32);
    tcase_add_loop_test(tests, every_tie_goes_to_even_and_its_neighbours_to_the_nearest, 0, 2);
    tcase_add_test(tests, a_large_int64_is_rounded_once);
    tcase_add_test(tests, integers_truncate_and_saturate_and_take_nan_for_zero);
    tcase_add_test(tests, the_gradient_is_cast_back);
    tcase_add_test(tests, an_integer_carries_no_gradient);
    tcase_add_test(tests, half_floats_can_be_rearranged_with_their_gradients);
}
