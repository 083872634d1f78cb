/* The stepgrad program. This file finds the subcommand and runs it. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include <stepgrad.h>

#include "commands.h"
#include "common/options.h"
#include "common/programs.h"

static const struct {
    const char *name, *summary;
    int (*run)(int count, char **arguments);
} commands[] = {
    {"learn", "take the course: write your own autodiff engine, lesson by lesson", learn_command},
    {"grade", "grade students' workspaces, and write CSV or Gradescope results", grade_command},
    {"problems", "write a sheet of backpropagation problems for each student", problems_command},
    {"explain", "differentiate an expression, step by step", explain_command},
    {"train", "train a network on a CSV file, and save it", train_command},
    {"predict", "apply a saved network to a CSV file", predict_command},
    {"export", "write a saved network as C that needs no library", export_command},
    {"show", "describe the contents of a data file or a model", show_command},
    {"info", "show how stepgrad was built, and which devices it finds", info_command},
};

enum { COMMAND_COUNT = sizeof commands / sizeof commands[0] };

static void usage(FILE *file)
{
    fputs("Usage: stepgrad COMMAND [ARGUMENT...]\n       stepgrad --help | --version\n\n", file);
    for (int i = 0; i < COMMAND_COUNT; i++)
        fprintf(file, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\nEach command has its own --help. Try:\n"
          "  stepgrad learn start my-course\n"
          "  stepgrad explain \"tanh(x*w + b)^2\" x=2 w=-0.5 b=1.5\n"
          "  stepgrad train data.csv --target COLUMN -o model.safetensors\n",
          file);
}

/* The library's message names a line of this program. That would not help the user, so only the
 * cause is printed. */
static void fail(const char *message, void *user)
{
    const char *name = strstr(message, "sg_"), *cause = name ? strstr(name, ": ") : NULL;
    fflush(stdout);
    fprintf(user, "stepgrad: %s\n", cause ? cause + 2 : message);
    if (!LIBRARY_FOLDER[0] && strstr(message, "was built without")) /* see tools/minimal.mk */
        fputs("This is the minimal build. For the full build, run ./quickstart in stepgrad's "
              "source folder.\n",
              user);
    exit(EXIT_FAILURE);
}

void end_on_library_errors(void)
{
    sg_on_error(fail, stderr);
}

static int run(const char *name, int count, char **arguments)
{
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(name, commands[i].name) == 0)
            return commands[i].run(count, arguments);
    if (strcmp(name, "--version") == 0) {
        printf("stepgrad %s\n", sg_version());
    } else if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 ||
               strcmp(name, "help") == 0) {
        usage(stdout);
    } else {
        if (name[0])
            fprintf(stderr, "stepgrad: there is no command \"%s\"\n\n", name);
        usage(stderr);
        return EXIT_USAGE;
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    end_on_library_errors();
    if (argc > 0)
        program_name = argv[0];
    int status = argc < 2 ? run("", 0, argv) : run(argv[1], argc - 2, argv + 2);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "stepgrad: cannot write: %s\n", strerror(errno));
    return EXIT_FAILURE;
}
