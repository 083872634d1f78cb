/* Plots. Data from 0 to 10 gets a margin of 0.5, in a frame 5600 by 3600 at (900, 500). */
#include "support/harness.h"

static const char *saved(sg_plot *plot)
{
    ck_assert_int_eq(sg_plot_save(plot, scratch_path("plot")), 0);
    sg_plot_free(plot);
    return contents_of(scratch_path("plot"));
}

START_TEST(a_curve_has_axes_a_legend_and_a_gap_at_nan)
{
    sg_plot *plot = sg_plot_new("<b>\"it's\" & \n", "step", NULL);
    const double ys[] = {0, 5, NAN, 10};
    for (int i = 0; i < 4; i++)
        sg_plot_curve(plot, "</text>", i == 3 ? 10 : 5 * i, ys[i]);
    const char *svg = saved(plot);
    assert_contains(svg, "d='M1155 3936h0L3700 2300M6245 664h0'");
    assert_contains(svg, "x='6245' y='4300' text-anchor='middle'>10</text>");
    assert_contains(svg, ">&#60;b&#62;&#34;it's&#34; &#38; &#92;x0a</text>");
    assert_contains(svg, ">&#60;/text&#62;</text>");
    assert_contains(svg, ">step</text>");
}
END_TEST

static const char *side_of(double x, double y, void *limit)
{
    (void)y;
    return x < *(double *)limit ? "left" : "right";
}

START_TEST(regions_meet_at_the_boundary_in_the_colours_of_their_dots)
{
    double limit = 2.25; /* a quarter of the way across */
    sg_plot *plot = sg_plot_new(NULL, NULL, NULL);
    sg_plot_dot(plot, "left", 0, 0);
    sg_plot_dot(plot, "right", 10, 10);
    sg_plot_regions(plot, side_of, &limit);
    const char *svg = saved(plot);
    assert_contains(svg, "<rect x='900' y='500' width='1400' height='20' fill='#0072b2'/>\n"
                         "<rect x='2300' y='500' width='4200' height='20' fill='#d55e00'/>");
    assert_contains(svg, "<circle cx='6245' cy='664' r='42' fill='#d55e00'");
}
END_TEST

START_TEST(a_long_curve_on_a_log_axis_stays_small_and_keeps_its_spike)
{
    sg_plot *plot = sg_plot_new(NULL, NULL, NULL);
    sg_plot_log_y(plot, true);
    for (int i = 0; i <= 1000000; i++)
        sg_plot_curve(plot, "loss", i, i == 500001 ? 1e10 : 1);
    const char *svg = saved(plot);
    assert_contains(svg, "L3700 664");
    assert_contains(svg, ">10000</text>");
    ck_assert_int_lt(strlen(svg), 20000);
}
END_TEST

START_TEST(one_point_of_any_size_lands_in_the_middle)
{
    double x = (double[]){0, -3, 1e-320, 1e299}[_i];
    sg_plot *plot = sg_plot_new(NULL, NULL, NULL);
    sg_plot_dot(plot, "only", x, x);
    assert_contains(saved(plot), "cx='3700' cy='2300'");
}
END_TEST

START_TEST(nothing_to_draw_and_too_much_are_refused)
{
    sg_plot *plot = sg_plot_new(NULL, NULL, NULL);
    for (char name[] = "a"; name[0] < 'a' + 16; name[0]++)
        sg_plot_curve(plot, name, 1, NAN);
    assert_error_without_site(sg_plot_curve(plot, "z", 1, 1), "a plot holds 16");
    assert_error(sg_plot_save(plot, scratch_path("plot")), "no point that is finite");
    sg_plot_free(plot);
}
END_TEST

START_TEST(long_texts_shrink_to_fit_and_keep_their_sign)
{
    char title[101] = "";
    sg_plot *plot = sg_plot_new(memset(title, 'n', 100), NULL, NULL);
    sg_plot_curve(plot, "loss", 0, -1234567);
    sg_plot_curve(plot, "loss", 1, -1234567.1);
    const char *svg = saved(plot);
    assert_contains(svg, "font-size='104'>nnn");        /* 100 * 104 * 5/8 = 6500 */
    assert_contains(svg, "font-size='87'>-1234567.02"); /* 11 * 87 * 5/8 is just under 600 */
}
END_TEST

START_TEST(a_log_axis_within_one_power_of_ten_has_plain_ticks)
{
    sg_plot *plot = sg_plot_new(NULL, NULL, NULL);
    sg_plot_log_y(plot, true);
    sg_plot_curve(plot, "loss", 0, 200);
    sg_plot_curve(plot, "loss", 1, 800);
    assert_contains(saved(plot), "y='2345' text-anchor='end'>400</text>"); /* halfway, by ratio */
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_curve_has_axes_a_legend_and_a_gap_at_nan);
    tcase_add_test(tests, regions_meet_at_the_boundary_in_the_colours_of_their_dots);
    tcase_add_test(tests, a_long_curve_on_a_log_axis_stays_small_and_keeps_its_spike);
    tcase_add_loop_test(tests, one_point_of_any_size_lands_in_the_middle, 0, 4);
    tcase_add_test(tests, nothing_to_draw_and_too_much_are_refused);
    tcase_add_test(tests, long_texts_shrink_to_fit_and_keep_their_sign);
    tcase_add_test(tests, a_log_axis_within_one_power_of_ten_has_plain_ticks);
}
