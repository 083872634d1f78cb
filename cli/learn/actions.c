#include "config.h" /* first, since it asks for the POSIX functions */

#include "actions.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../common/programs.h"
#include "../common/screen.h"
#include "../course/cuda.h"
#include "demo.h"
#include "own_graph.h"
#include "prerequisites.h"
#include "repair.h"

void print_heading(const session *s)
{
    const lesson *l = s->lesson;
    printf("%s\n", coloured(stdout, BOLD, text("Lesson %d: %s", l->number, l->title)));
}

/* Only the emulator can detect a race, so this run does not decide whether the lesson is done. */
static bool check_on_gpu(const session *s, const char *code)
{
    const builder *gpu = gpu_builder(&s->builder);
    if (!gpu)
        return true;
    printf("\n%s\n", coloured(stdout, FAINT, text("Checking again. %s", where_kernels_run(gpu))));
    verdict v = judge(gpu, s->lesson, exercise_of(s->lesson), code);
    if (interrupted())
        return false;
    print_verdict(stdout, v);
    if (v.result != PASSED && explain_unusable_gpu(gpu))
        return true;
    if (v.result != PASSED)
        print_wrapped(stdout, FAINT, "  ", "(To skip the GPU, set CUDA_VISIBLE_DEVICES=-1.)");
    return v.result == PASSED;
}

bool check_exercise(const session *s)
{
    const lesson *l = s->lesson;
    const char *path = exercise_of(l), *code = read_text(path);
    if (!has_prerequisites(&s->builder, l, text("The check of %s", l->name)))
        return false;
    if (needs_cuda(l) && !missing_cxx_advice())
        puts(coloured(stdout, FAINT, where_kernels_run(&s->builder)));
    verdict v = code ? judge_and_announce(&s->builder, l, path, code, stdout)
                     : (verdict){BUILD_FAILED,
                                 .headline = text("cannot read %s: %s", path, read_problem())};
    v = confirm_with_nvcc(&s->builder, l, code, v);
    if (interrupted())
        return false;
    if (code && v.result == PASSED)
        record_pass(l, code);
    print_verdict(stdout, v);
    mention_prerequisites(l, v);
    if (graph_at_failure(v) && progress_of(l) != NEW && !l->withheld)
        print_wrapped(stdout, FAINT, "  ",
                      "To see your own graph beside the right one, use `stepgrad learn step` or "
                      "`stepgrad learn page` (the keys s and b).");
    if (code)
        suggest_edit(&s->builder, l, code, v);
    if (needs_cuda(l))
        return v.result == PASSED && check_on_gpu(s, code);
    if (!s->builder.sanitizers && v.result != PASSED && v.result != UNWRITTEN)
        print_wrapped(
            stdout, FAINT, "  ",
            text("(%s has no working sanitizers here, so a memory error may not be detected.)",
                 s->builder.compiler.at[0]));
    return v.result == PASSED;
}

static bool has_finale(const lesson *l)
{
    return exists(file_of(l, main_file(FINALE)));
}

static bool run_main(const session *s, const lesson *l, purpose why)
{
    if (!has_prerequisites(&s->builder, l, path_in(l->name, main_file(why))))
        return false;
    bool has_code = !l->withheld || (why == DEMO && progress_of(l) == STARTED) ||
                    is_finished(&s->builder, l, read_text(exercise_of(l)));
    if (!has_code)
        print_wrapped(stdout, PLAIN, "",
                      text("This handout has no solution to run %s with. Finish %s first.",
                           main_file(why), exercise_of(l)));
    return has_code && run_with_student_code(&s->builder, l, why);
}

bool run_finale(const session *s)
{
    if (!has_finale(s->lesson))
        return true;
    putchar('\n');
    return run_main(s, s->lesson->finale, FINALE);
}

bool run_demo(const session *s)
{
    if (exists(file_of(s->lesson, main_file(DEMO))))
        return run_main(s, s->lesson, DEMO) && run_finale(s);
    if (!has_finale(s->lesson))
        printf("Lesson %d has no program to run.\n", s->lesson->number);
    return has_finale(s->lesson) && run_finale(s);
}

bool list_lessons(const session *s)
{
    const course *c = s->workspace.course;
    int done = 0;
    for (const lesson *l = c->lessons; l < c->lessons + c->count; l++) {
        if (l->added && !l->unit && l > c->lessons && !l[-1].added)
            printf("%s\n", coloured(stdout, BOLD, "Your instructor's lessons"));
        if (l->unit && (l == c->lessons || !same(l->unit, l[-1].unit)))
            printf("%s\n", coloured(stdout, BOLD, text("Unit %s", l->unit)));
        progress p = progress_of(l);
        done += p == DONE;
        const char *state = p == DONE ? "done   " : p == STARTED ? "started" : "       ";
        printf("%s %s  %-22s %s\n", l == s->lesson ? ">" : " ",
               coloured(stdout, p == DONE ? GREEN : PLAIN, state), l->name, l->title);
    }
    printf("\n%d of %d done.\n", done, c->count);
    return true;
}

/* Runs an interactive program on this terminal, and waits for it. */
static bool run_in_foreground(words command)
{
    fflush(stdout);
    pid_t child = fork();
    if (child == 0) {
        execvp(command.at[0], command.at);
        _exit(127);
    }
    int status = -1;
    while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

bool read_lesson(const session *s)
{
    const char *page = wrap_markdown(stdout, must_read(file_of(s->lesson, "README.md")));
    const char *pager = getenv("PAGER");
    words command = words_of(pager ? pager : "");
    if (command.count == 0)
        add_word(&command, find_program("less") ? "less" : "more");
    if (!is_terminal(stdout) || !is_terminal(stdin) || !find_program(command.at[0]))
        return fputs(page, stdout) >= 0;
    if (same(joined(command, " "), "less")) /* by default, less does not say how to quit */
        add_word(&command,
                 "-PsPress Space for the next page, b for the previous page, or q to quit");
    const char *path = text("%s/%s.md", cache_folder(), s->lesson->name);
    make_folder(cache_folder());
    write_text(path, page);
    add_word(&command, path);
    return run_in_foreground(command);
}

/* Prints the hints that were shown before, and one more. */
bool give_hint(const session *s)
{
    words hints = hints_of(s->lesson);
    int seen = hints_seen(s->lesson), count = seen < hints.count ? seen + 1 : hints.count;
    for (int i = 0; i < count; i++)
        printf("%s %s\n", coloured(stdout, BOLD, text("Hint %d of %d:", i + 1, hints.count)),
               wrap_markdown(stdout, trimmed(hints.at[i])));
    if (count == hints.count && s->lesson->withheld)
        printf("This handout has no %shints for this lesson.\n", count ? "more " : "");
    else if (count == hints.count)
        printf("There are no %shints. `stepgrad learn solution %s` shows a solution.\n",
               count ? "more " : "", short_name(s->workspace.course, s->lesson));
    record_hints_seen(s->lesson, count);
    return true;
}

/* Prints the command too, so that the student can try variations of it. */
static bool explain_example(const lesson *l, const char *options, const char *path)
{
    if (!l->step) {
        printf("Lesson %d has no example to step through.\n", l->number);
        return false;
    }
    words command = one_word(own_program()), shown = words_of("$ stepgrad");
    add_words(&command, words_of(text("explain %s %s", l->step, options)));
    if (path)
        add_word(&command, path);
    for (int i = 1; i < command.count; i++)
        add_word(&shown, quoted(command.at[i]));
    printf("%s\n", coloured(stdout, BOLD, joined(shown, " ")));
    return run_in_foreground(command);
}

/* Most lessons have no graph to show, and their examples need no compiler. */
static bool fails_on_a_graph(const session *s, comparison *c)
{
    if (!strstr(must_read(file_of(s->lesson, "check.c")), "judge_graph.h") ||
        progress_of(s->lesson) == NEW || s->lesson->withheld)
        return false;
    builder b = s->builder.course ? s->builder : new_builder(s->workspace.course, cache_folder());
    return !missing_prerequisite(&b, s->lesson) && read_failing_graph(&b, s->lesson, c);
}

static void point_to_example(const lesson *l, const char *options)
{
    if (l->step)
        printf("\nFor the lesson's own example, run:\n  stepgrad explain %s %s\n", l->step,
               options);
}

bool step_through(const session *s)
{
    comparison c;
    if (!fails_on_a_graph(s, &c))
        return !interrupted() && explain_example(s->lesson, "--step", NULL);
    print_comparison(&c);
    point_to_example(s->lesson, "--step");
    return true;
}

bool write_page(const session *s)
{
    comparison c;
    if (fails_on_a_graph(s, &c)) {
        const char *own = path_in(s->lesson->name, "graph.html");
        write_text(own, comparison_page(&c));
        printf("Open this page in a browser, to see your graph in the test case that fails:\n%s\n",
               full_path(own));
        point_to_example(s->lesson, "--html example.html");
        return true;
    }
    const char *path = path_in(s->lesson->name, "example.html");
    if (interrupted() || !explain_example(s->lesson, "--html", path))
        return false;
    printf("\nOpen this page in a browser, and use the arrow keys:\n%s\n", full_path(path));
    return true;
}

bool show_solution(const session *s)
{
    if (s->lesson->withheld)
        die("this handout has no solution for %s. Your instructor may release it later.",
            s->lesson->name);
    return fputs(must_read(file_of(s->lesson, with_ending(s->lesson, "solution"))), stdout) >= 0;
}

bool reset_lesson(const session *s)
{
    const char *backup = reset_exercise(s->lesson);
    if (backup)
        printf("%s has the starter code again. Your work is in %s.\n", exercise_of(s->lesson),
               backup);
    else
        printf("%s already has the starter code.\n", exercise_of(s->lesson));
    return true;
}
