#include "config.h" /* first, since it asks for the POSIX functions */

#include "demo.h"

#include <string.h>
#include <sys/resource.h>

#include "../common/screen.h"
#include "../course/cuda.h"
#include "../course/helper_names.h"
#include "plots.h"
#include "workspace.h"

const char *main_file(purpose why)
{
    return why == FINALE ? "finale.c" : "demo.c";
}

/* A sanitizer's report is hidden, because the verdict explains it in plain words. */
static bool in_crash_report;

/* True if a report interrupted a line of the program's output, and that line is not finished. */
static bool in_mid_line;

static void show_line(const char *line)
{
    in_crash_report |= strstr(line, "AddressSanitizer") || strstr(line, "runtime error: ") ||
                       starts_with(line, "================================================");
    const char *marker = strstr(line, REPORT);
    if (marker == line || in_crash_report)
        return;
    if (marker)
        printf("%.*s", (int)(marker - line), line);
    else
        puts(line);
    in_mid_line = marker != NULL;
    fflush(stdout);
}

static bool is_exercise(const source *s)
{
    return same(s->path, exercise_of(s->lesson));
}

static source *copy_of_sources(const lesson *l, const source *sources)
{
    size_t size = (size_t)(l->dependency_count + 1) * sizeof *sources;
    return memcpy(arena_alloc(size), sources, size);
}

/* If the linker finds a helper's name twice, the helper is renamed. The student's file stays as it
 * is, and so do the line numbers in messages. */
static program build_renaming_helpers(const builder *b, const lesson *l, const source *originals,
                                      purpose why, const char *scratch)
{
    source *sources = copy_of_sources(l, originals);
    for (;;) {
        program p = build_program(b, l, sources, l->dependency_count + 1, why, scratch);
        const char *twice = p.path || p.failed ? NULL : defined_twice(p);
        bool renamed = false;
        for (source *s = sources; twice && s < sources + l->dependency_count; s++) {
            const char *name = split(twice, '(').at[0]; /* in C++, its parameters follow */
            const char *line = line_that_renames(b->course, s->lesson, s->code, name);
            if (line && is_exercise(s)) {
                s->code = text("%s#line 1\n%s", line, s->code);
                renamed = true;
            }
        }
        if (!renamed)
            return p;
    }
}

/* One run of a demo or a finale. */
typedef struct {
    const builder *builder;
    const lesson *lesson;
    const source *sources;
    purpose why;
    const char *folder;
    int seconds;
    bool live, saves_plots;
} run;

static int time_limit(purpose why)
{
    return why == FINALE ? 300 : 20;
}

static verdict build_and_run(run r)
{
    const char *scratch = make_scratch_folder(r.builder->cache);
    program p = build_renaming_helpers(r.builder, r.lesson, r.sources, r.why, scratch);
    verdict v = verdict_on_build(p);
    if (p.path) {
        if (r.live)
            print_excerpt(stdout, p.messages, "", 24, 0);
        job j = {.command = one_word(p.path),
                 .folder = r.folder,
                 .seconds = r.seconds,
                 .output_megabytes = 4,
                 .limit_memory = p.allows_memory_limit,
                 .on_line = r.live ? show_line : NULL};
        in_crash_report = in_mid_line = false;
        outcome o = run_job(j);
        if (in_mid_line)
            putchar('\n');
        v = verdict_on_run(o, j, false);
        words plots = r.saves_plots ? save_plots(o.output, r.folder) : (words){0};
        for (int i = 0; i < plots.count && r.live; i++)
            printf("Open this plot in a browser: %s\n", full_path(plots.at[i]));
    }
    remove_folder(scratch);
    return v;
}

verdict run_program(const builder *b, const lesson *l, const source *sources, purpose why,
                    const char *plot_folder, bool live)
{
    return build_and_run((run){b, l, sources, why, plot_folder, time_limit(why), live, true});
}

/* Runs with the first `count` of the student's exercises, and with solutions for the rest, if the
 * handout has them. */
static verdict run_with_first(run r, int count)
{
    source *sources = copy_of_sources(r.lesson, r.sources);
    for (source *s = sources; s < sources + r.lesson->dependency_count; s++)
        if (is_exercise(s) && count-- <= 0 && !s->lesson->withheld)
            *s = lesson_source(s->lesson, with_ending(s->lesson, "solution"));
    r.sources = sources;
    return build_and_run(r);
}

static int cpu_seconds_of_children(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (int)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec);
}

/* The program has failed with the exercises of the lessons in `own`. The file in which it crashed
 * need not be the cause, since it may only have received a wrong argument. So a binary search finds
 * the first exercise with which the program fails. Returns what to tell the student. */
static const char *find_cause(run r, words own, bool is_linked)
{
    const char *main_path = r.sources[r.lesson->dependency_count].path;
    int start = cpu_seconds_of_children(), works = 0, fails = own.count;
    words withheld = {0};
    for (int i = 0; i < r.lesson->dependency_count; i++)
        if (r.lesson->dependencies[i]->withheld)
            add_word(&withheld, r.lesson->dependencies[i]->name);
    bool always_fails = run_with_first(r, 0).result != PASSED;
    if (always_fails && withheld.count > 0)
        return text("The cause may be in your code of %s, or in %s if you have edited it. This "
                    "handout has no solutions to try in place of that code.",
                    joined(withheld, ", "), main_path);
    if (always_fails)
        return text("%s also fails with the solutions, so your exercises are not the cause. If you "
                    "have edited that file, check your changes.",
                    main_path);

    /* An infinite loop must not use up the whole time limit in every run. */
    int ample = 10 * (cpu_seconds_of_children() - start + 1);
    r.seconds = ample < r.seconds ? ample : r.seconds;
    while (fails - works > 1 && !interrupted()) {
        int middle = (works + fails) / 2;
        *(run_with_first(r, middle).result == PASSED ? &works : &fails) = middle;
    }
    const lesson *cause = find_lesson(r.builder->course, own.at[works]);
    const char *detail = "";
    if (is_linked && r.why == FINALE && r.builder->sanitizers && !r.builder->uses_gpu &&
        !interrupted()) {
        r.why = DEMO; /* which is built with the sanitizers */
        r.seconds = time_limit(DEMO);
        verdict v = run_with_first(r, fails);
        if (v.result == STOPPED && strstr(v.headline, ", at "))
            detail = text(" The sanitizers report that %s.", v.headline);
    }
    const char *advice =
        text(" It passes its own check, but this program may use it with more data and more calls. "
             "Look for an array of a fixed size, a value that is kept between calls, memory that "
             "is not freed, or work that is repeated. `stepgrad learn solution %s` shows a "
             "solution to compare with.",
             short_name(r.builder->course, cause));
    return text("The cause is in %s. The program starts to fail when that file replaces the "
                "lesson's solution.%s%s",
                exercise_of(cause), detail, is_linked ? advice : "");
}

static void print_cause(run r, words own, bool unfinished, bool is_linked)
{
    putchar('\n');
    if (unfinished) {
        print_wrapped(stdout, PLAIN, "",
                      text("%s does not pass yet. Start with what `stepgrad learn check %s` says.",
                           exercise_of(r.lesson), short_name(r.builder->course, r.lesson)));
        return;
    }
    print_wrapped(stdout, FAINT, "",
                  "To find the cause, stepgrad runs the program again with solutions in place of "
                  "your exercises. Press Ctrl-C to stop.");
    fflush(stdout);
    const char *cause = find_cause(r, own, is_linked);
    if (!interrupted())
        print_wrapped(stdout, PLAIN, "", cause);
}

bool is_finished(const builder *b, const lesson *l, const char *code)
{
    if (code && progress_of(l) == STARTED &&
        confirm_with_nvcc(b, l, code, judge(b, l, exercise_of(l), code)).result == PASSED)
        record_pass(l, code);
    return code && progress_of(l) == DONE;
}

bool run_with_student_code(const builder *b, const lesson *l, purpose why)
{
    source *sources = arena_alloc((size_t)(l->dependency_count + 1) * sizeof *sources);
    words own = {0}, filled = {0};
    bool unfinished = false;
    for (int i = 0; i < l->dependency_count; i++) {
        const lesson *piece = l->dependencies[i];
        const char *code = read_text(exercise_of(piece));
        bool finished = is_finished(b, piece, code);

        /* A demo runs the current exercise even if it fails, so the student can see what is
         * wrong. */
        bool use_unfinished =
            !finished && code && piece == l && why == DEMO && progress_of(l) == STARTED;
        unfinished |= use_unfinished;
        sources[i] = finished || use_unfinished
                         ? (source){piece, exercise_of(piece), code, finished}
                         : lesson_source(piece, with_ending(piece, "solution"));
        add_word(finished || use_unfinished ? &own : &filled, piece->name);
    }
    const char *path = path_in(l->name, main_file(why)), *code = read_text(path);
    if (!code) {
        printf("Cannot read %s: %s\n", path, read_problem());
        return false;
    }
    sources[l->dependency_count] = (source){l, path, code, false};

    printf("%s\n", coloured(stdout, BOLD, text("Running %s", path)));
    if (own.count > 0)
        print_wrapped(
            stdout, PLAIN, "Your own code: ",
            text("%s%s", joined(own, ", "), unfinished ? " (which does not pass yet)" : ""));
    if (filled.count > 0)
        print_wrapped(stdout, PLAIN, "Filled in from the solution: ", joined(filled, ", "));
    const builder *gpu = needs_cuda(l) ? gpu_builder(b) : NULL;
    if (needs_cuda(l) && !missing_cxx_advice())
        puts(where_kernels_run(gpu ? gpu : b));
    putchar('\n');
    verdict v = run_program(gpu ? gpu : b, l, sources, why, l->name, true);
    if (gpu && v.result != PASSED && !interrupted() && explain_unusable_gpu(gpu)) {
        printf("\n%s\n\n", where_kernels_run(b));
        v = run_program(b, l, sources, why, l->name, true);
    } else if (gpu) {
        b = gpu;
    }
    v.printed = NULL;
    if (v.result != PASSED && !interrupted())
        print_verdict(stdout, v);

    /* A compiler's error already names its file, and so does a TODO(). */
    bool lacks_file = v.result == WRONG || v.result == STOPPED ||
                      (v.result == BUILD_FAILED && strstr(v.headline, " is defined twice"));
    if (lacks_file && own.count > 0 && !interrupted())
        print_cause((run){b, l, sources, why, l->name, .seconds = time_limit(why)}, own, unfinished,
                    v.result != BUILD_FAILED);
    return v.result == PASSED;
}
