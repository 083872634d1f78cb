/* Writes the graph, with its current data and gradients, in Graphviz's DOT language. */
#include "debug/picture.h"
#include "io/writer.h"
#include "stepgrad/inspect.h"

static void put_node(const sg_printer *printer, const sg_picture *picture, int k)
{
    const sg_node *node = picture->nodes[k];
    FILE *file = printer->file;
    fprintf(file, "  n%d [label=\"", k);
    sg_put_name(printer, node);
    if (!sg_is_plain_number(node)) {
        sg_putf(printer, " = %s", node->op->name);
        fputs("\\ndata ", file);
        sg_put_array(printer, sg_data_of(node));
    }
    if (node->wants_grad)
        fputs(node->has_grad ? "\\ngrad " : "\\nno gradient yet", file);
    if (node->has_grad)
        sg_put_array(printer, sg_grad_of(node));
    if (sg_hidden_inputs(picture, node))
        fprintf(file, "\\n%d inputs left out", sg_hidden_inputs(picture, node));
    bool learns = node->wants_grad && node->op->role != SG_COMPUTED;
    fprintf(file, "\", fillcolor=\"%s\"];\n",
            learns             ? "#e3f0ff"
            : node->wants_grad ? "white"
                               : "#f0f0f0");
    for (int i = 0; i < node->input_count && i < picture->inputs; i++)
        if (sg_drawn_input(picture, node, i) >= 0)
            fprintf(file, "  n%d -> n%d;\n", sg_drawn_input(picture, node, i), k);
}

static void put_graph(FILE *file, const sg_picture *picture)
{
    sg_printer printer = {file, SG_DOT, &picture->index};
    fputs("digraph stepgrad {\n  rankdir=LR;\n  ordering=in;\n  fontname=Helvetica;\n"
          "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica];\n",
          file);
    if (picture->partial) {
        fputs("  label=\"", file);
        sg_put_left_out(&printer, picture);
        fputs("\";\n", file);
    }
    for (int k = 0; k < picture->count; k++)
        put_node(&printer, picture, k);
    fputs("}\n", file);
}

int sg_node_save_dot(sg_node *root, const char *path, sg_site site)
{
    sg_call call = sg_call_on(root, "save_dot", site);
    if (!sg_check_node(call, root) || !sg_sort(root, call))
        return -1;
    sg_picture picture;
    sg_writer w;
    bool done = sg_picture_choose(&picture, call) && sg_writer_open(&w, call, path);
    if (done) {
        put_graph(w.file, &picture);
        done = sg_writer_close(&w, true);
    }
    sg_index_free(&picture.index);
    return done ? 0 : -1;
}
