/* STEPGRAD_STEP, on a real terminal and without one. */
#include "support/terminal.h"

#include <unistd.h>

static sg_value *x;

/* Two backward passes, each of three steps: y, square and #1. */
static void differentiate_twice(int in, int out)
{
    int keyboard = dup(STDIN_FILENO), screen = dup(STDERR_FILENO);
    dup2(in, STDIN_FILENO), dup2(out, STDERR_FILENO);
    use_graph_with("STEPGRAD_STEP");
    x = sg_var(g, 3, "x");
    sg_value *square = sg_label(sg_square(sg_add(x, 1)), "square");
    sg_value *y = sg_label(sg_mul(square, 2), "y"); /* the source of y */
    sg_backward(y), sg_backward(y);
    dup2(keyboard, STDIN_FILENO), dup2(screen, STDERR_FILENO);
    ck_assert_double_eq(x->grad, 32);
}

static const char *after_typing(const char *keys)
{
    terminal t = terminal_open(80);
    ck_assert_int_eq(write(t.keyboard, keys, strlen(keys)), strlen(keys));
    differentiate_twice(fileno(t.file), fileno(t.file));
    return terminal_close(t);
}

static int occurrences(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

START_TEST(enter_takes_a_step_and_shows_its_source_line)
{
    setenv("NO_COLOR", "1", 1);
    const char *screen = after_typing("\nnext\n\nq\n");
    assert_contains(screen, "/* the source of y */\r\ny = mul(square, 2) = 32");
    assert_contains(screen, "Step 3 of 3, the last");
    ck_assert(occurrences(screen, "Paused in backward") == 2 && !strchr(screen, '\033'));
}
END_TEST

START_TEST(back_undoes_what_print_shows)
{
    setenv("NO_COLOR", "1", 1);
    const char *screen = after_typing("r x\np x\nb\n print  x \np #1\nb\nb\nquit\n");
    const char *expected[] = {
        "Step 3 of 3",    "data 3.0\r\ngrad 16.0", "Step 2 of 3",      "grad has not arrived yet",
        "#1 = add(x, 1)", "Step 1 of 3",           "This is the start"};
    for (int i = 0; i < COUNT(expected); i++) {
        assert_contains(screen, expected[i]);
        screen = strstr(screen, expected[i]);
    }
    ck_assert_int_eq(occurrences(screen, "Paused"), 0);
}
END_TEST

START_TEST(run_stops_at_a_label_and_a_mistyped_command_takes_no_step)
{
    const char *screen = after_typing("run nowhere\nrun y\nwhat\nrun square\nc\n\004");
    assert_contains(screen, "There is no node \"nowhere\"");
    assert_contains(screen, "No later step is at that node");
    assert_contains(screen, "finish this backward pass");
    ck_assert(occurrences(screen, "Step 2 of 3") == 1 && occurrences(screen, "Step 3 of 3") == 0);
    ck_assert_int_eq(occurrences(screen, "Paused"), 2);
}
END_TEST

START_TEST(a_terminal_gets_colour)
{
    unsetenv("NO_COLOR");
    assert_contains(after_typing("q\n"), "\033[1msquare\033[m");
}
END_TEST

/* The pipe stays open and empty, so a read would wait for ever. */
START_TEST(without_a_terminal_it_prints_the_trace_and_does_not_wait)
{
    int ends[2];
    FILE *file = capture();
    ck_assert_int_eq(pipe(ends), 0);
    differentiate_twice(ends[0], fileno(file));
    const char *text = captured(file);
    assert_contains(text, "x.grad += 16 * 1 = 16    now 32\n");
    ck_assert(!strstr(text, "(stepgrad)") && !strchr(text, '\033'));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, without_a_terminal_it_prints_the_trace_and_does_not_wait);
    if (!has_terminals())
        return;
    tcase_add_test(tests, enter_takes_a_step_and_shows_its_source_line);
    tcase_add_test(tests, back_undoes_what_print_shows);
    tcase_add_test(tests, run_stops_at_a_label_and_a_mistyped_command_takes_no_step);
    tcase_add_test(tests, a_terminal_gets_colour);
}
