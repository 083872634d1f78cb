/* The interactive web page. This file records a backward pass as JSON. The files in page/ display
 * it, and the build turns them into the bytes below. */
#include <string.h>

#include "base/json.h"
#include "debug/layout.h"
#include "debug/source.h"
#include "debug/stepper.h"
#include "io/writer.h"

static const unsigned char page[] = {
#include "lib/debug/page.bytes"
    0};
static const char place_of_recording[] = "/* the recording */";

enum { MOST_CELLS = 256 }; /* in a heat map */

/* Both of these write to the page. The printer fills in strings that `json` has opened. */
typedef struct {
    sg_json json;
    sg_printer printer;
    const sg_picture *picture;
} recorder;

/* Numbers are written as strings, because JSON has no NaN or infinity. */
static void record_array(recorder *r, const char *key, sg_array x)
{
    sg_json *json = &r->json;
    if (!sg_array_ok(x)) {
        sg_json_literal(json, key, "null");
        return;
    }
    sg_json_open(json, key, '{');
    sg_json_open_string(json, "text");
    sg_put_array(&r->printer, x);
    sg_json_close_string(json);

    sg_json_open(json, "shape", '[');
    for (int i = 0; i < x.shape.rank; i++)
        sg_json_integer(json, NULL, x.shape.dim[i]);
    sg_json_close(json, ']');

    sg_json_open_string(json, "cells");
    sg_array cells = {0};
    bool is_shown = sg_count(x) <= MOST_CELLS && sg_fetch(r->printer.index->call, &x, &cells);
    for (int64_t i = 0; is_shown && i < sg_count(x); i++) {
        sg_put(&r->printer, i ? " " : "");
        sg_put_number(&r->printer, sg_number_at(&cells, i));
    }
    sg_array_free(cells);
    sg_json_close_string(json);
    sg_json_close(json, '}');
}

static void record_node(recorder *r, const sg_node *node)
{
    sg_json *json = &r->json;
    sg_json_open(json, NULL, '{');
    sg_json_open_string(json, "name");
    sg_put_name(&r->printer, node);
    sg_json_close_string(json);
    sg_json_open_string(json, "call");
    sg_put_formula(&r->printer, node);
    sg_json_close_string(json);

    sg_json_string(json, "op", node->op->name);
    sg_json_string(json, "rule", node->op->formula ? node->op->formula : "");
    sg_json_string(json, "site", node->site ? node->site : "");
    sg_json_string(json, "source", sg_source_line(node->site).text);
    sg_json_integer(json, "leaf", node->op->role != SG_COMPUTED);
    sg_json_integer(json, "plain", sg_is_plain_number(node));
    sg_json_integer(json, "wantsGrad", node->wants_grad);
    sg_json_integer(json, "hidden", sg_hidden_inputs(r->picture, node));

    sg_json_open(json, "inputs", '[');
    for (int i = 0; i < node->input_count && i < r->picture->inputs; i++)
        sg_json_integer(json, NULL, sg_drawn_input(r->picture, node, i));
    sg_json_close(json, ']');
    record_array(r, "data", sg_data_of(node));
    record_array(r, "grad", node->has_grad ? sg_grad_of(node) : SG_NO_ARRAY);
    sg_json_close(json, '}');
    fputc('\n', json->file);
}

static void record_step(recorder *r, const sg_step *step)
{
    sg_json *json = &r->json;
    sg_json_open(json, NULL, '{');
    sg_json_integer(json, "node", sg_drawn_as(r->picture, step->node));
    record_array(r, "upstream", step->upstream);
    sg_json_open(json, "edges", '[');
    for (int i = 0; i < step->edge_count; i++) {
        const sg_step_edge *edge = &step->edges[i];
        sg_json_open(json, NULL, '{');
        sg_json_integer(json, "input", edge->input);
        sg_json_open_string(json, "summed");
        sg_put_axes(&r->printer, edge->summed_axes);
        sg_json_close_string(json);
        record_array(r, "local", edge->local);
        record_array(r, "contribution", edge->contribution);
        record_array(r, "total", edge->total);
        sg_json_close(json, '}');
    }
    sg_json_close(json, ']');
    sg_json_close(json, '}');
    fputc('\n', json->file);
}

/* If the root has several elements, its gradient starts as all ones. That differentiates its
 * sum. */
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

/* Backward runs through the whole graph, but only the steps at drawn nodes are recorded. */
static bool record_steps(recorder *r, sg_node *root)
{
    const sg_picture *picture = r->picture;
    sg_stepper *s = begin_backward(root, picture->index.call);
    bool done = s != NULL;
    while (done && !sg_stepper_at_end(s)) {
        bool drawn = sg_drawn_as(picture, s->plan[s->step.number]) >= 0;
        done = sg_stepper_advance(s, drawn ? picture->inputs : 0);
        if (done && drawn)
            record_step(r, &s->step);
    }
    sg_stepper_free(s);
    return done;
}

static void record_layout(recorder *r)
{
    FILE *layout = sg_lay_out(r->picture);
    sg_json_open_string(&r->json, "layout");
    for (int c; layout && (c = fgetc(layout)) != EOF;)
        if (c == '\\')
            fgetc(layout); /* dot breaks a long line with a backslash and a newline */
        else
            sg_putf(&r->printer, "%c", c == '\n' ? ';' : c);
    sg_json_close_string(&r->json);
    if (layout)
        fclose(layout);
}

static bool put_recording(FILE *file, const sg_picture *picture, sg_node *root)
{
    recorder r = {{.file = file, .markup = SG_JSON_IN_HTML},
                  {file, SG_JSON_IN_HTML, &picture->index},
                  picture};
    sg_json *json = &r.json;
    sg_json_open(json, NULL, '{');
    sg_json_open(json, "steps", '[');
    fputc('\n', file);
    if (root->wants_grad && !record_steps(&r, root))
        return false;
    sg_json_close(json, ']');

    sg_json_open(json, "nodes", '[');
    fputc('\n', file);
    for (int k = 0; k < picture->count; k++)
        record_node(&r, picture->nodes[k]);
    sg_json_close(json, ']');

    sg_json_open_string(json, "leftOut");
    if (picture->partial)
        sg_put_left_out(&r.printer, picture);
    sg_json_close_string(json);
    record_layout(&r);
    sg_json_close(json, '}');
    return true;
}

static bool put_page(FILE *file, sg_picture *picture, sg_node *root)
{
    const char *text = (const char *)page, *gap = strstr(text, place_of_recording);
    sg_snapshot snapshot;
    if (!sg_snapshot_take(&snapshot, &picture->index))
        return false;
    fwrite(text, 1, gap - text, file);
    bool done = put_recording(file, picture, root);
    fputs(gap + strlen(place_of_recording), file);
    sg_snapshot_restore(&snapshot, &picture->index);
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
