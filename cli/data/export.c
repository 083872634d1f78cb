/* stepgrad export: writes a saved network as C. The encoding of a row is built from ops, so that it
 * becomes a part of the exported graph. */
#include <math.h>
#include <stdlib.h>

#include "../commands.h"
#include "../common/options.h"
#include "network.h"

static const char help[] =
    "Usage: stepgrad export MODEL.safetensors -o DIR/NAME\n\n"
    "Writes a model from stepgrad train as DIR/NAME.c and DIR/NAME.h, which need no library.\n"
    "They include the scaling, the categories and the class names. NAME.h says how to call it.\n\n"
    "  -o, --output DIR/NAME   where to write them; NAME is also the prefix of their C names\n";

/* Each input of the network comes from one column x. With u = (x - shift) / scale, it is u for a
 * number, sin(u) for a cycle of a date, and 1 where u is 0 for a category. */
enum { COLUMN, SHIFT, SCALE, IS_CYCLE, IS_CATEGORY, RECIPE_SIZE };

static void describe_input(double recipe[RECIPE_SIZE], const feature *f, int64_t k)
{
    recipe[SHIFT] = f->categories.count ? (double)k : f->mean;
    recipe[SCALE] = f->categories.count ? 1 : f->scale;
    recipe[IS_CATEGORY] = f->categories.count > 0;
    recipe[IS_CYCLE] = !f->categories.count && k > 0;
    if (recipe[IS_CYCLE] != 0) { /* a cosine is a sine that starts a quarter of a cycle earlier */
        double days = f->cycles[(k - 1) / 2];
        recipe[SHIFT] = k % 2 ? 0 : -days / 4;
        recipe[SCALE] = days / (2 * acos(-1));
    }
}

/* Does what encode_inputs does, for one row in which NaN is a missing cell. */
static sg_tensor *encoded(sg_graph *g, const model *m, sg_tensor *row)
{
    sg_shape shape = SG_SHAPE(input_width(m));
    double *table = arena_alloc(RECIPE_SIZE * shape.dim[0] * sizeof *table), any[RECIPE_SIZE] = {0};
    for (int64_t i = 0, at = 0; i < m->input_count; i++)
        for (int64_t k = 0; k < feature_width(&m->inputs[i]); k++, at++) {
            double recipe[RECIPE_SIZE] = {[COLUMN] = (double)i};
            describe_input(recipe, &m->inputs[i], k);
            for (int part = 0; part < RECIPE_SIZE; part++)
                any[part] += table[part * shape.dim[0] + at] = recipe[part];
        }
    static const char *const names[] = {"column", "shift", "scale", "is cycle", "is category"};
    sg_tensor *parts[RECIPE_SIZE];
    for (int part = 0; part < RECIPE_SIZE; part++) {
        sg_tensor *numbers = sg_const(g, sg_view(table + part * shape.dim[0], shape));
        sg_dtype type = part == COLUMN ? SG_I32 : part >= IS_CYCLE ? SG_U8 : SG_F64;
        parts[part] = sg_label(sg_const(g, sg_cast(numbers, type)->data), names[part]);
    }
    sg_tensor *x = shape.dim[0] > m->input_count ? sg_gather(row, 0, parts[COLUMN]) : row;
    sg_tensor *u = sg_div(sg_sub(x, parts[SHIFT]), parts[SCALE]), *inputs = u;
    if (any[IS_CYCLE] > 0)
        inputs = sg_where(parts[IS_CYCLE], sg_sin(u), inputs);
    if (any[IS_CATEGORY] > 0)
        inputs = sg_where(parts[IS_CATEGORY], sg_less(sg_abs(u), 0.5), inputs);
    return sg_cast(sg_where(sg_less(sg_abs(u), INFINITY), inputs, 0), SG_F32);
}

static sg_export_list list_of(const char *name, words items)
{
    return (sg_export_list){name, (const char *const *)items.at, items.count};
}

static const char *unit_text(const feature *f)
{
    return same(f->unit, "date") ? "days since 1970-01-01"
           : f->unit[0]          ? text("a number, in %s", f->unit)
                                 : "a number";
}

/* Gives the options their comment and their lists of names. */
static void describe_model(const model *m, sg_export_options *o)
{
    sg_export_list *lists = arena_alloc((m->input_count + 2) * sizeof *lists);
    words lines = one_word("The input is one row of the table. Give NAN for a missing cell."),
          columns = {0};
    for (int i = 0; i < m->input_count; i++) {
        const feature *f = &m->inputs[i];
        add_word(&columns, f->name);
        add_word(&lines, text("    input_0[%d]  %s: %s", i, f->name,
                              f->categories.count ? text("an index into the list categories_%d", i)
                                                  : unit_text(f)));
        if (f->categories.count)
            lists[o->list_count++] = list_of(text("categories_%d", i), f->categories);
    }
    add_word(&lines,
             text("It predicts %s, as %s.", m->target.name,
                  classifies(m) ? "an index into the list classes" : unit_text(&m->target)));
    lists[o->list_count++] = list_of("columns", columns);
    if (classifies(m))
        lists[o->list_count++] = list_of("classes", m->target.categories);
    o->lists = lists;
    o->comment = joined(lines, "\n");
}

int export_command(int count, char **arguments)
{
    const char *path = NULL;
    const option options[] = {{"--output", .value = &path}, {"-o", .value = &path}, {0}};
    words operands = read_options("export", help, options, count, arguments);
    if (operands.count != 1 || !path)
        misuse("export takes a model, and -o DIR/NAME");
    model m = load_model(operands.at[0]);
    network net = network_of(&m, "cpu");
    sg_export_options o = {.report = stdout};
    double *example = arena_alloc(m.input_count * sizeof *example); /* for the self-test */
    for (int i = 0; i < m.input_count; i++)
        example[i] = m.inputs[i].categories.count ? 0 : m.inputs[i].mean + m.inputs[i].scale / 2;
    sg_tensor *row =
        sg_label(sg_const(net.graph, sg_view(example, SG_SHAPE(m.input_count))), "row");
    sg_tensor *y = forward(&net, encoded(net.graph, &m, row));
    o.inputs[0] = row;
    if (classifies(&m)) {
        o.outputs[0] = sg_label(sg_cast(sg_argmax(y, 0), SG_I32), "class");
        o.outputs[1] = sg_label(sg_softmax(y, 0), "probabilities");
    } else {
        o.outputs[0] = sg_label(sg_add(sg_mul(sg_cast(y, SG_F64), m.target.scale), m.target.mean),
                                "prediction");
    }
    describe_model(&m, &o);
    sg_export_at(path, &o, NULL);
    sg_graph_free(net.graph);
    free_model(&m);
    return EXIT_SUCCESS;
}
