/* Grids of images. Each file is decoded, and compared with pixels that are worked by hand. */
#include "support/files.h"

#include <unistd.h>

#define PATH scratch_path("grid.png")

#if HAVE_LIBPNG
#include <png.h>

enum { GAP = 128 };

/* The saved file, as uint8 (height, width, channels). It is valid until the next call. */
static sg_array decoded(int height, int width, int channels)
{
    static uint8_t pixels[1000];
    png_image png = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_file(&png, PATH));
    ck_assert_int_eq(png.height, height);
    ck_assert_int_eq(png.width, width);
    ck_assert_int_eq(png.format, channels == 3 ? PNG_FORMAT_RGB : PNG_FORMAT_GRAY);
    ck_assert(png_image_finish_read(&png, NULL, pixels, 0, NULL));
    return sg_view(pixels, SG_SHAPE(height, width, channels));
}

START_TEST(floats_from_0_to_1_are_rounded_and_others_are_clamped)
{
    sg_tensor *image = F32(SG_SHAPE(1, 1, 2, 4), 0, 0.25f, 0.5f, 1, -3, 7, -INFINITY, INFINITY);
    ck_assert_int_eq(sg_save_png(sg_cast(image, _i ? SG_F16 : SG_F32)->data, PATH), 0);
    assert_elements(decoded(2, 4, 1), 0, 0, 64, 128, 255, 0, 255, 0, 255);
}
END_TEST

START_TEST(bytes_are_kept_and_the_channels_move_to_the_last_axis)
{
    const uint8_t red_green_blue[] = {1, 2, 30, 40, 254, 255};
    ck_assert_int_eq(sg_save_png(sg_view(red_green_blue, SG_SHAPE(1, 3, 1, 2)), PATH), 0);
    assert_elements(decoded(1, 2, 3), 0, 1, 30, 254, 2, 40, 255);
}
END_TEST

START_TEST(low_and_high_choose_black_and_white)
{
    sg_array image = F64(SG_SHAPE(1, 1, 1, 3), -1, -0.5, 1)->data;
    sg_save_png(image, PATH, .low = -1);
    assert_elements(decoded(1, 3, 1), 0, 0, 64, 255);
    sg_save_png(image, PATH, .low = -2, .high = 3);
    assert_elements(decoded(1, 3, 1), 0, 51, 77, 153);
}
END_TEST

START_TEST(images_fill_the_grid_row_by_row_with_grey_between_them)
{
    sg_array images = sg_view((uint8_t[]){1, 2, 3, 4, 5, 6}, SG_SHAPE(3, 1, 1, 2));
    sg_save_png(images, PATH);
    assert_elements(decoded(4, 6, 1), 0, 1, 2, GAP, GAP, 3, 4, /* the first row of images */
                    GAP, GAP, GAP, GAP, GAP, GAP, GAP, GAP, GAP, GAP, GAP, GAP, /* the gap */
                    5, 6, GAP, GAP, GAP, GAP);
    sg_save_png(images, PATH, .columns = INT64_MAX);
    assert_elements(decoded(1, 10, 1), 0, 1, 2, GAP, GAP, 3, 4, GAP, GAP, 5, 6);
}
END_TEST

START_TEST(a_transposed_view_is_saved_as_it_reads)
{
    sg_tensor *image = sg_transpose(F32(SG_SHAPE(1, 1, 2, 3), 1, 2, 3, 4, 5, 6), 2, 3);
    sg_save_png(image->data, PATH, .high = 255);
    assert_elements(decoded(3, 2, 1), 0, 1, 4, 2, 5, 3, 6);
}
END_TEST

START_TEST(wrong_arguments_are_refused_and_the_old_file_stays)
{
    const float zeros[4] = {0};
    sg_array one = sg_view((uint8_t[]){9}, SG_SHAPE(1, 1, 1, 1)), wide = one;
    wide.shape.dim[3] = 1000001, wide.stride[3] = 0;
    sg_save_png(one, PATH);
    assert_error(sg_save_png(SG_NO_ARRAY, PATH), "array");
    assert_error(sg_save_png(one, NULL), "the path is NULL");
    assert_error(sg_save_png(one, scratch_path("absent/grid.png")), "cannot write");
    assert_error(sg_save_png(sg_view(zeros, SG_SHAPE(1, 1, 2)), PATH), "shape (1, 1, 2), and must");
    assert_error(sg_save_png(sg_view(zeros, SG_SHAPE(1, 2, 2, 1)), PATH), "1 or 3 channels");
    assert_error(sg_save_png(sg_view(zeros, SG_SHAPE(0, 1, 2, 2)), PATH), "has no pixels");
    assert_error(sg_save_png(one, PATH, .columns = -1), ".columns is -1");
    assert_error(sg_save_png(one, PATH, .low = 2, .high = 2), ".low is 2 and .high is 2");
    assert_error(sg_save_png(one, PATH, .high = INFINITY), "must be finite");
    assert_error(sg_save_png(one, PATH, .low = NAN), "must be finite");
    assert_error(sg_save_png(wide, PATH), "would be 1000001 by 1 pixels");
    assert_error(sg_save_png(sg_view((float[]){0, NAN}, SG_SHAPE(2, 1, 1, 1)), PATH),
                 "image 1 has a pixel that is NaN");
    assert_elements(decoded(1, 1, 1), 0, 9);
}
END_TEST

/* Noise does not compress, so the write fails inside libpng, and not only when the file is
 * closed. */
START_TEST(a_full_disk_is_named_as_the_cause)
{
    sg_tensor *noise = sg_randn(g, SG_SHAPE(1, 3, 100, 100), SG_F32);
    assert_error(sg_save_png(noise->data, "/dev/full"), "cannot write: No space left");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, floats_from_0_to_1_are_rounded_and_others_are_clamped, 0, 2);
    tcase_add_test(tests, bytes_are_kept_and_the_channels_move_to_the_last_axis);
    tcase_add_test(tests, low_and_high_choose_black_and_white);
    tcase_add_test(tests, images_fill_the_grid_row_by_row_with_grey_between_them);
    tcase_add_test(tests, a_transposed_view_is_saved_as_it_reads);
    tcase_add_test(tests, wrong_arguments_are_refused_and_the_old_file_stays);
    if (access("/dev/full", W_OK) == 0)
        tcase_add_test(tests, a_full_disk_is_named_as_the_cause);
}

#else

START_TEST(without_libpng_the_error_names_the_package)
{
    assert_error(sg_save_png(sg_view((float[]){0}, SG_SHAPE(1, 1, 1, 1)), PATH), "libpng-dev");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, without_libpng_the_error_names_the_package);
}

#endif
