/* Arrays by themselves: making, viewing, reading and printing them. */
#include "support/reference.h"

#include <locale.h>

START_TEST(a_view_takes_its_type_from_the_pointer)
{
    const int32_t numbers[] = {1, 2, 3, 4, 5, 6};
    sg_array x = sg_view(numbers, SG_SHAPE(3, 2));
    ck_assert(x.data == numbers && x.dtype == SG_I32 && x.device == SG_CPU);
    ck_assert(x.shape.rank == 2 && x.stride[0] == 2 && x.stride[1] == 1 && sg_count(x) == 6);
    ck_assert_int_eq(sg_view((uint8_t[]){1, 2}, SG_SHAPE(2)).dtype, SG_U8);
    assert_elements(sg_rows(x, 1, 2), 0, 3, 4, 5, 6);
    ck_assert_int_eq(sg_count(sg_rows(x, 3, 0)), 0);
    sg_array_free(x);
}
END_TEST

START_TEST(a_new_array_is_zeros_and_its_rows_do_not_own_it)
{
    sg_array x = sg_array_new(SG_F64, SG_SHAPE(2, 1));
    sg_array_free(sg_rows(x, 0, 2));
    assert_elements(x, 0, 0, 0);
    sg_array_free(x);
}
END_TEST

START_TEST(any_strides_can_be_read)
{
    float numbers[] = {1, 2, 3, 4, 5, 6};
    sg_array x = sg_view(numbers + 5, SG_SHAPE(2, 3));
    x.stride[0] = 0, x.stride[1] = -2;
    assert_elements(sg_const(g, x)->data, 0, 6, 4, 2, 6, 4, 2);
}
END_TEST

START_TEST(reading_a_tensor_checks_the_capacity)
{
    sg_tensor *x = F32(SG_SHAPE(3), 1.5F, 2.5F, 3.5F);
    int32_t out[3] = {0};
    assert_error(sg_read_tensor(x, SG_I32, out, 2), "3 elements, and there is room for 2");
    ck_assert_int_eq(out[0], 0);
    ck_assert_int_eq(sg_read_tensor(x, SG_I32, out, 3), 0);
    ck_assert(out[0] == 1 && out[2] == 3);
}
END_TEST

START_TEST(types_have_names_and_sizes)
{
    static const char *const names[] = {"float16", "bfloat16", "float32", "float64",
                                        "uint8",   "int32",    "int64"};
    static const sg_dtype types[] = {SG_F16, SG_BF16, SG_F32, SG_F64, SG_U8, SG_I32, SG_I64};
    static const size_t sizes[] = {2, 2, 4, 8, 1, 4, 8};
    for (int i = 0; i < COUNT(names); i++) {
        ck_assert_int_eq(sg_dtype_named(names[i]), types[i]);
        ck_assert_str_eq(sg_dtype_name(types[i]), names[i]);
        ck_assert_int_eq(sg_dtype_size(types[i]), sizes[i]);
    }
    assert_error(sg_dtype_named("float") == SG_NO_DTYPE, "\"float\" is not one of");
}
END_TEST

START_TEST(bad_arrays_are_errors)
{
    float numbers[4] = {0};
    sg_array x = sg_view(numbers, SG_SHAPE(4));
    assert_error(!sg_array_ok(sg_rows(x, 3, 2)),
                 "2 rows from row 3 are out of range for shape (4,)");
    assert_error(!sg_array_ok(sg_rows(x, 1, INT64_MAX)), "out of range");
    assert_error(!sg_array_ok(sg_rows(sg_view(numbers, SG_SCALAR), 0, 0)), "shape ()");
    assert_error(!sg_array_ok(sg_view((float *)NULL, SG_SHAPE(2))), "is NULL");
    assert_error(!sg_array_ok(sg_array_new(SG_F32, SG_SHAPE(-1))), "negative size");
    assert_error(!sg_const(g, SG_NO_ARRAY), "SG_NO_ARRAY");
    assert_error(sg_read(x, SG_F32, NULL), "is NULL");
    assert_error(sg_read(x, SG_NO_DTYPE, numbers), "not an element type");
}
END_TEST

static const char *printed(sg_array x)
{
    FILE *file = capture();
    ck_assert_int_eq(sg_fprint(file, x), 0);
    return captured(file);
}

START_TEST(arrays_print_as_numpy_does)
{
    const reference *c = reference_case("printouts.txt", _i);
    ck_assert_str_eq(printed(c->in[0]), c->text);
}
END_TEST

START_TEST(values_and_views_print_too)
{
    FILE *file = capture();
    sg_fprint(file, sg_const(g, 2));
    sg_fprint(file, sg_transpose(F32(SG_SHAPE(2, 2), 1, 2, 3, 4.5F), 0, 1));
    ck_assert_str_eq(captured(file), "2.0\n[[1.  3. ]\n [2.  4.5]]\n");
}
END_TEST

static bool use_decimal_comma(void)
{
    return setlocale(LC_NUMERIC, "de_DE.UTF-8") != NULL;
}

START_TEST(a_decimal_comma_in_the_locale_changes_nothing)
{
    ck_assert(use_decimal_comma());
    ck_assert_str_eq(printed(sg_view((double[]){0.5, 1e-9}, SG_SHAPE(2))), "[5.e-01 1.e-09]\n");
    ck_assert_str_eq(printed(sg_view((float[]){0.1F, 2.25F}, SG_SHAPE(2))), "[0.1  2.25]\n");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_view_takes_its_type_from_the_pointer);
    tcase_add_test(tests, a_new_array_is_zeros_and_its_rows_do_not_own_it);
    tcase_add_test(tests, any_strides_can_be_read);
    tcase_add_test(tests, reading_a_tensor_checks_the_capacity);
    tcase_add_test(tests, types_have_names_and_sizes);
    tcase_add_test(tests, bad_arrays_are_errors);
    tcase_add_loop_test(tests, arrays_print_as_numpy_does, 0, reference_count("printouts.txt"));
    tcase_add_test(tests, values_and_views_print_too);
    if (use_decimal_comma())
        tcase_add_test(tests, a_decimal_comma_in_the_locale_changes_nothing);
    else
        puts("The test with a decimal comma is left out: there is no de_DE.UTF-8 locale.");
    setlocale(LC_NUMERIC, "C");
}
