#include "io/state_dict.h"

#include <string.h>

#include "runtime/names.h"
#include "tensor/tensor.h"

static bool add(sg_state_dict *dict, sg_state_entry piece, sg_node *leaf)
{
    sg_dict_entry *holding = sg_alloc(dict->visitor.call, &dict->memory, sizeof *holding);
    if (!holding)
        return false;
    *holding = (sg_dict_entry){.piece = piece, .leaf = leaf};
    *(dict->last ? &dict->last->next : &dict->first) = holding;
    dict->last = holding;
    dict->count++;
    return true;
}

/* As in stepgrad/adam.0/mean/fc1.weight */
static const char *full_name(sg_state_dict *dict, const char *name, const char *of)
{
    size_t size =
        sizeof SG_STATE_PREFIX + sizeof dict->keeper + strlen(name) + (of ? strlen(of) : 0) + 2;
    char *full = sg_alloc(dict->visitor.call, &dict->memory, size);
    if (full)
        snprintf(full, size, SG_STATE_PREFIX "%s/%s%s%s", dict->keeper, name, of ? "/" : "",
                 of ? of : "");
    return full;
}

static bool note(sg_state_visitor *visitor, sg_state_entry piece)
{
    sg_state_dict *dict = (sg_state_dict *)visitor;
    piece.name = full_name(dict, piece.name, piece.of);
    return piece.name && add(dict, piece, NULL);
}

static bool brings(sg_state_visitor *visitor, const char *name, const char *of)
{
    sg_state_dict *dict = (sg_state_dict *)visitor;
    const char *full = dict->source ? full_name(dict, name, of) : NULL;
    return full && sg_file_find(dict->source, full);
}

static bool add_state(sg_state_dict *dict, const sg_device *device)
{
    sg_state_visitor *visitor = &dict->visitor;
    snprintf(dict->keeper, sizeof dict->keeper, "random");
    bool good =
        note(visitor,
             (sg_state_entry){.name = "key", .array = sg_array_of_one(&device->key, SG_I64)}) &&
        note(visitor,
             (sg_state_entry){.name = "drawn", .array = sg_array_of_one(&device->drawn, SG_I64)});
    for (const sg_stateful *k = device->statefuls; good && k; k = k->next) {
        int number = 0;
        for (const sg_stateful *earlier = device->statefuls; earlier != k; earlier = earlier->next)
            number += strcmp(earlier->kind, k->kind) == 0;
        snprintf(dict->keeper, sizeof dict->keeper, "%s.%d", k->kind, number);
        good = k->show(k->owner, visitor);
    }
    return good && !sg_error(visitor->call.graph);
}

bool sg_state_dict_build(sg_call call, sg_state_dict *dict, bool with_state, const sg_file *source)
{
    *dict = (sg_state_dict){.visitor = {call, note, brings}, .source = source};
    for (const sg_name *name = call.graph->names; name; name = name->next)
        if (!add(dict, (sg_state_entry){.name = name->text, .array = sg_data_of(name->node)},
                 name->node))
            return false;
    return !with_state || add_state(dict, call.graph->device);
}

void sg_state_dict_free(sg_state_dict *dict)
{
    for (sg_dict_entry *h = dict->first; h; h = h->next)
        sg_array_free(h->incoming);
    sg_arena_free(&dict->memory);
}
