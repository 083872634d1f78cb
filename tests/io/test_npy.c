/* NPY and NPZ. The fixtures are NumPy's own, from tests/reference/generate_files.py. */
#include "support/files.h"

static void assert_is_the_grid(sg_array x, sg_dtype type)
{
    ck_assert(x.dtype == type && x.shape.rank == 3 && x.shape.dim[0] == 2 && x.shape.dim[2] == 4);
    ck_assert(sg_count(x) == 24 && x.stride[2] == 1);
    for (int i = 0; i < 24; i++)
        assert_close(sg_element(x, i), i, 0);
    sg_array_free(x);
}

/* Version 1.0, with no padding, and the bytes 1, 2, 3 and so on as its data. */
static sg_array load_with_header(const char *header, int data_size)
{
    char bytes[512] = "\x93NUMPY\1";
    int length = snprintf(bytes + 10, 256, "%s", header);
    bytes[8] = (char)length;
    for (int i = 0; i < data_size; i++)
        bytes[10 + length + i] = (char)(i + 1);
    return sg_load(file_with(bytes, 10 + length + data_size));
}

START_TEST(each_version_and_order_gives_row_major_elements)
{
    assert_is_the_grid(sg_load(fixture("float32.npy")), SG_F32);
    assert_is_the_grid(sg_load(fixture("version-2.npy")), SG_F64);
    assert_is_the_grid(sg_load(fixture("version-3.npy")), SG_F64);
    assert_is_the_grid(sg_load(fixture("fortran.npy")), SG_I32);
}
END_TEST

START_TEST(a_header_may_be_spelt_as_any_python_would)
{
    static const char *const headers[] = {
        "{'shape': (2,), 'fortran_order': False, 'descr': '|u1'}",
        "{\"descr\":\"u1\",\"shape\":(1,2),\"fortran_order\":True}\n",
        "{u'descr': u'<u1', 'fortran_order': False, 'shape': (2L, 1L, ), }    \n",
    };
    sg_array x = load_with_header(headers[_i], 2);
    assert_elements(x, 0, 1, 2);
    sg_array_free(x);
}
END_TEST

#define HEADER(descr, shape) "{'descr': " descr ", 'fortran_order': False, 'shape': " shape "}"

START_TEST(a_lying_or_foreign_header_is_refused_by_name)
{
    assert_refused(load_with_header(HEADER("'|O'", "(1,)"), 8), "Python objects");
    assert_refused(load_with_header(HEADER("[('a', '<i4')]", "(1,)"), 4), "structured");
    assert_refused(load_with_header(HEADER("'<c8'", "(1,)"), 8), "complex");
    assert_refused(load_with_header(HEADER("'<f4'", "(1000000000000,)"), 4), "truncated");
    assert_refused(load_with_header(HEADER("'<f4'", "(99999999999999999999,)"), 4), "too large");
    assert_refused(load_with_header(HEADER("'<f4'", "(1,)"), 5), "more data");
    assert_refused(load_with_header(HEADER("'<f4'", "(-1,)"), 4), "wrong at byte 61");
    assert_refused(load_with_header("{'descr': '<f4', 'shape': (1,)}", 4), "must give");
    assert_refused(sg_load(FILE_WITH("\x93NUMPY\4\0\0\0\0\0")), "version 4.0");
    assert_refused(sg_load(FILE_WITH("\x93NUMPY\2\0\xff\xff\xff\xff")), "claims 4294967295");
}
END_TEST

START_TEST(a_file_cut_anywhere_is_neither_loaded_nor_listed)
{
    file_bytes whole = bytes_in(fixture("float32.npy"));
    for (size_t size = 1; size < whole.size; size++) {
        assert_refused(sg_load(file_with(whole.at, size)), "truncated");
        assert_not_opened(sg_file_open(file_with(whole.at, size)), "truncated");
    }
}
END_TEST

START_TEST(a_saved_file_has_the_same_bytes_as_numpys)
{
    float turned[4][3][2]; /* saved through a view, which must be put in order */
    for (int i = 0; i < 24; i++)
        turned[i % 4][i / 4 % 3][i / 12] = (float)i;
    sg_tensor *grid = sg_transpose(sg_const(g, sg_view(&turned[0][0][0], SG_SHAPE(4, 3, 2))), 0, 2);
    const sg_array arrays[] = {grid->data, sg_cast(grid, SG_BF16)->data,
                               sg_view((uint8_t[]){7}, SG_SCALAR)};
    static const char *const expected[] = {"float32.npy", "float32.npy", "scalar.npy"};
    for (int i = 0; i < COUNT(arrays); i++) {
        ck_assert_int_eq(sg_save(scratch_path("saved"), arrays[i]), 0);
        assert_same_bytes(bytes_in(scratch_path("saved")), bytes_in(fixture(expected[i])));
    }
    assert_error(sg_save(scratch_path("saved"), SG_NO_ARRAY), "SG_NO_ARRAY");
}
END_TEST

START_TEST(a_single_array_is_listed_and_loads_any_number_of_times)
{
    sg_file *file = sg_file_open(fixture("fortran.npy"));
    ck_assert_str_eq(sg_file_format(file), "NPY");
    ck_assert_int_eq(sg_file_count(file), 1);
    const sg_entry *entry = sg_file_entry(file, 0);
    ck_assert_str_eq(entry->type, "int16");
    ck_assert(entry->dtype == SG_I32 && entry->shape.dim[1] == 3);
    assert_is_the_grid(sg_file_load(file, entry->name), SG_I32);
    assert_is_the_grid(sg_file_load(file, "array"), SG_I32);
    assert_error_without_site(!sg_file_entry(file, 1), "no entry 1");
    sg_file_close(file);
}
END_TEST

#if HAVE_LIBZIP

static const struct {
    const char *code;
    sg_dtype dtype;
    double numbers[3];
} types[] = {
    {"f2", SG_F16, {-1.5, 0.25, 65504}}, {"f4", SG_F32, {-1.5, 0.25, 65504}},
    {"f8", SG_F64, {-1.5, 0.25, 65504}}, {"u1", SG_U8, {0, 1, 255}},
    {"i1", SG_I32, {-128, 1, 127}},      {"i2", SG_I32, {-32768, 1, 32767}},
    {"u2", SG_I32, {0, 1, 65535}},       {"i4", SG_I32, {INT32_MIN, 1, INT32_MAX}},
    {"u4", SG_I64, {0, 1, 4294967295}},  {"i8", SG_I64, {-0x1p63, 1, 0x1p53}},
};

START_TEST(every_type_loads_without_loss_in_both_byte_orders)
{
    for (int i = 0; i < 2 * COUNT(types); i++) {
        char name[8];
        snprintf(name, sizeof name, "%c%s", "<>"[i % 2], types[i / 2].code);
        sg_array x = sg_load_named(fixture("types.npz"), name);
        ck_assert_int_eq(x.dtype, types[i / 2].dtype);
        assert_elements_at(x, types[i / 2].numbers, 3, 0, name);
        sg_array_free(x);
    }
}
END_TEST

START_TEST(a_member_that_cannot_load_does_not_hide_the_others)
{
    sg_file *file = sg_file_open(fixture("types.npz"));
    ck_assert_int_eq(sg_file_count(file), 25);
    ck_assert_int_eq(sg_file_find(file, "objects")->dtype, SG_NO_DTYPE);
    ck_assert_ptr_null(sg_file_find(file, "absent"));
    assert_error(!sg_array_ok(sg_file_load(file, "uint64")), "no arrays of uint64");
    assert_error(!sg_array_ok(sg_file_load(file, "records")), "structured");
    assert_error(!sg_array_ok(sg_file_load(file, "deep")), "rank 9");
    assert_error(!sg_array_ok(sg_file_load(file, "absent")), "no \"absent\": it holds \"<f2\"");
    sg_array truth = sg_file_load(file, "bool");
    assert_elements(truth, 0, 0, 1, 1);
    sg_array_free(truth);
    sg_file_close(file);
}
END_TEST

START_TEST(a_stored_archive_loads_and_a_damaged_one_is_refused)
{
    assert_is_the_grid(sg_load_named(fixture("stored.npz"), "grid"), SG_F32);
    file_bytes whole = bytes_in(fixture("stored.npz"));
    assert_refused(sg_load(file_with(whole.at, whole.size)), "use sg_load_named");
    for (size_t size = 4; size < whole.size; size += 7)
        assert_refused(sg_load_named(file_with(whole.at, size), "grid"), "truncated");
    whole.at[250] ^= 1; /* an element */
    assert_refused(sg_load_named(file_with(whole.at, whole.size), "grid"), "CRC");
}
END_TEST

#else

START_TEST(npz_names_the_package_that_it_needs)
{
    assert_error(!sg_file_open(fixture("stored.npz")), "libzip-dev");
}
END_TEST

#endif

START_TEST(an_array_with_no_elements_keeps_its_shape)
{
    ck_assert_int_eq(sg_save(scratch_path("empty"), sg_view((float *)NULL, SG_SHAPE(0, 3))), 0);
    sg_array x = sg_load(scratch_path("empty"));
    ck_assert(x.dtype == SG_F32 && x.shape.rank == 2 && x.shape.dim[0] == 0 && x.shape.dim[1] == 3);
    sg_array_free(x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, each_version_and_order_gives_row_major_elements);
    tcase_add_loop_test(tests, a_header_may_be_spelt_as_any_python_would, 0, 3);
    tcase_add_test(tests, a_lying_or_foreign_header_is_refused_by_name);
    tcase_add_test(tests, a_file_cut_anywhere_is_neither_loaded_nor_listed);
    tcase_add_test(tests, a_saved_file_has_the_same_bytes_as_numpys);
    tcase_add_test(tests, a_single_array_is_listed_and_loads_any_number_of_times);
#if HAVE_LIBZIP
    tcase_add_test(tests, every_type_loads_without_loss_in_both_byte_orders);
    tcase_add_test(tests, a_member_that_cannot_load_does_not_hide_the_others);
    tcase_add_test(tests, a_stored_archive_loads_and_a_damaged_one_is_refused);
#else
    tcase_add_test(tests, npz_names_the_package_that_it_needs);
#endif
    tcase_add_test(tests, an_array_with_no_elements_keeps_its_shape);
}
