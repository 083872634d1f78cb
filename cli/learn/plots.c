#include "plots.h"

#include <stdlib.h>
#include <string.h>

#include <stepgrad.h>

#include "../commands.h"
#include "../course/verdict.h"

/* A rectangle of the plot in which the classifier predicts one class. */
typedef struct patch {
    const char *name;
    double left, right, bottom, top;
    const struct patch *next;
} patch;

static const char *class_at(double x, double y, void *patches)
{
    for (const patch *p = *(const patch **)patches; p; p = p->next)
        if (p->left <= x && x <= p->right && p->bottom <= y && y <= p->top)
            return p->name;
    return NULL;
}

static double number(words fields, int i)
{
    return strtod(fields.at[i], NULL);
}

static void add_to_plot(sg_plot *plot, words fields, const patch **patches)
{
    if (same(fields.at[0], "curve") && fields.count == 4) {
        sg_plot_curve(plot, fields.at[1], number(fields, 2), number(fields, 3));
    } else if (same(fields.at[0], "dot") && fields.count == 4) {
        sg_plot_dot(plot, fields.at[1], number(fields, 2), number(fields, 3));
    } else if (same(fields.at[0], "log-y")) {
        sg_plot_log_y(plot, true);
    } else if (same(fields.at[0], "patch") && fields.count == 6) {
        patch *p = arena_alloc(sizeof *p);
        *p = (patch){fields.at[1],      number(fields, 2), number(fields, 3),
                     number(fields, 4), number(fields, 5), *patches};
        *patches = p;
        sg_plot_regions(plot, class_at, (void *)patches);
    }
}

/* An error in a plot must not end stepgrad. */
static void print_plot_error(const char *message, void *failed)
{
    printf("The plot cannot be drawn: %s\n", message);
    *(bool *)failed = true;
}

words save_plots(const char *output, const char *folder)
{
    words lines = lines_of(output), saved = {0};
    sg_plot *plot = NULL;
    const patch *patches = NULL;
    bool failed = false;
    sg_on_error(print_plot_error, &failed);
    for (int i = 0; i < lines.count && !failed; i++) {
        const char *marker = strstr(lines.at[i], REPORT);
        if (!marker)
            continue;
        words fields = split(marker + strlen(REPORT), '\t');
        if (same(fields.at[0], "plot") && fields.count == 4) {
            sg_plot_free(plot);
            plot = sg_plot_new(fields.at[1], fields.at[2], fields.at[3]);
            patches = NULL;
        } else if (plot && same(fields.at[0], "save") && fields.count == 2) {
            const char *path = text("%s/%s.svg", folder, replaced(fields.at[1], '/', "-"));
            if (sg_plot_save(plot, path) == 0)
                add_word(&saved, path);
        } else if (plot) {
            add_to_plot(plot, fields, &patches);
        }
    }
    sg_plot_free(plot);
    end_on_library_errors();
    return saved;
}
