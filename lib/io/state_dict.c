#include "io/state_dict.h"

#include <string.h>

#include "runtime/names.h"
#include "tensor/tensor.h"

static bool add(sg_state_dict *dict, sg_state_entry state, sg_node *leaf)
{
    sg_dict_entry *entry = sg_alloc(dict->visitor.call, &dict->memory, sizeof *entry);
    if (!entry)
        return false;
    *entry = (sg_dict_entry){.state = state, .leaf = leaf};
    *(dict->last ? &dict->last->next : &dict->first) = entry;
    dict->last = entry;
    dict->count++;
    return true;
}

/* Builds a name such as stepgrad/adam.0/mean/fc1.weight. */
static const char *full_name(sg_state_dict *dict, const char *name, const char *param)
{
    size_t size = sizeof SG_STATE_PREFIX + sizeof dict->owner_name + strlen(name) +
                  (param ? strlen(param) : 0) + 2;
    char *full = sg_alloc(dict->visitor.call, &dict->memory, size);
    if (full)
        snprintf(full, size, SG_STATE_PREFIX "%s/%s%s%s", dict->owner_name, name, param ? "/" : "",
                 param ? param : "");
    return full;
}

static bool add_owned_entry(sg_state_visitor *visitor, sg_state_entry state)
{
    sg_state_dict *dict = (sg_state_dict *)visitor;
    state.name = full_name(dict, state.name, state.param);
    return state.name && add(dict, state, NULL);
}

static bool source_has_entry(sg_state_visitor *visitor, const char *name, const char *param)
{
    sg_state_dict *dict = (sg_state_dict *)visitor;
    const char *full = dict->source ? full_name(dict, name, param) : NULL;
    return full && sg_file_find(dict->source, full);
}

static bool add_state(sg_state_dict *dict, const sg_device *device)
{
    sg_state_visitor *visitor = &dict->visitor;
    snprintf(dict->owner_name, sizeof dict->owner_name, "random");
    bool good = add_owned_entry(visitor,
                                (sg_state_entry){.name = "key",
                                                 .array = sg_array_of_one(&device->key, SG_I64)}) &&
                add_owned_entry(visitor,
                                (sg_state_entry){.name = "drawn",
                                                 .array = sg_array_of_one(&device->drawn, SG_I64)});
    for (const sg_stateful *s = device->statefuls; good && s; s = s->next) {
        int number = 0;
        for (const sg_stateful *earlier = device->statefuls; earlier != s; earlier = earlier->next)
            number += strcmp(earlier->kind, s->kind) == 0;
        snprintf(dict->owner_name, sizeof dict->owner_name, "%s.%d", s->kind, number);
        good = s->visit_state(s->owner, visitor);
    }
    return good && !sg_error(visitor->call.graph);
}

bool sg_state_dict_build(sg_call call, sg_state_dict *dict, bool with_state, const sg_file *source)
{
    *dict = (sg_state_dict){.visitor = {call, add_owned_entry, source_has_entry}, .source = source};
    for (const sg_name *name = call.graph->names; name; name = name->next)
        if (!add(dict, (sg_state_entry){.name = name->text, .array = sg_data_of(name->node)},
                 name->node))
            return false;
    return !with_state || add_state(dict, call.graph->device);
}

void sg_state_dict_free(sg_state_dict *dict)
{
    for (sg_dict_entry *e = dict->first; e; e = e->next)
        sg_array_free(e->incoming);
    sg_arena_free(&dict->memory);
}
