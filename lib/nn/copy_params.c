/* Copying parameters between models. Everything that can fail is checked before any of them
 * changes. */
#include <string.h>

#include "runtime/names.h"
#include "stepgrad/nn.h"
#include "tensor/tensor.h"

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

typedef struct {
    sg_graph *graph;
    const char *prefix;
    sg_array name_buffer; /* holds the name that is being looked up in this model */
} model;

static bool allocate_name_buffer(sg_call call, model *own, model other)
{
    size_t longest = 0;
    for (const sg_name *name = other.graph->names; name; name = name->next)
        longest = strlen(name->text) > longest ? strlen(name->text) : longest;
    int64_t size = (int64_t)(strlen(own->prefix) + longest + 1);
    return sg_host_scratch(call, &own->name_buffer, SG_U8, &SG_SHAPE(size));
}

/* The leaf of the other model that has the same name after its prefix. It must also have the same
 * shape and type. */
static sg_node *counterpart_of(sg_call call, const sg_name *name, model own, model other)
{
    char *wanted = other.name_buffer.data;
    snprintf(wanted, sg_count(other.name_buffer), "%s%s", other.prefix,
             name->text + strlen(own.prefix));
    sg_node *counterpart = sg_find_param(other.graph, wanted);
    if (!counterpart) {
        sg_report(call, "\"%s\" has no counterpart \"%s\"", name->text, wanted);
        return NULL;
    }
    sg_array a = sg_data_of(name->node), b = sg_data_of(counterpart);
    if (a.dtype == b.dtype && sg_same_shape(&a.shape, &b.shape))
        return counterpart;
    sg_report(call, "\"%s\" is %s of shape %s, but \"%s\" is %s of shape %s", name->text,
              sg_dtype_name(a.dtype), sg_shape_text(&a.shape).text, wanted, sg_dtype_name(b.dtype),
              sg_shape_text(&b.shape).text);
    return NULL;
}

static bool all_have_counterparts(sg_call call, model own, model other)
{
    bool any = false;
    for (const sg_name *name = own.graph->names; name; name = name->next)
        if (starts_with(name->text, own.prefix) && !(any = counterpart_of(call, name, own, other)))
            return false;
    return any || SG_FAIL(call, "no parameter's name starts with \"%s\"", own.prefix);
}

int sg_graph_copy_params(sg_graph *to, const char *to_prefix, sg_graph *from,
                         const char *from_prefix, sg_site site)
{
    sg_call call = {to, site, "copy_params"};
    model target = {to, to_prefix, SG_NO_ARRAY}, source = {from, from_prefix, SG_NO_ARRAY};
    if (!sg_not_null(call, to, "the graph to copy to") ||
        !sg_not_null(call, from, "the graph to copy from") ||
        !sg_not_null(call, to_prefix, "a prefix") || !sg_not_null(call, from_prefix, "a prefix") ||
        sg_error(to))
        return -1;
    if (sg_error(from)) {
        sg_record_error(call, "the graph to copy from has an error");
        return -1;
    }
    sg_scratch_reset(to);
    if (!allocate_name_buffer(call, &target, source) ||
        !allocate_name_buffer(call, &source, target) ||
        !all_have_counterparts(call, source, target) ||
        !all_have_counterparts(call, target, source))
        return -1;
    for (const sg_name *name = from->names; name; name = name->next) {
        if (!starts_with(name->text, from_prefix))
            continue;
        sg_node *counterpart = counterpart_of(call, name, source, target);
        sg_array out = sg_data_of(counterpart), x = sg_data_of(name->node);
        if (counterpart != name->node && !sg_copy(call, &out, &x, SG_WRITE))
            return -1;
        sg_leaf_changed(counterpart);
    }
    return 0;
}
