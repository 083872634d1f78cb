/* The C file of exported code: its constants, the rules that it uses, and its functions. */
#include <stdlib.h>
#include <string.h>

#include "export/export.h"

/* A compiler's time grows faster than the length of a function, so a long one is divided. */
enum { OPS_IN_A_PART = 100 };

static void put_array(sg_code *code, sg_exported *e, const char *name, const char *suffix,
                      const sg_array *x)
{
    int64_t count = sg_shape_count(&x->shape);
    sg_emit(code, "static const %s %s_%s%s[%" PRId64 "] = {", sg_c_type(x->dtype),
            e->program.source.prefix, name, suffix, count ? count : 1);
    for (int64_t i = 0; i < count; i++) {
        sg_emit(code, "%s%s", i ? "," : "",
                count > 4 && i % (sg_is_float(x->dtype) ? 6 : 18) == 0 ? "\n    "
                : i                                                    ? " "
                                                                       : "");
        sg_emit_element(code, x->data, x->dtype, i);
    }
    sg_emit(code, "%s};\n\n", count ? "" : "0");
    e->rom_bytes += (int64_t)sg_bytes_in(x);
}

static bool starts_as_zeros(const sg_export_buffer *b)
{
    sg_array contents = sg_row_major(b->contents, b->dtype, &b->shape);
    return sg_is_all_zeros(&contents);
}

static void put_constants(sg_code *code, sg_exported *e)
{
    const sg_program *p = &e->program;
    for (int64_t i = 0; i < p->buffer_count; i++) {
        const sg_export_buffer *b = p->buffers[i];
        if (!b->is_needed ||
            !(b->storage == SG_CONSTANT || (b->storage == SG_FIELD && !starts_as_zeros(b))))
            continue;
        sg_array contents = sg_row_major(b->contents, b->dtype, &b->shape);
        sg_emit(code, "/* ");
        sg_emit_comment(code, b->label ? b->label : b->name, " ");
        sg_emit(code, ", of shape %s */\n", sg_shape_text(&b->shape).text);
        put_array(code, e, b->name, b->storage == SG_FIELD ? "_at_first" : "", &contents);
    }
    for (const sg_export_list *list = e->options->lists;
         list && list < e->options->lists + e->options->list_count; list++) {
        sg_emit(code, "const char %s_%s[%" PRId64 "][%zu] = {\n", p->source.prefix, list->name,
                list->count, sg_longest_item(list) + 1);
        for (int64_t i = 0; i < list->count; i++) {
            sg_emit(code, "    ");
            sg_emit_string(code, list->items[i]);
            sg_emit(code, ",\n");
        }
        sg_emit(code, "};\n\n");
        e->rom_bytes += list->count * (int64_t)(sg_longest_item(list) + 1);
    }
}

static void put_init(sg_code *code, const sg_program *p, bool only_state)
{
    const char *prefix = p->source.prefix;
    sg_emit(code, "void %s_%s(%s_memory *m)\n{\n%s", prefix, only_state ? "reset" : "init", prefix,
            only_state ? "" : "    memset(m, 0, sizeof *m);\n");
    for (int64_t i = 0; i < p->buffer_count; i++) {
        const sg_export_buffer *b = p->buffers[i];
        if (!b->is_needed || b->storage != SG_FIELD || (only_state && !b->is_state))
            continue;
        if (!starts_as_zeros(b))
            sg_emit(code, "    memcpy(m->%s, %s_%s_at_first, sizeof m->%s);\n", b->name, prefix,
                    b->name, b->name);
        else if (only_state)
            sg_emit(code, "    memset(m->%s, 0, sizeof m->%s);\n", b->name, b->name);
    }
    sg_emit(code, "}\n\n");
}

static const sg_export_step *next_needed(const sg_export_step *step)
{
    while (step && !step->is_needed)
        step = step->after;
    return step;
}

static void put_place(sg_code *code, const sg_export_buffer *b)
{
    sg_emit(code, b->offset ? "m->%s + %" PRId64 : "m->%s", sg_dtype_name(b->dtype), b->offset);
}

/* Prints the steps of one op, and returns the first step of the next. */
static const sg_export_step *put_op(sg_code *code, const sg_program *p, const sg_export_step *first)
{
    const sg_heading *heading = first->heading;
    const sg_export_step *step;
    sg_emit(code, "    /* %s */\n    {\n", p->text.text + heading->comment);
    for (step = first; step && step->heading == heading; step = next_needed(step->after))
        for (int i = 0; i < step->use_count; i++) {
            sg_export_buffer *b = step->uses[i].buffer;
            if (b->storage != SG_TEMPORARY || b->declared_in == heading)
                continue;
            b->declared_in = heading;
            sg_emit(code, "        %s *%s = ", sg_c_type(b->dtype), b->name);
            put_place(code, b);
            sg_emit(code, ";\n");
        }
    for (step = first; step && step->heading == heading; step = next_needed(step->after))
        sg_emit(code, "%s", p->text.text + step->text);
    sg_emit(code, "    }\n\n");
    return step;
}

static void put_steps(sg_code *code, const sg_exported *e, bool trains)
{
    const sg_program *p = &e->program;
    const char *prefix = p->source.prefix, *name = trains ? "train" : "run";
    const sg_export_step *first = next_needed((trains ? &e->train : &e->run)->first);
    int64_t ops = 0, parts = 0;
    for (const sg_export_step *step = first, *last = NULL; step;
         last = step, step = next_needed(step->after))
        ops += !last || last->heading != step->heading;
    sg_code body = {0};
    for (const sg_export_step *step = first; step;) {
        if (ops <= OPS_IN_A_PART || step->heading->has_argument) {
            step = put_op(&body, p, step);
            continue;
        }
        sg_emit(&body, "    if (%s_%s_part_%" PRId64 "(m))\n        return 1;\n", prefix, name,
                ++parts);
        sg_emit(code, "static int %s_%s_part_%" PRId64 "(%s_memory *m)\n{\n", prefix, name, parts,
                prefix);
        for (int i = 0; i < OPS_IN_A_PART && step && !step->heading->has_argument; i++)
            step = put_op(code, p, step);
        sg_emit(code, "    return 0;\n}\n\n");
    }
    sg_emit_signature(code, e, trains);
    sg_emit(code, "\n{\n%s    return 0;\n}\n\n", body.text ? body.text : "");
    code->failed |= body.failed;
    free(body.text);
}

static bool is_saved(const sg_export_buffer *b)
{
    return b->is_needed && b->is_saved;
}

/* A safetensors file is the length of its JSON header, that header, and then the arrays. */
static void put_safetensors_header(sg_code *json, const sg_program *p)
{
    int64_t offset = 0;
    sg_emit(json, "12345678{");
    for (int64_t i = 0; i < p->buffer_count; i++) {
        const sg_export_buffer *b = p->buffers[i];
        if (!is_saved(b))
            continue;
        sg_emit(json, "%s\"", offset ? "," : "");
        for (const unsigned char *c = (const unsigned char *)b->label; *c; c++)
            sg_emit(json, *c < ' ' || *c == '"' || *c == '\\' ? "\\u%04x" : "%c", *c);
        sg_emit(json, "\":{\"dtype\":\"%s\",\"shape\":[",
                b->dtype == SG_F32   ? "F32"
                : b->dtype == SG_F64 ? "F64"
                                     : "I64");
        for (int axis = 0; axis < b->shape.rank; axis++)
            sg_emit(json, "%s%" PRId64, axis ? "," : "", b->shape.dim[axis]);
        int64_t end = offset + sg_shape_count(&b->shape) * (int64_t)sg_dtype_size(b->dtype);
        sg_emit(json, "],\"data_offsets\":[%" PRId64 ",%" PRId64 "]}", offset, end);
        offset = end;
    }
    sg_emit(json, "}%*s", (int)(7 - json->length % 8), "");
    for (int i = 0; !json->failed && i < 8; i++)
        json->text[i] = (char)((uint64_t)(json->length - 8) >> 8 * i);
}

static void put_save(sg_code *code, sg_exported *e)
{
    const sg_program *p = &e->program;
    const char *prefix = p->source.prefix;
    sg_code json = {0};
    put_safetensors_header(&json, p);
    sg_array header = sg_row_major(json.text, SG_U8, &SG_SHAPE((int64_t)json.length));
    sg_emit(code,
            "/* The start of a safetensors file, with the name and the shape of each array. */\n");
    put_array(code, e, "file_header", "", &header);
    code->failed |= json.failed;
    free(json.text);
    sg_emit(code,
            "void %s_save(const %s_memory *m, void (*write)(const void *bytes, size_t count, void "
            "*user), void *user)\n{\n"
            "    write(%s_file_header, sizeof %s_file_header, user);\n",
            prefix, prefix, prefix, prefix);
    for (int64_t i = 0; i < p->buffer_count; i++)
        if (is_saved(p->buffers[i]))
            sg_emit(code, "    write(m->%s, sizeof m->%s, user);\n", p->buffers[i]->name,
                    p->buffers[i]->name);
    sg_emit(code, "}\n\n");
}

/* The tolerance is for the least accurate type in the graph. It is relative to the largest number.
 */
static double tolerance_for(const sg_exported *e, const sg_array *expected)
{
    double largest = 1;
    for (int64_t i = 0; i < sg_count(*expected); i++)
        largest = isfinite(sg_number_at(expected, i))
                      ? fmax(largest, fabs(sg_number_at(expected, i)))
                      : largest;
    return largest * (e->program.shared_count[SG_F32] ? 1e-4 : 1e-10);
}

static void put_comparison(sg_code *code, const sg_exported *e, const sg_port *port,
                           const sg_array *expected, const char *name)
{
    sg_emit(code, "    for (int i = 0; i < %" PRId64 "; i++) {\n        %s got = (",
            sg_count(*expected), sg_c_type(expected->dtype));
    put_place(code, port->result);
    sg_emit(code, ")[i], expected = %s_%s_in_test[i];\n        wrong |= got != expected",
            e->program.source.prefix, name);
    if (sg_is_float(expected->dtype)) {
        sg_emit(code, " && !(isnan(got) && isnan(expected)) && !(fabs%s(got - expected) <= %s%s)",
                expected->dtype == SG_F32 ? "f" : "",
                sg_number_text('e', 1, tolerance_for(e, expected)).text,
                expected->dtype == SG_F32 ? "f" : "");
    }
    sg_emit(code, ";\n    }\n");
}

/* A result needs no memory of the caller here: it is copied onto itself. */
static void put_test_call(sg_code *code, const sg_exported *e, bool trains)
{
    const char *prefix = e->program.source.prefix;
    int results = trains ? SG_LOSS : SG_OUTPUTS;
    sg_emit(code, "    wrong |= %s_%s(m", prefix, trains ? "train" : "run");
    for (int kind = SG_INPUTS; kind <= (trains ? SG_TARGETS : SG_INPUTS); kind += SG_TARGETS)
        for (int i = 0; i < e->port_count[kind]; i++)
            sg_emit(code, ", %s_%s_in_test", prefix, sg_port_name(kind, i).text);
    for (int i = 0; i < e->port_count[results]; i++) {
        sg_emit(code, ", ");
        put_place(code, e->ports[results][i].result);
    }
    sg_emit(code, ");\n");
}

static void put_self_test(sg_code *code, sg_exported *e)
{
    const char *prefix = e->program.source.prefix;
    for (int kind = 0; kind < SG_PORT_KINDS; kind++)
        for (int i = 0; i < e->port_count[kind]; i++)
            put_array(code, e, sg_port_name(kind, i).text, "_in_test", &e->ports[kind][i].numbers);
    if (e->program.trains)
        put_array(code, e, "second_loss", "_in_test", &e->second_loss);
    sg_emit(code, "int %s_self_test(%s_memory *m)\n{\n    int wrong = 0;\n    %s_init(m);\n",
            prefix, prefix, prefix);
    put_test_call(code, e, false);
    for (int i = 0; i < e->port_count[SG_OUTPUTS]; i++)
        put_comparison(code, e, &e->ports[SG_OUTPUTS][i], &e->ports[SG_OUTPUTS][i].numbers,
                       sg_port_name(SG_OUTPUTS, i).text);
    sg_emit(code, "    %s_init(m);\n", prefix);
    for (int step = 0; e->program.trains && step < 2; step++) {
        const sg_port *loss = &e->ports[SG_LOSS][0];
        put_test_call(code, e, true);
        put_comparison(code, e, loss, step ? &e->second_loss : &loss->numbers,
                       step ? "second_loss" : "loss");
    }
    if (e->program.trains)
        sg_emit(code, "    %s_init(m);\n", prefix);
    sg_emit(code, "    return wrong;\n}\n");
}

void sg_emit_source(sg_code *code, sg_exported *e)
{
    const sg_program *p = &e->program;
    sg_code functions = {0};
    put_steps(&functions, e, false);
    if (p->trains)
        put_steps(&functions, e, true);
    sg_emit(code,
            "/* stepgrad exported this file. %s.h explains its functions. It has the rules of the "
            "ops first,\n"
            " * then the ops in the order in which they run, and the self-test last. */\n#include "
            "\"%s.h\"\n\n"
            "#include <float.h>\n#include <math.h>\n#include <stdbool.h>\n#include <string.h>\n\n",
            p->source.prefix, p->source.prefix);
    sg_emit_definitions(code, &p->source, functions.text);
    put_constants(code, e);
    put_init(code, p, false);
    if (sg_has_state(e))
        put_init(code, p, true);
    sg_emit(code, "%s", functions.failed ? "" : functions.text);
    code->failed |= functions.failed;
    free(functions.text);
    if (p->trains)
        put_save(code, e);
    put_self_test(code, e);
}
