/* stepgrad learn: reads the command line, and finds the workspace and the lesson. */
#include <stdlib.h>

#include "../commands.h"
#include "../common/options.h"
#include "../common/process.h"
#include "../common/programs.h"
#include "../common/screen.h"
#include "../common/wording.h"
#include "actions.h"
#include "export.h"
#include "handout.h"
#include "verify.h"

static bool check_once(const session *s)
{
    print_heading(s);
    note_current(s->lesson);
    return check_exercise(s) && run_finale(s);
}

static const struct command {
    const char *name, *summary;
    bool (*action)(const session *s);
    bool compiles;
} commands[] = {
    {"check", "check the exercise once; the exit status is 0 only if it passes", check_once, true},
    {"read", "show the lesson's text", read_lesson, false},
    {"hint", "show one more hint", give_hint, false},
    {"run", "run the lesson's demo.c and finale.c with your own code", run_demo, true},
    {"step", "go through the lesson's example one step at a time", step_through, false},
    {"page", "write that example as an HTML page for the browser", write_page, false},
    {"solution", "show an answer to the exercise", show_solution, false},
    {"reset", "start the exercise again, and keep your code in a backup file", reset_lesson, false},
    {"list", "list the lessons, and show which ones you have done", list_lessons, false},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static const char *help(void)
{
    const char *list = "";
    for (int i = 0; i < COMMAND_COUNT; i++)
        list = text("%s  %-9s %s\n", list, commands[i].name, commands[i].summary);
    return text(
        "Usage: stepgrad learn start DIR    begin or continue the course in DIR\n"
        "       stepgrad learn init DIR     only make the workspace; no file is overwritten\n"
        "       stepgrad learn [LESSON]     check the exercise each time that you save it\n"
        "       stepgrad learn COMMAND [LESSON]\n"
        "       stepgrad learn export DIR   write your code as a project of its own, in DIR\n\n"
        "A workspace is the folder that holds your exercises. Use these commands inside it:\n%s\n"
        "LESSON is a number or a name, such as 7 or order. The default is the lesson whose\n"
        "folder you are in, or else your current lesson. The variable CC names the compiler.\n\n"
        "For instructors:\n"
        "  --lessons DIR       add your own lessons, or use a handout; a workspace remembers DIR\n"
        "  verify [LESSON...]  test the starters, solutions, mistakes and quoted output\n"
        "  --solutions         make verify test only the solutions, which is quicker\n"
        "  handout DIR         write a copy of the course that has no solutions\n"
        "  --solutions LIST    make handout include these solutions, such as 1-8,12\n",
        list);
}

/* The lessons tell the student to type `stepgrad`, but a build folder is not on the PATH. */
static const char *advice_on_path(void)
{
    const char *folder = folder_of(own_program());
    if (ends_with(folder, "/.libs")) /* Libtool keeps the real program there */
        folder = folder_of(folder);
    return find_program("stepgrad")
               ? ""
               : text("To use the stepgrad command in this shell, run: export PATH=%s:\"$PATH\"\n",
                      quoted(folder));
}

static void print_news(FILE *file, const workspace *w)
{
    if (w->news)
        print_wrapped(file, PLAIN, "", w->news);
}

static bool watch_or_check(session *s)
{
    s->builder = new_builder(s->workspace.course, cache_folder());
    if (is_terminal(stdin) && is_terminal(stdout))
        return watch(s);
    print_news(stdout, &s->workspace);
    printf("The input or the output is not a terminal, so the exercise is checked only once.\nThe "
           "lesson's text is in %s/%s/README.md.\n\n",
           s->workspace.folder, s->lesson->name);
    return check_once(s);
}

static bool begin(const char *folder, const char *lessons, bool go_on)
{
    session s = {.workspace = make_workspace(folder, lessons)};
    s.lesson = current_lesson(&s.workspace);
    bool done = !go_on || watch_or_check(&s);
    if (!go_on)
        print_news(stdout, &s.workspace);
    if (!go_on)
        printf("%s is a workspace with %s. Its README.md says how to work. To begin:\n"
               "  cd %s && stepgrad learn\n",
               s.workspace.folder, counted(s.workspace.course->count, "lesson"),
               quoted(s.workspace.folder));
    fputs(advice_on_path(), stdout);
    return done;
}

static bool in_workspace(words given, const char *lessons)
{
    const struct command *command = NULL;
    for (int i = 0; i < COMMAND_COUNT && given.count > 0; i++)
        if (same(given.at[0], commands[i].name))
            command = &commands[i];
    int first = command ? 1 : 0;
    if (command && given.count > 2)
        misuse("%s takes one lesson", command->name);
    if (!command && given.count > 1)
        misuse("there is no command %s", cited(given.at[0]));

    session s = {.workspace = open_workspace(lessons)};
    const char *name = given.count > first ? given.at[first] : NULL;
    s.lesson = name ? find_lesson(s.workspace.course, name) : current_lesson(&s.workspace);
    if (!s.lesson)
        misuse("there is no %s %s: `stepgrad learn list` names the lessons",
               command ? "lesson" : "command or lesson", cited(name));
    words matches = name ? matching_lessons(s.workspace.course, name) : (words){0};
    if (matches.count > 1)
        fprintf(stderr,
                "%s names two lessons: %s. This is %s. For the other, give its full name.\n",
                cited(name), joined(matches, " and "), s.lesson->name);
    if (command)
        print_news(stderr, &s.workspace);
    if (command && command->compiles)
        s.builder = new_builder(s.workspace.course, cache_folder());
    return command ? command->action(&s) : watch_or_check(&s);
}

static bool learn(words given, const char *lessons, const char *solutions)
{
    const char *name = given.count > 0 ? given.at[0] : "";
    if (same(name, "help"))
        return fputs(help(), stdout) >= 0;
    if (same(name, "verify"))
        return verify(load_course(lessons), (words){given.at + 1, given.count - 1},
                      solutions != NULL);
    if (solutions && !same(name, "handout"))
        misuse("--solutions is an option of handout and verify only");
    if (!same(name, "init") && !same(name, "start") && !same(name, "export") &&
        !same(name, "handout"))
        return in_workspace(given, lessons);
    if (given.count != 2)
        misuse("%s takes one folder; a name with spaces needs quotes", name);
    if (same(name, "handout"))
        return write_handout(given.at[1], lessons, solutions);
    if (same(name, "export"))
        return export_project(given.at[1], lessons);
    return begin(given.at[1], lessons, same(name, "start"));
}

/* --solutions has a value only for this command, so it must be known before the options are read.
 */
static bool is_handout_command(int count, char **arguments)
{
    int i = 0;
    while (i < count && arguments[i][0] == '-')
        i += same(arguments[i], "--lessons") ? 2 : 1;
    return i < count && same(arguments[i], "handout");
}

int learn_command(int count, char **arguments)
{
    const char *lessons = NULL, *solutions = NULL;
    const option options[] = {
        {"--lessons", .value = &lessons},
        {"--solutions", .value = &solutions, .is_switch = !is_handout_command(count, arguments)},
        {0}};
    words given = read_options("learn", help(), options, count, arguments);
    make_paths_absolute(); /* the work is done within the workspace */
    catch_interrupts(BREAK_WAITS);
    bool done = learn(given, lessons, solutions);
    pass_on_interrupt();
    arena_release(NULL);
    return done ? EXIT_SUCCESS : EXIT_FAILURE;
}
