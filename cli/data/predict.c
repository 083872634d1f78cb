/* stepgrad predict: runs a saved network on each row of a table. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "../commands.h"
#include "network.h"
#include "table.h"

static const char help[] =
    "Usage: stepgrad predict MODEL.safetensors DATA.csv [--device NAME]\n\n"
    "Applies a model from stepgrad train to a table, whose columns are matched by name.\n"
    "It writes CSV: a header, and then the prediction for each row. For classification it\n"
    "also writes the probability of each class. A file named - is standard input.\n";

/* Without names, the columns must be in the same order as in training. The target may be absent. */
static void match_by_position(const model *m, source from, int64_t *columns)
{
    int64_t count = sg_table_columns(from.table);
    bool lacks_target = count == m->column_count - 1;
    if (count != m->column_count && !lacks_target)
        die("%s has %s, which are matched by position, but the model was trained on %" PRId64
            ", the target included%s",
            shown(from.path), counted(count, "column"), m->column_count,
            sg_table_has_header(from.table) ? "" : ". If its first row is a header, add --header");
    for (int i = 0; i < m->input_count; i++) {
        int64_t position = m->inputs[i].position;
        columns[i] = position - (lacks_target && position > m->target.position);
    }
}

static void match_by_name(const model *m, source from, int64_t *columns)
{
    words missing = {0};
    for (int i = 0; i < m->input_count; i++)
        if ((columns[i] = sg_table_find(from.table, m->inputs[i].name)) < 0)
            add_word(&missing, m->inputs[i].name);
    if (missing.count)
        die("%s lacks %s, which the model needs: %s%s", shown(from.path), some_of(missing),
            column_names(from.table),
            missing.count == m->input_count ? ". If it has no header, add --no-header" : "");
}

/* A header with names such as 2019 and 2020 looks like data, and would get a prediction. */
static void refuse_names_as_data(const model *m, source from)
{
    int alike = 0;
    for (int i = 0; i < m->input_count; i++)
        alike += same(m->inputs[i].name, sg_table_text(from.table, 0, from.columns[i]));
    if (2 * alike > m->input_count)
        die("%s starts with the names of the model's columns: add --header, or else --no-header",
            shown(from.path));
}

static bool was_trained_with_names(const model *m)
{
    return !same(m->target.name, text("column%" PRId64, m->target.position + 1));
}

static void match_columns(const model *m, source from, int flags, int64_t *columns)
{
    bool has_header = sg_table_has_header(from.table);
    if (has_header &&
        (was_trained_with_names(m) || sg_table_find(from.table, m->inputs[0].name) >= 0)) {
        match_by_name(m, from, columns);
        return;
    }
    match_by_position(m, from, columns);
    if (!has_header && !(flags & SG_NO_HEADER))
        refuse_names_as_data(m, from);
    fputs("The columns are assumed to be in the same order as in training.\n", stderr);
}

static void report_problems(const model *m, source from, const cell_problems *found)
{
    for (int i = 0; i < m->input_count; i++) {
        const feature *f = &m->inputs[i];
        if (found[i].missing)
            fprintf(stderr, "%s has %s%s.\n", cited(f->name),
                    counted(found[i].missing, "missing value"),
                    f->categories.count ? "" : text(": the mean, %g, is used instead", f->mean));
        if (found[i].unknown)
            fprintf(stderr,
                    "%s has an unknown category in %s, such as %s on line %" PRId64
                    ": it is treated as missing.\n",
                    cited(f->name), counted(found[i].unknown, "row"),
                    cited(sg_table_text(from.table, found[i].first_unknown, from.columns[i])),
                    sg_table_line(from.table, found[i].first_unknown));
    }
}

static void put_classes(const feature *target, sg_array logits)
{
    int classes = target->categories.count;
    words cells = {0};
    fputs(as_cell(target->name), stdout);
    for (int k = 0; k < classes; k++) {
        add_word(&cells, as_cell(target->categories.at[k]));
        printf(",%s", as_cell(text("p(%s)", target->categories.at[k])));
    }
    putchar('\n');
    for (int64_t r = 0; r < logits.shape.dim[0]; r++) {
        const float *row = (const float *)logits.data + r * classes;
        double total = log_sum_exp(row, classes);
        fputs(cells.at[argmax(row, classes)], stdout);
        for (int k = 0; k < classes; k++)
            printf(",%.6f", exp(row[k] - total));
        putchar('\n');
    }
}

/* Prints the 7 digits of a float32, and more if the mean is large compared with the scale. */
static void put_regression(const feature *target, sg_array outputs)
{
    int digits = 7 + (int)fmin(10, log10(1 + fabs(target->mean) / target->scale));
    puts(as_cell(target->name));
    for (int64_t r = 0; r < outputs.shape.dim[0]; r++)
        printf("%.*g\n", digits, ((const float *)outputs.data)[r] * target->scale + target->mean);
}

static void predict(const model *m, source from, const char *device)
{
    row_list rows = {arena_alloc(sg_table_rows(from.table) * sizeof(int64_t)),
                     sg_table_rows(from.table)};
    for (int64_t r = 0; r < rows.count; r++)
        rows.at[r] = r;
    cell_problems *found = arena_alloc(m->input_count * sizeof *found);
    sg_array x = encode_inputs(m, from, rows, found);
    report_problems(m, from, found);
    network net = network_of(m, device);
    sg_array outputs = outputs_for(&net, x);
    if (classifies(m))
        put_classes(&m->target, outputs);
    else
        put_regression(&m->target, outputs);
    sg_array_free(x);
    sg_array_free(outputs);
    sg_graph_free(net.graph);
}

int predict_command(int count, char **arguments)
{
    const char *device = NULL;
    const option options[] = {{"--device", .value = &device}, {0}};
    command_line line = read_command_line("predict", help, options, count, arguments);
    if (line.operands.count != 2)
        misuse("predict takes a model and a CSV file");
    model m = load_model(line.operands.at[0]);
    sg_table *table = sg_table_load(line.operands.at[1], line.table_flags);
    put_notes(stderr, table);
    int64_t *columns = arena_alloc(m.input_count * sizeof *columns);
    source from = {table, line.operands.at[1], columns};
    match_columns(&m, from, line.table_flags, columns);
    predict(&m, from, device);
    sg_table_free(table);
    free_model(&m);
    return EXIT_SUCCESS;
}
