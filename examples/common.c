#include "common.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void print_help(FILE *file, options o)
{
    fprintf(file, "Usage: %s [OPTION...]%s\n\n%s\n\n", o.name, o.file_is ? " [FILE]" : "", o.about);
    if (o.file_is)
        fprintf(file, "  FILE         %s\n", o.file_is);
    fprintf(file, "  --epochs N   passes over the data (%" PRId64 ")\n", o.epochs);
    fprintf(file, "  --seed N     the seed of the random numbers (%" PRId64 ")\n", o.seed);
    fprintf(file, "  --plot FILE  the SVG file for a plot of the loss (%s)\n", o.plot);
    if (o.output)
        fprintf(file, "  --out FILE   %s (%s)\n", o.output_is, o.output);
    fprintf(file, "\nSTEPGRAD_DEVICE=cuda moves tensors to a GPU.\n");
}

static _Noreturn void refuse(options o, const char *argument, const char *problem)
{
    fprintf(stderr, "%s: %s %s. Try --help.\n", o.name, argument, problem);
    exit(2);
}

static int64_t whole_number(options o, const char *option, const char *value, int64_t least)
{
    char *end;
    long long number = strtoll(value, &end, 10);
    if (end == value || *end || number < least || number > INT32_MAX)
        refuse(o, option,
               least ? "needs a whole number from 1 to 2147483647"
                     : "needs a whole number from 0 to 2147483647");
    return number;
}

options read_options(int argc, char **argv, options defaults)
{
    static const struct option known[] = {{"epochs", required_argument, NULL, 'e'},
                                          {"seed", required_argument, NULL, 's'},
                                          {"plot", required_argument, NULL, 'p'},
                                          {"out", required_argument, NULL, 'o'},
                                          {0}};
    options o = defaults;
    while (optind < argc) {
        const char *word = argv[optind];
        /* "-:" keeps the arguments in order, and leaves the error messages to us. */
        int index = -1, found = getopt_long(argc, argv, "-:", known, &index);
        if (index >= 0 && strcmp(word + 2, known[index].name) != 0)
            found = '?'; /* options must be written in full: --epoch is a mistake */

        if (found == 'e' && optarg) {
            o.epochs = whole_number(o, word, optarg, 1);
        } else if (found == 's' && optarg) {
            o.seed = whole_number(o, word, optarg, 0);
        } else if (found == 'p') {
            o.plot = optarg;
        } else if (found == 'o' && o.output) {
            o.output = optarg;
        } else if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
            print_help(stdout, defaults);
            exit(EXIT_SUCCESS);
        } else if (word[0] != '-' && o.file_is && o.file == defaults.file) {
            o.file = word;
        } else {
            refuse(o, word, found == ':' ? "needs a value" : "is not expected");
        }
    }
    return o;
}

monitor monitor_new(options o, int64_t steps_in_an_epoch)
{
    int64_t steps = o.epochs * steps_in_an_epoch;
    return (monitor){.options = o,
                     .bar = sg_progress_new(stdout, "training", steps),
                     .plot = sg_plot_new(o.name, "step", "loss"),
                     .steps = steps};
}

/* One batch's loss is noisy, so each point of the plot is the mean of several. */
void monitor_step(monitor *m, double loss)
{
    enum { MOST_POINTS = 200 };
    m->done++, m->pooled++;
    m->sum += loss;
    double mean = m->sum / (double)m->pooled;
    sg_progress_update(m->bar, m->done, "epoch %" PRId64 "  loss %.3f",
                       1 + (m->done - 1) / (m->steps / m->options.epochs), mean);
    if (m->done == 1 || m->pooled * MOST_POINTS >= m->steps || m->done == m->steps) {
        sg_plot_curve(m->plot, "training", (double)m->done, mean);
        m->sum = 0, m->pooled = 0;
    }
}

void monitor_finish(monitor *m)
{
    sg_progress_free(m->bar);
    sg_plot_save(m->plot, m->options.plot);
    sg_plot_free(m->plot);
    printf("The loss is plotted in %s\n", m->options.plot);
}
