/* One page that plays the graph. This file records a backward pass as JSON, and the files in page/,
 * which the build turns into the bytes below, show it. */
#include <string.h>

#include "debug/layout.h"
#include "debug/source.h"
#include "debug/stepper.h"
#include "io/writer.h"

static const unsigned char page[] = {
#include "lib/debug/page.bytes"
    0};
static const char place_of_recording[] = "/* the recording */";

enum { MOST_CELLS = 256 }; /* in a heat map */

static void put_string(const sg_printer *printer, const char *key, const char *text)
{
    fprintf(printer->file, "\"%s\":\"", key);
    sg_put(printer, text ? text : "");
    fputs("\",", printer->file);
}

/* Numbers go as strings, since JSON has no NaN or infinity. */
static void put_quantity(const sg_printer *printer, const char *key, sg_array x)
{
    FILE *file = printer->file;
    fprintf(file, "\"%s\":", key);
    if (!sg_array_ok(x)) {
        fputs("null", file);
        return;
    }
    fputs("{\"text\":\"", file);
    sg_put_array(printer, x);
    fputs("\",\"shape\":[", file);
    for (int i = 0; i < x.shape.rank; i++)
        fprintf(file, "%s%" PRId64, i ? "," : "", x.shape.dim[i]);
    fputs("],\"cells\":\"", file);
    for (int64_t i = 0; i < sg_count(x) && sg_count(x) <= MOST_CELLS; i++) {
        sg_put(printer, i ? " " : "");
        sg_put_number(printer, sg_number_at(&x, i));
    }
    fputs("\"}", file);
}

static void put_node(const sg_printer *printer, const sg_picture *picture, const sg_node *node)
{
    FILE *file = printer->file;
    fputs("{\"name\":\"", file);
    sg_put_name(printer, node);
    fputs("\",\"call\":\"", file);
    sg_put_formula(printer, node);
    fputs("\",", file);
    put_string(printer, "op", node->op->name);
    put_string(printer, "rule", node->op->formula);
    put_string(printer, "site", node->site);
    put_string(printer, "source", sg_source_line(node->site).text);
    fprintf(file, "\"leaf\":%d,\"plain\":%d,\"wantsGrad\":%d,\"hidden\":%d,\"inputs\":[",
            node->op->role != SG_COMPUTED, sg_is_plain_number(node), node->wants_grad,
            sg_hidden_inputs(picture, node));
    for (int i = 0; i < node->input_count && i < picture->inputs; i++)
        fprintf(file, "%s%d", i ? "," : "", sg_drawn_input(picture, node, i));
    fputs("],", file);
    put_quantity(printer, "data", sg_data_of(node));
    fputc(',', file);
    put_quantity(printer, "grad", node->has_grad ? sg_grad_of(node) : SG_NO_ARRAY);
    fputs("}\n", file);
}

static void put_step(const sg_printer *printer, const sg_picture *picture, const sg_step *step)
{
    FILE *file = printer->file;
    fprintf(file, "{\"node\":%d,", sg_drawn_as(picture, step->node));
    put_quantity(printer, "upstream", step->upstream);
    fputs(",\"edges\":[", file);
    for (int i = 0; i < step->edge_count; i++) {
        const sg_step_edge *edge = &step->edges[i];
        fprintf(file, "%s{\"input\":%d,\"summed\":\"", i ? "," : "", edge->input);
        sg_put_axes(printer, edge->summed_axes);
        fputs("\",", file);
        put_quantity(printer, "local", edge->local);
        fputc(',', file);
        put_quantity(printer, "contribution", edge->contribution);
        fputc(',', file);
        put_quantity(printer, "total", edge->total);
        fputc('}', file);
    }
    fputs("]}\n", file);
}

/* A root of many numbers gets a gradient of ones: that of their sum. */
static sg_stepper *begin_backward(sg_node *root, sg_call call)
{
    sg_tensor *t = sg_as_tensor(root);
    if (!t)
        return sg_stepper_begin(root, call);
    if (!sg_backward_prepare(root, call) || !sg_open_grad(call, t) || !sg_fill(call, &t->grad, 1))
        return NULL;
    root->has_grad = true;
    return sg_stepper_attach(call);
}

/* Backward runs through the whole graph, and the steps of the nodes that are drawn are recorded. */
static bool put_steps(const sg_printer *printer, const sg_picture *picture, sg_node *root)
{
    sg_stepper *s = begin_backward(root, picture->index.call);
    bool done = s != NULL;
    for (int recorded = 0; done && !sg_stepper_at_end(s);) {
        bool drawn = sg_drawn_as(picture, s->plan[s->step.number]) >= 0;
        done = sg_stepper_advance(s, drawn ? picture->inputs : 0);
        if (done && drawn) {
            fputs(recorded++ ? "," : "", printer->file);
            put_step(printer, picture, &s->step);
        }
    }
    sg_stepper_free(s);
    return done;
}

static void put_layout(const sg_printer *printer, const sg_picture *picture)
{
    FILE *layout = sg_lay_out(picture);
    fputs("\"layout\":\"", printer->file);
    for (int c; layout && (c = fgetc(layout)) != EOF;)
        if (c == '\\')
            fgetc(layout); /* a long line goes on after this newline */
        else
            sg_putf(printer, "%c", c == '\n' ? ';' : c);
    fputc('"', printer->file);
    if (layout)
        fclose(layout);
}

static bool put_recording(FILE *file, const sg_picture *picture, sg_node *root)
{
    sg_printer printer = {file, SG_JSON, &picture->index};
    fputs("{\"steps\":[\n", file);
    if (root->wants_grad && !put_steps(&printer, picture, root))
        return false;
    fputs("],\"nodes\":[\n", file);
    for (int k = 0; k < picture->count; k++) {
        fputs(k ? "," : "", file);
        put_node(&printer, picture, picture->nodes[k]);
    }
    fputs("],\"leftOut\":\"", file);
    if (picture->partial)
        sg_put_left_out(&printer, picture);
    fputs("\",", file);
    put_layout(&printer, picture);
    fputc('}', file);
    return true;
}

static bool put_page(FILE *file, sg_picture *picture, sg_node *root)
{
    const char *text = (const char *)page, *gap = strstr(text, place_of_recording);
    sg_snapshot aside;
    if (!sg_snapshot_take(&aside, &picture->index))
        return false;
    fwrite(text, 1, gap - text, file);
    bool done = put_recording(file, picture, root);
    fputs(gap + strlen(place_of_recording), file);
    sg_snapshot_restore(&aside, &picture->index);
    return done;
}

int sg_node_save_html(sg_node *root, const char *path, sg_site site)
{
    sg_call call = sg_call_on(root, "save_html", site);
    if (!sg_sort_fresh(root, call))
        return -1;
    sg_picture picture;
    sg_writer w;
    bool done = sg_picture_choose(&picture, call) && sg_writer_open(&w, call, path) &&
                sg_writer_close(&w, put_page(w.file, &picture, root));
    sg_index_free(&picture.index);
    return done ? 0 : -1;
}
