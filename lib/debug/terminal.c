/* Stepping through backward at a prompt, as in a debugger. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "debug/source.h"
#include "debug/stepper.h"

static const char help[] = "  next (or Enter)   take one step\n"
                           "  back              undo one step\n"
                           "  print NAME        show a node, such as w or #3\n"
                           "  run NAME          go on to the next step at that node\n"
                           "  continue          finish this backward pass\n"
                           "  quit              finish it, and do not pause in later ones\n"
                           "The first letter of a command is enough.\n";

typedef struct {
    sg_stepper *stepper;
    sg_printer printer;
} session;

static void put_source(const sg_printer *printer, sg_site site)
{
    sg_colour(printer, "2");
    sg_putf(printer, "%s%s%s", site ? site : "", site ? ": " : "", sg_source_line(site).text);
    sg_colour(printer, "");
    if (site)
        fputc('\n', printer->file);
}

static void show_step(const session *s)
{
    const sg_step *step = &s->stepper->step;
    if (step->number == 0) {
        fputs("This is the start. Only the root has its gradient.\n", s->printer.file);
        return;
    }
    fprintf(s->printer.file, "\nStep %" PRId64 " of %" PRId64 "%s\n", step->number, step->count,
            step->number == step->count ? ", the last" : "");
    put_source(&s->printer, step->site);
    sg_put_step(&s->printer, step);
}

static bool is_named(const sg_index *index, int64_t position, const char *name)
{
    const sg_node *node = index->nodes[position];
    if (node->label)
        return strcmp(node->label, name) == 0;
    char number[32];
    snprintf(number, sizeof number, "#%" PRId64, index->numbers[position]);
    size_t prefix =
        strncmp(name, node->op->name, strlen(node->op->name)) ? 0 : strlen(node->op->name);
    return index->numbers[position] && strcmp(name + prefix, number) == 0;
}

/* If several nodes have the same label, this finds the one nearest to the root. */
static sg_node *find(const session *s, const char *name)
{
    const sg_index *index = &s->stepper->index;
    for (int64_t position = index->count - 1; position >= 0; position--)
        if (is_named(index, position, name))
            return index->nodes[position];
    sg_putf(&s->printer, "There is no node \"%s\" under this root.", name);
    fputc('\n', s->printer.file);
    return NULL;
}

static void print_array(FILE *file, const char *what, sg_array x)
{
    if (x.shape.rank > 0)
        fprintf(file, "%s, %s of shape %s:\n", what, sg_dtype_name(x.dtype),
                sg_shape_text(&x.shape).text);
    else
        fprintf(file, "%s ", what);
    sg_array_print(file, x, NULL);
}

static void print_node(const session *s, const char *name)
{
    const sg_stepper *stepper = s->stepper;
    sg_node *root = stepper->index.nodes[stepper->index.count - 1];
    sg_node *node = name[0] ? find(s, name) : stepper->step.number ? stepper->step.node : root;
    if (!node)
        return;
    put_source(&s->printer, node->site);
    sg_put_name(&s->printer, node);
    sg_put(&s->printer, " = ");
    sg_put_formula(&s->printer, node);
    fputc('\n', s->printer.file);
    print_array(s->printer.file, "data", sg_data_of(node));
    if (node->has_grad)
        print_array(s->printer.file, "grad", sg_grad_of(node));
    else
        fputs(node->wants_grad ? "grad has not arrived yet\n" : "grad is not needed\n",
              s->printer.file);
}

/* A leaf has no step of its own, so any step that adds to its gradient counts. */
static bool is_step_at(const sg_index *index, const sg_node *node, const char *name)
{
    for (int i = 0; i < node->input_count; i++)
        if (sg_gets_grad(node, i) && node->inputs[i]->op->role != SG_COMPUTED &&
            is_named(index, sg_position_of(index, node->inputs[i]), name))
            return true;
    return is_named(index, sg_position_of(index, node), name);
}

static void run_to(const session *s, const char *name)
{
    sg_stepper *stepper = s->stepper;
    if (!find(s, name))
        return;
    int64_t goal = stepper->step.number;
    while (goal < stepper->step.count && !is_step_at(&stepper->index, stepper->plan[goal], name))
        goal++;
    if (goal == stepper->step.count) {
        fputs("No later step is at that node.\n", s->printer.file);
        return;
    }
    while (stepper->step.number <= goal)
        if (!sg_stepper_next(stepper))
            return;
    show_step(s);
}

/* Returns the command's first letter, or '?'. The rest of the line is left in `name`. */
static int read_command(const session *s, char *name, int size)
{
    static const char *const commands[] = {"next", "back", "print", "run", "continue", "quit"};
    fputs("(stepgrad) ", s->printer.file);
    fflush(s->printer.file);
    if (!fgets(name, size, stdin)) {
        fputc('\n', s->printer.file);
        clearerr(stdin); /* the program may want to read later */
        return 'q';
    }
    size_t end = strlen(name);
    while (end > 0 && strchr(" \t\r\n", name[end - 1]))
        name[--end] = '\0';
    const char *word = name + strspn(name, " \t");
    size_t length = strcspn(word, " \t");
    int letter = '?';
    for (size_t i = 0; letter == '?' && i < sizeof commands / sizeof commands[0]; i++)
        if (strncmp(word, commands[i], length) == 0)
            letter = (unsigned char)commands[i][0];
    const char *rest = word + length + strspn(word + length, " \t");
    memmove(name, rest, strlen(rest) + 1);
    return letter;
}

/* Returns the command that ended the loop. */
static int command_loop(const session *s)
{
    char name[1024] = "";
    for (int command = 'n';; command = read_command(s, name, sizeof name)) {
        if (command == 'c' || command == 'q' || (command == 'n' && sg_stepper_at_end(s->stepper)))
            return command;
        if (command == 'n' || command == 'b') {
            (command == 'n' ? sg_stepper_next : sg_stepper_back)(s->stepper);
            if (!s->stepper->failed)
                show_step(s);
        } else if (command == 'p') {
            print_node(s, name);
        } else if (command == 'r' && name[0]) {
            run_to(s, name);
        } else {
            fputs(help, s->printer.file);
        }
        if (s->stepper->failed)
            return 'c';
    }
}

static bool wants_colour(void)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    return !(no_colour && no_colour[0]) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool sg_step_on_terminal(sg_stepper *s, FILE *file, bool *again)
{
    fflush(stdout); /* so that what the program has printed comes first */
    if (!isatty(STDIN_FILENO) || !isatty(fileno(file)))
        return sg_trace_rest(s, file);
    session prompt = {s, {file, wants_colour() ? SG_COLOUR : SG_PLAIN, &s->index}};
    sg_site site = s->index.call.site;
    sg_putf(&prompt.printer,
            "Paused in backward%s%s. Enter takes a step, and h lists the commands.",
            site ? " at " : "", site ? site : "");
    fputc('\n', file);
    *again = command_loop(&prompt) != 'q';
    return sg_stepper_finish(s);
}

int sg_node_step_through(sg_node *root, FILE *file, sg_site site)
{
    sg_call call = sg_call_on(root, "step_through", site);
    sg_stepper *s = sg_not_null(call, file, "the file") ? sg_stepper_begin(root, call) : NULL;
    bool again, done = s && sg_step_on_terminal(s, file, &again);
    sg_stepper_free(s);
    return done ? 0 : -1;
}
