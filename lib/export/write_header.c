/* The header of exported code: the struct that holds its memory, and its functions. */
#include <string.h>

#include "export/export.h"

bool sg_has_state(const sg_exported *e)
{
    return e->options->state[0][0] != NULL;
}

size_t sg_longest_item(const sg_export_list *list)
{
    size_t longest = 0;
    for (int64_t i = 0; i < list->count; i++)
        longest = strlen(list->items[i]) > longest ? strlen(list->items[i]) : longest;
    return longest;
}

static bool is_argument_of(int kind, bool trains)
{
    return kind == SG_INPUTS || (kind == SG_OUTPUTS) != trains;
}

void sg_emit_signature(sg_code *code, const sg_exported *e, bool trains)
{
    const char *prefix = e->program.source.prefix;
    sg_emit(code, "int %s_%s(%s_memory *m", prefix, trains ? "train" : "run", prefix);
    for (int kind = 0; kind < SG_PORT_KINDS; kind++)
        for (int i = 0; is_argument_of(kind, trains) && i < e->port_count[kind]; i++)
            sg_emit(code, ", %s%s *%s", kind == SG_INPUTS || kind == SG_TARGETS ? "const " : "",
                    sg_c_type(e->ports[kind][i].numbers.dtype), sg_port_name(kind, i).text);
    sg_emit(code, ")");
}

static void put_function(sg_code *code, const sg_exported *e, bool trains, const char *what)
{
    sg_emit(code, "/* %s It returns 0, or 1 if an index or a label is out of range.", what);
    for (int kind = 0; kind < SG_PORT_KINDS; kind++)
        for (int i = 0; is_argument_of(kind, trains) && i < e->port_count[kind]; i++) {
            const sg_port *port = &e->ports[kind][i];
            sg_emit(code, "\n *     %-9s %s%s", sg_port_name(kind, i).text,
                    port->numbers.shape.rank ? sg_shape_text(&port->numbers.shape).text
                                             : "one number",
                    port->node->label ? "  " : "");
            sg_emit_comment(code, port->node->label ? port->node->label : "", " ");
        }
    sg_emit(code, " */\n");
    sg_emit_signature(code, e, trains);
    sg_emit(code, ";\n\n");
}

/* The widest types come first, so there is padding only at the end. Returns the size in bytes. */
static int64_t put_fields(sg_code *code, const sg_program *p)
{
    static const sg_dtype types[] = {SG_F64, SG_I64, SG_F32, SG_I32, SG_U8};
    int64_t bytes = 0, alignment = 0;
    for (const sg_dtype *type = types; type < types + 5; type++) {
        int64_t count = p->shared_count[*type], size = (int64_t)sg_dtype_size(*type);
        if (count > 0)
            sg_emit(code, "    %s %s[%" PRId64 "]; /* shared by the results of all ops */\n",
                    sg_c_type(*type), sg_dtype_name(*type), count);
        for (int64_t i = 0; i < p->buffer_count; i++) {
            const sg_export_buffer *b = p->buffers[i];
            if (!b->is_needed || b->storage != SG_FIELD || b->dtype != *type)
                continue;
            count += sg_shape_count(&b->shape);
            sg_emit(code, "    %s %s[%" PRId64 "];%s", sg_c_type(*type), b->name,
                    sg_shape_count(&b->shape), b->label ? " /* " : "");
            sg_emit_comment(code, b->label ? b->label : "", " ");
            sg_emit(code, "%s\n", b->label ? " */" : "");
        }
        bytes += count * size;
        alignment = alignment || count == 0 ? alignment : size;
    }
    return alignment ? (bytes + alignment - 1) / alignment * alignment : 0;
}

void sg_emit_header(sg_code *code, sg_exported *e)
{
    const char *prefix = e->program.source.prefix, *upper = e->upper_prefix;
    sg_emit(code,
            "/* %s: a computational graph that stepgrad exported. Compile %s.c as C99 or as C++.",
            prefix, prefix);
    sg_emit(code, "%s", e->options->comment ? "\n *\n * " : "");
    sg_emit_comment(code, e->options->comment ? e->options->comment : "", "\n * ");
    sg_emit(code,
            " */\n#ifndef %s_EXPORTED_H\n#define %s_EXPORTED_H\n\n#include <stddef.h>\n#include "
            "<stdint.h>\n\n"
            "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n",
            upper, upper);
    sg_emit(
        code,
        "/* All the RAM that it needs, apart from a little stack. */\ntypedef struct %s_memory {\n",
        prefix);
    e->ram_bytes = put_fields(code, &e->program);
    sg_emit(code,
            "} %s_memory;\n\n#define %s_RAM_BYTES %" PRId64 " /* the size of that struct */\n"
            "#define %s_ROM_BYTES %" PRId64
            " /* the size of all constants, without the code */\n\n",
            prefix, upper, e->ram_bytes, upper, e->rom_bytes);
    for (const sg_export_list *list = e->options->lists;
         list && list < e->options->lists + e->options->list_count; list++)
        sg_emit(code, "extern const char %s_%s[%" PRId64 "][%zu];\n\n", prefix, list->name,
                list->count, sg_longest_item(list) + 1);
    sg_emit(code, "/* Call this first. */\nvoid %s_init(%s_memory *m);\n\n", prefix, prefix);
    if (sg_has_state(e))
        sg_emit(code,
                "/* Starts a new sequence: it sets the state as init does, and nothing else. "
                "*/\nvoid %s_reset(%s_memory *m);\n\n",
                prefix, prefix);
    put_function(code, e, false, "Computes the outputs.");
    if (e->program.trains) {
        put_function(code, e, true, "Takes one training step.");
        sg_emit(code,
                "/* Passes the trained parameters to `write`, in parts. Together they are a "
                "safetensors file. */\n"
                "void %s_save(const %s_memory *m, void (*write)(const void *bytes, size_t count, "
                "void *user), void *user);\n\n",
                prefix, prefix);
    }
    sg_emit(
        code,
        "/* Returns 0 if this code gives the numbers that stepgrad gave. It also does what init "
        "does. */\n"
        "int %s_self_test(%s_memory *m);\n\n#ifdef __cplusplus\n}\n#endif\n#endif\n",
        prefix, prefix);
}
