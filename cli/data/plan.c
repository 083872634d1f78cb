#include "config.h" /* first, since it asks for the POSIX functions */

#include "plan.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "table.h"

enum {
    FEW = 20,              /* up to this many different numbers may be categories */
    MOST_CATEGORIES = 100, /* in one input column */
    MOST_CLASSES = 1000,
    VALIDATION_EVERY = 5 /* one row in five goes to the validation set */
};

/* Numbers come first, in increasing order, and then text. */
static int in_reading_order(const void *a, const void *b)
{
    const char *first = *(char *const *)a, *second = *(char *const *)b;
    char *first_end, *second_end;
    double x = strtod(first, &first_end), y = strtod(second, &second_end);
    x = *first_end || isnan(x) ? INFINITY : x;
    y = *second_end || isnan(y) ? INFINITY : y;
    return x != y ? (x > y) - (x < y) : strcmp(first, second);
}

static void set_categories(feature *f, words names)
{
    qsort(names.at, names.count, sizeof *names.at, in_reading_order);
    f->categories = names;
    for (int i = 0; i < names.count; i++)
        for (int j = 0; j < i; j++)
            if (strcasecmp(names.at[i], names.at[j]) == 0) {
                printf("%s has both %s and %s, which are treated as different categories.\n",
                       cited(f->name), cited(names.at[j]), cited(names.at[i]));
                return;
            }
}

/* Uses only the training rows, so that nothing leaks from the validation set. */
static void set_scale(feature *f, const plan *p)
{
    survey s = p->in_training[f->position];
    for (int64_t i = 0; !isfinite(s.squares) && i < p->training.count; i++)
        if (fabs(sg_table_number(p->source.table, p->training.at[i], f->position)) > 1e100)
            refuse_cell(p->source, p->training.at[i], f->position, "is too large");
    f->mean = s.mean;
    f->scale = s.squares > 0 ? sqrt(s.squares / (double)s.numbers) : 1;
}

/* A typing mistake in a column of numbers must not turn the column into categories. A scale such as
 * 0, 1, 2, 3+ is not a mistake. */
static void refuse_stray_text(source from, int64_t column, survey s, int different,
                              const char *advice)
{
    bool is_scale = s.whole && different <= FEW && s.texts >= 3;
    bool is_numeric =
        s.numbers >= 9 * s.texts || (s.numbers > 2 * s.texts && (s.texts == 1 || !s.whole));
    if (s.texts > 0 && is_numeric && !is_scale)
        refuse_cell(
            from, s.first_text, column,
            text("is not a number, but most cells in the column are: correct it, or %s", advice));
}

static char *first_text(const plan *p, const feature *f, survey s)
{
    return text("%s on line %" PRId64,
                cited(sg_table_text(p->source.table, s.first_text, f->position)),
                sg_table_line(p->source.table, s.first_text));
}

static row_list labelled_rows(source from, int64_t target)
{
    int64_t all = sg_table_rows(from.table), first_missing = -1;
    row_list rows = {arena_alloc(all * sizeof(int64_t)), 0};
    for (int64_t r = 0; r < all; r++)
        if (sg_table_text(from.table, r, target))
            rows.at[rows.count++] = r;
        else if (first_missing < 0)
            first_missing = r;
    if (rows.count == 0)
        die("%s has no row with a value for %s", shown(from.path),
            cited(sg_table_name(from.table, target)));
    if (rows.count < all)
        printf("Left out: %s with no target, the first on line %" PRId64 ".\n",
               counted(all - rows.count, "row"), sg_table_line(from.table, first_missing));
    return rows;
}

static void choose_task(plan *p, row_list rows, task wanted)
{
    feature *f = &p->model.target;
    survey s = p->in_all_rows[f->position];
    words values = tally(p->source.table, f->position, &rows);
    if (values.count < 2)
        die("%s is %s in every row, so there is nothing to learn", cited(f->name),
            cited(values.at[0]));
    if (wanted == REGRESSION && s.texts > 0)
        refuse_cell(p->source, s.first_text, f->position,
                    "is not a number, which regression needs");
    if (wanted == ANY_TASK)
        refuse_stray_text(p->source, f->position, s, values.count, "add --task classification");
    bool repeats = 2 * (int64_t)values.count <= rows.count;
    bool are_labels =
        s.texts > 0 || values.count == 2 || (s.whole && values.count <= FEW && repeats);
    if (wanted == REGRESSION || (wanted == ANY_TASK && !are_labels)) {
        printf("Regression of %s, from %g to %g.\n", cited(f->name), s.low, s.high);
        return;
    }
    if (values.count > MOST_CLASSES || (wanted == ANY_TASK && values.count > FEW && !repeats))
        die("%s has too many different values to be classes%s", cited(f->name),
            s.texts ? text(", and %s is not a number", first_text(p, f, s)) : "");
    set_categories(f, values);
    printf("Classification of %s into %d classes: %s.\n", cited(f->name), values.count,
           some_of(values));
    if (wanted == ANY_TASK && s.texts == 0 && values.count > 2)
        puts("If those are quantities and not labels, add --task regression.");
}

/* A stratified split: the rows are shuffled, and every fifth row of each class goes to the
 * validation set, starting with the third. */
static void split_rows(plan *p, row_list rows, uint64_t seed)
{
    sg_graph *g = sg_graph_new();
    sg_seed(g, ~seed); /* not the seed that initializes the weights */
    for (int64_t i = 1; i < rows.count; i++) {
        int64_t j = (int64_t)(sg_random(g) * (double)(i + 1)), row = rows.at[i];
        rows.at[i] = rows.at[j];
        rows.at[j] = row;
    }
    sg_graph_free(g);

    sg_array labels =
        classifies(&p->model) ? encode_targets(&p->model, p->source, rows) : SG_NO_ARRAY;
    const int64_t *label = labels.data;
    int64_t seen[MOST_CLASSES] = {0};
    p->training.at = arena_alloc(rows.count * sizeof(int64_t));
    p->validation.at = arena_alloc(rows.count * sizeof(int64_t));
    for (int64_t i = 0; i < rows.count; i++) {
        row_list *part =
            seen[label ? label[i] : 0]++ % VALIDATION_EVERY == 2 ? &p->validation : &p->training;
        part->at[part->count++] = rows.at[i];
    }
    sg_array_free(labels);
    if (p->validation.count == 0)
        die("%s has too few rows for a validation set: it needs at least 3%s",
            shown(p->source.path), classifies(&p->model) ? " of one class" : "");
}

static bool is_row_number(const char *name, survey s)
{
    size_t length = strlen(name);
    bool is_id = length >= 2 && strcasecmp(name + length - 2, "id") == 0;
    return s.whole && s.counts_up && (is_id || strcasecmp(name, "index") == 0);
}

/* These two return the reason why the column cannot be used, or NULL if it can. */
static const char *plan_numbers(const plan *p, feature *f, survey s)
{
    if (s.low == s.high)
        return text("is always %g%s", s.low, s.missing ? ", or missing" : "");
    if (is_row_number(f->name, s))
        return "only numbers the rows";
    set_scale(f, p);
    if (s.missing)
        printf("%s has %s: the mean, %g, is used instead.\n", cited(f->name),
               counted(s.missing, "missing value"), f->mean);
    return NULL;
}

static const char *plan_categories(const plan *p, feature *f, survey s, bool is_forced)
{
    words values = tally(p->source.table, f->position, &p->training);
    if (!is_forced)
        refuse_stray_text(p->source, f->position, s, values.count,
                          "name the column in --categories or --ignore");
    if (values.count == 0)
        return "is empty in the training rows";
    if (values.count == 1 && s.missing == 0)
        return text("is %s in every training row", cited(values.at[0]));
    bool repeats = 2 * (int64_t)values.count <= s.numbers + s.texts && values.count < MOST_TALLIED;
    if (!is_forced && values.count > FEW && !repeats)
        return text("holds text that seldom repeats, such as %s", first_text(p, f, s));
    printf("%s has %d categor%s: %s.\n", cited(f->name), values.count,
           values.count == 1 ? "y" : "ies", some_of(values));
    if (s.numbers > s.texts && !is_forced)
        printf("  Its numbers are treated as categories, because %s is not a number.\n",
               first_text(p, f, s));
    if (values.count > MOST_CATEGORIES)
        printf("  Only the %d most common are kept. The others are encoded as all zeros.\n",
               values.count = MOST_CATEGORIES);
    if (s.missing)
        printf("  It has %s, encoded as all zeros.\n", counted(s.missing, "missing value"));
    set_categories(f, values);
    return NULL;
}

static bool *marks_for(source from, words names)
{
    bool *marked = arena_alloc(sg_table_columns(from.table) * sizeof *marked);
    for (int i = 0; i < names.count; i++) {
        bool is_list = sg_table_find(from.table, names.at[i]) < 0; /* a name may have a comma */
        words parts = is_list ? split(names.at[i], ',') : one_word(names.at[i]);
        for (int k = 0; k < parts.count; k++)
            marked[must_find(from.table, from.path, parts.at[k])] = true;
    }
    return marked;
}

static void choose_inputs(plan *p, const plan_options *w)
{
    model *m = &p->model;
    const sg_table *table = p->source.table;
    const bool *ignored = marks_for(p->source, w->ignored);
    const bool *categorical = marks_for(p->source, w->categorical);
    int64_t *columns = arena_alloc(m->column_count * sizeof *columns);
    m->inputs = arena_alloc(m->column_count * sizeof *m->inputs);
    for (int64_t c = 0; c < m->column_count; c++) {
        if (c == m->target.position || ignored[c])
            continue;
        feature f = {.name = sg_table_name(table, c), .position = c};
        survey s = p->in_all_rows[c];
        const char *reason = s.numbers + s.texts == 0    ? "is empty"
                             : s.texts || categorical[c] ? plan_categories(p, &f, s, categorical[c])
                                                         : plan_numbers(p, &f, s);
        if (reason) {
            printf("Left out: %s, which %s.\n", cited(f.name), reason);
            continue;
        }
        /* Finding the column by name reports an error if two columns have that name. */
        columns[m->input_count] = sg_table_find(table, f.name);
        m->inputs[m->input_count++] = f;
    }
    p->source.columns = columns;
    if (m->input_count == 0)
        die("%s has no column to predict %s from", shown(p->source.path), cited(m->target.name));
}

plan make_plan(const sg_table *table, const char *path, const plan_options *w, uint64_t seed)
{
    plan p = {.source = {table, path, NULL}, .model.column_count = sg_table_columns(table)};
    feature *target = &p.model.target;
    target->position = must_find(table, path, w->target);
    target->name = sg_table_name(table, target->position);
    row_list rows = labelled_rows(p.source, target->position);
    p.in_all_rows = survey_columns(table, NULL);
    choose_task(&p, rows, w->task);
    split_rows(&p, rows, seed);
    p.in_training = survey_columns(table, &p.training);
    if (!classifies(&p.model))
        set_scale(target, &p);
    choose_inputs(&p, w);
    return p;
}
