#include "config.h" /* first, since it asks for the POSIX functions */

#include "debug/layout.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): only glibc declares it */

/* Sizes are in points, and fit the text that page/drawing.js puts in a box. dot wants inches, of 72
 * points each. */
static void put_box(FILE *file, const sg_picture *picture, int k)
{
    const sg_node *node = picture->nodes[k];
    bool is_array = sg_data_of(node).shape.rank > 0;
    double number = (double)picture->index.numbers[sg_position_of(&picture->index, node)];
    double op = (double)strlen(node->op->name);
    double name = node->label ? (double)strlen(node->label)
                              : log10(1 + number) + 2 + (node->input_count ? 0 : op);
    double width = fmin(fmax(is_array ? 200 : 150, 28 + 13 * name + 8 * op), 300);
    double height = is_array ? 132 : node->wants_grad ? 90 : 66;
    if (sg_is_plain_number(node))
        width = 84, height = 36;
    fprintf(file, "%d [width=%s, height=%s];\n", k, sg_number_text('f', 3, width / 72).text,
            sg_number_text('f', 3, height / 72).text);
}

static void put_boxes(FILE *file, const sg_picture *picture)
{
    fputs("digraph { rankdir=LR; ranksep=0.7; nodesep=0.45; nslimit=5; mclimit=0.5;\n"
          "node [shape=box, fixedsize=true, label=\"\"]; edge [arrowhead=none];\n",
          file);
    for (int k = 0; k < picture->count; k++) {
        const sg_node *node = picture->nodes[k];
        put_box(file, picture, k);
        for (int i = 0; i < node->input_count && i < picture->inputs; i++)
            if (sg_drawn_input(picture, node, i) >= 0)
                fprintf(file, "%d -> %d;\n", sg_drawn_input(picture, node, i), k);
    }
    fputs("}\n", file);
}

/* Runs dot, without a shell. It reads one file and writes to the other. */
static bool run_dot(FILE *in, FILE *out)
{
    posix_spawn_file_actions_t actions;
    if (fflush(in) != 0 || fseek(in, 0, SEEK_SET) != 0 ||
        posix_spawn_file_actions_init(&actions) != 0)
        return false;
    char program[] = "dot", format[] = "-Tplain", *arguments[] = {program, format, NULL};
    pid_t child = 0;
    bool started =
        posix_spawn_file_actions_adddup2(&actions, fileno(in), STDIN_FILENO) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, fileno(out), STDOUT_FILENO) == 0 &&
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0) == 0 &&
        posix_spawnp(&child, program, &actions, NULL, arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    while (started && waitpid(child, NULL, 0) < 0 && errno == EINTR)
        continue;

    /* A program that ignores SIGCHLD gets no exit status, so we check dot's last line instead. */
    char last[sizeof "stop\n"] = "";
    return started && fseek(out, 1 - (long)sizeof last, SEEK_END) == 0 &&
           fgets(last, sizeof last, out) && strcmp(last, "stop\n") == 0 &&
           fseek(out, 0, SEEK_SET) == 0;
}

FILE *sg_lay_out(const sg_picture *picture)
{
    FILE *in = tmpfile(), *out = tmpfile();
    if (in)
        put_boxes(in, picture);
    bool done = in && out && run_dot(in, out);
    if (in)
        fclose(in);
    if (out && !done)
        fclose(out);
    return done ? out : NULL;
}

bool sg_can_lay_out(void)
{
    FILE *layout = sg_lay_out(&(sg_picture){.count = 0});
    return layout && fclose(layout) == 0;
}
