/* sg_export: checks what the user asks for, records the program, and writes the two files. */
#include "config.h" /* first, since it asks for the POSIX functions */

#include "export/export.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/writer.h"
#include "nn/optimizer.h"

static bool check_name(sg_call call, const char *name, const char *what)
{
    size_t length = strlen(name);
    return (length > 0 && length < 40 && sg_word_length(name) == length && name[0] > '9' &&
            name[0] != '_') ||
           SG_FAIL(call,
                   "%s, \"%.100s\", is used in C names. So it must start with a letter, and have "
                   "at most 39 letters, digits and _",
                   what, name);
}

static bool check_exported_node(sg_call call, const sg_node *node, const char *what)
{
    if (!sg_not_null(call, node, what) ||
        !sg_check_node(sg_call_on(node, call.name, call.site), node))
        return false;
    if (node->graph != call.graph)
        return SG_FAIL(call, "%s belongs to a different graph", what);
    return sg_count(sg_data_of(node)) > 0 || SG_FAIL(call, "%s has no elements", what);
}

/* The caller of the exported code gives these, or they come from its last call. */
static bool check_given(sg_call call, const sg_export_options *o, const sg_node *node,
                        const char *what)
{
    int count = 0;
    for (int i = 0; i < SG_MOST_EXPORTED; i++)
        count += (o->inputs[i] == node) + (o->targets[i] == node) + (o->state[i][0] == node);
    if (node->input_count > 0)
        return SG_FAIL(call, "%s is the result of the %s from %s, and must be a leaf", what,
                       node->op->name, node->site ? node->site : "an unknown line");
    if (node->op->role == SG_PARAM)
        return SG_FAIL(call, "%s is the parameter %s: make it with sg_const", what,
                       node->label ? node->label : "without a label");
    return count == 1 || SG_FAIL(call, "%s is listed more than once", what);
}

static bool read_ports(sg_exported *e, int kind, void *const *list)
{
    sg_call call = e->program.call;
    int count = SG_MOST_EXPORTED + 1;
    while (count > 0 && !list[count - 1])
        count--;
    if (count > SG_MOST_EXPORTED)
        return SG_FAIL(call, "a list may have at most %d nodes", SG_MOST_EXPORTED);
    for (int i = 0; i < count; i++) {
        sg_text name = sg_port_name(kind, i);
        if (!check_exported_node(call, list[i], name.text) ||
            ((kind == SG_INPUTS || kind == SG_TARGETS) &&
             !check_given(call, e->options, list[i], name.text)))
            return false;
        e->ports[kind][e->port_count[kind]++].node = list[i];
    }
    return true;
}

static bool check_states(sg_call call, const sg_export_options *o)
{
    int count = SG_MOST_EXPORTED + 1;
    while (count > 0 && !o->state[count - 1][0] && !o->state[count - 1][1])
        count--;
    if (count > SG_MOST_EXPORTED)
        return SG_FAIL(call, "there may be at most %d states", SG_MOST_EXPORTED);
    for (int i = 0; i < count; i++) {
        const sg_node *leaf = o->state[i][0];
        if (!check_exported_node(call, leaf, "a state") || !check_given(call, o, leaf, "a state") ||
            !check_exported_node(call, o->state[i][1], "the next value of a state"))
            return false;
        if (leaf->op->role == SG_COMPUTED)
            return SG_FAIL(call, "state %d is drawn at random: make it with sg_const", i);
        sg_array now = sg_data_of(leaf), next = sg_data_of(o->state[i][1]);
        if (now.dtype != next.dtype || !sg_same_shape(&now.shape, &next.shape))
            return SG_FAIL(call, "state %d is %s of shape %s, but its next value is %s of shape %s",
                           i, sg_dtype_name(now.dtype), sg_shape_text(&now.shape).text,
                           sg_dtype_name(next.dtype), sg_shape_text(&next.shape).text);
    }
    return true;
}

static bool check_training(sg_exported *e)
{
    const sg_export_options *o = e->options;
    sg_call call = e->program.call;
    sg_optimizer_body *opt = (sg_optimizer_body *)o->optimizer;
    if (!o->loss && !opt && !o->targets[0])
        return true;
    if (!o->loss || !opt)
        return SG_FAIL(call, "a training step needs both .loss and .optimizer");
    if (!read_ports(e, SG_LOSS, (void * [SG_MOST_EXPORTED + 1]){o->loss}))
        return false;
    sg_shape shape = sg_data_of(o->loss).shape;
    if (sg_shape_count(&shape) != 1)
        return SG_FAIL(call, "the loss must hold one number, and has shape %s",
                       sg_shape_text(&shape).text);
    if (opt->graph != call.graph)
        return SG_FAIL(call, "the optimizer belongs to a different graph");
    e->program.trains = true;
    return sg_check_hyperparameters(call, o->optimizer) && sg_choose_params(call, opt);
}

static bool check_lists(sg_call call, const sg_export_options *o)
{
    if (o->list_count != 0 && !sg_check_list(call, o->lists, o->list_count))
        return false;
    for (int64_t k = 0; k < o->list_count; k++) {
        const sg_export_list *list = &o->lists[k];
        if (!sg_not_null(call, list->name, "the name of a list") ||
            !check_name(call, list->name, "the name of a list") ||
            !sg_check_list(call, list->items, list->count))
            return false;
        for (int64_t i = 0; i < list->count; i++)
            if (!sg_not_null(call, list->items[i], "an item of a list"))
                return false;
    }
    return true;
}

static bool read_request(sg_exported *e, const char *path)
{
    const sg_export_options *o = e->options;
    sg_call call = e->program.call;
    if (!sg_not_null(call, path, "the path") ||
        !sg_not_null(call, o->outputs[0], "the first of .outputs"))
        return false;
    const char *prefix = e->program.source.prefix =
        strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (!read_ports(e, SG_OUTPUTS, o->outputs) ||
        !check_name(call, prefix, "the last part of the path"))
        return false;
    for (size_t i = 0; prefix[i]; i++)
        e->upper_prefix[i] = (char)(prefix[i] >= 'a' ? prefix[i] - 'a' + 'A' : prefix[i]);
    return read_ports(e, SG_INPUTS, o->inputs) && read_ports(e, SG_TARGETS, o->targets) &&
           check_states(call, o) && check_training(e) && check_lists(call, o);
}

static bool write_text(sg_writer *w, const sg_code *code)
{
    return fwrite(code->text, 1, code->length, w->file) == code->length && fflush(w->file) == 0;
}

/* Neither old file is replaced until both new ones are written. A writer that is closed as complete
 * reports its own failure. */
static bool write_files(sg_call call, const char *path, const sg_code texts[2])
{
    char paths[2][SG_PATH_SIZE + 8];
    const char *slash = strrchr(path, '/');
    snprintf(paths[0], sizeof paths[0], "%.*s", slash ? (int)(slash - path) : 0, path);
    mkdir(paths[0], 0777); /* if this was needed and has failed, the writer says so */
    sg_writer writers[2];
    for (int i = 0; i < 2; i++) {
        snprintf(paths[i], sizeof paths[i], "%s.%c", path, "ch"[i]);
        if (!sg_writer_open(&writers[i], call, paths[i]))
            return i > 0 && sg_writer_close(&writers[0], false);
    }
    int first = write_text(&writers[0], &texts[0]) && !write_text(&writers[1], &texts[1]);
    return sg_writer_close(&writers[!first], sg_writer_close(&writers[first], true));
}

int sg_export_at(const char *path, const sg_export_options *options, sg_site site)
{
    if (!sg_not_null((sg_call){NULL, site, "export"}, options, "the options"))
        return -1;
    const sg_node *some = options->outputs[0] ? options->outputs[0] : options->inputs[0];
    sg_call call = sg_call_on(some, "export", site);
    sg_exported *e = calloc(1, sizeof *e);
    if (!e) {
        sg_report(call, "out of memory");
        return -1;
    }
    e->program.call = call;
    e->options = options;
    sg_code texts[2] = {{0}};
    bool done = read_request(e, path) && sg_compute_expected(e) && sg_record_program(e);
    if (done && !e->program.text.failed) {
        sg_emit_source(&texts[0], e);
        sg_emit_header(&texts[1], e);
    }
    done = done &&
           (!(e->program.text.failed || texts[0].failed || texts[1].failed) ||
            SG_FAIL(call, "out of memory")) &&
           write_files(call, path, texts);
    if (done && options->report)
        fprintf(options->report,
                "%s.c needs %" PRId64 " bytes of RAM, and %" PRId64
                " bytes of ROM besides its code.\n",
                path, e->ram_bytes, e->rom_bytes);
    free(texts[0].text);
    free(texts[1].text);
    free(e->program.text.text);
    sg_arena_free(&e->program.memory);
    free(e);
    return done ? 0 : -1;
}
