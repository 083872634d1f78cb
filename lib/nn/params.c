/* What can be done to a model's parameters as a whole, by their names. */
#include <string.h>

#include "nn/pattern.h"
#include "stepgrad/nn.h"
#include "tensor/tensor.h"

int sg_graph_freeze(sg_graph *g, const char *pattern, bool frozen, sg_site site)
{
    sg_call call = {g, site, "freeze"};
    if (!sg_given(call, g, "the graph") || !sg_given(call, pattern, "the pattern") ||
        !sg_check_pattern(call, pattern))
        return -1;
    for (const sg_name *name = g->names; name; name = name->next) {
        sg_node *param = name->node;
        if (param->op->role != SG_PARAM || !sg_matches(pattern, name->text))
            continue;
        param->wants_grad = !frozen;
        if (frozen) /* or the next update would still move it */
            param->op->kind->clear_grad(param);
    }
    return 0;
}

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

typedef struct {
    sg_graph *graph;
    const char *prefix;
} side;

/* The leaf of the other side whose name has the same ending, in the same shape and type. */
static sg_node *partner_of(sg_call call, const sg_name *name, side own, side other)
{
    const char *ending = name->text + strlen(own.prefix);
    size_t size = strlen(other.prefix) + strlen(ending) + 1;
    sg_array room;
    if (!sg_host_scratch(call, &room, SG_U8, &SG_SHAPE((int64_t)size)))
        return NULL;
    char *wanted = room.data;
    snprintf(wanted, size, "%s%s", other.prefix, ending);
    sg_node *partner = sg_find_param(other.graph, wanted);
    if (!partner) {
        sg_report(call, "\"%s\" has no counterpart \"%s\"", name->text, wanted);
        return NULL;
    }
    sg_array a = sg_data_of(name->node), b = sg_data_of(partner);
    if (a.dtype == b.dtype && sg_same_shape(&a.shape, &b.shape))
        return partner;
    sg_report(call, "\"%s\" is %s of shape %s, but \"%s\" is %s of shape %s", name->text,
              sg_dtype_name(a.dtype), sg_shape_text(&a.shape).text, wanted, sg_dtype_name(b.dtype),
              sg_shape_text(&b.shape).text);
    return NULL;
}

static bool all_have_partners(sg_call call, side own, side other)
{
    bool any = false;
    for (const sg_name *name = own.graph->names; name; name = name->next)
        if (starts_with(name->text, own.prefix) && !(any = partner_of(call, name, own, other)))
            return false;
    return any || SG_FAIL(call, "no parameter's name starts with \"%s\"", own.prefix);
}

int sg_graph_copy_params(sg_graph *to, const char *to_prefix, sg_graph *from,
                         const char *from_prefix, sg_site site)
{
    sg_call call = {to, site, "copy_params"};
    side target = {to, to_prefix}, source = {from, from_prefix};
    if (!sg_given(call, to, "the graph to copy to") ||
        !sg_given(call, from, "the graph to copy from") || !sg_given(call, to_prefix, "a prefix") ||
        !sg_given(call, from_prefix, "a prefix") || sg_error(to))
        return -1;
    if (sg_error(from)) {
        sg_keep_error(call, "the graph to copy from has an error");
        return -1;
    }
    sg_scratch_reset(to);
    if (!all_have_partners(call, source, target) || !all_have_partners(call, target, source))
        return -1;
    for (const sg_name *name = from->names; name; name = name->next) {
        if (!starts_with(name->text, from_prefix))
            continue;
        sg_node *partner = partner_of(call, name, source, target);
        if (!partner)
            return -1;
        sg_array out = sg_data_of(partner), x = sg_data_of(name->node);
        if (partner != name->node && !sg_copy(call, &out, &x, SG_WRITE))
            return -1;
        sg_leaf_changed(partner);
    }
    return 0;
}

static const char *kind_of(const sg_node *leaf)
{
    return leaf->op->role == SG_BUFFER ? "  buffer" : leaf->wants_grad ? "" : "  frozen";
}

int sg_graph_print_summary(sg_graph *g, FILE *file, sg_site site)
{
    sg_call call = {g, site, "print_summary"};
    if (!sg_given(call, g, "the graph") || !sg_given(call, file, "the file"))
        return -1;
    int name_width = (int)strlen("name"), shape_width = (int)strlen("shape");
    for (const sg_name *name = g->names; name; name = name->next) {
        sg_array data = sg_data_of(name->node);
        name_width = (int)fmax(name_width, (double)strlen(name->text));
        shape_width = (int)fmax(shape_width, (double)strlen(sg_shape_text(&data.shape).text));
    }
    fprintf(file, "%-*s  %-*s  %-8s %10s\n", name_width, "name", shape_width, "shape", "type",
            "numbers");
    int64_t all = 0, trained = 0, bytes = 0;
    for (const sg_name *name = g->names; name; name = name->next) {
        sg_array data = sg_data_of(name->node);
        fprintf(file, "%-*s  %-*s  %-8s %10" PRId64 "%s\n", name_width, name->text, shape_width,
                sg_shape_text(&data.shape).text, sg_dtype_name(data.dtype), sg_count(data),
                kind_of(name->node));
        all += name->node->op->role == SG_PARAM ? sg_count(data) : 0;
        trained += name->node->wants_grad ? sg_count(data) : 0;
        bytes += (int64_t)sg_bytes_in(&data);
    }
    fprintf(file,
            "Parameters: %" PRId64 ", of which %" PRId64 " are trained. With the buffers: %" PRId64
            " bytes.\n",
            all, trained, bytes);
    return sg_check_written(call, file) ? 0 : -1;
}
