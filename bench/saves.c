/* Solves one lesson in watch mode, on a pseudo-terminal, and prints three times in seconds: from
 * the start to the first result, from there to the end of the finale, and the longest from a save
 * to its result. It runs in the lesson's folder, in a new workspace.
 *
 *     saves STEPGRAD STARTER SOLUTION
 */
#include "config.h" /* first, since it asks for the POSIX functions */

#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "clock.h"

enum { SAVES = 3 };
static const char passed[] = "✓", failed[] = "✗", keys[] = "q quit"; /* the keys are listed last */

static int terminal;
static char screen[1 << 20]; /* the output since the last save */
static size_t shown;

static _Noreturn void fail(const char *what)
{
    fprintf(stderr, "%s\nsaves: %s\n", screen, what);
    exit(EXIT_FAILURE);
}

/* Reads the output until it contains `part`, and returns the time. */
static double wait_for(const char *part)
{
    while (!strstr(screen, part)) {
        ssize_t got = 0;
        if (!strstr(screen, keys))
            got = read(terminal, screen + shown, sizeof screen - 1 - shown);
        if (got <= 0)
            fail("stepgrad learn did not print the expected result");
        shown += (size_t)got;
        screen[shown] = '\0';
    }
    return now();
}

/* Copies a file over the exercise, as if a student saved it, and returns the time. */
static double save(const char *path)
{
    const char *exercise = strcmp(strrchr(path, '.'), ".cu") == 0 ? "exercise.cu" : "exercise.c";
    FILE *from = fopen(path, "rb"), *to = fopen(exercise, "wb");
    if (!from || !to)
        fail("cannot copy the answer to the exercise");
    for (int c; (c = fgetc(from)) != EOF;)
        fputc(c, to);
    fclose(from);
    fclose(to);
    screen[shown = 0] = '\0';
    return now();
}

static void start_runner(const char *program)
{
    terminal = posix_openpt(O_RDWR | O_NOCTTY);
    if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0)
        fail("cannot open a pseudo-terminal");
    int other_side = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    pid_t child = other_side < 0 ? -1 : fork();
    if (child < 0)
        fail("cannot start stepgrad learn");
    if (child == 0) {
        close(terminal);
        for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
            dup2(other_side, stream);
        execl(program, program, "learn", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(other_side);
}

int main(int argc, char **argv)
{
    if (argc != 4)
        fail("usage: saves STEPGRAD STARTER SOLUTION");
    const char *starter = argv[2], *solution = argv[3];
    double start = save(solution);
    start_runner(argv[1]);
    double first_pass = wait_for(passed), end = wait_for(keys), slowest = 0;
    if (strstr(screen, failed))
        fail("the finale failed");

    /* The solution takes longer to check than the starter, because it runs every test case. */
    for (int i = 0; i < SAVES; i++) {
        save(starter);
        wait_for(failed);
        wait_for(keys);
        double saved = save(solution);
        slowest = fmax(slowest, wait_for(passed) - saved);
        wait_for(keys);
    }
    if (write(terminal, "q", 1) != 1 || wait(NULL) < 0)
        fail("cannot stop stepgrad learn");
    printf("%.3f %.3f %.3f\n", first_pass - start, end - first_pass, slowest);
    return EXIT_SUCCESS;
}
